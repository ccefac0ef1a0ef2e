package cli

import (
	"context"
	"os"

	"tmux-ide/reconcile/apply"
	"tmux-ide/reconcile/job"
	"tmux-ide/reconcile/repo"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// checkTarget is what validate run checks: the files in dir, or else a clean checkout of commit in worktree.
type checkTarget struct {
	dir      string
	commit   string
	worktree repo.Worktree
	env      []string
	// unrecorded says why its verdicts do not count, if they do not.
	unrecorded string
}

// findCheckTarget returns what the loop would check, unless the caller is in a worktree or asks for the files here.
func findCheckTarget(ctx context.Context, s *store.Store, config *schema.Config, here bool) (checkTarget, error) {
	settings := config.Settings()
	target := checkTarget{dir: s.Root(), env: append(apply.RemoveCredentials(os.Environ(), config), state.EnvRoot+"="+s.Root())}
	workingDir, _ := store.RealPath(".") // a directory that is gone is in no worktree
	if _, name, ok := store.Worktree(workingDir); ok {
		project, _ := repo.Locate(s.Root()) // it has a worktree
		target.dir = project.Dir(name)
		target.unrecorded = "the checks ran in " + store.WorktreesDir + "/" + name + ", and not on the work that has landed"
		return target, nil
	}
	if here {
		target.unrecorded = "--here was given"
		return target, nil
	}
	if settings.Isolation != schema.IsolateWorktree {
		return target, nil
	}
	mission, err := s.Mission()
	if err != nil && schema.AsFailure(err).Code != schema.CodeMissionNotSet {
		return checkTarget{}, err // it may name the branch
	}
	found := (&repo.Observer{Root: s.Root()}).Look(ctx, mission, false)
	if found.Trouble != "" { // there is no branch to check out, as on a detached HEAD in CI
		return target, nil
	}
	worktree := repo.Worktree{
		Project: found.Project, Name: repo.Checks, Target: found.Target, Launched: found.Launched,
		Copy: settings.WorktreeCopy, Setup: settings.WorktreeSetup, Timeout: settings.CheckTimeout.Duration(),
	}
	tip := repo.TipLookup{Worktree: worktree}.Run(ctx, target.env)
	if tip.Failure != "" {
		return checkTarget{}, checkoutFailure(found.Target, tip)
	}
	target.commit, target.worktree = tip.Commit, worktree
	return target, nil
}

// runCheck returns an error if the check could not be run at all.
func (t checkTarget) runCheck(ctx context.Context, shell job.Shell) (job.Result, error) {
	if t.commit == "" {
		return shell.Run(ctx, t.env), nil
	}
	result := repo.Check{Worktree: t.worktree, Commit: t.commit, Shell: shell}.Run(ctx, t.env)
	if result.Transient {
		return result, checkoutFailure(t.worktree.Target, result)
	}
	return result, nil
}

func checkoutFailure(branch string, result job.Result) error {
	const message = "cannot check out %s for the checks: %s; tmux-ide validate run --here checks the files as they are"
	return schema.Failf(schema.CodeGit, message, branch, result.Failure)
}
