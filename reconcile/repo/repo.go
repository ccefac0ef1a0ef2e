// Package repo changes a project's git repository: its agents' worktrees, the merge queue,
// and commits. It runs the git program.
//
// Each job here is a plain value that the planner makes. It can be run again after a crash
// at any point, and then neither loses nor repeats anything.
package repo

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"tmux-ide/observe/git"
	"tmux-ide/reconcile/job"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// The worktrees that are no agent's. An agent's name has no dot.
const (
	Queue  = ".queue"
	Checks = ".checks"
)

// Project is where a project lies in its repository.
type Project struct {
	Root   string
	Prefix string // from the top of the checkout to Root; "." if they are one
	Common string // the git folder that all worktrees share
	// Linked is git's name for the checkout if that is a linked worktree, and empty in the main one.
	Linked string
	// GitTimeout bounds each git command and each wait for a lock. Zero means git.DefaultTimeout.
	GitTimeout time.Duration
}

// Locate finds the repository around root, from its files alone.
func Locate(root string) (Project, bool) {
	repo, top := git.FindTop(root)
	prefix, _ := filepath.Rel(top, root) // it is top, or below it
	project := Project{Root: root, Prefix: prefix, Common: repo.Common()}
	if repo != "" && filepath.Clean(project.Common) != filepath.Clean(string(repo)) {
		project.Linked = filepath.Base(string(repo))
	}
	return project, repo != ""
}

// Top is the top of a worktree.
func (p Project) Top(worktree string) string {
	return filepath.Join(p.Root, store.WorktreesDir, worktree)
}

// Dir is the project's folder in a worktree.
func (p Project) Dir(worktree string) string { return filepath.Join(p.Top(worktree), p.Prefix) }

// BranchPrefix starts the name of every branch that we make for work.
const BranchPrefix = "tmux-ide/"

// Branch names one of ours. Projects and checkouts that share a repository have the same task
// ids, so all but the top of the main checkout get a qualifier.
func (p Project) Branch(name string) string {
	switch {
	case p.Linked != "":
		return QualifyBranch(name, p.Prefix, p.Linked)
	case p.Prefix != "." && p.Prefix != "":
		return QualifyBranch(name, p.Prefix)
	}
	return BranchPrefix + strings.ReplaceAll(name, ".", "-")
}

// QualifyBranch returns the branch for name in the namespace that owner identifies.
func QualifyBranch(name string, owner ...string) string {
	return BranchPrefix + state.Digest(owner...)[:6] + "-" + strings.ReplaceAll(name, ".", "-")
}

// belongsToOtherProject reports whether checkout is an agent's worktree of another project or
// checkout. A task that came through git can name the branch that is in use there.
func (p Project) belongsToOtherProject(checkout string) bool {
	root, _, managed := store.Worktree(checkout)
	return managed && !sameFile(root, p.Root)
}

// relative turns a path from the top of the checkout into one from the project's folder.
func (p Project) relative(path string) string {
	path, _ = filepath.Rel(p.Prefix, path) // both are relative to one folder
	return path
}

// holds reports whether path is dir, or in it.
func holds(dir, path string) bool {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(dir, "/"))
	return ok && (rest == "" || rest[0] == '/')
}

// kept is the path of something that we keep in the repository, about one of many things.
func (p Project) kept(kind string, about ...string) string {
	return filepath.Join(p.Common, "tmux-ide", kind+"-"+state.Digest(about...))
}

// fault is something wrong with an agent's work, which it is to put right.
type fault string

func (f fault) Error() string { return string(f) }

// errGone means that the work is in neither a worktree nor a branch of this repository.
var errGone = errors.New("its work is not in this repository")

// in runs a job under the lock of a worktree. Any error but a fault is worth another try.
func (p Project) in(ctx context.Context, worktree string, env []string, work func(git.Runner, *job.Result) error) job.Result {
	var result job.Result
	began := time.Now()
	err := p.within(ctx, worktree, env, func(g git.Runner) error { return work(g, &result) })
	if result.Took = time.Since(began); err != nil {
		_, isFault := errors.AsType[fault](err)
		result.Failure, result.Gone = err.Error(), errors.Is(err, errGone)
		result.Transient = !isFault && !result.Gone
	}
	return result
}
