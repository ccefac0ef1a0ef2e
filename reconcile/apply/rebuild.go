package apply

import (
	"context"
	"fmt"
	"slices"

	"tmux-ide/observe"
	"tmux-ide/reconcile/plan"
	"tmux-ide/tmux"
)

// rebuildLayout returns the commands that give w the layout without select-layout, which in
// tmux 3.7 tiles floating panes. All tiled panes but one move to a temporary window, and
// return by splits of the exact size. panes lists them in the order of layout's leaves.
func (r *run) rebuildLayout(ctx context.Context, w *window, layout *tmux.Cell, panes []*pane) (tmux.Line, error) {
	if len(panes) == 1 {
		return nil, nil
	}
	temporary, err := r.openWindow(ctx, observe.WindowRecord{})
	if err != nil {
		return nil, fmt.Errorf("creating a temporary window: %w", err)
	}
	temporary.awaited = false // it closes when its last pane leaves

	// The pane that stays is the first in tmux's order: a cell's space goes to its predecessor.
	var line tmux.Line
	if first := w.tiledPanes()[0]; first != panes[0] {
		line = append(line, w.swapPanes(first, panes[0]))
	}
	focused, zoomed := w.active, w.zoomed
	for _, p := range slices.Backward(w.tiledPanes()[1:]) {
		line = append(line, r.join(p, temporary, plan.Place{})...)
	}
	panes[0].width, panes[0].height = layout.Width, layout.Height
	line = append(line, r.joinChildren(w, layout)...)
	w.active, w.zoomed = focused, zoomed
	return line, nil
}

// joinChildren splits the pane that fills cell into cell's leaves.
func (r *run) joinChildren(w *window, cell *tmux.Cell) tmux.Line {
	var line tmux.Line
	for i := len(cell.Children) - 1; i > 0; i-- {
		child := cell.Children[i]
		position := plan.Place{After: cell.Leaves()[0].Pane, Stacked: cell.Stacked, Size: child.Width}
		if cell.Stacked {
			position.Size = child.Height
		}
		line = append(line, r.join(r.model.panes[child.Leaves()[0].Pane], w, position)...)
	}
	for _, child := range cell.Children {
		line = append(line, r.joinChildren(w, child)...)
	}
	return line
}
