package reconcile

import (
	"context"
	"fmt"
	"slices"
	"time"

	"tmux-ide/observe"
	"tmux-ide/observe/journal"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/tmux"
)

// FindSession returns the session of the project at root, or nil, and the rest.
func FindSession(ctx context.Context, runner tmux.Runner, root string) (ours *observe.Session, others []*observe.Session, err error) {
	sessions, err := observe.Sessions(ctx, runner)
	if err != nil {
		return nil, nil, schema.Failf(schema.CodeTmux, "%v", err)
	}
	if i := slices.IndexFunc(sessions, func(s *observe.Session) bool { return s.Record.Root == root }); i >= 0 {
		return sessions[i], slices.Delete(slices.Clone(sessions), i, i+1), nil
	}
	return nil, sessions, nil
}

// observeSession reads the project's session, which is nil if tmux says that
// there is none. After an error nothing is known.
func (l *Loop) observeSession(ctx context.Context, now time.Time) (*observe.Session, []*observe.Session, error) {
	l.observer.Config = l.source.config
	if l.client != nil {
		session, others, err := l.lookAtSession(ctx, now)
		if err == nil && session.Record.Root == l.root || ctx.Err() != nil {
			return session, others, err
		}
		l.disconnect() // the session may be gone, or someone has detached us
	}
	found, others, err := FindSession(ctx, l.server, l.root)
	if found == nil {
		return nil, others, err
	}
	if l.sessionID = found.ID; l.lock != nil {
		if err := l.attach(ctx, found.ID); err != nil {
			return nil, nil, err
		}
	}
	return l.lookAtSession(ctx, now)
}

// lookAtSession also has tmux report, within a second, what no notification tells. The pane-died
// hook is quicker, but some builds miss deaths. The subscription covers the session, and yet
// is made on one window: the server crashes on any wider one whose client outlives the session.
func (l *Loop) lookAtSession(ctx context.Context, now time.Time) (*observe.Session, []*observe.Session, error) {
	session, others, err := l.observer.Look(ctx, l.runner(), l.sessionID, now)
	if err != nil || l.client == nil || session.Windows[0].ID == l.subscribed {
		return session, others, err
	}
	watched := "#{pane_dead}#{" + observe.OptionAgentState + "}"
	if state.Adopted(l.root) {
		watched += "#{pane_current_command}" // an agent may start in any pane
	}
	l.subscribed = session.Windows[0].ID
	l.client.Post(tmux.Command{"refresh-client", "-B", "state:" + l.subscribed + ":#{W:#{P:" + watched + "/}}"})
	return session, others, nil
}

// runner leaves a Loop that only looks unattached: attaching runs the user's hooks.
func (l *Loop) runner() tmux.Runner {
	if l.client == nil {
		return l.server
	}
	return l.client
}

// use makes client, which was started with observe.Muted, the loop's own.
func (l *Loop) use(client *tmux.Client) {
	l.observer.Activity.Listen(client, l.hear)
	l.client, l.subscribed = client, ""
}

func (l *Loop) attach(ctx context.Context, session string) error {
	client, _, err := l.server.Connect(ctx, observe.Muted(tmux.Line{{"attach-session", "-E", "-t", session}}))
	if err == nil {
		l.use(client)
	}
	return err
}

func (l *Loop) disconnect() {
	if l.client != nil {
		l.client.End()
		l.client = nil
	}
}

// hear wakes the loop for the notifications that can change a plan.
func (l *Loop) hear(event tmux.Event) {
	switch event.Name {
	case tmux.EventOutput:
		l.nudge()
	case "layout-change", "window-add", "window-close", "unlinked-window-close", "window-renamed",
		"sessions-changed", "session-renamed", "session-changed", "subscription-changed", tmux.EventExit:
		l.wake()
	}
}

// ended tidies up after the session.
func (l *Loop) ended(ctx context.Context) error {
	last := l.session
	if l.session = nil; last == nil {
		return nil
	}
	l.board()
	l.tasks.Resync()
	l.applier().Apply(ctx, last, plan.Stopped(l.tasks.Board(), last)) // the next launch releases what this could not
	l.unlink(true)
	l.observer.Runs.Sweep(nil)
	return l.memory.Log(journal.Event{Type: journal.SessionEnd, Target: last.Name, Message: fmt.Sprintf("Session %s ended", last.Name)})
}
