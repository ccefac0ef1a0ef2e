package repo

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"tmux-ide/observe/git"
	"tmux-ide/schema/store"
)

// Readiness is how far a folder in .worktrees is from being used.
type Readiness string

// The degrees of readiness. A name that is free has none.
const (
	Foreign Readiness = "foreign" // we did not make it
	Making  Readiness = "making"
	Added   Readiness = "added" // and not yet set up
	Ready   Readiness = "ready"
)

// Standing is what there is under one name in .worktrees.
type Standing struct {
	Readiness
	// Made tells a worktree that is Ready from any other that has had its name.
	Made int64
	// Branch is the one that it is on. It is read only for a Project that is Linked.
	Branch string
}

// Worktrees lists what is in the project's .worktrees.
func (p Project) Worktrees() map[string]Standing {
	entries, _ := os.ReadDir(p.Top("")) // there is none before the first
	worktrees := make(map[string]Standing, len(entries))
	for _, entry := range entries {
		if s := p.standing(entry.Name()); s.Readiness != "" {
			worktrees[entry.Name()] = s
		}
	}
	return worktrees
}

// makingReason is on the lock with which git makes a worktree for us, so that it is known
// as ours from its first moment.
const makingReason = "tmux-ide is making this worktree"

func (p Project) standing(name string) Standing {
	if s := p.glance(name); s.Readiness != Foreign {
		return s
	}
	return p.glance(name) // one of ours may have taken a step between two reads
}

func (p Project) glance(name string) Standing {
	// The worktrees in a copy of the project point at the original's repository, and an agent
	// that pointed its own elsewhere would choose the hooks and settings of our git.
	if gitDir := p.gitDir(name); sameFile(filepath.Dir(gitDir), filepath.Join(p.Common, "worktrees")) {
		path := filepath.Join(gitDir, store.WorktreeMark)
		mark, _ := os.ReadFile(path) // first, so that Ready has its own time
		if info, err := os.Stat(path); err == nil {
			standing := Standing{Readiness: cmp.Or(Readiness(mark), Added), Made: info.ModTime().UnixNano()}
			if p.Linked != "" {
				standing.Branch = git.Repo(gitDir).Branch()
			}
			return standing
		}
		if reason, _ := os.ReadFile(filepath.Join(gitDir, "locked")); strings.TrimSpace(string(reason)) == makingReason {
			return Standing{Readiness: Making}
		}
	}
	if entries, err := os.ReadDir(p.Top(name)); os.IsNotExist(err) || err == nil && len(entries) == 0 {
		return Standing{}
	}
	return Standing{Readiness: Foreign}
}

func (p Project) gitDir(worktree string) string { return store.WorktreeGitDir(p.Top(worktree)) }

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// Intact reports whether a worktree is ours and ready, and is the checkout that dir is in.
func (p Project) Intact(worktree, dir string) bool {
	_, top := git.FindTop(dir)
	return top == p.Top(worktree) && p.standing(worktree).Readiness == Ready
}
