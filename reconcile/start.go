package reconcile

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"tmux-ide/observe"
	"tmux-ide/observe/journal"
	"tmux-ide/reconcile/apply"
	"tmux-ide/reconcile/plan"
	"tmux-ide/reconcile/rpc"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/tmux"
)

// ensureSession finds the session, or starts it if the request allows.
func (l *Loop) ensureSession(ctx context.Context, request Request) ([]plan.Step, error) {
	b, err := request.Reserved.take()
	switch {
	case err == nil && l.mayStart(ctx, b.others):
		return l.startSession(ctx, request.Intent, b, false)
	case err == nil:
		b.end()
	case errors.Is(err, tmux.ErrNoServer) && l.mayStart(ctx, nil):
		return l.startSession(ctx, request.Intent, nil, true)
	}
	session, others, err := l.observeSession(ctx, time.Now())
	switch {
	case err != nil:
		return nil, err
	case session != nil:
		l.session = session
		return nil, nil
	case l.staying:
		return nil, rpc.ErrGone // the next pass ends this loop, and the caller goes on without it
	case !request.Create || state.Adopted(l.root):
		return nil, notRunning(l.name())
	case l.config() == nil:
		return nil, l.source.check()
	}
	if err := l.checkRepo(ctx); err != nil {
		return nil, err
	}
	if exported, adopted := l.exportedSession(ctx, others); exported != nil {
		return nil, l.takeSession(ctx, exported, adopted)
	}
	if restored := l.findRestoredSession(ctx, others); restored != nil {
		return l.reuseRestoredSession(ctx, request.Intent, restored)
	}
	if err := plan.Clash(l.name(), others); err != nil {
		return nil, err
	}
	return l.startSession(ctx, request.Intent, nil, len(others) == 0)
}

// mayStart reports whether nothing is in the way of a new session: none of these is, and
// nobody has recorded a launch since they were listed.
func (l *Loop) mayStart(ctx context.Context, sessions []*observe.Session) bool {
	inTheWay := func(s *observe.Session) bool { return s.Record.Root == l.root || s.Name == l.name() }
	return !slices.ContainsFunc(sessions, inTheWay) && !wasLaunched(l.root) && !state.Adopted(l.root) && l.checkRepo(ctx) == nil
}

// startSession makes b, or else a new blank, the project's session, and leaves no half of one.
// ownServer means that the server is started for it, and so has our environment.
func (l *Loop) startSession(ctx context.Context, intent plan.Intent, b *blank, ownServer bool) (_ []plan.Step, err error) {
	a := plan.Start(l.source.desired(l.config()), intent, time.Now())
	if b == nil {
		if b, err = newBlankOnAnyServer(ctx, l.server, l.root); err != nil {
			return nil, notStarted(a.Record.Name, err)
		}
	}
	if err := apply.FurnishSession(ctx, b.client, b.id, a, l.env, ownServer); err != nil {
		b.end()
		return nil, notStarted(a.Record.Name, err)
	}
	l.use(b.client)
	l.sessionID = b.id
	return []plan.Step{a.Step}, l.started(a.Record.Name)
}

func notStarted(name string, cause error) error {
	return schema.Failf(schema.CodeTmux, "starting session %q: %v", name, cause)
}

func (l *Loop) started(name string) error {
	if err := errors.Join(l.recordLaunch(), l.repairWorktrees()); err != nil {
		return err
	}
	return l.memory.Log(journal.Event{Type: journal.SessionStart, Target: name, Message: fmt.Sprintf("Session %s started", name)})
}
