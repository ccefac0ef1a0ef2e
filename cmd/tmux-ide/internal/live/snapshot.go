package live

import (
	"context"
	"errors"
	"slices"

	"tmux-ide/observe/journal"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/rpc"
	"tmux-ide/schema"
)

// Snapshot is a project at one moment. A part that has not changed since the last
// snapshot is the same pointer.
type Snapshot struct {
	// View is never nil. Its Waiting leaves out why each task is still to do, which costs
	// too much on every change; [reconcile.OpLook] tells that.
	View  *reconcile.View
	Board *schema.Board // never nil
	// Source is ide.yml as it is now, and nil if there is none to read.
	Source     *schema.Source
	SourcePath string
	// Events holds the last few, oldest first.
	Events []journal.Event
	// Err says why the View is out of date, if it is.
	Err error
}

// keptEvents is how many a Snapshot holds.
const keptEvents = 200

// Config is nil unless there is an ide.yml, and it is valid.
func (s Snapshot) Config() *schema.Config {
	if s.Source == nil {
		return nil
	}
	return s.Source.Config
}

// EventsAfter returns every event that follows seq, however many snapshots were missed.
func (s Snapshot) EventsAfter(seq int64) ([]journal.Event, error) {
	first := slices.IndexFunc(s.Events, func(e journal.Event) bool { return e.Seq > seq })
	switch {
	case first < 0:
		return nil, nil
	case first > 0 || s.Events[0].Seq == seq+1:
		return s.Events[first:], nil
	}
	events, err := journal.Of(s.View.Root).After(seq)
	return slices.DeleteFunc(events, func(e journal.Event) bool { return e.Seq > s.Events[len(s.Events)-1].Seq }), err
}

// Look takes one snapshot.
func Look(ctx context.Context, root string) Snapshot {
	p := newProject(root)
	p.readAll()
	if view, err := reconcile.Next(ctx, root, ""); errors.Is(err, rpc.ErrGone) {
		p.glance(ctx)
	} else {
		p.see(view, err)
	}
	snapshot, _ := p.snapshot()
	return snapshot
}

// Follow is the stream of snapshots of the project whose real path is root. The project
// need have no session, no loop and no ide.yml, and any of these may come and go.
func (f *Feed) Follow(ctx context.Context, root string) <-chan Snapshot {
	return f.projects.Join(ctx, root, func(ctx context.Context, publish func(Snapshot)) {
		var listed Project
		newProject(root).follow(ctx, &f.files, func(s Snapshot) {
			now := Project{root, s.View.Session, s.View.Running()}
			if listed.Root != "" && now != listed {
				select {
				case f.relist() <- struct{}{}:
				default:
				}
			}
			listed = now
			publish(s)
		})
	})
}
