package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"tmux-ide/observe/git"
	"tmux-ide/reconcile/job"
	"tmux-ide/schema/progress"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// Worktree is one of ours, with all that it takes to make it. As a job, it does that.
type Worktree struct {
	Project
	Name string
	// Target is the branch to start from. If it is not there yet, it is cut from Launched.
	Target, Launched string
	Copy             []string // globs of ignored files, from the project's folder
	Setup            string
	Timeout          time.Duration // of Setup, and of a gate
}

// Run implements job.Work.
func (w Worktree) Run(ctx context.Context, env []string) job.Result {
	return w.in(ctx, w.Name, env, func(g git.Runner, _ *job.Result) error { return w.ensure(ctx, g) })
}

// tip is the Target's commit, and where that is checked out.
func (w Worktree) tip(ctx context.Context, g git.Runner) (commit, checkout string, err error) {
	g = g.In(w.Root)
	if commit, checkout, err = g.Tip(ctx, w.Target); commit != "" || err != nil {
		return commit, checkout, err
	}
	if w.Target == w.Launched {
		return "", "", fmt.Errorf("the branch %s is gone; bring it back, or launch again on another", w.Target)
	}
	// A fresh clone has the mission's branch only from its remote.
	start, _ := g.Run(ctx, "for-each-ref", "--count=1", "--format=%(refname)", "refs/remotes/*/"+w.Target)
	if start == "" && w.Launched != "" {
		start = "refs/heads/" + w.Launched
	}
	_, failed := g.Run(ctx, "branch", "--no-track", "--", w.Target, cmp.Or(start, "HEAD"))
	if commit, checkout, err = g.Tip(ctx, w.Target); commit == "" { // another job may have been quicker
		err = cmp.Or(failed, err)
	}
	return commit, checkout, err
}

// ensure takes the worktree from wherever it is to ready.
func (w Worktree) ensure(ctx context.Context, g git.Runner) error {
	var err error
	switch w.standing(w.Name).Readiness {
	case Ready:
		return nil
	case Foreign:
		return fmt.Errorf("%s is there already, and is not ours; move it away", w.Top(w.Name))
	case Added: // its set-up has failed, and a later commit may have put that right
		err = w.reset(ctx, g, "refs/heads/"+w.Target)
	default:
		err = w.add(ctx, g)
	}
	if err != nil {
		return err
	}
	_ = os.Remove(filepath.Join(w.gitDir(w.Name), "locked")) // it may be gone already
	if err := w.furnish(ctx, g); err != nil {
		return err
	}
	return w.mark(Ready)
}

func (w Worktree) mark(r Readiness) error {
	return state.WriteFile(filepath.Join(w.gitDir(w.Name), store.WorktreeMark), []byte(r))
}

// setUp refuses what would be taken for an agent's unfinished work, and cleared away.
func (w Worktree) setUp(ctx context.Context, g git.Runner) error {
	setup := job.Shell{Command: w.Setup, Dir: w.Dir(w.Name), Timeout: w.Timeout, Env: map[string]string{state.EnvWorktree: w.Name}}
	if result := setup.Run(ctx, g.Env); result.Failure != "" {
		return &setupError{message: "worktree_setup failed: " + result.String()}
	}
	status, err := uncommitted(ctx, g)
	if len(status.Changes) > 0 {
		return &setupError{message: "worktree_setup has left changes that git does not ignore: " + progress.Some(status.Paths())}
	}
	return err
}

// add makes one at a time, as git trips over a worktree that is half made.
func (w Worktree) add(ctx context.Context, g git.Runner) error {
	return w.locked(ctx, "worktrees", g.Env, func(g git.Runner) error {
		tip, _, err := w.tip(ctx, g)
		if err != nil {
			return err
		}
		// Without the folder above it, git would not know this for one that was deleted by hand, whose branch it must free.
		if err := errors.Join(w.exclude(), w.discard(), os.MkdirAll(w.Top(""), 0o777)); err != nil {
			return err
		}
		if _, err := g.Run(ctx, "worktree", "add", "--quiet", "--force", "--force", "--detach", "--lock", "--reason", makingReason, w.Top(w.Name), tip); err != nil {
			return err
		}
		return w.mark(Added)
	})
}

// discard clears what a crash has left half made, in which nobody has worked. The .git by
// which it is known as ours goes last.
func (w Worktree) discard() error {
	top := w.Top(w.Name)
	entries, _ := os.ReadDir(top) // mostly there is no such folder
	for _, entry := range slices.DeleteFunc(entries, func(e os.DirEntry) bool { return e.Name() == ".git" }) {
		if err := os.RemoveAll(filepath.Join(top, entry.Name())); err != nil {
			return err
		}
	}
	return os.RemoveAll(top)
}

// exclude keeps our folders out of git status, in a file that is not committed.
func (p Project) exclude() error {
	path := filepath.Join(p.Common, "info", "exclude")
	text, _ := os.ReadFile(path) // a repository need not have one
	lines, before := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n"), len(text)
	for _, pattern := range []string{store.WorktreesDir + "/", state.SpoolDir + "/"} {
		if !slices.Contains(lines, pattern) {
			lines = append(lines, pattern)
		}
	}
	if text = []byte(strings.Join(lines, "\n") + "\n"); len(text) == before {
		return nil
	}
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		path = linked
	}
	return replaceFile(path, text, 0o666)
}

// replaceFile leaves no half of a file, even on a full disk.
func replaceFile(path string, data []byte, mode os.FileMode) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), renameio.WriteFile(path, data, mode, renameio.WithTempDir(filepath.Dir(path))))
}
