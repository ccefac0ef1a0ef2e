package plan

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"tmux-ide/schema"
	"tmux-ide/tmux"
)

// declaring returns a planner that has read an ide.yml, and seen nothing yet.
func declaring(t *testing.T, text string) *planner {
	t.Helper()
	config, problems := schema.ParseConfig("ide.yml", []byte(text))
	if config == nil {
		t.Fatal(problems.Err())
	}
	p := &planner{Desired: Desired{Root: "/project", Config: config}}
	p.declare()
	return p
}

func TestGeometry(t *testing.T) {
	tests := []struct {
		name, rows    string
		width, height int
		want          string
	}{
		{"one pane", `[{panes: [{}]}]`, 80, 24, "80x24+0+0"},
		{"equal columns", `[{panes: [{}, {}, {}]}]`, 80, 24, "26x24+0+0 26x24+27+0 26x24+54+0"},
		{"the top row holds its title line", `[{panes: [{}]}, {panes: [{}]}]`, 80, 24, "80x12+0+0 80x11+0+13"},
		{"the rest is shared", `[{panes: [{}, {size: 60%}, {}]}]`, 99, 24, "19x24+0+0 59x24+20+0 19x24+80+0"},
		{"sizes that leave a gap are stretched", `[{panes: [{size: 10%}, {size: 30%}]}]`, 99, 24, "24x24+0+0 74x24+25+0"},
		{"sizes that leave nothing shrink", `[{panes: [{size: 100%}, {}]}]`, 99, 24, "49x24+0+0 49x24+50+0"},
		{"replicas split their size", `[{panes: [{size: 40%, replicas: 2}, {}]}]`, 99, 24, "19x24+0+0 19x24+20+0 59x24+40+0"},
		{"a sliver gets the least size", `[{panes: [{size: 1%}, {size: 19%}, {}]}]`, 99, 24, "2x24+0+0 18x24+3+0 77x24+22+0"},
		{"a sliver at the far end", `[{panes: [{}, {size: 19%}, {size: 1%}]}]`, 99, 24, "77x24+0+0 18x24+78+0 2x24+97+0"},
		{"the least window", `[{size: 90%, panes: [{}, {}]}, {panes: [{}]}]`, 5, 6, "2x3+0+0 2x3+3+0 5x2+0+4"},
		{"nested rows", `[{panes: [{}, {rows: [{size: 25%, panes: [{}]}, {panes: [{}]}]}]}]`, 99, 40, "49x40+0+0 49x10+50+0 49x29+50+11"},
		{
			// The borders belong at 21.25, 31.875 and 42.5.
			"rounding does not add up through levels",
			`[{panes: [{rows: [{panes: [{}]}, {panes: [{rows: [{panes: [{}]}, {panes: [{}]}]}]}]}]}, {size: 15%, panes: [{}]}]`,
			80, 50, "80x21+0+0 80x10+0+22 80x10+0+33 80x6+0+44",
		},
	}
	for _, test := range tests {
		var got []string
		for _, c := range declaring(t, "rows: "+test.rows).windows[0].tree.layout(test.width, test.height).Leaves() {
			got = append(got, fmt.Sprintf("%dx%d+%d+%d", c.Width, c.Height, c.X, c.Y))
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestGeometryNeeds(t *testing.T) {
	for rows, want := range map[string][2]int{
		`[{panes: [{}]}]`:                                             {2, 3},
		`[{panes: [{}, {}, {}]}, {panes: [{}]}]`:                      {8, 6},
		`[{panes: [{}, {rows: [{panes: [{}, {}]}, {panes: [{}]}]}]}]`: {8, 6},
	} {
		tree := declaring(t, "rows: "+rows).windows[0].tree
		if width, height := tree.needs(); [2]int{width, height} != want || !tree.fits(width, height) || tree.fits(width-1, height) || tree.fits(width, height-1) {
			t.Errorf("%s needs %dx%d, want %v", rows, width, height, want)
		}
	}
}

// However lopsided the sizes and tight the window, tmux must accept the layout.
func TestGeometryFillsAnyWindowThatFits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var grow func(depth int) *node
	grow = func(depth int) *node {
		n := &node{size: []schema.Percent{0, 0, 1, 12.5, 25}[random.IntN(5)], stacked: depth%2 == 0}
		if depth == 5 || depth > 0 && random.IntN(3) == 0 {
			n.leaf = &leaf{}
			return n
		}
		for range 1 + random.IntN(4) {
			n.children = append(n.children, grow(depth+1))
		}
		return n
	}
	for range 2000 {
		tree := grow(0)
		width, height := tree.needs()
		window := tmux.Rect{Width: width + random.IntN(3)*random.IntN(50), Height: height + random.IntN(3)*random.IntN(20)}
		if layout := tree.layout(window.Width, window.Height); layout.Rect != window || !seamless(layout) {
			t.Fatalf("in %v: %s", window, layout)
		}
	}
}

// seamless reports whether children fill their parents, a border apart.
func seamless(c *tmux.Cell) bool {
	if c.Children == nil {
		return c.Width >= minSpan-1 && c.Height >= minSpan-1
	}
	next := c.Rect
	for _, child := range c.Children {
		if c.Stacked {
			next.Height = child.Height
		} else {
			next.Width = child.Width
		}
		if child.Rect != next || !seamless(child) || child.Children != nil && child.Stacked == c.Stacked {
			return false
		}
		if c.Stacked {
			next.Y += child.Height + 1
		} else {
			next.X += child.Width + 1
		}
	}
	return next.X == c.X+c.Width+1 || next.Y == c.Y+c.Height+1
}
