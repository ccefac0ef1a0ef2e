package repo

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tmux-ide/observe/git"
	"tmux-ide/reconcile/job"
)

// Checkout is the job that puts an agent's worktree on a task's branch. Its output names
// the branches and directories in which it has kept what it found in the way.
type Checkout struct {
	Worktree
	Branch string
	// Continues goes on with the branch as an earlier attempt left it.
	Continues bool
	// Adopts starts it from what the agent has done on no task's branch, after a claim by hand.
	Adopts bool
}

// Run implements job.Work.
func (c Checkout) Run(ctx context.Context, env []string) job.Result {
	return c.in(ctx, c.Name, env, func(g git.Runner, result *job.Result) error {
		if err := c.ensure(ctx, g); err != nil {
			return err
		}
		if err := errors.Join(rollBack(ctx, g), c.completeSubmodules(ctx, g)); err != nil {
			return err
		}
		status, err := uncommitted(ctx, g)
		if err != nil || git.Find(g.Dir).Rebasing() == c.Branch {
			return err
		}
		tip, _, err := c.tip(ctx, g)
		if err != nil {
			return err
		}
		existing, checkout, err := g.Tip(ctx, c.Branch)
		if err != nil {
			return err
		}
		if status.Branch != c.Branch && c.belongsToOtherProject(checkout) {
			return fault(c.Branch + " is in use by another checkout, in " + checkout)
		}
		hasWork := existing != "" && !g.Contains(ctx, tip, existing)
		dirty, strayed := len(status.Changes) > 0 || git.Find(g.Dir).Stopped(), !strings.HasPrefix(status.Branch, BranchPrefix)
		switch {
		case status.Branch == c.Branch && (hasWork || dirty):
			return nil
		// An agent that has left its branch is told so by the queue, and is to find its work as it was.
		case c.Continues && existing != "" && strayed && len(status.Changes) > 0 && g.Contains(ctx, status.Head, existing):
			return nil
		case c.Adopts && existing == "" && strayed && !git.Find(g.Dir).Stopped():
			_, err = g.Run(ctx, "switch", "--quiet", "--no-track", "--create", c.Branch)
			return err
		}
		kept, err := c.salvage(ctx, g, status, tip)
		defer func() { result.Output = strings.Join(kept, " ") }()
		if err != nil {
			return err
		}
		target, args := existing, []string{"--", c.Branch}
		if !hasWork || !c.Continues {
			target, args = tip, []string{"--no-track", "--force-create", c.Branch, tip}
			if hasWork {
				branch := c.Branch + "-kept-" + existing[:7]
				if _, err := g.Run(ctx, "branch", "--force", "--", branch, existing); err != nil {
					return err
				}
				kept = append(kept, branch)
			}
			if err := c.noteBase(c.Branch, tip); err != nil {
				return err
			}
		}
		head, err := g.Head(ctx)
		if err != nil {
			return err
		}
		moved, err := c.switchTo(ctx, g, head, target, args...)
		kept = append(kept, moved...)
		if err != nil {
			return err
		}
		return c.refreshAgentSetup(ctx, g)
	})
}

// refreshAgentSetup ignores a failure of the command, as the task may be the one that repairs
// it. The next task tries again, and the gate reports it.
func (c Checkout) refreshAgentSetup(ctx context.Context, g git.Runner) error {
	err := c.refreshSetup(ctx, g)
	if _, failed := errors.AsType[*setupError](err); failed {
		return ctx.Err()
	}
	return err
}

// salvage sees that whatever earlier work has left in the worktree is on a branch. It returns
// that branch's name if it had to add to it or make it, and the paths of what no branch can keep.
func (w Worktree) salvage(ctx context.Context, g git.Runner, status git.Status, tip string) (kept []string, err error) {
	if len(status.Changes) == 0 && !git.Find(g.Dir).Stopped() && (status.Branch != "" || status.Head == tip || g.Contains(ctx, tip, status.Head)) {
		return nil, nil
	}
	if git.Find(g.Dir).MidRebase() {
		if _, err := g.Run(ctx, "rebase", "--quit"); err != nil {
			return nil, err
		}
	}
	branch := status.Branch
	if !strings.HasPrefix(branch, BranchPrefix) {
		branch = w.Branch("kept-" + w.Name + "-" + time.Now().Format("20060102-150405.000"))
		// Plumbing, since git switch refuses to work in the middle of a conflict.
		if _, err := g.Run(ctx, "update-ref", "refs/heads/"+branch, status.Head); err != nil {
			return nil, err
		}
		if _, err := g.Run(ctx, "symbolic-ref", "HEAD", "refs/heads/"+branch); err != nil {
			return nil, err
		}
	}
	moved, err := w.commitUnfinished(ctx, g, status)
	return append([]string{branch}, moved...), err
}

// commitUnfinished commits all of status, submodules first. It moves aside what git cannot commit:
// a nested repository, and the files in a submodule that is not checked out.
func (w Worktree) commitUnfinished(ctx context.Context, g git.Runner, status git.Status) (moved []string, err error) {
	if len(status.Changes) == 0 && !git.Find(g.Dir).Stopped() {
		return nil, nil
	}
	own, inner := groupBySubmodule(status)
	var paths, uncommittable []string
	for _, path := range own.Paths() {
		if strings.HasSuffix(path, "/") {
			uncommittable = append(uncommittable, path)
		} else {
			paths = append(paths, path)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(inner)) {
		if !findRepository(g.Dir).hasCheckedOut(submodule{path: path}) {
			uncommittable = append(uncommittable, path)
			continue
		}
		submoduleGit := g.In(filepath.Join(g.Dir, path))
		innerStatus, err := uncommitted(ctx, submoduleGit)
		if err != nil {
			return moved, err
		}
		_, _ = submoduleGit.Run(ctx, "rebase", "--quit") // it fails unless a rebase has stopped there
		innerMoved, err := w.commitUnfinished(ctx, submoduleGit, innerStatus)
		moved, paths = append(moved, innerMoved...), append(paths, path)
		if err != nil {
			return moved, err
		}
	}
	for _, path := range uncommittable {
		destination, err := w.moveAside(filepath.Join(g.Dir, path))
		if err != nil {
			return moved, err
		}
		moved = append(moved, destination)
		if inner[path] != nil {
			_ = os.Mkdir(filepath.Join(g.Dir, path), 0o777) // or else the submodule shows as deleted
		}
	}
	if len(paths) > 0 {
		if _, err := withPaths(g, paths).Run(ctx, "update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
			return moved, err
		}
	}
	_, err = g.Run(ctx, "-c", noHooks, "commit", "--quiet", "--allow-empty", "--no-gpg-sign", "--message", "Keep unfinished work")
	return moved, err
}

// withPaths gives git a list of paths on its input.
func withPaths(g git.Runner, paths []string) git.Runner {
	g.Input = []byte(strings.Join(paths, "\x00") + "\x00")
	return g
}
