package git

import (
	"context"
	"slices"
	"strings"
)

// Status is what git status says of a checkout.
type Status struct {
	Head    string // a commit
	Branch  string // empty when HEAD is detached
	Changes []Change
}

// Change is a file that differs from HEAD.
type Change struct {
	Path                  string // from the top of the checkout
	Untracked, Conflicted bool
	// Code is how it differs in the index and then in the checkout, as in "M." or ".D".
	Code string
	// Submodule is the path of the submodule that has the file. Runner.Status lists no such file.
	Submodule string
}

// Status covers the given paths, or else the whole checkout.
func (r Runner) Status(ctx context.Context, paths ...string) (Status, error) {
	args := []string{"status", "--porcelain=v2", "--branch", "--no-ahead-behind", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty", "-z", "--"}
	entries, err := r.List(ctx, append(args, Literally(paths)...)...)
	var s Status
	for _, entry := range entries {
		switch kind, rest, _ := strings.Cut(entry, " "); {
		case strings.HasPrefix(entry, "# branch.oid "):
			s.Head = strings.TrimPrefix(rest, "branch.oid ")
		case strings.HasPrefix(entry, "# branch.head ") && rest != "branch.head (detached)":
			s.Branch = strings.TrimPrefix(rest, "branch.head ")
		case kind == "?":
			s.Changes = append(s.Changes, Change{Path: rest, Untracked: true, Code: "??"})
		case kind == "1":
			s.Changes = append(s.Changes, Change{Path: strings.SplitN(rest, " ", 8)[7], Code: rest[:2]})
		case kind == "u":
			s.Changes = append(s.Changes, Change{Path: strings.SplitN(rest, " ", 10)[9], Conflicted: true, Code: rest[:2]})
		}
	}
	return s, err
}

// Paths lists the changed files.
func (s Status) Paths() []string {
	paths := make([]string, len(s.Changes))
	for i, change := range s.Changes {
		paths[i] = change.Path
	}
	return paths
}

// Conflicts lists the files that are in conflict.
func (s Status) Conflicts() []string {
	return Status{Changes: slices.DeleteFunc(slices.Clone(s.Changes), func(c Change) bool { return !c.Conflicted })}.Paths()
}

// Others lists the files among the paths that git does not track, ignored or not.
func (r Runner) Others(ctx context.Context, paths ...string) ([]string, error) {
	return r.List(ctx, append([]string{"ls-files", "--others", "-z", "--"}, Literally(paths)...)...)
}

// Literal starts a pathspec that is no glob.
const Literal = ":(literal)"

// Literally makes pathspecs of paths.
func Literally(paths []string) (specs []string) {
	for _, path := range paths {
		specs = append(specs, Literal+path)
	}
	return specs
}
