package reconcile

import (
	"context"
	"maps"
	"slices"

	"tmux-ide/reconcile/repo"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// observeRepo leaves the repository unread in a project that has nothing to do with worktrees.
func (l *Loop) observeRepo(ctx context.Context, o *outlook) {
	settings, board := o.desired.Config.Orchestrator, o.desired.Board
	used := settings.Isolation == schema.IsolateWorktree || settings.PullRequest || l.hasWorktrees() ||
		slices.ContainsFunc(board.Tasks, func(t *schema.Task) bool { return t.WaitingFor == schema.GateLanding })
	if !used {
		return
	}
	o.observed.Repo = l.repo.Look(ctx, board.Mission, o.observed.Session == nil)
	if slices.Contains(board.Unreadable, store.MissionFile) {
		o.observed.Repo.Trouble, o.observed.Repo.Remedy = store.MissionFile+" cannot be read, and may name the branch for work to land on", "fix what tmux-ide validate shows"
	}
}

func (l *Loop) hasWorktrees() bool {
	if !l.store.Has(store.WorktreesDir) {
		return false
	}
	project, _ := repo.Locate(l.root) // outside a repository, none is ours
	return slices.ContainsFunc(slices.Collect(maps.Values(project.Worktrees())), func(s repo.Standing) bool { return s.Readiness != repo.Foreign })
}

// checkRepo refuses a launch whose agents could get no worktrees.
func (l *Loop) checkRepo(ctx context.Context) error {
	if l.repo.Forget(); l.config().Orchestrator.Isolation != schema.IsolateWorktree {
		return nil
	}
	return l.repo.Look(ctx, l.board().Mission, true).Err()
}
