package live

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"

	"tmux-ide/observe/journal"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// project gathers the parts of a snapshot. It reads the tasks for itself, so that the
// loop never has to send them. It is for one goroutine.
type project struct {
	root  string
	store *store.Store
	tasks *store.Reader

	file   store.ConfigFile
	source *schema.Source
	view   *reconcile.View // less the board
	err    error
	events []journal.Event

	last     Snapshot
	lastView *reconcile.View
}

func newProject(root string) *project {
	return &project{root: root, store: store.Open(root), view: &reconcile.View{Root: root, Session: filepath.Base(root)}}
}

func (p *project) readAll() {
	if p.tasks == nil {
		p.tasks = p.store.NewReader()
	} else {
		p.tasks.Resync()
	}
	p.readSource()
	p.readEvents()
}

func (p *project) readSource() {
	file, err := p.store.ReadConfig()
	switch {
	case err != nil: // the view tells of that
		p.source = nil
	case p.source == nil || file.Name != p.file.Name || !bytes.Equal(file.Data, p.file.Data):
		p.source = schema.ReadSource(file.Name, file.Data)
	}
	p.file = file
}

// readEvents adds those that are new, or starts again if the journal was cleared.
func (p *project) readEvents() {
	path := journal.Of(p.root)
	if n := len(p.events); n > 0 {
		last := p.events[n-1]
		if events, err := path.After(last.Seq - 1); err == nil && len(events) > 0 && events[0].Timestamp.Equal(last.Timestamp) {
			all := slices.Concat(p.events, events[1:])
			p.events = all[max(len(all)-keptEvents, 0):]
			return
		}
	}
	if events, err := path.Last(keptEvents); err == nil { // otherwise those that we have stand
		p.events = events
	}
}

// glance looks at a project that no loop watches.
func (p *project) glance(ctx context.Context) {
	view, err := reconcile.Glance(ctx, p.root, p.tasks)
	if err == nil {
		// Nothing records when an agent entered its state, so our first sight of that has to do.
		for i, agent := range view.Agents {
			if j := slices.IndexFunc(p.view.Agents, func(a plan.Agent) bool { return a.PaneID == agent.PaneID && a.State == agent.State }); j >= 0 {
				view.Agents[i].Since = p.view.Agents[j].Since
			}
		}
	}
	p.see(view, err)
}

func (p *project) see(view *reconcile.View, err error) {
	if p.err = err; err == nil && !reflect.DeepEqual(view, p.view) {
		p.view = view
	}
}

// snapshot also reports whether it differs from the last.
func (p *project) snapshot() (Snapshot, bool) {
	was := p.last
	now := Snapshot{View: was.View, Board: p.tasks.Board(), Source: p.source, SourcePath: p.file.Path, Events: p.events, Err: p.err}
	if p.view != p.lastView || now.Board != was.Board {
		now.View = p.view.WithBoard(now.Board)
	}
	p.last, p.lastView = now, p.view
	return now, now.View != was.View || now.Source != was.Source || fmt.Sprint(now.Err) != fmt.Sprint(was.Err) ||
		!slices.EqualFunc(now.Events, was.Events, func(a, b journal.Event) bool { return a.Seq == b.Seq })
}
