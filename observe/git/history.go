package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

// OperationHeads name the incoming commit of a merge, cherry-pick, rebase or revert in progress.
var OperationHeads = []string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD", "REVERT_HEAD^"}

// The bounds of ListRecentCommits.
const (
	recentCommitCount = "200"
	reflogEntryCount  = "50"
)

// ListRecentCommits returns the commits from which git is likely to have written files: the
// newest ones anywhere, the tip of every branch, and those that were checked out last.
func (r Runner) ListRecentCommits(ctx context.Context) ([]string, error) {
	queries := [][]string{
		{"--max-count=" + recentCommitCount, "--all", "--reflog"},
		append([]string{"--no-walk", "--branches", "--remotes", "HEAD", "ORIG_HEAD", "FETCH_HEAD"}, OperationHeads...),
		{"--max-count=" + reflogEntryCount, "--walk-reflogs", "HEAD"},
	}
	outputs := make([]string, len(queries))
	var group errgroup.Group
	for i, query := range queries {
		group.Go(func() (err error) {
			outputs[i], err = r.Run(ctx, slices.Concat([]string{"rev-list", "--ignore-missing"}, query, []string{"--"})...)
			return err
		})
	}
	err := group.Wait()
	commits := strings.Fields(strings.Join(outputs, "\n"))
	slices.Sort(commits)
	return slices.Compact(commits), err
}

// ReflogEntry is one move of HEAD.
type ReflogEntry struct {
	Commit string
	Action string // such as "commit", "commit (merge)", "am" or "checkout"
}

// ReadReflog returns the last entries of HEAD's reflog, newest first.
func (r Runner) ReadReflog(ctx context.Context) (entries []ReflogEntry, err error) {
	out, err := r.Run(ctx, "log", "--walk-reflogs", "--no-show-signature", "--max-count="+reflogEntryCount, "--format=%H %gs", "HEAD", "--")
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(out) {
		commit, subject, _ := strings.Cut(line, " ")
		action, _, _ := strings.Cut(subject, ":")
		entries = append(entries, ReflogEntry{Commit: commit, Action: action})
	}
	return entries, nil
}

// ResolveObjects returns the object id for each name, or "" where the repository has none.
func (r Runner) ResolveObjects(ctx context.Context, names []string) ([]string, error) {
	ids := make([]string, len(names))
	if len(names) == 0 {
		return ids, nil
	}
	r.Input = []byte(strings.Join(names, "\n") + "\n")
	out, err := r.Run(ctx, "cat-file", "--batch-check=%(objectname)", "--buffer")
	for i, line := range strings.Split(out, "\n") {
		if i < len(ids) && !strings.Contains(line, " ") {
			ids[i] = line
		}
	}
	return ids, err
}

// ReadObjects returns the raw content of objects, by id. One that is missing has no entry.
func (r Runner) ReadObjects(ctx context.Context, ids []string) (map[string]string, error) {
	contents := map[string]string{}
	if len(ids) == 0 {
		return contents, nil
	}
	r.Input = []byte(strings.Join(ids, "\n") + "\n")
	out, err := r.Run(ctx, "cat-file", "--batch=%(objectname) %(objectsize)", "--buffer")
	for out != "" {
		header, rest, _ := strings.Cut(out, "\n")
		id, length, _ := strings.Cut(header, " ")
		size, missing := strconv.Atoi(length)
		if out = rest; missing == nil && size <= len(rest) {
			contents[id], out = rest[:size], strings.TrimPrefix(rest[size:], "\n")
		}
	}
	return contents, err
}

// HashFiles returns the id that git would give each file.
func (r Runner) HashFiles(ctx context.Context, paths []string) ([]string, error) {
	quoted := make([]string, len(paths))
	for i, path := range paths {
		quoted[i] = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(path) + `"`
	}
	r.Input = []byte(strings.Join(quoted, "\n") + "\n")
	out, err := r.Run(ctx, "hash-object", "--stdin-paths")
	return strings.Fields(out), err
}

// StoredAt returns when the object with this id entered the repository. Only a loose object has
// a time of its own; for any other the result is zero.
func (r Repo) StoredAt(id string) time.Time {
	info, err := os.Stat(filepath.Join(r.Common(), "objects", id[:2], id[2:]))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// LastActivity is when git last ran a command that can write the checkout's files. Each one
// creates and removes a lock file in the git directory. While it holds that, the result is the present.
func (r Repo) LastActivity() time.Time {
	info, err := os.Stat(string(r))
	if err != nil || r.has("index.lock") {
		return time.Now()
	}
	return info.ModTime()
}
