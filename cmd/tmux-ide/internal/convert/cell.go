package convert

import "tmux-ide/tmux"

// without returns a layout in which the neighbours of some panes have their room, or nil if none is left.
func without(layout *tmux.Cell, drop func(pane string) bool) *tmux.Cell {
	var prune func(c *tmux.Cell) *tmux.Cell
	prune = func(c *tmux.Cell) *tmux.Cell {
		rest := *c
		rest.Children = nil
		for _, child := range c.Children {
			if kept := prune(child); kept != nil {
				rest.Children = append(rest.Children, kept)
			}
		}
		switch {
		case len(rest.Children) == 1:
			rest.Children[0].Rect = c.Rect
			return rest.Children[0]
		case len(rest.Children) == 0 && (len(c.Children) > 0 || drop(c.Pane)):
			return nil
		}
		return &rest
	}
	if layout = prune(layout); layout != nil {
		stretch(layout, layout.Rect)
	}
	return layout
}

// stretch has c fill an area: each child reaches to the next, and the outer ones to its edges.
func stretch(c *tmux.Cell, area tmux.Rect) {
	c.Rect = area
	for i, child := range c.Children {
		part, last := area, i == len(c.Children)-1
		switch {
		case last:
		case c.Stacked:
			part.Height = c.Children[i+1].Y - 1 - area.Y
			area.Y, area.Height = area.Y+part.Height+1, area.Height-part.Height-1
		default:
			part.Width = c.Children[i+1].X - 1 - area.X
			area.X, area.Width = area.X+part.Width+1, area.Width-part.Width-1
		}
		stretch(child, part)
	}
}
