package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/reconcile"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// resolveProjectArgument returns the root of the project that a [dir] argument refers to: a directory in the project,
// its configuration file, or the name of a known project. It never falls back to the project of the working directory.
func resolveProjectArgument(ctx context.Context, argument string) (string, error) {
	info, err := os.Stat(argument)
	switch {
	case err == nil && info.IsDir():
		return resolveDirectoryArgument(ctx, argument)
	case err == nil && (info.Name() == "ide.yml" || info.Name() == "ide.yaml"):
		directory, _ := filepath.Split(argument) // filepath.Dir would cancel ".." against a symlink
		return findProjectRoot(ctx, directory+".")
	}
	return findKnownProject(ctx, argument)
}

// resolveDirectoryArgument refuses a word that is both a directory in one project and the name of another.
func resolveDirectoryArgument(ctx context.Context, directory string) (string, error) {
	root, err := findProjectRoot(ctx, directory)
	if isPath(directory) {
		return root, err
	}
	projects, _ := listKnownProjects(ctx) // commands that need tmux report its failure themselves
	path, _ := store.RealPath(directory)  // findProjectRoot has reported any failure
	others := slices.DeleteFunc(live.MatchProjects(projects, directory), func(p live.Project) bool {
		// A project's own directory takes precedence, except over the name of a running session.
		return p.Root == root || path == root && (!p.Running || p.Name != directory)
	})
	switch {
	case len(others) == 0:
		return root, err
	case err != nil:
		return findKnownProject(ctx, directory)
	}
	return "", schema.Failf(schema.CodeConflict,
		"%q is ambiguous: it is a directory of the project in %s, and the name of %s; pass ./%s or the other project's path",
		directory, root, live.FormatProjects(others), directory)
}

// findKnownProject returns the root of the running or stopped project that has this name, or had this path.
func findKnownProject(ctx context.Context, name string) (string, error) {
	followMoves(ctx)
	projects, err := listKnownProjects(ctx)
	if err != nil {
		return "", schema.Failf(schema.CodeTmux, "listing projects to resolve %q: %v", name, err)
	}
	matches := live.MatchProjects(projects, name)
	if len(matches) == 0 && name != "" {
		path := reconcile.FindCurrentRoot(resolveMissingPath(name), "")
		matches = slices.DeleteFunc(slices.Clone(projects), func(p live.Project) bool { return p.Root != path })
	}
	switch len(matches) {
	case 0:
		return "", schema.Failf(schema.CodeConfigNotFound,
			"%q is neither a directory nor the name of a project; %s", name, describeKnownProjects(projects))
	case 1:
		return matches[0].Root, nil
	}
	return "", schema.Failf(schema.CodeConflict, "%q is ambiguous: it names %s; pass a path", name, live.FormatProjects(matches))
}

// followMoves relocates each known project whose directory has moved and can be found.
func followMoves(ctx context.Context) {
	for _, root := range reconcile.Known() {
		_, _ = reconcile.FollowMove(ctx, root) // a command in that project reports the failure
	}
}

// listKnownProjects returns the running and stopped projects of this tmux server, without adopted sessions.
func listKnownProjects(ctx context.Context) ([]live.Project, error) {
	projects, err := live.List(ctx)
	return slices.DeleteFunc(projects, func(p live.Project) bool { return state.Adopted(p.Root) }), err
}

func describeKnownProjects(projects []live.Project) string {
	if len(projects) == 0 {
		return "no project has been launched"
	}
	return "known projects: " + live.FormatProjects(projects)
}

// isPath reports whether argument can only be a path, and not a project's name.
func isPath(argument string) bool {
	return argument == "." || argument == ".." || strings.Contains(argument, "/")
}

// resolveMissingPath is store.RealPath for a path whose last elements may not exist.
func resolveMissingPath(path string) string {
	resolved, err := store.RealPath(path)
	if err == nil {
		return resolved
	}
	path = filepath.Clean(path)
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(resolveMissingPath(parent), filepath.Base(path))
}
