package job

import (
	"context"

	"tmux-ide/observe/proc"
)

// Termination is the job that ends the processes of a pane.
type Termination struct{ Target proc.Target }

// Run implements Work.
func (t Termination) Run(ctx context.Context, _ []string) Result {
	if err := proc.Terminate(ctx, t.Target); err != nil {
		return Result{Failure: err.Error()}
	}
	return Result{}
}
