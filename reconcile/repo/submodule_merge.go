package repo

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tmux-ide/observe/git"
	"tmux-ide/schema/progress"
)

// submoduleChange is a commit of a repository, with the files in which it differs from the one it replaces.
type submoduleChange struct {
	primary, source repository // source is the agent's clone
	prefix          string     // from the top of the project's checkout
	commit          string
	files           []file
}

// collect makes sure that the primary repositories have every submodule commit that c introduces,
// and returns c.files with each gitlink replaced by the files that change inside it.
func (c submoduleChange) collect(ctx context.Context, g git.Runner) (paths []string, err error) {
	var submodules []submodule
	if slices.ContainsFunc(c.files, func(f file) bool { return f.NewGitlink != "" }) {
		submodules, err = c.primary.listSubmodulesAt(ctx, g, c.commit)
		if err != nil {
			return nil, err
		}
	}
	for _, f := range c.files {
		path := filepath.Join(c.prefix, f.Path)
		if f.NewGitlink == "" {
			paths = append(paths, path)
			continue
		}
		index := slices.IndexFunc(submodules, func(s submodule) bool { return s.path == f.Path })
		if index < 0 {
			return nil, fault(path + " is a git repository with no entry in .gitmodules, so its files would not be merged. " +
				"Add it with git submodule add, or commit its files in its place")
		}
		s := submodules[index]
		inner := submoduleChange{primary: c.primary.locate(s), source: c.source.locate(s), prefix: path, commit: f.NewGitlink}
		innerPaths, err := inner.collectSubmodule(ctx, g, f.OldGitlink)
		if err != nil {
			return nil, err
		}
		paths = append(paths, innerPaths...)
	}
	return paths, nil
}

// collectSubmodule is collect for a submodule whose gitlink was previous, or "" if it is new.
func (c submoduleChange) collectSubmodule(ctx context.Context, g git.Runner, previous string) ([]string, error) {
	switch {
	case c.source.hasCommit(ctx, g, c.commit):
		if err := c.primary.retain(ctx, g, c.source, c.commit); err != nil {
			return nil, fmt.Errorf("copying commit %.12s of submodule %s: %w", c.commit, c.prefix, err)
		}
	case !c.primary.exists() || c.primary.obtain(ctx, g, repository{}, c.commit) != nil:
		return nil, fault(fmt.Sprintf("submodule %s points at commit %.12s, which is neither on the machine that merges it "+
			"nor on the submodule's remote. Push that commit, or point the submodule at one that is there", c.prefix, c.commit))
	}
	var err error
	if previous == "" || !c.primary.hasCommit(ctx, g, previous) {
		previous, err = c.primary.run(ctx, g, "hash-object", "-t", "tree", "/dev/null")
		if err != nil {
			return nil, err
		}
	}
	output, err := c.primary.run(ctx, g, diffTreeArgs(previous, c.commit)...)
	if err != nil {
		return nil, err
	}
	c.files = parseDiffTree(output)
	if len(c.files) == 0 {
		return []string{c.prefix}, nil
	}
	return c.collect(ctx, g)
}

// submoduleMove is a fast-forward of a submodule in the user's checkout.
type submoduleMove struct{ dir, from, to string }

// planSubmoduleMoves lists what makes the user's submodules at g.Dir follow files. Left behind,
// they would show as changed, and the next git commit --all would revert the merged work. It
// fails if the user's own commits or changes are in the way.
func (l Landing) planSubmoduleMoves(ctx context.Context, g git.Runner, files []file) (moves []submoduleMove, err error) {
	for _, f := range files {
		inner := g.In(filepath.Join(g.Dir, f.Path))
		if f.NewGitlink == "" || f.OldGitlink == "" || !exists(inner.Dir, ".git") {
			continue
		}
		head, err := inner.Head(ctx)
		if err != nil {
			return nil, err
		}
		// Another checkout of the repository has its own clone, which git submodule update brings up to date.
		if head == f.NewGitlink || !findRepository(inner.Dir).hasCommit(ctx, g, f.NewGitlink) {
			continue
		}
		if head != f.OldGitlink && !inner.Contains(ctx, f.NewGitlink, head) {
			return nil, fmt.Errorf("it changes the submodule %s, in which you have commits of your own; "+
				"commit the submodule", f.Path)
		}
		innerFiles, err := changed(ctx, inner, head, f.NewGitlink)
		if err != nil {
			return nil, err
		}
		if err := l.overlap(ctx, inner, innerFiles); err != nil {
			return nil, err
		}
		nested, err := l.planSubmoduleMoves(ctx, inner, innerFiles)
		if err != nil {
			return nil, err
		}
		moves = slices.Concat(moves, []submoduleMove{{dir: inner.Dir, from: head, to: f.NewGitlink}}, nested)
	}
	return moves, nil
}

// moveUserSubmodules fast-forwards a submodule's branch if it is on one, and otherwise detaches it.
func (l Landing) moveUserSubmodules(ctx context.Context, g git.Runner, files []file) error {
	moves, err := l.planSubmoduleMoves(ctx, g, files)
	if err != nil {
		return err
	}
	for _, move := range moves {
		inner := g.In(move.dir)
		args := []string{"checkout", "--quiet", "--no-overwrite-ignore", "--detach", move.to}
		if branch := git.Find(move.dir).Branch(); branch != "" && inner.Contains(ctx, move.to, move.from) {
			args = fastForwardArgs(branch, move.to)
		}
		if err := updateCheckout(ctx, inner, move.from, move.to, args...); err != nil {
			return fmt.Errorf("updating the submodule in %s: %w", move.dir, err)
		}
	}
	return nil
}

// mergeSubmodule resolves the conflicted gitlink s by merging its two commits inside the
// submodule. After a conflict there, it is called again once the files have been edited.
func mergeSubmodule(ctx context.Context, g git.Runner, s submodule, primary repository) error {
	output, err := g.Run(ctx, "rev-parse", ":2:"+s.path, ":3:"+s.path)
	if err != nil {
		return fault("the submodule " + s.path + " was removed on one side and changed on the other. Resolve that with git")
	}
	sides := strings.Fields(output)
	clone := findRepository(g.Dir).locate(s)
	inner := g.In(clone.top)
	for _, commit := range sides {
		if err := clone.obtain(ctx, g, primary, commit); err != nil {
			return err
		}
	}
	var failed error
	if !git.Find(inner.Dir).MidMerge() && (!inner.Contains(ctx, "HEAD", sides[0]) || !inner.Contains(ctx, "HEAD", sides[1])) {
		if err := moveSubmodule(ctx, inner, primary, sides[0], switchCheckedOut); err != nil {
			return err
		}
		_, failed = inner.Run(ctx, series{tip: sides[1], merges: true}.combining(sides[1][:12])...)
	}
	if !git.Find(inner.Dir).MidMerge() {
		return failed
	}
	status, err := inner.Status(ctx)
	if err != nil {
		return err
	}
	if failed != nil && len(status.Conflicts()) > 0 {
		return fault("these files of the submodule " + s.path + " are in conflict: " + progress.Some(status.Conflicts()) +
			". Edit them, then run tmux-ide rebase again")
	}
	if err := stageResolved(ctx, inner, status, primary); err != nil {
		return err
	}
	_, err = inner.Run(ctx, "merge", "--continue")
	return err
}

// RetainSubmodules copies the commits that were made in worktree's submodules to the project's own.
func (p Project) RetainSubmodules(ctx context.Context, worktree string) error {
	if !p.Intact(worktree, p.Top(worktree)) {
		return nil
	}
	return retainSubmodules(ctx, git.Runner{Dir: p.Top(worktree)}, findRepository(p.Root))
}
