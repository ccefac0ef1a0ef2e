package repo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"tmux-ide/observe/git"
	"tmux-ide/reconcile/job"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// BranchVersion is a digest that changes whenever a branch moves, and sometimes when it does not.
// Reading it starts no git.
type BranchVersion string

// ReadBranchVersion goes by the branch's loose ref, or else by the packed refs and the reftable stack.
func (p Project) ReadBranchVersion(branch string) BranchVersion {
	if loose, err := os.ReadFile(filepath.Join(p.Common, "refs", "heads", branch)); err == nil {
		return BranchVersion(state.Digest(branch, string(loose)))
	}
	tables, _ := os.ReadFile(filepath.Join(p.Common, "reftable", "tables.list")) // only a reftable repository has it
	var packed string
	if info, err := os.Stat(filepath.Join(p.Common, "packed-refs")); err == nil {
		packed = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	return BranchVersion(state.Digest(branch, string(tables), packed))
}

// TipLookup is the job that finds the commit for checks to run on, as its Result.Commit. That is the tip of the Target,
// or Previous if the tip differs from it only in the records of .tasks. Otherwise committing verdicts would void them.
type TipLookup struct {
	Worktree
	// Version, unless empty, fails the job if the Target has moved since it was read.
	Version  BranchVersion
	Previous string
}

// Run implements job.Work. It takes no worktree's lock, since a check may hold that for long.
func (l TipLookup) Run(ctx context.Context, env []string) job.Result {
	g := git.Runner{Dir: l.Root, Env: env}
	tip, _, err := l.tip(ctx, g)
	if err == nil && l.Version != "" && l.ReadBranchVersion(l.Target) != l.Version {
		err = errMoved
	}
	if err != nil {
		return job.Result{Failure: err.Error(), Transient: true}
	}
	if l.Previous == "" || l.Previous == tip {
		return job.Result{Commit: tip}
	}
	files, _ := changed(ctx, g, l.Previous, tip) // none if Previous has been pruned
	isCode := func(f file) bool { return !store.IsRecordPath(l.relative(f.Path)) }
	if len(files) == 0 || slices.ContainsFunc(files, isCode) {
		return job.Result{Commit: tip}
	}
	return job.Result{Commit: l.Previous}
}

// Check is the job that runs Shell on a clean checkout of Commit. A Transient result means that it could not be run.
type Check struct {
	Worktree
	Commit string
	Shell  job.Shell
}

// Run implements job.Work. It holds the worktree's lock throughout, so that nothing resets the files under Shell.
func (c Check) Run(ctx context.Context, env []string) job.Result {
	var result job.Result
	preparation := c.in(ctx, c.Name, env, func(g git.Runner, _ *job.Result) error {
		if err := c.checkOutClean(ctx, g, c.Commit); err != nil {
			return err
		}
		c.Shell.Dir = c.Dir(c.Name)
		result = c.Shell.Run(ctx, env)
		return nil
	})
	if preparation.Failure != "" {
		preparation.Transient = true
		return preparation
	}
	result.Commit = c.Commit
	return result
}
