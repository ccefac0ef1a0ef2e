package approval

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"tmux-ide/observe/git"
	"tmux-ide/reconcile/plan"
)

// lookup asks git for the origin of some items and removals, on a goroutine of its own.
// There are two kinds of evidence that git brought an item:
//
//   - Its file is exactly a blob that the repository had before the file was written.
//   - It, or a part that is not approved, is in a recent commit that is older than the file.
//     That holds whatever was edited, merged or broken since. A commit that is newer than
//     the file was made from it, and is no evidence.
type lookup struct {
	desired    plan.Desired
	configPath string
	items      []sourcedItem // with only the parts that are not approved
	declared   []string
	removed    []string             // the keys that declared has lost
	modified   map[string]time.Time // by path
	// idleRepo is the project's repository if git has not run there since all files were last classified.
	idleRepo git.Repo

	done      chan struct{}
	abandoned atomic.Bool // no pass is waiting, so the result must wake the loop

	// The result, which is valid once done is closed.
	fromGit      map[string]bool // digests of items and parts
	removedByGit map[string]bool
}

// wait reports whether the result has come within timeout.
func (l *lookup) wait(timeout time.Duration) bool {
	if timeout > 0 {
		select {
		case <-l.done:
		case <-time.After(timeout):
			l.abandoned.Store(true)
		}
	}
	select {
	case <-l.done:
		return true
	default:
		return false
	}
}

func (l *lookup) run(ctx context.Context, h history) {
	l.fromGit, l.removedByGit = map[string]bool{}, map[string]bool{}
	byKind := map[fileKind][]sourcedItem{}
	for _, item := range l.items {
		byKind[item.kind] = append(byKind[item.kind], item)
	}
	for kind := configFile; kind <= taskFile; kind++ {
		items := byKind[kind]
		var removed []string
		if kind == configFile {
			removed = l.removed
		}
		if len(items) == 0 && len(removed) == 0 {
			continue
		}
		if err := l.classifyKind(ctx, h, kind, items, removed); err != nil {
			slog.Warn("git lookup failed, so the change waits for reconcile", "project", l.desired.Root, "error", err)
			l.attributeToGit(items, removed)
		}
	}
}

func (l *lookup) attributeToGit(items []sourcedItem, removed []string) {
	for _, item := range items {
		l.fromGit[item.Digest] = true
		for _, part := range item.Parts {
			l.fromGit[part.Digest] = true
		}
	}
	for _, key := range removed {
		l.removedByGit[key] = true
	}
}

// classifyKind decides the items of one kind of file, and for ide.yml the removals.
func (l *lookup) classifyKind(ctx context.Context, h history, kind fileKind, items []sourcedItem, removed []string) error {
	path := l.configPath
	if kind != configFile {
		path = items[0].path
	}
	if kind == taskFile {
		path = filepath.Dir(path)
	}
	// .tasks may be a repository of its own, or a link into another.
	directory, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		return err
	}
	repo := git.Find(directory)
	gitIdle := repo == l.idleRepo
	// Commands are also looked for while git is idle, since git show can write a file without a lock.
	hasCommands := len(items) > 0 && (kind == configFile || kind == contractFile)
	if repo == "" || gitIdle && !hasCommands {
		return nil
	}
	source := source{runner: git.Runner{Dir: directory}, name: filepath.Base(path), kind: kind, desired: l.desired}
	commits := newCommitTimes(ctx, source.runner, repo)
	var exact map[string]bool
	var versions map[string][]*version
	var group errgroup.Group
	group.Go(func() error {
		exact = l.findExactFiles(ctx, commits, items, len(removed) > 0 && repo.TouchedSince(l.modified[path]))
		return nil
	})
	if !gitIdle && len(items) > 0 {
		group.Go(func() (err error) {
			versions, err = h.readRecent(ctx, source)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for _, item := range items {
		if exact[item.path] {
			l.attributeToGit([]sourcedItem{item}, nil)
		}
	}
	l.matchVersions(commits, items, versions)
	if exact[l.configPath] {
		l.attributeToGit(nil, removed)
	} else if !gitIdle && len(removed) > 0 {
		return l.matchRemovals(ctx, h, source, commits)
	}
	return nil
}

// findExactFiles returns the paths whose content the repository had before they were written.
func (l *lookup) findExactFiles(ctx context.Context, commits commitTimes, items []sourcedItem, withConfig bool) map[string]bool {
	var paths []string
	if withConfig {
		paths = append(paths, l.configPath)
	}
	for _, item := range items {
		paths = append(paths, item.path)
	}
	slices.Sort(paths)
	paths = slices.DeleteFunc(slices.Compact(paths), func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || info.IsDir()
	})
	exact := map[string]bool{}
	if len(paths) == 0 {
		return exact
	}
	// After an error, as when an editor replaces a file just now, the commits decide alone.
	ids, _ := commits.runner.HashFiles(ctx, paths)
	ids, _ = commits.runner.ResolveObjects(ctx, ids)
	for i, id := range ids {
		modified := l.modified[paths[i]]
		exact[paths[i]] = id != "" && !commits.repo.StoredAt(id).After(modified) && !commits.isHeadCommittedFrom(modified)
	}
	return exact
}

// matchVersions attributes to git each item that is, in whole or in part, in a commit older than its file.
func (l *lookup) matchVersions(commits commitTimes, items []sourcedItem, versionsByCommit map[string][]*version) {
	commitsByVersion := map[*version][]string{}
	for commit, versions := range versionsByCommit {
		for _, v := range versions {
			commitsByVersion[v] = append(commitsByVersion[v], commit)
		}
	}
	versionsByDigest := map[string][]*version{}
	var unparsed []*version
	for v := range commitsByVersion {
		for _, digest := range v.digests {
			versionsByDigest[digest] = append(versionsByDigest[digest], v)
		}
		if v.unparsed != "" {
			unparsed = append(unparsed, v)
		}
	}
	for _, item := range items {
		isSource := func(v *version) bool {
			return slices.ContainsFunc(commitsByVersion[v], func(commit string) bool { return commits.mayHaveWritten(commit, l.modified[item.path]) })
		}
		if slices.ContainsFunc(versionsByDigest[item.Digest], isSource) {
			l.fromGit[item.Digest] = true
		}
		for _, part := range item.Parts {
			mentions := func(v *version) bool { return v.mentions(part.Text) && isSource(v) }
			if slices.ContainsFunc(versionsByDigest[part.Digest], isSource) || slices.ContainsFunc(unparsed, mentions) {
				l.fromGit[item.Digest], l.fromGit[part.Digest] = true, true
			}
		}
	}
}

// matchRemovals attributes to git the removals that the last move of HEAD made, or that the
// operation in progress makes.
func (l *lookup) matchRemovals(ctx context.Context, h history, source source, commits commitTimes) error {
	previous := []string{"ORIG_HEAD"}
	if reflog := commits.readReflog(); len(reflog) > 1 {
		previous = append(previous, reflog[1].Commit)
	}
	versions, err := h.read(ctx, source, slices.Concat([]string{"HEAD"}, previous, git.OperationHeads))
	if err != nil || len(versions["HEAD"]) == 0 {
		return err
	}
	head := versions["HEAD"][0]
	var removed []string
	for _, name := range previous {
		for _, v := range versions[name] {
			removed = append(removed, subtract(v.declared, head.declared)...)
		}
	}
	if commits.isHeadCommittedFrom(l.modified[l.configPath]) {
		removed = nil
	}
	for _, name := range git.OperationHeads {
		for _, v := range versions[name] {
			removed = append(removed, subtract(head.declared, v.declared)...)
		}
	}
	l.attributeToGit(nil, removed)
	return nil
}
