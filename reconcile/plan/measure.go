package plan

import (
	"math"
	"slices"

	"tmux-ide/observe"
	"tmux-ide/schema"
	"tmux-ide/tmux"
)

// This file runs the geometry backwards, from a layout to its declaration.

// RowsOf returns rows with the shape of a layout, and no sizes. Each terminal's ID is that of its pane.
func RowsOf(layout *tmux.Cell) []schema.Row {
	along := func(c *tmux.Cell, stacked bool) []*tmux.Cell {
		if len(c.Children) > 0 && c.Stacked == stacked {
			return c.Children
		}
		return []*tmux.Cell{c}
	}
	var rows []schema.Row
	for _, band := range along(layout, true) {
		var row schema.Row
		for _, c := range along(band, false) {
			if len(c.Children) > 0 {
				row.Panes = append(row.Panes, schema.Pane{Rows: RowsOf(c)})
			} else {
				row.Panes = append(row.Panes, schema.Pane{ID: c.Pane})
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// Measure gives rows the sizes with which their terminals, in order, take the
// cells of layout. It keeps the sizes that are right, and otherwise finds the
// roundest. It reports whether the two then agree cell for cell, which they cannot
// if their shapes differ or a pane is smaller than any that we make.
func Measure(rows []schema.Row, layout *tmux.Cell) (exact bool) {
	p, w := planner{Desired: Desired{Config: &schema.Config{}}}, &window{}
	tree, cells := p.declareRows(w, rows, ""), layout.Leaves()
	if len(cells) != len(w.leaves) {
		return false
	}
	m := measurer{}
	for i, l := range w.leaves {
		m[l], l.pane = cells[i], &observe.Pane{ID: cells[i].Pane}
	}
	m.size(tree, edges{0, float64(layout.Width + 1)}, edges{0, float64(layout.Height)})
	copySizes(rows, tree)
	return tree.fits(layout.Width, layout.Height) && sameLayout(layout, tree.layout(layout.Width, layout.Height))
}

func copySizes(rows []schema.Row, stack *node) {
	for r, line := range stack.children {
		rows[r].Size = line.size
		for i, child := range line.children {
			rows[r].Panes[i].Size = child.size
			copySizes(rows[r].Panes[i].Rows, child)
		}
	}
}

// measurer holds the cell that each leaf is to have.
type measurer map[*leaf]*tmux.Cell

// end is where n's span ends, down or across.
func (m measurer) end(n *node, down bool) float64 {
	for n.leaf == nil {
		n = n.children[len(n.children)-1]
	}
	if cell := m[n.leaf]; !down {
		return float64(cell.X + cell.Width + 1)
	}
	return float64(m[n.leaf].Y + m[n.leaf].Height)
}

// size sets the sizes under n, outside in, since each level divides the unrounded edges of the last.
func (m measurer) size(n *node, across, down edges) {
	if n.leaf != nil {
		return
	}
	whole := &across
	if n.stacked {
		whole = &down
	}
	agrees := func() bool {
		return slices.EqualFunc(n.divide(*whole), n.children, func(part edges, child *node) bool {
			return math.Round(part.to) == m.end(child, n.stacked)
		})
	}
	if !agrees() {
		for _, child := range n.children {
			child.size = 0
		}
	}
	// The steps are in thousandths of a percent. The last is for when none will do.
	for _, step := range []float64{10000, 5000, 1000, 500, 100, 10, 1, 100} {
		if !agrees() {
			m.share(n, *whole, step)
		}
	}
	for i, part := range n.divide(*whole) {
		*whole = part
		m.size(n.children[i], across, down)
	}
}

// share puts the borders between n's children at multiples of step. The last child
// takes the rest, unless some are below the least size that can be written: then those do.
func (m measurer) share(n *node, whole edges, step float64) {
	const all, perPercent = 100000, 1000
	from, slim := 0.0, false
	for i, child := range n.children {
		to := math.Round((m.end(child, n.stacked)-whole.from)/(whole.to-whole.from)*all/step) * step
		last := i == len(n.children)-1
		if last {
			to = all
		}
		if child.size = schema.Percent((to - from) / perPercent); child.size < 1 || last && !slim {
			child.size, slim = 0, true
		}
		from = to
	}
}

// Declarations gives, for each pane of the session that stands for one, the index
// of its terminal in the configuration.
func Declarations(desired Desired, session *observe.Session) map[*observe.Pane]int {
	p := planner{Desired: desired, Observed: Observed{Session: session}}
	p.declare()
	p.matchPanes()
	indexes := map[*observe.Pane]int{}
	for i, l := range p.leaves {
		if l.pane != nil {
			indexes[l.pane] = i
		}
	}
	return indexes
}
