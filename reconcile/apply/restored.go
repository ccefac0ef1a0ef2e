package apply

import (
	"context"
	"slices"

	"tmux-ide/observe"
	"tmux-ide/tmux"
)

// ClearRestoredSession prepares a restored session for FurnishSession: it adds a placeholder window, as the first and
// current one, and closes the idle panes. The windows of the busy panes are renamed, to free the declared names.
func ClearRestoredSession(ctx context.Context, runner tmux.Runner, sessionID string, idle, busy []*observe.Pane) error {
	create := slices.Concat(tmux.Command{"new-window", "-b", "-t", sessionID + ":^", "-n", "new"}, spareProgram)
	if _, err := tmux.Do(ctx, runner, create); err != nil {
		return err
	}
	var lines []tmux.Line
	for _, pane := range idle {
		lines = append(lines, tmux.Line{{"kill-pane", "-t", pane.ID}})
	}
	for _, pane := range busy {
		lines = append(lines, tmux.Line{{"rename-window", "-t", pane.Window.ID, "--", tmux.Literal(pane.Window.Name + " (old)")}})
	}
	_, err := runner.Run(ctx, lines...) // a single line fails only if its target is gone already
	return err
}
