package cli

import (
	"context"
	"os"
	"strings"

	"tmux-ide/observe/git"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/fleet"
	"tmux-ide/reconcile/spool"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// atWorkplace has git work in the working folder, through the loop if this is a sandbox.
func atWorkplace(ctx context.Context, request spool.Request) (reply spool.Reply, err error) {
	s, err := taskStore()
	if err != nil {
		return reply, err
	}
	dir, err := store.RealPath(".")
	if err != nil {
		return reply, schema.Failf(schema.CodeUsage, "cannot open the working folder: %v", err)
	}
	if commit := request.Commit; commit != nil {
		if commit.Dir = dir; commit.Task != "" {
			_, task, err := s.Focus(commit.Task)
			if err != nil {
				return reply, err
			}
			commit.Task = task.ID
		}
	}
	work := reconcile.Workplace{Root: s.Root(), Worktree: worktreeHere(), Caller: callerPane(), Board: &schema.Board{}}
	// An agent that has a worktree commits nowhere else in the repository, or it would pass the queue by.
	own, here := os.Getenv(state.EnvSpool), git.Find(dir)
	if own != "" && (here == "" || strings.HasPrefix(here.Common()+"/", git.Find(own).Common()+"/")) { // its submodules too
		if repo := git.Find(own); !writable(string(repo)) || !writable(repo.Common()) {
			return spool.Ask(ctx, own, request)
		}
		work.Worktree = os.Getenv(state.EnvWorktree)
	}
	config := meanwhile(func() *schema.Config { return lastGoodConfig(s) })
	if work.Caller != (schema.AgentRef{}) || work.Worktree != "" {
		if home := fleet.HomeOf(s.Root()); state.Joined(s.Root()) {
			work.Board = home.Held().Load()
		} else {
			work.Board = s.Load()
		}
	}
	work.Config = config()
	return work.Serve(ctx, request)
}

// lastGoodConfig is what the session keeps to, so that a slip in ide.yml lifts no scope.
func lastGoodConfig(s *store.Store) *schema.Config {
	config := s.Config()
	if config == nil {
		config, _ = schema.ParseConfig("ide.yml", reconcile.LastGood(s.Root()))
	}
	return config
}

// writable asks by trying: a sandbox need not show in a folder's permissions.
func writable(dir string) bool {
	probe, err := os.CreateTemp(dir, "tmux-ide-probe")
	if err == nil {
		_, _ = probe.Close(), os.Remove(probe.Name())
	}
	return err == nil
}

// worktreeHere names the agent's worktree that the working folder is in, if any.
func worktreeHere() string {
	dir, _ := store.RealPath(".") // a folder that is gone is in none
	if _, name, ok := store.Worktree(dir); ok && !strings.HasPrefix(name, ".") {
		return name
	}
	return ""
}
