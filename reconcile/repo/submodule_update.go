package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"tmux-ide/observe/git"
	"tmux-ide/schema/state"
)

// updateMode says what updateSubmodules does to a submodule that is already checked out.
type updateMode int

const (
	keepCheckedOut updateMode = iota
	switchCheckedOut
	// resetCheckedOut also discards changes. It is for worktrees in which no agent works.
	resetCheckedOut
)

// updateSubmodules checks out the submodules at g.Dir, recursively, at the commits in its index.
func updateSubmodules(ctx context.Context, g git.Runner, primaryParent repository, mode updateMode) error {
	submodules, err := listSubmodules(ctx, g)
	if err != nil {
		return err
	}
	for _, s := range submodules {
		if err := updateSubmodule(ctx, g, s, primaryParent.locate(s), mode); err != nil {
			return fmt.Errorf("checking out submodule %s: %w", s.path, err)
		}
	}
	return nil
}

func updateSubmodule(ctx context.Context, g git.Runner, s submodule, primary repository, mode updateMode) error {
	parent := findRepository(g.Dir)
	clone := parent.locate(s)
	var err error
	switch {
	case s.commit == "":
		return nil
	case parent.hasCheckedOut(s):
		err = moveSubmodule(ctx, g.In(clone.top), primary, s.commit, mode)
	case exists(clone.top, ".git"):
		return nil // an agent's own repository, which is reported as uncommitted
	case primary.exists():
		err = populateSubmodule(ctx, g, clone, primary, s.commit)
	default:
		err = downloadSubmodule(ctx, g, s, primary)
	}
	if err != nil || !parent.hasCheckedOut(s) {
		return err
	}
	return updateSubmodules(ctx, g.In(clone.top), primary, mode)
}

// moveSubmodule checks out commit in the submodule at g.Dir.
func moveSubmodule(ctx context.Context, g git.Runner, primary repository, commit string, mode updateMode) error {
	head, _ := g.Head(ctx) // if HEAD is invalid, the checkout repairs or reports it
	if mode == keepCheckedOut || mode == switchCheckedOut && head == commit {
		return nil
	}
	if err := findRepository(g.Dir).obtain(ctx, g, primary, commit); err != nil {
		return err
	}
	if mode == switchCheckedOut {
		return updateCheckout(ctx, g, head, commit,
			"-c", noHooks, "checkout", "--quiet", "--no-overwrite-ignore", "--detach", commit)
	}
	if _, err := g.Run(ctx, "-c", noHooks, "checkout", "--quiet", "--force", "--detach", commit); err != nil {
		return err
	}
	_, err := g.Run(ctx, "clean", "-ffdq")
	return err
}

// populateSubmodule clones primary without the network. It overwrites no file that is in the
// directory already, and writes .git last, so that it can be repeated after an interruption.
func populateSubmodule(ctx context.Context, g git.Runner, clone, primary repository, commit string) error {
	if !clone.exists() {
		if err := clone.cloneFrom(ctx, g, primary); err != nil {
			return err
		}
	}
	err := errors.Join(os.MkdirAll(clone.top, 0o777), configureClone(ctx, g, clone, primary),
		clone.obtain(ctx, g, primary, commit))
	if err != nil {
		return err
	}
	run := func(g git.Runner, args ...string) (string, error) {
		options := []string{"--git-dir=" + clone.gitDir, "--work-tree=" + clone.top, "-c", noHooks}
		return g.In(clone.top).Run(ctx, append(options, args...)...)
	}
	for _, args := range [][]string{{"update-ref", "--no-deref", "HEAD", commit}, {"read-tree", commit}} {
		if _, err := run(g, args...); err != nil {
			return err
		}
	}
	missing, err := run(g, "ls-files", "--deleted", "-z")
	if err != nil {
		return err
	}
	g.Input = []byte(missing)
	if _, err := run(g, "checkout-index", "--index", "-z", "--stdin"); err != nil {
		return err
	}
	relative, _ := filepath.Rel(clone.top, clone.gitDir) // both are absolute
	return replaceFile(filepath.Join(clone.top, ".git"), []byte("gitdir: "+relative+"\n"), 0o666)
}

// configureClone shares primary's LFS objects with clone, and gives clone the user's identity,
// which may be set for one repository only.
func configureClone(ctx context.Context, g git.Runner, clone, primary repository) error {
	storage, _ := filepath.Rel(clone.gitDir, filepath.Join(primary.gitDir, "lfs")) // both are absolute
	_, err := clone.run(ctx, g, "config", "lfs.storage", storage)
	for _, key := range []string{"user.name", "user.email"} {
		own, _ := primary.run(ctx, g, "config", "--local", key) // either may be unset
		inherited, _ := g.Run(ctx, "config", key)
		if value := cmp.Or(own, inherited); value != "" && err == nil {
			_, err = clone.run(ctx, g, "config", key, value)
		}
	}
	return err
}

// downloadSubmodule clones from its URL a submodule that the project's own checkout lacks. The
// user works without it and may have no access, so a failure leaves it empty and is not retried.
func downloadSubmodule(ctx context.Context, g git.Runner, s submodule, primary repository) error {
	parent := findRepository(g.Dir)
	failed := filepath.Join(parent.gitDir, "tmux-ide-unavailable-"+state.Digest(s.name))
	entries, _ := os.ReadDir(filepath.Join(g.Dir, s.path)) // git clones only into an empty directory
	if exists(failed, "") || len(entries) > 0 {
		return nil
	}
	// Unlike --init, this setting does not activate the submodule in the user's own checkout.
	_, err := g.Run(ctx, "-c", "submodule.active=.", "submodule", "--quiet", "update", "--", git.Literal+s.path)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case parent.hasCheckedOut(s) && err != nil:
		// It was cloned and not checked out, so git would report every file as deleted.
		return errors.Join(os.Remove(filepath.Join(g.Dir, s.path, ".git")), os.WriteFile(failed, []byte(err.Error()), 0o666))
	case err != nil:
		return os.WriteFile(failed, []byte(err.Error()), 0o666)
	case !parent.hasCheckedOut(s):
		return nil // it is configured with update = none
	}
	clone := parent.locate(s)
	if err := primary.cloneFrom(ctx, g, clone); err != nil {
		return err
	}
	_ = os.Rename(filepath.Join(clone.gitDir, "lfs"), filepath.Join(primary.gitDir, "lfs")) // most have no LFS objects
	return configureClone(ctx, g, clone, primary)
}
