package convert

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/schema/foreign"
	"tmux-ide/tmux"
)

// Before tmux 1.8 a layout had no pane ids.
var cellWithoutID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(x\d+,\d+,\d+)(,\d+x|[\]}]|$)`) })

// custom keeps the proportions of a layout string.
func (im importer) custom(w foreign.Window) []schema.Row {
	text, count := strings.TrimSpace(w.Layout.Scalar), len(w.Panes)
	for range 2 { // one match takes the start of the next
		text = cellWithoutID().ReplaceAllString(text, "$1,0$2")
	}
	layout, err := tmux.ParseLayout(text)
	if err != nil || !sound(layout) {
		im.Warn(w.Layout, "this is not a tmux layout, so the panes are tiled", "the named ones are "+strings.Join(layoutNames, ", "))
		return tiled(count)
	}
	cells := layout.Leaves()
	if len(cells) < count {
		im.Warn(w.Layout, fmt.Sprintf("this layout has room for %d of the %d panes, so they are tiled", len(cells), count), "")
		return tiled(count)
	}
	// tmux closes the cells that are left over, from the last.
	for i, cell := range cells {
		cell.Pane = fmt.Sprint("%", i)
	}
	layout = without(layout, func(pane string) bool {
		return slices.ContainsFunc(cells[count:], func(c *tmux.Cell) bool { return c.Pane == pane })
	})
	rows := plan.RowsOf(layout)
	if !plan.Measure(rows, layout) {
		im.Warn(w.Layout, tooSmall, "")
	}
	return rows
}

// sound reports whether each cell's children fill it exactly. It sets their offsets, which tmux does not read.
func sound(c *tmux.Cell) bool {
	x, y := c.X, c.Y
	for _, child := range c.Children {
		child.X, child.Y = x, y
		if c.Stacked && child.Width != c.Width || !c.Stacked && child.Height != c.Height || !sound(child) {
			return false
		}
		if c.Stacked {
			y += child.Height + 1
		} else {
			x += child.Width + 1
		}
	}
	return c.Width > 0 && c.Height > 0 && (len(c.Children) == 0 || x == c.X+c.Width+1 || y == c.Y+c.Height+1)
}
