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
	"tmux-ide/schema"
	"tmux-ide/schema/progress"
	"tmux-ide/schema/redact"
)

// file is one that a landing changes.
type file struct {
	Path           string // from the top of the checkout
	Added, Deleted bool
	// Blob is the id of its new content.
	Blob string `json:"blob,omitempty"`
	// OldGitlink and NewGitlink are the commits of a submodule at Path, before and after.
	OldGitlink string `json:"oldGitlink,omitempty"`
	NewGitlink string `json:"newGitlink,omitempty"`
}

// candidate is the work on top of tip, once that has passed the gate.
func (l Landing) candidate(ctx context.Context, g git.Runner, head, tip string) (commit string, files []file, err error) {
	root := g.In(l.Root)
	s, err := l.series(ctx, root, l.Branch, head, tip)
	if err != nil || s.empty {
		return tip, nil, err
	}
	if err := l.checkCopies(ctx, root, s); err != nil {
		return "", nil, err
	}
	if commit = head; !s.onTip || l.Gate.Command != "" {
		if commit, err = l.combine(ctx, g, s); err != nil {
			return "", nil, err
		}
	}
	if files, err = changed(ctx, root, tip, commit); err != nil || len(files) == 0 {
		return tip, nil, err
	}
	source := repository{top: l.Top(l.Source), gitDir: l.gitDir(l.Source)}
	paths, err := submoduleChange{primary: findRepository(l.Root), source: source, commit: commit, files: files}.collect(ctx, g)
	if err != nil {
		return "", nil, err
	}
	if err := l.checkScope(paths); err != nil {
		return "", nil, err
	}
	return commit, files, l.gate(ctx, g)
}

// combine leaves the queue's worktree with the work on top of the tip, and nothing else.
func (l Landing) combine(ctx context.Context, g git.Runner, s series) (string, error) {
	if err := l.ensure(ctx, g); err != nil {
		return "", err
	}
	args := append([]string{"-c", noHooks}, s.combining(l.Target)...)
	// The mark saves looking for what a gate, a conflict or a crash may have left.
	clean := filepath.Join(l.gitDir(Queue), "tmux-ide-clean")
	var err error
	switch wasClean := os.Remove(clean) == nil; {
	case s.onTip || s.merges:
		err = l.reset(ctx, g, s.head)
	case !wasClean:
		err = l.reset(ctx, g, s.tip)
	}
	if err != nil || s.onTip {
		return s.head, err
	}
	if !s.merges {
		args = append(args, s.head)
	}
	if _, failed := g.Run(ctx, args...); failed != nil {
		if status, _ := g.Status(ctx); len(status.Conflicts()) > 0 { // with none, git's own error is the one to give
			return "", fault("your work conflicts with " + l.Target + " in " + progress.Some(status.Conflicts()) + ". Run tmux-ide rebase, resolve the conflicts that it names, and run it again")
		}
		return "", failed
	}
	commit, err := g.Head(ctx)
	if err == nil && l.Gate.Command == "" {
		err = os.WriteFile(clean, nil, 0o666)
	}
	return commit, err
}

func changed(ctx context.Context, g git.Runner, from, to string) ([]file, error) {
	if from == to {
		return nil, nil
	}
	output, err := g.Run(ctx, diffTreeArgs(from, to)...)
	return parseDiffTree(output), err
}

func diffTreeArgs(from, to string) []string {
	return []string{"diff-tree", "-r", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none", "-z", from, to, "--"}
}

// parseDiffTree reads pairs of ":OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS" and a path.
func parseDiffTree(output string) (files []file) {
	for pair := range slices.Chunk(strings.Split(output, "\x00"), 2) {
		fields := strings.Fields(strings.TrimPrefix(pair[0], ":"))
		if len(pair) != 2 || len(fields) != 5 {
			continue
		}
		f := file{Path: pair[1], Added: fields[4] == "A", Deleted: fields[4] == "D", Blob: fields[3]}
		if fields[0] == gitlinkMode {
			f.OldGitlink = fields[2]
		}
		if fields[1] == gitlinkMode {
			f.NewGitlink = fields[3]
		}
		files = append(files, f)
	}
	return files
}

func (l Landing) checkScope(paths []string) error {
	own := make([]string, len(paths))
	for i, path := range paths {
		own[i] = l.relative(path)
	}
	if outside := l.Scope.Outside(own); len(outside) > 0 {
		return fault("your commits change files outside your scope (" + strings.Join(l.Scope, ", ") + "): " + progress.Some(outside) + ". Undo those changes")
	}
	if board := (schema.Scope{"!.tasks"}).Outside(own); len(board) > 0 {
		return fault("your commits change " + progress.Some(board) + ". Undo that: the tmux-ide commands change the project's own .tasks")
	}
	return nil
}

func (l Landing) gate(ctx context.Context, g git.Runner) error {
	if l.Gate.Command == "" {
		return nil
	}
	err := l.furnishForCommit(ctx, g)
	if _, failed := errors.AsType[*setupError](err); failed && ctx.Err() == nil {
		return fault(fmt.Sprintf("on top of %s, with your work, %v", l.Target, err))
	}
	if err != nil {
		return err
	}
	l.Gate.Dir = l.Dir(Queue)
	if result := l.Gate.Run(ctx, g.Env); result.Failure != "" && ctx.Err() == nil {
		return fault(fmt.Sprintf("on top of %s, your work fails the gate (%s): %s\n\nTo see it fail, run tmux-ide rebase first.", l.Target, redact.Command(l.Gate.Command), result))
	}
	return ctx.Err()
}
