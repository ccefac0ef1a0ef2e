package show

import (
	"maps"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
)

// The lines that leave a point of a drawing.
const (
	LineUp = 1 << iota
	LineDown
	LineLeft
	LineRight
)

// Glyphs has the character for each set of them.
var Glyphs = []rune(" │││─┘┐┤─└┌├─┴┬┼")

// Boxes draws panes to scale in so many cells, or more where one would have no room for a name.
func Boxes(boxes []plan.Box, across, down int) []string {
	if len(boxes) == 0 {
		return nil
	}
	// A pane's edges are the borders around it.
	left, right := func(b plan.Box) int { return b.X - 1 }, func(b plan.Box) int { return b.X + b.Width }
	top, bottom := func(b plan.Box) int { return b.Y - 1 }, func(b plan.Box) int { return b.Y + b.Height }
	xs, width := scale(boxes, left, right, across, 4)
	ys, height := scale(boxes, top, bottom, down, 2)

	lines := make([][]int, height+1)
	for y := range lines {
		lines[y] = make([]int, width+1)
	}
	names := map[[2]int]string{}
	for _, b := range boxes {
		x0, x1, y0, y1 := xs[left(b)], xs[right(b)], ys[top(b)], ys[bottom(b)]
		for x := x0; x < x1; x++ {
			for _, y := range []int{y0, y1} {
				lines[y][x] |= LineRight
				lines[y][x+1] |= LineLeft
			}
		}
		for y := y0; y < y1; y++ {
			for _, x := range []int{x0, x1} {
				lines[y][x] |= LineDown
				lines[y+1][x] |= LineUp
			}
		}
		name := runewidth.Truncate(Plain(b.Name), x1-x0-1, "…")
		names[[2]int{x0 + 1 + (x1-x0-1-runewidth.StringWidth(name))/2, (y0 + y1) / 2}] = name
	}

	rows := make([]string, len(lines))
	for y := range lines {
		var row strings.Builder
		for x := 0; x <= width; {
			text := names[[2]int{x, y}]
			if runewidth.StringWidth(text) == 0 {
				text = string(Glyphs[lines[y][x]])
			}
			row.WriteString(text)
			x += runewidth.StringWidth(text)
		}
		rows[y] = row.String()
	}
	return rows
}

// scale maps the boxes' edges on one axis to the drawing, keeping each box at
// least so many cells across, and returns the drawing's extent.
func scale(boxes []plan.Box, near, far func(plan.Box) int, size, least int) (at map[int]int, extent int) {
	at = map[int]int{}
	for _, b := range boxes {
		at[near(b)], at[far(b)] = 0, 0
	}
	edges := slices.Sorted(maps.Keys(at))
	span := edges[len(edges)-1] - edges[0]
	for _, edge := range edges {
		extent = max(extent, ((edge-edges[0])*size+span/2)/span)
		for _, b := range boxes {
			if far(b) == edge {
				extent = max(extent, at[near(b)]+least)
			}
		}
		at[edge] = extent
	}
	return at, extent
}

// PanesOf lists one window's panes, with nested rows flattened.
func PanesOf(window schema.Window) []schema.Pane {
	return (&schema.Config{Windows: []schema.Window{window}}).Terminals()
}
