package repo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"tmux-ide/observe/git"
	"tmux-ide/schema/state"
)

// baseline lists the ignored files and directories that a worktree for gates or checks had
// before any of them ran on Commit. They are the set-up's, or copies.
type baseline struct {
	Commit string   `json:"commit"`
	Paths  []string `json:"paths"`
}

// furnishForCommit is furnish for a worktree in which nobody works. It first removes the ignored
// output of runs on another commit, which could make this one pass.
func (w Worktree) furnishForCommit(ctx context.Context, g git.Runner) error {
	commit, err := g.Head(ctx)
	if err != nil {
		return err
	}
	recordPath := filepath.Join(w.gitDir(w.Name), "tmux-ide-baseline")
	previous := state.ReadJSON[baseline](recordPath)
	if previous.Commit == commit {
		return w.furnish(ctx, g)
	}
	if previous.Commit != "" {
		paths, err := listUntrackedRoots(ctx, g)
		for _, path := range paths {
			isBaseline := func(kept string) bool { return holds(kept, path) || holds(path, kept) }
			if !slices.ContainsFunc(previous.Paths, isBaseline) {
				err = errors.Join(err, os.RemoveAll(filepath.Join(g.Dir, path)))
			}
		}
		if err != nil {
			return err
		}
	}
	if err := w.furnish(ctx, g); err != nil {
		return err
	}
	paths, err := listUntrackedRoots(ctx, g)
	if err != nil {
		return err
	}
	return state.WriteJSON(recordPath, baseline{Commit: commit, Paths: paths})
}

// listUntrackedRoots returns the untracked files, ignored or not, with a wholly untracked directory as one path.
func listUntrackedRoots(ctx context.Context, g git.Runner) ([]string, error) {
	return g.List(ctx, "ls-files", "--others", "--directory", "-z")
}
