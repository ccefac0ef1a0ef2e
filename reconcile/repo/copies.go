package repo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tmux-ide/observe/git"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// copiesFile, in a worktree's git folder, lists the files that were copied into it.
const copiesFile = "tmux-ide-copies"

// originals lists the files to copy, from the top of the checkout. A file that git tracks is
// none: each worktree has its own version of that.
func (w Worktree) originals(ctx context.Context, g git.Runner) ([]string, error) {
	if len(w.Copy) == 0 {
		return nil, nil
	}
	args := []string{"ls-files", "--others", "--full-name", "-z", "--", ":(exclude)" + store.WorktreesDir}
	for _, glob := range w.Copy {
		args = append(args, ":(glob)"+filepath.Clean(glob), ":(glob)"+filepath.Join(glob, "**"))
	}
	return g.In(w.Root).List(ctx, args...)
}

// furnish completes the checkout in a worktree in which no agent works: its submodules, its
// copies and its set-up.
func (w Worktree) furnish(ctx context.Context, g git.Runner) error {
	if err := updateSubmodules(ctx, g, findRepository(w.Root), resetCheckedOut); err != nil {
		return err
	}
	if err := w.copyOriginals(ctx, g); err != nil {
		return err
	}
	return w.refreshSetup(ctx, g)
}

// copyOriginals makes the project's folder in the worktree, and copies in what that lacks.
func (w Worktree) copyOriginals(ctx context.Context, g git.Runner) error {
	paths, err := w.originals(ctx, g)
	if err = errors.Join(err, os.MkdirAll(w.Dir(w.Name), 0o777)); err != nil || len(paths) == 0 {
		return err
	}
	if err := state.WriteFile(filepath.Join(w.gitDir(w.Name), copiesFile), []byte(strings.Join(paths, "\x00"))); err != nil {
		return err
	}
	for _, path := range paths {
		if err := copyFile(filepath.Join(w.Root, w.relative(path)), filepath.Join(w.Top(w.Name), path)); err != nil {
			return fmt.Errorf("worktree_copy: %w", err)
		}
	}
	return nil
}

func copyFile(from, to string) error {
	info, err := os.Stat(from)
	if _, lacking := os.Lstat(to); err != nil || lacking == nil || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // a broken link has nothing to copy
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return replaceFile(to, data, info.Mode().Perm())
}

// uncommitted is git's status with the files in submodules, and without the copies, which the
// user may have forgotten to ignore and which must never be committed for that.
func uncommitted(ctx context.Context, g git.Runner, paths ...string) (git.Status, error) {
	inner, err := listSubmoduleChanges(ctx, g, paths)
	if err != nil {
		return git.Status{}, err
	}
	status, err := g.Status(ctx, paths...)
	status.Changes = append(status.Changes, inner...)
	list, _ := os.ReadFile(filepath.Join(string(git.Find(g.Dir)), copiesFile)) // most checkouts have none
	copies := strings.Split(string(list), "\x00")
	status.Changes = slices.DeleteFunc(status.Changes, func(c git.Change) bool { return c.Untracked && slices.Contains(copies, c.Path) })
	return status, err
}

// checkCopies looks in every commit, as a secret that a later one removes would still land.
func (l Landing) checkCopies(ctx context.Context, g git.Runner, s series) error {
	originals, err := l.originals(ctx, g)
	if len(originals) == 0 {
		return err
	}
	added, err := g.List(ctx, "log", "--format=", "--name-only", "--diff-filter=A", "--no-renames", "--no-relative", "--no-show-signature", "-z", s.head, "^"+s.base, "--")
	if i := slices.IndexFunc(added, func(path string) bool { return slices.Contains(originals, path) }); i >= 0 {
		return fault("your commits have " + l.relative(added[i]) + ", which was copied in and is not for git. Take it out of every commit")
	}
	return err
}
