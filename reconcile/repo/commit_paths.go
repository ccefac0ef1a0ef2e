package repo

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"tmux-ide/observe/git"
	"tmux-ide/schema"
	"tmux-ide/schema/progress"
)

// resolve returns the Paths from the top of the checkout. git follows no link to a folder.
func (c Commit) resolve(top string) (paths []string, err error) {
	for _, typed := range c.Paths {
		path := typed
		if !filepath.IsAbs(path) {
			path = c.Dir + "/" + path
		}
		switch path = realFolder(path); {
		case !holds(top, path):
			return nil, schema.Failf(schema.CodeUsage, "nothing was committed: %s is outside the checkout, %s", typed, top)
		case c.Shared && holds(path, c.Root):
			return nil, schema.Failf(schema.CodeUsage, "nothing was committed: %s is the whole project, with the other agents' changes; name your own files", typed)
		}
		path, _ = filepath.Rel(top, path) // it is in there
		paths = append(paths, path)
	}
	return paths, nil
}

// realFolder resolves all but the last part of an absolute path, as far as that is still there.
func realFolder(path string) string {
	dir, name := filepath.Split(path)
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return filepath.Join(resolved, name)
	}
	return filepath.Join(realFolder(strings.TrimRight(dir, "/")), name)
}

// check refuses a commit that would lack a file which was named, or have one out of scope.
func (c Commit) check(ctx context.Context, g git.Runner, paths []string, status git.Status) error {
	files := slices.Sorted(slices.Values(status.Paths()))
	for i, path := range paths {
		if slices.ContainsFunc(files, func(file string) bool {
			return path == "." || holds(path, file) || holds(file, path) && exists(g.Dir, path)
		}) {
			continue
		}
		if !exists(g.Dir, path) {
			return schema.Failf(schema.CodeNotFound, "nothing was committed: there is no file %s", c.Paths[i])
		}
		if others, _ := g.Others(ctx, path); slices.Contains(others, path) { // status has just read the same
			return schema.Failf(schema.CodeConflict, "nothing was committed: %s is ignored by git, or was copied in", c.Paths[i])
		}
	}
	// A gitlink that is committed for the files in it is in scope if they are.
	files = slices.DeleteFunc(files, func(file string) bool {
		isInside := func(path string) bool { return strings.HasPrefix(path, file+"/") }
		return exists(filepath.Join(g.Dir, file), ".git") && slices.ContainsFunc(slices.Concat(paths, status.Paths()), isInside)
	})
	for i, file := range files {
		files[i], _ = filepath.Rel(c.Root, filepath.Join(g.Dir, file)) // both are absolute
	}
	switch repo, outside := git.Find(g.Dir), c.Scope.Outside(files); {
	case repo.MidRebase() || repo.MidMerge() || len(status.Conflicts()) > 0:
		return schema.Failf(schema.CodeConflict, "nothing was committed: git is in the middle of a rebase or a merge; finish that first")
	case len(status.Changes) == 0:
		return schema.Failf(schema.CodeConflict, "nothing to commit: these paths are unchanged, or ignored by git")
	case len(outside) > 0:
		return schema.Failf(schema.CodeConflict, "nothing was committed: your scope is %s, which does not have %s", strings.Join(c.Scope, ", "), progress.Some(outside))
	}
	return nil
}
