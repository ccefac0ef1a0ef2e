package repo

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"tmux-ide/observe/git"
	"tmux-ide/schema"
)

// Commit is a request to commit some paths and nothing else.
type Commit struct {
	Dir     string   `json:"dir"`   // a real path, in the checkout
	Paths   []string `json:"paths"` // from Dir, taken literally; a folder stands for its changed files
	Message string   `json:"message"`
	Task    string   `json:"task,omitempty"` // for the trailer

	// Root is the project's folder in the checkout, from which Scope is read.
	Root  string       `json:"-"`
	Scope schema.Scope `json:"-"`
	// Top is the checkout to commit in, if Dir may be in one of its submodules.
	Top string `json:"-"`
	// Shared refuses the whole of Root, in which others are at work too.
	Shared bool `json:"-"`
	// Background is set when the loop makes the commit, so that git needs no terminal.
	Background bool `json:"-"`
}

// Committed is what came of a Commit.
type Committed struct {
	Commit string   `json:"commit"`
	Files  []string `json:"files"` // from the top of the checkout
	Task   string   `json:"task,omitempty"`
}

// Make commits through an index of its own, so whatever others have staged stays as it is.
// Our commits take turns, and wait for anyone else's git.
func (c Commit) Make(ctx context.Context, env []string) (done Committed, err error) {
	repo, top := git.FindTop(cmp.Or(c.Top, c.Dir))
	if repo == "" {
		return done, schema.Failf(schema.CodeUsage, "%s is not in a git repository", c.Dir)
	}
	paths, err := c.resolve(top)
	if err != nil {
		return done, err
	}
	err = Project{Root: top, Common: repo.Common()}.locked(ctx, top, env, func(g git.Runner) error {
		g.Lock, g.Foreground = nil, !c.Background
		status, err := listSelected(ctx, g, paths)
		if err != nil {
			return err
		}
		if err := c.check(ctx, g, paths, status); err != nil {
			return err
		}
		done.Files, done.Task = slices.Compact(slices.Sorted(slices.Values(status.Paths()))), c.Task
		done.Commit, err = c.commit(ctx, g, status)
		return err
	})
	return done, err
}

// listSelected is uncommitted for paths, and for the gitlink of each submodule that one of them is in.
func listSelected(ctx context.Context, g git.Runner, paths []string) (git.Status, error) {
	status, err := uncommitted(ctx, g, paths...)
	submodules, listErr := listSubmodules(ctx, g)
	for _, s := range submodules {
		if inner, _ := selectPaths(paths, s.path); inner == nil || slices.Contains(status.Paths(), s.path) {
			continue
		}
		gitlink, statusErr := g.Status(ctx, s.path)
		status.Changes, err = append(status.Changes, gitlink.Changes...), errors.Join(err, statusErr)
	}
	return status, errors.Join(err, listErr)
}

// commitSubmodules commits the files of status that are in submodules, each in its own repository,
// and returns status with their gitlinks in their place.
func (c Commit) commitSubmodules(ctx context.Context, g git.Runner, status git.Status) (git.Status, error) {
	own, inner := groupBySubmodule(status)
	for _, path := range slices.Sorted(maps.Keys(inner)) {
		if !findRepository(g.Dir).hasCheckedOut(submodule{path: path}) {
			return own, schema.Failf(schema.CodeConflict,
				"nothing was committed in %[1]s: it is a submodule that is not checked out. Move your files out of it and "+
					"run git submodule update --init %[1]s, or git submodule absorbgitdirs if you cloned it", path)
		}
		submoduleGit := g.In(filepath.Join(g.Dir, path))
		innerStatus, err := listSelected(ctx, submoduleGit, inner[path])
		if err != nil {
			return own, err
		}
		if _, err := c.commit(ctx, submoduleGit, innerStatus); err != nil {
			return own, err
		}
		own.Changes = append(own.Changes, git.Change{Path: path})
	}
	return own, nil
}

func (c Commit) commit(ctx context.Context, g git.Runner, status git.Status) (string, error) {
	status, err := c.commitSubmodules(ctx, g, status)
	if err != nil {
		return "", err
	}
	var untracked []string
	for _, change := range status.Changes {
		if change.Untracked {
			untracked = append(untracked, change.Path)
		}
	}
	all := status.Paths()
	before := stamps(g.Dir, all)
	var summary string
	for range 10 {
		if _, err = onPaths(ctx, g, untracked, "add", "--intent-to-add"); err != nil {
			return "", err
		}
		// Another git may write back the index as it was before that. The paths are then in the error.
		if summary, err = onPaths(ctx, g, all, "commit", "--only", "--message", c.text()); err == nil || !strings.Contains(err.Error(), git.Literal) {
			break
		}
	}
	if ctx = context.WithoutCancel(ctx); err != nil {
		_, undone := onPaths(ctx, g, untracked, "rm", "--quiet", "--cached", "--force", "--ignore-unmatch") // or someone's git commit --all would take them
		return "", errors.Join(err, undone)
	}
	// What a hook has reformatted is in the commit and not in the index, whose next commit would undo it.
	if !slices.Equal(before, stamps(g.Dir, all)) {
		_, _ = onPaths(ctx, g, all, "reset", "--quiet") // there is a commit all the same
	}
	// The summary starts with [branch id]. By now HEAD may be someone else's.
	head, err := g.Head(ctx)
	if id := regexp.MustCompile(`(?m)^\[.*? ([0-9a-f]{4,})\] `).FindStringSubmatch(summary); id != nil && !strings.HasPrefix(head, id[1]) {
		return g.Run(ctx, "rev-parse", id[1]+"^{commit}")
	}
	return head, err
}

// stamps differ once one of the files has been written.
func stamps(dir string, paths []string) (times []int64) {
	for _, path := range paths {
		if info, err := os.Lstat(filepath.Join(dir, path)); err == nil {
			times = append(times, info.ModTime().UnixNano(), info.Size())
		}
	}
	return times
}

// onPaths runs git on the paths, if there are any.
func onPaths(ctx context.Context, g git.Runner, paths []string, args ...string) (out string, err error) {
	if len(paths) > 0 {
		err = patiently(ctx, func() (err error) {
			out, err = withPaths(g, git.Literally(paths)).Run(ctx, append(args, "--pathspec-from-file=-", "--pathspec-file-nul")...)
			return err
		})
	}
	return out, err
}

// text has the trailer join those that end the message, if any. git's own --trailer takes a
// line of dashes for the end.
func (c Commit) text() string {
	message := strings.TrimRight(c.Message, " \t\r\n")
	switch {
	case c.Task == "":
		return message
	case regexp.MustCompile(`\n(\n[\w-]+: .*)+$`).MatchString(message):
		return message + "\nTask: " + c.Task
	}
	return message + "\n\nTask: " + c.Task
}

// patiently tries again while another git has the index or the branch.
func patiently(ctx context.Context, try func() error) error {
	const patience = time.Minute
	began := time.Now()
	for delay := 5 * time.Millisecond; ; delay = min(2*delay, 200*time.Millisecond) {
		err := try()
		failure, ok := errors.AsType[*git.Error](err)
		// A hook that fails has status 1. These words are in git's messages in every language.
		contended := ok && failure.Status == 128 && (strings.Contains(failure.Output, ".lock") || strings.Contains(failure.Output, "cannot lock ref"))
		if !contended || time.Since(began) > patience {
			return err
		}
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return err
		}
	}
}
