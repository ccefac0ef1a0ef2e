package repo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"tmux-ide/observe/git"
	"tmux-ide/schema/progress"
)

// advance fast-forwards the Target, and with it the checkout that it is in, if any.
func (l Landing) advance(ctx context.Context, root git.Runner, r record) error {
	// Under the lock that commit takes, so that the two do not meet at the index.
	_, top := git.FindTop(l.Root)
	return l.locked(ctx, top, root.Env, func(git.Runner) error {
		tip, checkout, err := root.Tip(ctx, l.Target)
		switch {
		case err != nil:
			return err
		case tip != r.Tip:
			return errMoved
		case l.beingRebased():
			return errors.New(l.Target + " is being rebased; finish or abort that")
		case checkout == "":
			_, err = root.Run(ctx, "update-ref", "-m", "tmux-ide: land task "+l.Task, "refs/heads/"+l.Target, r.Candidate, r.Tip)
			return err
		case git.Find(checkout).MidOperation():
			return fmt.Errorf("git is in mid-operation in %s; finish or abort that", checkout)
		}
		return l.fastForward(ctx, root.In(checkout), r)
	})
}

// fastForward leaves it to git to refuse a file that the user has changed, staged or not. But
// one that they have deleted, git would bring back.
func (l Landing) fastForward(ctx context.Context, there git.Runner, r record) error {
	if err := rollBack(ctx, there); err != nil {
		return err
	}
	var failed error
	_, overlap := l.planSubmoduleMoves(ctx, there, r.Files)
	isDeletedByUser := func(f file) bool { return !f.Added && !f.Deleted && !exists(there.Dir, f.Path) }
	if overlap == nil && slices.ContainsFunc(r.Files, isDeletedByUser) {
		overlap = l.overlap(ctx, there, r.Files)
	}
	if overlap == nil {
		update := checkoutUpdate{From: r.Tip, To: r.Candidate, Files: r.Files}
		failed = update.apply(ctx, there, fastForwardArgs(l.Target, r.Candidate))
	}
	if overlap == nil && failed == nil {
		return l.moveUserSubmodules(ctx, there, r.Files)
	}
	if failed != nil {
		overlap = l.overlap(ctx, there, r.Files)
	}
	if r.Blocked = overlap != nil; r.Blocked {
		return errors.Join(overlap, l.write(r))
	}
	return failed
}

func fastForwardArgs(branch, commit string) []string {
	return []string{
		"-c", "branch." + branch + ".mergeOptions=", "-c", noUpkeep,
		"merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures", commit,
	}
}

// finishAdvance completes a landing that was interrupted after the Target had moved.
func (l Landing) finishAdvance(ctx context.Context, root git.Runner, r record) error {
	tip, checkout, err := root.Tip(ctx, l.Target)
	if err != nil || tip != r.Candidate || checkout == "" {
		return err
	}
	if err := rollBack(ctx, root.In(checkout)); err != nil { // it only discards the backup
		return err
	}
	return l.moveUserSubmodules(ctx, root.In(checkout), r.Files)
}

func exists(dir, path string) bool {
	_, err := os.Lstat(filepath.Join(dir, path))
	return err == nil
}

// overlap is an error if the user has changes in a checkout that are in the way of the files.
func (l Landing) overlap(ctx context.Context, there git.Runner, files []file) error {
	status, _ := there.Status(ctx) // if git fails here, so does the merge, which says why
	theirs, present := status.Paths(), []string(nil)
	// planSubmoduleMoves decides about a submodule that stays one.
	files = slices.DeleteFunc(slices.Clone(files), func(f file) bool { return f.OldGitlink != "" && f.NewGitlink != "" })
	for _, f := range files {
		if f.Added && exists(there.Dir, f.Path) {
			present = append(present, f.Path)
		}
	}
	if len(present) > 0 {
		ignored, _ := there.Others(ctx, present...)
		theirs = append(theirs, ignored...)
	}
	var both []string
	for _, f := range files {
		if slices.ContainsFunc(theirs, func(path string) bool { return holds(path, f.Path) || holds(f.Path, path) }) {
			both = append(both, f.Path)
		}
	}
	if len(both) == 0 {
		return nil
	}
	where := ""
	if !holds(there.Dir, l.Root) {
		where = " in " + there.Dir
	}
	return fmt.Errorf("it changes %s, which you have changed too%s; commit or stash that", progress.Some(both), where)
}

// beingRebased looks in every checkout. During a rebase the branch is checked out in none,
// and moving it would make the rebase fail at its end.
func (l Landing) beingRebased() bool {
	gitDirs := []string{l.Common}
	linked, _ := os.ReadDir(filepath.Join(l.Common, "worktrees")) // there may be none
	for _, entry := range linked {
		gitDirs = append(gitDirs, filepath.Join(l.Common, "worktrees", entry.Name()))
	}
	return slices.ContainsFunc(gitDirs, func(dir string) bool { return git.Repo(dir).Rebasing() == l.Target })
}
