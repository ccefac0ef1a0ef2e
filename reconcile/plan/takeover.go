package plan

import (
	"cmp"
	"slices"

	"tmux-ide/observe"
	"tmux-ide/schema/state"
)

// This file lets the panes that were exported stand for the declarations written for
// them. That holds for a window only while both sides are as they were: it has the same
// panes, and ide.yml declares the same commands in it. So looking at an export gives
// nothing away, and taking over starts and ends no process.

// TakeOver marks a window and its panes as ours, as they stand.
type TakeOver struct {
	Step
	Window string
	Name   string // for the window, unless it is ours already
	Panes  []TakenPane
}

// TakenPane is what a pane is to be known as.
type TakenPane struct {
	ID       string
	Identity observe.Identity
	Start    observe.Start // zero if it is ours already, and has only changed places
}

// Specs gives, for each window by name, a digest of what its panes run.
func (d Desired) Specs() map[string]string {
	specs := map[string]string{}
	for _, l := range d.declared() {
		specs[l.window.name] = state.Digest(specs[l.window.name], l.spec)
	}
	return specs
}

// exportedWindow returns the live window that still stands for an exported one, or nil.
func exportedWindow(specs map[string]string, session *observe.Session, exported observe.ExportedWindow) *observe.Window {
	i := slices.IndexFunc(session.Windows, func(w *observe.Window) bool { return w.Holds(exported) })
	if i < 0 || specs[exported.Name] != exported.Specs {
		return nil
	}
	return session.Windows[i]
}

// Assume makes a session that is not ours look as it will once it is, and reports
// whether it may become so: every declared window must be in it, as exported.
func (d Desired) Assume(session *observe.Session, export observe.Export) bool {
	specs := d.Specs()
	stale := func(w observe.ExportedWindow) bool { return exportedWindow(specs, session, w) == nil }
	if len(export.Windows) != len(specs) || slices.ContainsFunc(export.Windows, stale) {
		return false
	}
	session.Record, session.Paused = d.record(session.Created), false
	return true
}

// TakeExported gives the session's exported panes and windows the marks that they lack,
// and returns the actions that do the same in tmux.
func (d Desired) TakeExported(session *observe.Session, export observe.Export) (actions []Action) {
	if session == nil || session.Key() != export.Session {
		return nil
	}
	p, specs := planner{Desired: d, Observed: Observed{Session: session}}, d.Specs()
	p.declare()
	p.nameNewPanes()
	for _, exported := range export.Windows {
		live := exportedWindow(specs, session, exported)
		named := slices.IndexFunc(session.Windows, func(w *observe.Window) bool { return w.Record.Name == exported.Name })
		if live == nil || live.Record.Name != exported.Name && (live.Record.Name != "" || named >= 0) {
			continue
		}
		take := TakeOver{Step: upkeep(exported.Name), Window: live.ID}
		if live.Record.Name == "" {
			take.Name, live.Record.Name = exported.Name, exported.Name
		}
		w := p.windows[slices.IndexFunc(p.windows, func(w *window) bool { return w.name == exported.Name })]
		for i, l := range w.leaves {
			if taken, ok := p.take(l, live.Panes[i], exported.Panes[i]); ok {
				take.Panes = append(take.Panes, taken)
			}
		}
		if take.Name != "" || take.Panes != nil {
			actions = append(actions, take)
		}
	}
	return actions
}

func (p *planner) take(l *leaf, pane *observe.Pane, was observe.ExportedPane) (TakenPane, bool) {
	switch identity := &pane.Identity; {
	case !pane.Ours() && !l.isolated: // it is not in the worktree that it would need
		start := observe.Start{Incarnation: observe.JobIncarnation(cmp.Or(was.Job, was.PID)), Spec: l.spec, Command: l.commandDigest(), Job: was.Job, At: was.Started}
		*identity, pane.Run = p.identity(l), observe.Run{Start: start, Begun: was.Job != 0}
		pane.Agent.State = observe.Unknown // until the next look
		return TakenPane{pane.ID, *identity, start}, true
	case pane.Ours() && identity.Title == l.Title && identity.ID == l.ID && identity.Slot != l.slot:
		identity.Slot = l.slot // or it might be taken for a look-alike that has its old place
		return TakenPane{ID: pane.ID, Identity: *identity}, true
	}
	return TakenPane{}, false
}
