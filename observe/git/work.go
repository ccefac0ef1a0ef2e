package git

import (
	"context"
	"path/filepath"
	"strconv"
	"strings"
)

// Work is what has not been committed in a folder. Its paths are from that folder.
// Reading it leaves the index alone.
type Work struct {
	Status
	Lines   map[string]Lines // of the changed files that git tracks
	Ignored map[string]bool  // files and whole folders

	base string // what it is compared with
}

// Lines counts a file's changes.
type Lines struct {
	Added, Removed int
	Binary         bool
}

// Work reads the state of the Runner's folder.
func (r Runner) Work(ctx context.Context) (*Work, error) {
	prefix, err := r.Run(ctx, "rev-parse", "--show-prefix")
	if err != nil {
		return nil, err
	}
	w := &Work{Lines: map[string]Lines{}, Ignored: map[string]bool{}}
	if w.Status, err = r.Status(ctx, "."); err != nil {
		return nil, err
	}
	tracked := false
	for i, change := range w.Changes {
		w.Changes[i].Path, tracked = filepath.Clean(strings.TrimPrefix(change.Path, prefix)), tracked || !change.Untracked
	}
	ignored, err := r.List(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	for _, path := range ignored {
		w.Ignored[filepath.Clean(path)] = true
	}
	if err != nil || !tracked {
		return w, err
	}
	if w.base = w.Head; w.Head == "(initial)" {
		if w.base, err = r.Run(ctx, "hash-object", "-t", "tree", "/dev/null"); err != nil {
			return nil, err
		}
	}
	counts, err := r.List(ctx, "diff-index", "-z", "--numstat", "--relative", w.base, "--")
	for _, count := range counts {
		if fields := strings.SplitN(count, "\t", 3); len(fields) == 3 {
			added, _ := strconv.Atoi(fields[0]) // a dash for a binary file
			removed, _ := strconv.Atoi(fields[1])
			w.Lines[fields[2]] = Lines{added, removed, fields[0] == "-"}
		}
	}
	return w, err
}

// Diff is the hunks in which a tracked file differs from the last commit, staged or not.
// For a file that has none, it is what git says in their place.
func (r Runner) Diff(ctx context.Context, w *Work, path string) (string, error) {
	patch, err := r.Run(ctx, "diff-index", "--patch", "--relative", w.base, "--", ":(literal)"+path)
	if i := strings.Index(patch, "\n@@"); i >= 0 {
		return patch[i+1:], err
	}
	_, rest, _ := strings.Cut(patch, "\n")
	return rest, err
}

// Files lists those in and below the folder that are not ignored.
func (r Runner) Files(ctx context.Context) ([]string, error) {
	return r.List(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
}
