package tmux

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"
)

// Rect is an area of a window, in character cells.
type Rect struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Cell is a node of a window's layout: a pane, or children with a one-cell
// border between them.
type Cell struct {
	Rect
	Pane     string  // a leaf's pane id
	Stacked  bool    // the children run top to bottom, not left to right
	Children []*Cell // none, or at least two
}

// Leaves returns the panes under c, in tmux's order.
func (c *Cell) Leaves() []*Cell {
	if len(c.Children) == 0 {
		return []*Cell{c}
	}
	var leaves []*Cell
	for _, child := range c.Children {
		leaves = append(leaves, child.Leaves()...)
	}
	return leaves
}

// String is the argument for select-layout. tmux ignores the pane ids in it and
// fills the leaves with the window's panes in order.
func (c *Cell) String() string {
	var b strings.Builder
	c.write(&b)
	var sum uint16
	for _, char := range []byte(b.String()) {
		sum = bits.RotateLeft16(sum, -1) + uint16(char)
	}
	return fmt.Sprintf("%04x,%s", sum, b.String())
}

func (c *Cell) write(b *strings.Builder) {
	fmt.Fprintf(b, "%dx%d,%d,%d", c.Width, c.Height, c.X, c.Y)
	if len(c.Children) == 0 {
		id, _ := strconv.Atoi(strings.TrimPrefix(c.Pane, "%")) // 0 for a pane yet to be made
		fmt.Fprintf(b, ",%d", id)
		return
	}
	brackets := "{}"
	if c.Stacked {
		brackets = "[]"
	}
	separator := brackets[0]
	for _, child := range c.Children {
		b.WriteByte(separator)
		child.write(b)
		separator = ','
	}
	b.WriteByte(brackets[1])
}
