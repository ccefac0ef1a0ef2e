package tmux

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

const nestedLayout = "0000,120x40,0,0[120x20,0,0{60x20,0,0,0,59x20,61,0[59x9,61,0,12,59x10,61,10,3]},120x19,0,21,1]"

var badLayouts = []string{
	"", "b25d", "b25d,80x24,0,0", "b25d,80x24,0,0,1,", "b25d,80x24,0,0,1x", "b25d,80x24,0,0{}", "b25d,-1x24,0,0,1",
	"b25d,80x24,0,0{40x24,0,0,1,39x24,41,0,2", "b25d,80x24,0,0{40x24,0,0,1,39x24,41,0,2]", "b25d,99999999999999999999x24,0,0,1",
}

func describe(layout *Cell) string {
	var lines []string
	for _, c := range layout.Leaves() {
		lines = append(lines, fmt.Sprintf("%s %dx%d %d,%d", c.Pane, c.Width, c.Height, c.X, c.Y))
	}
	return strings.Join(lines, "\n")
}

func TestParseLayout(t *testing.T) {
	layout, err := ParseLayout(nestedLayout)
	if err != nil {
		t.Fatal(err)
	}
	const want = "%0 60x20 0,0\n%12 59x9 61,0\n%3 59x10 61,10\n%1 120x19 0,21"
	if got := describe(layout); got != want || !layout.Stacked || layout.Children[0].Stacked {
		t.Errorf("got\n%s", got)
	}
	for _, text := range badLayouts {
		if _, err := ParseLayout(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestLayoutsAgreeWithTmux(t *testing.T) {
	c := connect(t, private(t))
	for _, direction := range []string{"-v", "-h", "-v"} {
		do(t, c, Command{"split-window", direction, "cat", "-"})
	}
	panes := Command{"list-panes", "-F", "#{pane_id} #{pane_width}x#{pane_height} #{pane_left},#{pane_top}"}
	for _, preset := range []string{"tiled", "even-horizontal", "even-vertical", "main-vertical"} {
		text := do(t, c, Command{"select-layout", preset}, Command{"display-message", "-p", "#{window_layout}"})
		layout, err := ParseLayout(text)
		if err != nil {
			t.Fatal(err)
		}
		if layout.String() != text || describe(layout) != do(t, c, panes) {
			t.Errorf("%s was read as %s", text, layout)
		}
	}

	layout, _ := ParseLayout(nestedLayout)
	const want = "%0 60x20 0,0\n%1 59x9 61,0\n%2 59x10 61,10\n%3 120x19 0,21" // filled in order, whatever the ids
	if got := do(t, c, Command{"select-layout", layout.String()}, panes); got != want {
		t.Errorf("got\n%s", got)
	}
}

func FuzzParseLayout(f *testing.F) {
	for _, text := range append([]string{nestedLayout, "b25d,80x24,0,0,0", "3515,9x9,0,0[9x9,0,0,0,6x1,-4,2,1]<6x1,-4,2,1>"}, badLayouts...) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		layout, err := ParseLayout(text)
		if err != nil {
			return
		}
		if again, err := ParseLayout(layout.String()); err != nil || !reflect.DeepEqual(again, layout) {
			t.Errorf("%q is written as %s, which reads as %v (%v)", text, layout, again, err)
		}
	})
}
