package repo

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tmux-ide/observe/git"
	"tmux-ide/schema/progress"
)

// Rebase puts the work in an agent's worktree on top of the target, or goes on with that
// once its conflicts are resolved. It says what to do next.
func Rebase(ctx context.Context, project Project, worktree, target string, env []string) (said string, err error) {
	err = project.within(ctx, worktree, env, func(g git.Runner) error {
		primary := findRepository(project.Root)
		for {
			failed, err := project.stepRebase(ctx, g, target, primary)
			if err != nil {
				return err
			}
			// Even after a conflict: git add --update would stage a submodule that lags behind.
			if err := updateSubmodules(ctx, g, primary, switchCheckedOut); err != nil || failed == nil {
				return errors.Join(failed, err)
			}
			status, _ := g.Status(ctx) // with no conflicts, git's own error is the one to give
			conflicts := status.Conflicts()
			if len(conflicts) == 0 {
				return failed
			}
			// The next step merges submodules by itself.
			files := slices.DeleteFunc(conflicts, func(path string) bool { return exists(filepath.Join(g.Dir, path), ".git") })
			if len(files) > 0 {
				return fault("these files are in conflict: " + strings.Join(files, ", ") +
					". Edit them, then run tmux-ide rebase again")
			}
		}
	})
	if err != nil {
		return "", err
	}
	return "Your work is now on top of " + target + ".", nil
}

// stepRebase starts or continues the rebase. failed is the error of that git command, and err
// that of the preparation.
func (p Project) stepRebase(ctx context.Context, g git.Runner, target string, primary repository) (failed, err error) {
	status, err := uncommitted(ctx, g)
	if err != nil {
		return nil, err
	}
	var args []string
	switch repo := git.Find(g.Dir); {
	case repo.MidRebase():
		args, err = []string{"rebase", "--continue"}, stageResolved(ctx, g, status, primary)
	case repo.MidMerge():
		args, err = []string{"merge", "--continue"}, stageResolved(ctx, g, status, primary)
	default:
		args, err = p.rebasing(ctx, g, status, target)
	}
	if err != nil {
		return nil, err
	}
	if err := retainSubmodules(ctx, g, primary); err != nil {
		return nil, err
	}
	_, failed = g.Run(ctx, args...)
	return failed, nil
}

func (p Project) rebasing(ctx context.Context, g git.Runner, status git.Status, target string) ([]string, error) {
	if slices.ContainsFunc(status.Changes, func(c git.Change) bool { return !c.Untracked }) {
		return nil, fault("you have uncommitted changes: " + progress.Some(status.Paths()) + ". Commit them with tmux-ide commit first")
	}
	tip, _, err := g.Tip(ctx, target)
	if tip == "" {
		return nil, cmp.Or(err, errors.New("there is no branch "+target))
	}
	s, err := p.series(ctx, g, status.Branch, status.Head, tip)
	if err == nil && status.Branch != "" {
		err = p.noteBase(status.Branch, tip)
	}
	return s.combining(target), err
}

func stageResolved(ctx context.Context, g git.Runner, status git.Status, primary repository) error {
	submodules, err := listSubmodules(ctx, g)
	if err != nil {
		return err
	}
	for _, s := range submodules {
		if s.commit != "" || !findRepository(g.Dir).hasCheckedOut(s) {
			continue
		}
		if err := mergeSubmodule(ctx, g, s, primary.locate(s)); err != nil {
			return err
		}
	}
	for _, path := range status.Conflicts() {
		if text, _ := os.ReadFile(filepath.Join(g.Dir, path)); strings.Contains("\n"+string(text), "\n<<<<<<< ") {
			return fault(path + " still has conflict markers")
		}
	}
	_, err = g.Run(ctx, "add", "--update")
	return err
}
