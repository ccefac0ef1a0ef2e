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
	"tmux-ide/schema/store"
)

// Each worktree has a local clone of each submodule. Commits travel between these clones through
// the submodule's primary repository: the one that the project's own checkout uses, or will use
// after git submodule update. So nothing is pushed, and removing a worktree loses no commit.

const (
	gitlinkMode = "160000"
	// retainedRefs is the namespace that keeps agents' commits reachable in a primary repository.
	retainedRefs = "refs/tmux-ide/"
)

// submodule is a gitlink that has an entry in .gitmodules.
type submodule struct {
	name   string
	path   string // from the top of its parent
	commit string // empty while the gitlink is in conflict
}

// repository locates a superproject or a submodule. Neither directory needs to exist.
type repository struct {
	top    string
	gitDir string
}

func findRepository(dir string) repository {
	gitDir, top := git.FindTop(dir)
	return repository{top: top, gitDir: string(gitDir)}
}

// locate returns where the submodule is, or where git would put it.
func (r repository) locate(s submodule) repository {
	top := filepath.Join(r.top, s.path)
	if r.hasCheckedOut(s) {
		return findRepository(top)
	}
	return repository{top: top, gitDir: filepath.Join(r.gitDir, "modules", s.name)}
}

// hasCheckedOut does not accept a git directory that an agent can write from its sandbox: it
// would choose the hooks and settings of our git.
func (r repository) hasCheckedOut(s submodule) bool {
	top := filepath.Join(r.top, s.path)
	if !exists(top, ".git") {
		return false
	}
	_, _, isWorktree := store.Worktree(r.top)
	gitDir, err := filepath.EvalSymlinks(findRepository(top).gitDir)
	modules, _ := filepath.EvalSymlinks(filepath.Join(r.gitDir, "modules")) // empty if there is none
	return err == nil && (!isWorktree || modules != "" && holds(modules, gitDir))
}

func (r repository) exists() bool { return exists(r.gitDir, "HEAD") }

// run executes a command that needs no work tree. It overrides core.worktree, whose directory may be gone.
func (r repository) run(ctx context.Context, g git.Runner, args ...string) (string, error) {
	return g.In(r.gitDir).Run(ctx, append([]string{"--git-dir=" + r.gitDir, "--work-tree=" + r.gitDir}, args...)...)
}

func (r repository) hasCommit(ctx context.Context, g git.Runner, commit string) bool {
	_, err := r.run(ctx, g, "cat-file", "-e", commit+"^{commit}")
	return err == nil
}

// fetch copies refspecs from source, a local git directory.
func (r repository) fetch(ctx context.Context, g git.Runner, source repository, refspecs ...string) error {
	args := []string{
		"-c", "protocol.file.allow=always", "-c", "protocol.version=2", "-c", noHooks, "-c", noUpkeep,
		"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--", source.gitDir,
	}
	_, err := r.run(ctx, g, append(args, refspecs...)...)
	return err
}

// obtain makes commit available, from primary or else from the submodule's own remote.
func (r repository) obtain(ctx context.Context, g git.Runner, primary repository, commit string) error {
	if r.hasCommit(ctx, g, commit) || primary.exists() && r.fetch(ctx, g, primary, commit) == nil {
		return nil
	}
	fetch := []string{"fetch", "--quiet", "--no-recurse-submodules", "origin"}
	_, err := r.run(ctx, g, fetch...)
	if err == nil && !r.hasCommit(ctx, g, commit) {
		_, err = r.run(ctx, g, append(fetch, commit)...)
	}
	return err
}

// retain copies commit from source and keeps it reachable. It creates the repository if need be.
func (r repository) retain(ctx context.Context, g git.Runner, source repository, commit string) error {
	if !r.exists() {
		if err := r.cloneFrom(ctx, g, source); err != nil {
			return err
		}
	}
	return r.fetch(ctx, g, source, "+"+commit+":"+retainedRefs+commit)
}

// cloneFrom creates the git directory, atomically, with the remote and the branches of source.
func (r repository) cloneFrom(ctx context.Context, g git.Runner, source repository) error {
	if err := os.MkdirAll(filepath.Dir(r.gitDir), 0o777); err != nil {
		return err
	}
	parent, err := os.MkdirTemp(filepath.Dir(r.gitDir), ".tmux-ide-clone")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(parent) }()
	clone := repository{gitDir: filepath.Join(parent, "git")}
	_, err = g.In(parent).Run(ctx, "-c", "protocol.file.allow=always",
		"clone", "--quiet", "--mirror", "--", source.gitDir, clone.gitDir)
	if err != nil {
		return err
	}
	url, _ := source.run(ctx, g, "config", "remote.origin.url") // it may have no such remote
	edits := [][]string{{"core.bare", "false"}, {"--remove-section", "remote.origin"}}
	if url != "" {
		edits = append(edits, []string{"remote.origin.url", url})
		edits = append(edits, []string{"remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*"})
	}
	for _, edit := range edits {
		args := append([]string{"config", "--file=" + filepath.Join(clone.gitDir, "config")}, edit...)
		if _, err := g.In(parent).Run(ctx, args...); err != nil {
			return err
		}
	}
	if err := os.Rename(clone.gitDir, r.gitDir); err != nil && !r.exists() { // another job may have created it
		return err
	}
	return nil
}

// listSubmodules reads the index of the checkout at g.Dir. Without .gitmodules it starts no git.
func listSubmodules(ctx context.Context, g git.Runner) ([]submodule, error) {
	if !exists(g.Dir, ".gitmodules") {
		return nil, nil
	}
	settings, _ := g.Run(ctx, "config", "--file=.gitmodules", "-z", "--get-regexp", submodulePathKeys) // it fails if none matches
	return matchGitlinks(settings, func(paths []string) (string, error) {
		return g.Run(ctx, append([]string{"ls-files", "--stage", "-z", "--"}, git.Literally(paths)...)...)
	})
}

// listSubmodulesAt reads the tree of commit.
func (r repository) listSubmodulesAt(ctx context.Context, g git.Runner, commit string) ([]submodule, error) {
	settings, _ := r.run(ctx, g, "config", "--blob="+commit+":.gitmodules", "-z", "--get-regexp", submodulePathKeys) // likewise
	return matchGitlinks(settings, func(paths []string) (string, error) {
		return r.run(ctx, g, append([]string{"ls-tree", "--full-tree", "-z", commit, "--"}, paths...)...)
	})
}

const submodulePathKeys = `^submodule\..*\.path$`

// matchGitlinks joins the path settings of .gitmodules with the output of ls-files --stage or ls-tree.
func matchGitlinks(settings string, listEntries func(paths []string) (string, error)) ([]submodule, error) {
	names := map[string]string{}
	var paths []string
	for setting := range strings.SplitSeq(settings, "\x00") {
		key, path, _ := strings.Cut(setting, "\n")
		name := strings.TrimSuffix(strings.TrimPrefix(key, "submodule."), ".path")
		if filepath.IsLocal(name) && filepath.IsLocal(path) {
			names[path], paths = name, append(paths, path)
		}
	}
	if len(paths) == 0 {
		return nil, nil
	}
	entries, err := listEntries(paths)
	var submodules []submodule
	for entry := range strings.SplitSeq(entries, "\x00") {
		header, path, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(header)
		if len(fields) != 3 || fields[0] != gitlinkMode || names[path] == "" {
			continue
		}
		s := submodule{name: names[path], path: path}
		switch {
		case fields[1] == "commit": // ls-tree has mode, type and id
			s.commit = fields[2]
		case fields[2] == "0": // ls-files has mode, id and stage
			s.commit = fields[1]
		}
		submodules = append(submodules, s)
	}
	return slices.Compact(submodules), err
}

// listSubmoduleChanges returns the uncommitted files in the submodules at g.Dir, limited to paths
// if there are any. Every file in a submodule that is not checked out is one: git sees none of them.
func listSubmoduleChanges(ctx context.Context, g git.Runner, paths []string) ([]git.Change, error) {
	submodules, err := listSubmodules(ctx, g)
	if err != nil {
		return nil, err
	}
	var changes []git.Change
	for _, s := range submodules {
		inner, selected := selectPaths(paths, s.path)
		if !selected {
			continue
		}
		var status git.Status
		dir := filepath.Join(g.Dir, s.path)
		if findRepository(g.Dir).hasCheckedOut(s) {
			status, err = uncommitted(ctx, g.In(dir), inner...)
			if err != nil {
				return nil, fmt.Errorf("submodule %s: %w", s.path, err)
			}
		} else {
			entries, _ := os.ReadDir(dir) // git status reports a missing directory
			for _, entry := range entries {
				status.Changes = append(status.Changes, git.Change{Path: entry.Name(), Untracked: true})
			}
		}
		for _, change := range status.Changes {
			change.Path, change.Submodule = filepath.Join(s.path, change.Path), s.path
			changes = append(changes, change)
		}
	}
	return changes, nil
}

// selectPaths returns the paths that are inside dir, relative to it, or none if all of dir is selected.
func selectPaths(paths []string, dir string) (inner []string, selected bool) {
	for _, path := range paths {
		if path == "." || holds(path, dir) {
			return nil, true
		}
		if rest, ok := strings.CutPrefix(path, dir+"/"); ok {
			inner = append(inner, rest)
		}
	}
	return inner, len(paths) == 0 || len(inner) > 0
}

// groupBySubmodule splits status into the changes of its own repository and those of each
// submodule, whose paths become relative to that.
func groupBySubmodule(status git.Status) (own git.Status, inner map[string][]string) {
	own, inner = git.Status{Head: status.Head, Branch: status.Branch}, map[string][]string{}
	for _, change := range status.Changes {
		if change.Submodule == "" {
			own.Changes = append(own.Changes, change)
			continue
		}
		inner[change.Submodule] = append(inner[change.Submodule], strings.TrimPrefix(change.Path, change.Submodule+"/"))
	}
	return own, inner
}

// retainSubmodules copies to the primary repositories what only the submodules at g.Dir have:
// the commits of HEAD, of their branches and of their stashes.
func retainSubmodules(ctx context.Context, g git.Runner, primaryParent repository) error {
	submodules, err := listSubmodules(ctx, g)
	parent := findRepository(g.Dir)
	for _, s := range submodules {
		if !parent.hasCheckedOut(s) {
			continue
		}
		clone, primary := parent.locate(s), primaryParent.locate(s)
		tips, listErr := clone.run(ctx, g, "rev-parse", "HEAD", "--branches")
		stashes, _ := clone.run(ctx, g, "rev-list", "--walk-reflogs", "refs/stash", "--") // it fails if there is no stash
		for _, commit := range slices.Compact(strings.Fields(tips + "\n" + stashes)) {
			if !primary.hasCommit(ctx, g, commit) {
				err = errors.Join(err, primary.retain(ctx, g, clone, commit))
			}
		}
		err = errors.Join(err, listErr, retainSubmodules(ctx, g.In(clone.top), primary))
	}
	return err
}
