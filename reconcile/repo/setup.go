package repo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"tmux-ide/observe/git"
	"tmux-ide/schema/state"
)

// dependencyFiles are the manifests and lock files whose change makes a set-up out of date.
var dependencyFiles = []string{
	"*.lock", "*.lockb", "*-lock.json", "*-lock.yaml", "*.lock.json", "*.lockfile", "package.json", "go.mod", "go.sum",
	"requirements*.txt", "pyproject.toml", "Pipfile", "Gemfile", "composer.json", "Cargo.toml", "mix.exs", "Package.resolved",
}

// setupRecord is kept in a worktree's git directory.
type setupRecord struct {
	// Digest covers the inputs of the last set-up that succeeded.
	Digest string `json:"digest"`
	// Reruns are the periods in which it ran after the worktree became Ready.
	Reruns []period `json:"reruns,omitempty"`
}

// period is in nanoseconds since the Unix epoch.
type period struct {
	Start int64 `json:"start"`
	End   int64 `json:"end"`
}

// setupError is a failure of worktree_setup itself.
type setupError struct{ message string }

func (e *setupError) Error() string { return e.message }

func (w Worktree) setupRecordPath() string { return filepath.Join(w.gitDir(w.Name), "tmux-ide-setup") }

// digestSetup covers the command, the dependencyFiles and the tracked files that the command names.
func (w Worktree) digestSetup(ctx context.Context, g git.Runner) (string, error) {
	args := []string{"ls-files", "--stage", "-z", "--"}
	for _, pattern := range dependencyFiles {
		args = append(args, ":(top,glob)**/"+pattern)
	}
	for word := range strings.FieldsSeq(w.Setup) {
		word = strings.Trim(word, `"';`)
		info, err := os.Lstat(filepath.Join(w.Dir(w.Name), word))
		if err == nil && info.Mode().IsRegular() && filepath.IsLocal(word) {
			args = append(args, git.Literal+filepath.Join(w.Prefix, word))
		}
	}
	entries, err := g.Run(ctx, args...)
	return state.Digest(w.Setup, entries), err
}

// refreshSetup runs the set-up unless it has succeeded with the same inputs.
func (w Worktree) refreshSetup(ctx context.Context, g git.Runner) error {
	if w.Setup == "" {
		return nil
	}
	record := state.ReadJSON[setupRecord](w.setupRecordPath())
	ready := w.standing(w.Name).Readiness == Ready
	digest, err := w.digestSetup(ctx, g)
	if err != nil || ready && digest == record.Digest {
		return err
	}
	record.Digest = "" // an interrupted set-up leaves the dependencies in an unknown state
	if err := state.WriteJSON(w.setupRecordPath(), record); err != nil {
		return err
	}
	start := w.touchRecord()
	failed := w.setUp(ctx, g)
	if failed == nil {
		record.Digest = digest
	}
	if ready && start != 0 {
		record.Reruns = append(record.Reruns, period{Start: start, End: w.touchRecord()})
	}
	return errors.Join(failed, state.WriteJSON(w.setupRecordPath(), record))
}

// touchRecord returns the present time by the file system's clock, which is coarser than ours, or 0 on an error.
func (w Worktree) touchRecord() int64 {
	_ = unix.Utimes(w.setupRecordPath(), nil) // or else the period ends early, and more files are kept
	info, err := os.Stat(w.setupRecordPath())
	if err != nil {
		return 0
	}
	return info.ModTime().UnixNano()
}

// listOutput returns the ignored and the copied files at g.Dir, submodules included, that were
// written by something other than the set-up. It goes by ctime, which mv and cp -p do not preserve.
func (w Worktree) listOutput(ctx context.Context, g git.Runner) ([]string, error) {
	// With nothing uncommitted, every untracked file is ignored or copied.
	untracked, err := g.Others(ctx)
	if err != nil {
		return nil, err
	}
	periods := state.ReadJSON[setupRecord](w.setupRecordPath()).Reruns
	periods = append(periods, period{End: w.standing(w.Name).Made})
	output := slices.DeleteFunc(untracked, func(path string) bool {
		var stat unix.Stat_t
		if strings.Contains("/"+path, "/"+state.SpoolDir+"/") || unix.Lstat(filepath.Join(g.Dir, path), &stat) != nil {
			return true
		}
		ctime := stat.Ctim.Nano()
		return slices.ContainsFunc(periods, func(p period) bool { return p.Start <= ctime && ctime <= p.End })
	})
	submodules, err := listSubmodules(ctx, g)
	for _, s := range submodules {
		if !findRepository(g.Dir).hasCheckedOut(s) {
			continue
		}
		inner, innerErr := w.listOutput(ctx, g.In(filepath.Join(g.Dir, s.path)))
		err = errors.Join(err, innerErr)
		for _, path := range inner {
			output = append(output, filepath.Join(s.path, path))
		}
	}
	return output, err
}
