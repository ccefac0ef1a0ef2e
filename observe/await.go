package observe

import (
	"context"
	"errors"
	"strings"
	"time"

	"tmux-ide/tmux"
)

// scrollback is how many lines above the screen AwaitText reads.
const scrollback = "-2000"

// AwaitText waits until found accepts a line that a pane shows or has lately shown.
func AwaitText(ctx context.Context, server tmux.Server, session, pane string, found func(line string) bool) (string, error) {
	client, _, err := server.Connect(ctx, Muted(tmux.Line{{"attach-session", "-E", "-t", session}}))
	if err != nil {
		return "", err
	}
	defer client.Close()
	var activity Activity
	woken := make(chan struct{}, 1)
	activity.Listen(client, func(tmux.Event) {
		select {
		case woken <- struct{}{}:
		default:
		}
	})
	for {
		var due <-chan time.Time
		if _, again := activity.watch(&Pane{ID: pane}, time.Now()); !again.IsZero() {
			due = time.After(time.Until(again))
		}
		lines, err := tmux.Do(ctx, client, tmux.Command{"capture-pane", "-p", "-J", "-S", scrollback, "-t", pane})
		if err != nil {
			return "", errors.Join(err, ctx.Err())
		}
		for _, line := range lines {
			if line = strings.TrimRight(line, " "); found(line) {
				return line, nil
			}
		}
		select {
		case <-woken:
		case <-due:
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}
