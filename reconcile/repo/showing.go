package repo

import (
	"context"
	"os"
	"path/filepath"

	"tmux-ide/observe/git"
	"tmux-ide/reconcile/job"
)

// Showing is the job that has a worktree of our own show the tip of the Target.
type Showing struct{ Worktree }

// Run implements job.Work.
func (s Showing) Run(ctx context.Context, env []string) job.Result {
	return s.in(ctx, s.Name, env, func(g git.Runner, _ *job.Result) error {
		return s.checkOutClean(ctx, g, "refs/heads/"+s.Target)
	})
}

// checkOutClean leaves the worktree with rev, the files of Copy and those of Setup, and nothing else.
func (w Worktree) checkOutClean(ctx context.Context, g git.Runner, rev string) error {
	if err := w.ensure(ctx, g); err != nil {
		return err
	}
	if err := w.reset(ctx, g, rev); err != nil {
		return err
	}
	return w.furnishForCommit(ctx, g)
}

// reset is only for a worktree in which nobody works. Ignored files stay.
func (w Worktree) reset(ctx context.Context, g git.Runner, rev string) error {
	for _, left := range []string{"index.lock", "HEAD.lock", "rebase-merge", "rebase-apply"} {
		if err := os.RemoveAll(filepath.Join(w.gitDir(w.Name), left)); err != nil {
			return err
		}
	}
	if _, err := g.Run(ctx, "-c", noHooks, "checkout", "--quiet", "--force", "--detach", rev); err != nil {
		return err
	}
	_, err := g.Run(ctx, "clean", "-ffdq")
	return err
}
