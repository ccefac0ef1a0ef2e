package api

import (
	"cmp"
	"context"

	"tmux-ide/schema"

	"github.com/danielgtaylor/huma/v2"

	"tmux-ide/reconcile"
	"tmux-ide/tmux"
)

// key is one of those that answer a dialog or stop a command, by its name in tmux.
type key string

func (key) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Enum: []any{
		"Enter", "Escape", "Up", "Down", "Left", "Right", "Tab", "Space", "C-c", "y", "n", "1", "2", "3", "4", "5", "6", "7", "8", "9",
	}}
}

// press stands in for a person at the pane's keyboard. So it goes past the loop, which never
// types into a dialog, and learns of the answer as of any other.
func press(ctx context.Context, p *project, target string, k key) (reconcile.Sent, error) {
	view, err := reconcile.Do(ctx, p.Root(), reconcile.Request{Op: reconcile.OpFollow})
	if err != nil {
		return reconcile.Sent{}, err
	}
	pane, err := view.Find(target)
	if err = cmp.Or(err, pane.Here()); err != nil {
		return reconcile.Sent{}, err
	}
	if pane.ID != target { // a key has no second look, so nothing is guessed
		return reconcile.Sent{}, schema.Failf(schema.CodePaneNotFound, "a key needs the id of a pane, such as %s", pane.ID)
	}
	_, err = tmux.Do(ctx, view.Server(), tmux.Press(pane.ID, string(k))...)
	return view.Typed(pane, string(k)), err
}
