package schema

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"tmux-ide/schema/internal/document"
)

// Scope is the files that an agent may change, as globs from the project's folder. A
// folder stands for all that is in it, and a glob that starts with ! takes files out.
// The empty Scope has every file.
type Scope []string

// Outside returns those of the paths that it does not have.
func (s Scope) Outside(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), s.has)
}

func (s Scope) has(file string) bool {
	has := !slices.ContainsFunc(s, func(glob string) bool { return glob[0] != '!' })
	for _, glob := range s {
		glob, excludes := strings.CutPrefix(glob, "!")
		// A name such as app/[id] is meant as it stands.
		literal := glob == "." || strings.HasPrefix(file+"/", glob+"/")
		matches := literal || doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**/*", file)
		if matches && strings.HasPrefix(file, "../") == strings.HasPrefix(glob, "../") {
			has = !excludes
		}
	}
	return has
}

func (l *layoutReader) scope(items []*document.Node) (scope Scope) {
	for _, item := range items {
		if item.Kind == document.Invalid {
			continue
		}
		glob, excludes := strings.CutPrefix(item.Scalar, "!")
		if glob = path.Clean(strings.TrimLeft(glob, "/")); !doublestar.ValidatePattern(glob) {
			l.fail(item.Pos, "this scope is not a valid glob", "close each [ and {, or put a backslash before it")
		}
		if excludes {
			glob = "!" + glob
		}
		scope = append(scope, glob)
	}
	return scope
}
