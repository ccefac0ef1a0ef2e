package reconcile

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"tmux-ide/observe"
	"tmux-ide/observe/journal"
	"tmux-ide/observe/proc"
	"tmux-ide/reconcile/apply"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema/state"
)

// findRestoredSession returns the copy of the project's session that a session saver has made, or nil if there is none
// among sessions. A project that was never launched has none.
func (l *Loop) findRestoredSession(ctx context.Context, sessions []*observe.Session) *observe.Description {
	index := slices.IndexFunc(sessions, func(s *observe.Session) bool { return s.Name == l.name() && s.Record.Root == "" })
	if index < 0 || !hasLaunchRecord(l.root) {
		return nil
	}
	session, err := observe.Describe(ctx, l.server, sessions[index].ID)
	if err != nil || !l.source.desired(l.config()).IsRestoredSession(session, wasLaunched(l.root)) {
		return nil // the name conflict is the error to show
	}
	return session
}

// hasLaunchRecord reports whether the project at root has ever been launched.
func hasLaunchRecord(root string) bool {
	_, err := os.Stat(filepath.Join(state.Project(root), stoppedFile))
	return err == nil || wasLaunched(root)
}

// reuseRestoredSession starts the project inside restored, so that attached clients and running programs stay.
func (l *Loop) reuseRestoredSession(ctx context.Context, intent plan.Intent, restored *observe.Description) ([]plan.Step, error) {
	desired := l.source.desired(l.config())
	create := plan.Start(desired, intent, time.Now())
	create.Reason = "its session was restored without its processes"
	idle, busy, err := l.inspectPanes(ctx, restored.ID, desired.SelectRestoredPanes(restored))
	if err == nil {
		err = l.attach(ctx, restored.ID)
	}
	if err == nil {
		err = apply.ClearRestoredSession(ctx, l.client, restored.ID, idle, busy)
	}
	if err == nil {
		err = apply.FurnishSession(ctx, l.client, restored.ID, create, l.env, false)
	}
	if err != nil {
		return nil, notStarted(create.Record.Name, err)
	}
	l.sessionID = restored.ID
	if err := l.started(create.Record.Name); err != nil {
		return nil, err
	}
	var events []journal.Event
	for _, pane := range busy {
		message := fmt.Sprintf("Restored pane %s (%s) is in use, so it is kept in the window %q",
			pane.ID, pane.Command, pane.Window.Name+" (old)")
		events = append(events, journal.Event{Type: journal.Attention, Target: pane.ID, Message: message})
	}
	return []plan.Step{create.Step}, l.memory.Log(events...)
}

// inspectPanes splits the panes with paneIDs into those that can be closed without losing a program or a draft, and the rest.
func (l *Loop) inspectPanes(ctx context.Context, sessionID string, paneIDs []string) (idle, busy []*observe.Pane, err error) {
	var observer observe.Observer
	session, _, err := observer.Look(ctx, l.server, sessionID, time.Now())
	if err != nil {
		return nil, nil, err
	}
	panes := slices.DeleteFunc(slices.Collect(session.Panes()), func(pane *observe.Pane) bool { return !slices.Contains(paneIDs, pane.ID) })
	if err := observer.Inspect(ctx, l.server, panes, time.Now()); err != nil {
		return nil, nil, err
	}
	for _, pane := range panes {
		if pane.Dead || pane.Shell == observe.ShellIdle && proc.AtShell(ctx, pane.PID) {
			idle = append(idle, pane)
		} else {
			busy = append(busy, pane)
		}
	}
	return idle, busy, nil
}
