package plan

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"tmux-ide/schema"
	"tmux-ide/tmux"
)

// node is part of a declared layout: a leaf, or children along one axis.
type node struct {
	size     schema.Percent
	stacked  bool
	children []*node
	leaf     *leaf
}

// Geometry is worked out in spans: a pane together with one border, which for
// its height is the line that carries its title.
const minSpan = 3

// without returns the tree less some leaves, or nil if none is left.
func (n *node) without(drop func(*leaf) bool) *node {
	if n.leaf != nil {
		if drop(n.leaf) {
			return nil
		}
		return n
	}
	rest := &node{size: n.size, stacked: n.stacked}
	for _, child := range n.children {
		if kept := child.without(drop); kept != nil {
			rest.children = append(rest.children, kept)
		}
	}
	if len(rest.children) == 0 {
		return nil
	}
	return rest
}

// sharing returns the tree with guest in half of host's place.
func (n *node) sharing(host, guest *leaf, stacked bool) *node {
	if n.leaf == host {
		return &node{size: n.size, stacked: stacked, children: []*node{{leaf: host}, {leaf: guest}}}
	}
	shared := &node{size: n.size, stacked: n.stacked, leaf: n.leaf}
	for _, child := range n.children {
		shared.children = append(shared.children, child.sharing(host, guest, stacked))
	}
	return shared
}

// shape writes the rows, panes and sizes, and nothing of what is in them.
func (n *node) shape(b *strings.Builder) {
	fmt.Fprintf(b, "%v(", n.size)
	for _, child := range n.children {
		child.shape(b)
	}
	b.WriteByte(')')
}

// minimum is the least span that n needs, down or across.
func (n *node) minimum(down bool) int {
	if n.leaf != nil {
		return minSpan
	}
	least := 0
	for _, child := range n.children {
		if n.stacked == down {
			least += child.minimum(down)
		} else {
			least = max(least, child.minimum(down))
		}
	}
	return least
}

// needs is the least window that holds n.
func (n *node) needs() (width, height int) { return n.minimum(false) - 1, n.minimum(true) }

func (n *node) fits(width, height int) bool {
	w, h := n.needs()
	return w <= width && h <= height
}

// layout is n in a window that it fits. Leaves are named by their refs.
func (n *node) layout(width, height int) *tmux.Cell {
	return n.place(tmux.Rect{Width: width + 1, Height: height}, edges{0, float64(width + 1)}, edges{0, float64(height)})
}

// edges are where a span begins and ends before rounding. Nested rows are
// divided by these, or each level would add its own error.
type edges struct{ from, to float64 }

func (e edges) rounded() (at, extent int) {
	at = int(math.Round(e.from))
	return at, int(math.Round(e.to)) - at
}

func (n *node) place(span tmux.Rect, across, down edges) *tmux.Cell {
	if len(n.children) == 1 {
		return n.children[0].place(span, across, down)
	}
	cell := &tmux.Cell{Rect: span, Stacked: n.stacked}
	cell.Width--
	if span.Y > 0 { // at the top, tmux counts the title line as part of the cell
		cell.Y, cell.Height = span.Y+1, span.Height-1
	}
	if n.leaf != nil {
		cell.Pane = n.leaf.ref()
		return cell
	}
	at, extent, exact := &span.X, &span.Width, &across
	if n.stacked {
		at, extent, exact = &span.Y, &span.Height, &down
	}
	for i, part := range n.divide(*exact) {
		*exact = part
		*at, *extent = part.rounded()
		child := n.children[i].place(span, across, down)
		if child.Children != nil && child.Stacked == cell.Stacked {
			cell.Children = append(cell.Children, child.Children...) // tmux's own splits always alternate
		} else {
			cell.Children = append(cell.Children, child)
		}
	}
	return cell
}

// divide shares whole among the children. It rounds the borders, not the sizes,
// so that errors do not add up.
func (n *node) divide(whole edges) []edges {
	parts := make([]edges, len(n.children))
	end := whole.from
	for i, share := range n.shares() {
		parts[i] = edges{end, end + share*(whole.to-whole.from)}
		end = parts[i].to
	}
	parts[len(parts)-1].to = whole.to
	spare := make([]int, len(parts))
	for i, child := range n.children {
		_, extent := parts[i].rounded()
		spare[i] = extent - child.minimum(n.stacked)
	}
	for {
		poor, rich := slices.Index(spare, slices.Min(spare)), slices.Index(spare, slices.Max(spare))
		if spare[poor] >= 0 || spare[rich] <= 0 {
			return parts
		}
		spare[poor], spare[rich] = spare[poor]+1, spare[rich]-1
		// The borders between the two move one cell towards the rich one.
		for i := min(poor, rich); i < max(poor, rich); i++ {
			parts[i].to = math.Round(parts[i].to) + float64(cmp.Compare(rich, poor))
			parts[i+1].from = parts[i].to
		}
	}
}

// shares returns each child's fraction. Children without a size split what the
// others leave; if that is nothing, the others shrink to give them a fair part.
func (n *node) shares() []float64 {
	var declared, unsized float64
	for _, child := range n.children {
		declared += float64(child.size)
		if child.size == 0 {
			unsized++
		}
	}
	each := (100 - declared) / max(unsized, 1)
	if each < 0.5 && unsized > 0 {
		each = declared / (float64(len(n.children)) - unsized)
	}
	shares := make([]float64, len(n.children))
	for i, child := range n.children {
		if shares[i] = float64(child.size); shares[i] == 0 {
			shares[i] = each
		}
		shares[i] /= declared + each*unsized
	}
	return shares
}

// split is one step of building a layout by splitting panes.
type split struct {
	pane    string
	stacked bool
	size    int
}

// splits builds a layout from its first pane, outside in and from the far end,
// so that each pane starts its process in a terminal of the right size.
func splits(c *tmux.Cell) []split {
	var steps []split
	for i := len(c.Children) - 1; i > 0; i-- {
		child := c.Children[i]
		step := split{pane: child.Leaves()[0].Pane, stacked: c.Stacked, size: child.Width}
		if c.Stacked {
			step.size = child.Height
		}
		steps = append(steps, step)
	}
	for _, child := range c.Children {
		steps = append(steps, splits(child)...)
	}
	return steps
}

func sameLayout(a, b *tmux.Cell) bool {
	return slices.EqualFunc(a.Leaves(), b.Leaves(), func(a, b *tmux.Cell) bool {
		return a.Rect == b.Rect && a.Pane == b.Pane
	})
}
