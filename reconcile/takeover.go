package reconcile

import (
	"context"
	"slices"

	"tmux-ide/observe"
	"tmux-ide/reconcile/apply"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
)

// exportedSession returns the session that has the project's name if ide.yml is its
// export, as it will be once it is ours, and otherwise nil. If it is adopted now, it
// also gives the root under which.
func (l *Loop) exportedSession(ctx context.Context, others []*observe.Session) (session *observe.Session, adopted string) {
	desired := l.source.desired(l.source.config)
	i := slices.IndexFunc(others, func(s *observe.Session) bool { return s.Name == desired.SessionName() })
	if i < 0 {
		return nil, ""
	}
	export, root := observe.ReadExport(l.root), others[i].Record.Root
	if others[i].Key() != export.Session || root != "" && !state.Adopted(root) {
		return nil, ""
	}
	live, err := observe.Describe(ctx, l.server, others[i].ID)
	if err != nil || !desired.Assume(live.Session, export) {
		return nil, "" // the clash of names is the error to show
	}
	return live.Session, root
}

// takeSession leaves the windows and panes to the first pass.
func (l *Loop) takeSession(ctx context.Context, session *observe.Session, adopted string) error {
	if adopted != "" {
		if _, err := Do(ctx, adopted, Request{Op: OpUnadopt}); err != nil {
			return err
		}
	}
	l.sessionID = session.ID
	err := l.attach(ctx, session.ID)
	if err == nil {
		err = apply.TakeSession(ctx, l.client, session, l.env)
	}
	if err != nil {
		return schema.Failf(schema.CodeTmux, "taking over session %q: %v", session.Name, err)
	}
	return l.started(session.Name)
}
