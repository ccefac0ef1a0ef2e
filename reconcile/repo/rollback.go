package repo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"tmux-ide/observe/git"
	"tmux-ide/schema/state"
)

// rollbackTimeout bounds each git command of a rollback, which runs after a timeout or during a stop.
const rollbackTimeout = 5 * time.Second

// checkoutUpdate is a move of a checkout from one commit to another. Git writes the files, then
// the index, then the ref, and a filter or a hook can hang or fail between any two. So each file
// is hard-linked into a backup first, from which a rollback needs no filter.
type checkoutUpdate struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Files []file `json:"files"`
}

// backupDirectory holds the manifest of the update in progress at g.Dir, and its files by index.
func backupDirectory(g git.Runner) string {
	return filepath.Join(string(git.Find(g.Dir)), "tmux-ide-backup")
}

// updateCheckout runs the git command args, which moves the checkout at g.Dir between two commits.
func updateCheckout(ctx context.Context, g git.Runner, from, to string, args ...string) error {
	files, err := changed(ctx, g, from, to)
	if err != nil {
		return err
	}
	return checkoutUpdate{From: from, To: to, Files: files}.apply(ctx, g, args)
}

// apply runs the git command args. If that does not move HEAD, the checkout is as it was before.
func (u checkoutUpdate) apply(ctx context.Context, g git.Runner, args []string) error {
	if err := rollBack(ctx, g); err != nil {
		return err
	}
	if err := u.backUp(g); err != nil {
		return fmt.Errorf("backing up the files to update in %s: %w", g.Dir, err)
	}
	if _, err := g.Run(ctx, args...); err != nil {
		return errors.Join(err, rollBack(ctx, g))
	}
	return os.RemoveAll(backupDirectory(g))
}

func (u checkoutUpdate) backUp(g git.Runner) error {
	if len(u.Files) == 0 {
		return nil
	}
	backup := backupDirectory(g)
	if err := os.MkdirAll(backup, 0o777); err != nil {
		return err
	}
	for index, f := range u.Files {
		path := filepath.Join(g.Dir, f.Path)
		info, err := os.Lstat(path)
		if err != nil || info.IsDir() {
			continue
		}
		if err := linkOrCopy(path, filepath.Join(backup, strconv.Itoa(index))); err != nil {
			return err
		}
	}
	return state.WriteJSON(filepath.Join(backup, "manifest"), u)
}

// linkOrCopy copies where a hard link is impossible, as between two file systems.
func linkOrCopy(from, to string) error {
	if target, err := os.Readlink(from); err == nil {
		return os.Symlink(target, to)
	}
	if os.Link(from, to) == nil {
		return nil
	}
	return copyFile(from, to)
}

// rollBack undoes the unfinished update of the checkout at g.Dir, if there is one. A file that
// has neither its old nor its new content was edited meanwhile, and is left alone.
func rollBack(ctx context.Context, g git.Runner) error {
	backup := backupDirectory(g)
	u := state.ReadJSON[checkoutUpdate](filepath.Join(backup, "manifest"))
	if u.From == "" {
		return os.RemoveAll(backup)
	}
	ctx = context.WithoutCancel(ctx)
	g.Timeout = rollbackTimeout
	head, err := g.Head(ctx)
	if err != nil {
		return err
	}
	if head == u.From {
		if err := u.restore(ctx, g, backup); err != nil {
			return fmt.Errorf("restoring %s after an interrupted update: %w", g.Dir, err)
		}
	}
	return os.RemoveAll(backup)
}

func (u checkoutUpdate) restore(ctx context.Context, g git.Runner, backup string) error {
	var restored []string
	// New files go first, as one may be in the place of a directory, or its directory in the place of a file.
	for index, f := range u.Files {
		path := filepath.Join(g.Dir, f.Path)
		if !isWrittenByGit(ctx, g, f, filepath.Join(backup, strconv.Itoa(index))) {
			continue
		}
		if err := os.Remove(path); err != nil {
			return err
		}
		restored = append(restored, f.Path)
		for dir := filepath.Dir(path); dir != g.Dir && os.Remove(dir) == nil; { // only an empty one is removed
			dir = filepath.Dir(dir)
		}
	}
	for index, f := range u.Files {
		saved, path := filepath.Join(backup, strconv.Itoa(index)), filepath.Join(g.Dir, f.Path)
		if exists(saved, "") && !exists(path, "") {
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), linkOrCopy(saved, path)); err != nil {
				return err
			}
			restored = append(restored, f.Path)
		}
	}
	if len(restored) == 0 {
		return nil
	}
	for _, f := range u.Files {
		if f.NewGitlink != "" || f.OldGitlink != "" {
			restored = append(restored, f.Path)
		}
	}
	g = withPaths(g, git.Literally(slices.Compact(restored)))
	_, err := g.Run(ctx, "-c", noHooks, "reset", "--quiet", u.From, "--pathspec-from-file=-", "--pathspec-file-nul")
	return err
}

// isWrittenByGit reports whether f differs from its backup at saved, and is empty or has its new content.
func isWrittenByGit(ctx context.Context, g git.Runner, f file, saved string) bool {
	path := filepath.Join(g.Dir, f.Path)
	info, err := os.Lstat(path)
	if err != nil || info.IsDir() || f.Deleted {
		return false
	}
	before, err := os.Lstat(saved)
	if err == nil && (os.SameFile(before, info) || info.ModTime().Before(before.ModTime())) {
		return false
	}
	if info.Size() == 0 {
		return true
	}
	args := []string{"hash-object", "--", f.Path}
	if target, err := os.Readlink(path); err == nil {
		g.Input, args = []byte(target), []string{"hash-object", "--stdin"}
	}
	id, err := g.Run(ctx, args...)
	return err == nil && id == f.Blob
}
