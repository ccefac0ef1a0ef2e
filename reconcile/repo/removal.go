package repo

import (
	"context"
	"errors"

	"tmux-ide/observe/git"
	"tmux-ide/reconcile/job"
	"tmux-ide/schema/progress"
)

// Removal is the job that removes a worktree, if all that was done in it has landed.
type Removal struct {
	Worktree
	// DiscardsIgnored also removes one that has ignored files which its set-up did not make.
	DiscardsIgnored bool
}

// Run implements job.Work. Its failure says why the worktree is kept. If ignored files are the
// only cause, its output lists them.
func (r Removal) Run(ctx context.Context, env []string) job.Result {
	return r.in(ctx, r.Name, env, func(g git.Runner, result *job.Result) error {
		args := []string{"worktree", "remove", "--force", r.Top(r.Name)}
		switch readiness := r.standing(r.Name).Readiness; {
		case readiness == "" || readiness == Foreign:
			return nil
		case readiness == Making:
			args = append(args, "--force") // for our own lock
		case readiness == Ready && r.Name != Queue && r.Name != Checks:
			if err := r.checkSpent(ctx, g); err != nil {
				return err
			}
			ignored, err := r.listOutput(ctx, g)
			if err != nil {
				return err
			}
			if len(ignored) > 0 && !r.DiscardsIgnored {
				result.Output = progress.Some(ignored)
				return errors.New("it has ignored files that its set-up did not make: " + result.Output)
			}
			if err := retainSubmodules(ctx, g, findRepository(r.Root)); err != nil {
				return err
			}
		}
		_, err := g.In(r.Root).Run(ctx, args...)
		return err
	})
}

func (r Removal) checkSpent(ctx context.Context, g git.Runner) error {
	switch status, err := uncommitted(ctx, g); {
	case err != nil:
		return err
	case len(status.Changes) > 0:
		return errors.New("it has uncommitted changes: " + progress.Some(status.Paths()))
	case git.Find(g.Dir).MidOperation():
		return errors.New("git is in mid-operation there")
	case !g.Contains(ctx, "refs/heads/"+r.Target, status.Head):
		return errors.New("it has commits that are not on " + r.Target)
	}
	return nil
}
