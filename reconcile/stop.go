package reconcile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"tmux-ide/observe/proc"
	"tmux-ide/tmux"
)

// fullScreenGrace replaces proc.InterruptGrace for an editor or a pager, which does not exit on SIGINT.
const fullScreenGrace = 300 * time.Millisecond

// stop ends the processes of the session, and then the session. callerPID is not signalled.
func (l *Loop) stop(ctx context.Context, callerPID int) (*View, error) {
	view := &View{Root: l.root, Session: l.session.Name}
	ctx = context.WithoutCancel(ctx) // this process may be in one of the panes
	l.jobs.Stop()
	targets, kills, err := l.planStop(ctx, callerPID)
	if err != nil {
		return nil, err
	}
	survivors := proc.Terminate(ctx, targets...)
	// The client goes first, or detach-on-destroy could move it into another session.
	l.disconnect()
	// A line fails if its target has ended with its last process, which is the desired result.
	if _, err := l.server.Run(ctx, kills...); err != nil && !errors.Is(err, tmux.ErrNoServer) {
		return nil, fmt.Errorf("ending session %q: %w", view.Session, err)
	}
	return view, errors.Join(survivors, l.forgetLaunch(), l.ended(ctx))
}

// planStop returns the processes that stop ends, and the commands that then close their panes.
// Sessions in the same group show the same windows, so they end too. In a window that is linked
// into any other session, only the panes of the project are closed.
func (l *Loop) planStop(ctx context.Context, callerPID int) (targets []proc.Target, kills []tmux.Line, err error) {
	flags, err := tmux.Do(ctx, l.runner(),
		tmux.Command{"list-panes", "-s", "-t", l.sessionID, "-F", "#{?window_linked,linked #{pane_id},}"},
		tmux.Command{"list-panes", "-s", "-t", l.sessionID, "-F", "#{?alternate_on,full-screen #{pane_id},}"},
		tmux.Command{"list-sessions", "-F", "#{session_id} #{session_grouped} #{session_group}"})
	if err != nil {
		return nil, nil, fmt.Errorf("listing the panes of session %q: %w", l.session.Name, err)
	}
	for pane := range l.session.Panes() {
		linked := slices.Contains(flags, "linked "+pane.ID)
		if linked && !pane.Ours() {
			continue
		}
		if linked {
			kills = append(kills, tmux.Line{{"kill-pane", "-t", pane.ID}})
		}
		target := pane.ProcessTarget()
		target.Exclude = []int{callerPID, os.Getpid()}
		if slices.Contains(flags, "full-screen "+pane.ID) && !pane.IsAgent() {
			target.Grace = fullScreenGrace
		}
		targets = append(targets, target)
	}
	for _, id := range listGroupedSessions(flags, l.sessionID) {
		kills = append(kills, tmux.Line{{"kill-session", "-t", id}})
	}
	return targets, kills, nil
}

// listGroupedSessions returns sessionID and the other ids in its group, from lines of "id grouped name".
func listGroupedSessions(lines []string, sessionID string) []string {
	groups := map[string]string{}
	for _, line := range lines {
		if id, group, grouped := strings.Cut(line, " 1 "); grouped {
			groups[id] = group
		}
	}
	ids := []string{sessionID}
	ownGroup, grouped := groups[sessionID]
	for id, group := range groups {
		if grouped && group == ownGroup && id != sessionID {
			ids = append(ids, id)
		}
	}
	return ids
}
