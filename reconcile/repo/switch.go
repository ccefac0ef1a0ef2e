package repo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"tmux-ide/observe/git"
)

// switchTo runs git switch with args, which moves an agent's clean worktree between two commits,
// and updates its submodules. It returns the paths to which it has moved files that were in the way.
func (w Worktree) switchTo(ctx context.Context, g git.Runner, from, to string, args ...string) (kept []string, err error) {
	files, err := changed(ctx, g, from, to)
	if err = errors.Join(err, retainSubmodules(ctx, g, findRepository(w.Root))); err != nil {
		return nil, err
	}
	for _, f := range files {
		path := filepath.Join(g.Dir, f.Path)
		info, statErr := os.Lstat(path)
		switch {
		case statErr != nil:
		// Git overwrites an ignored file, and leaves a removed submodule behind as untracked files.
		case f.Added && !info.IsDir(), f.OldGitlink != "" && f.NewGitlink == "" && w.hasOutput(ctx, g.In(path)):
			destination, err := w.moveAside(path)
			if err != nil {
				return kept, err
			}
			kept = append(kept, destination)
		case f.OldGitlink != "" && f.NewGitlink == "":
			if err := errors.Join(os.RemoveAll(path), os.Mkdir(path, 0o777)); err != nil {
				return kept, err
			}
		}
	}
	if exists(g.Dir, ".gitmodules") {
		if err := os.WriteFile(w.pendingUpdatePath(), nil, 0o666); err != nil {
			return kept, err
		}
	}
	update := checkoutUpdate{From: from, To: to, Files: files}
	if err := update.apply(ctx, g, append([]string{"switch", "--quiet"}, args...)); err != nil {
		return kept, err
	}
	return kept, w.completeSubmodules(ctx, g)
}

// pendingUpdatePath exists from before a switch until the submodules have followed it. A
// submodule that lags behind would otherwise be taken for the agent's change.
func (w Worktree) pendingUpdatePath() string {
	return filepath.Join(w.gitDir(w.Name), "tmux-ide-submodules")
}

// completeSubmodules checks out the missing submodules, and moves the others if a switch has left them behind.
func (w Worktree) completeSubmodules(ctx context.Context, g git.Runner) error {
	mode := keepCheckedOut
	if exists(w.pendingUpdatePath(), "") {
		mode = switchCheckedOut
	}
	if err := updateSubmodules(ctx, g, findRepository(w.Root), mode); err != nil {
		return err
	}
	return os.RemoveAll(w.pendingUpdatePath())
}

// hasOutput reports whether the submodule at g.Dir may have files that no commit has.
func (w Worktree) hasOutput(ctx context.Context, g git.Runner) bool {
	if entries, err := os.ReadDir(g.Dir); err == nil && len(entries) == 0 {
		return false
	}
	output, err := w.listOutput(ctx, g)
	containsGitDir := sameFile(string(git.Find(g.Dir)), filepath.Join(g.Dir, ".git"))
	return err != nil || len(output) > 0 || !exists(g.Dir, ".git") || containsGitDir
}

// moveAside moves a path that no branch can keep out of the worktree, and returns its new path
// from the project's directory. Like any directory in .worktrees that is no worktree, that is never removed.
func (w Worktree) moveAside(path string) (string, error) {
	relative, _ := filepath.Rel(w.Top(w.Name), path) // it is in the worktree
	destination := filepath.Join(w.Top(".kept-"+w.Name+"-"+time.Now().Format("20060102-150405.000")), relative)
	if err := os.MkdirAll(filepath.Dir(destination), 0o777); err != nil {
		return "", err
	}
	if err := os.Rename(path, destination); err != nil {
		return "", err
	}
	return filepath.Rel(w.Root, destination)
}
