// Package git reads the state of a repository, and runs git. What the loop asks on every
// pass is answered from its files, or with reftable storage from a cache of git's answers.
package git

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"tmux-ide/schema/store"
)

// Repo is a checkout's git folder. The empty Repo stands for no repository.
type Repo string

// Find returns the repository that holds dir.
func Find(dir string) Repo {
	repo, _ := FindTop(dir)
	return repo
}

// FindTop also returns the top of the checkout.
func FindTop(dir string) (Repo, string) {
	for ; ; dir = filepath.Dir(dir) {
		switch info, err := os.Stat(filepath.Join(dir, ".git")); {
		case err == nil && info.IsDir():
			return Repo(filepath.Join(dir, ".git")), dir
		case err == nil:
			return Repo(store.WorktreeGitDir(dir)), dir
		case dir == filepath.Dir(dir):
			return "", ""
		}
	}
}

// read returns one of the files that hold a single line, or "".
func (r Repo) read(name string) string {
	if r == "" {
		return ""
	}
	data, _ := os.ReadFile(filepath.Join(string(r), name))
	return strings.TrimSpace(string(data))
}

// Common is the git folder that all of the repository's worktrees share.
func (r Repo) Common() string {
	if common := r.read("commondir"); filepath.IsAbs(common) {
		return common
	}
	return filepath.Join(string(r), r.read("commondir"))
}

// Branch is the one that is checked out, or "".
func (r Repo) Branch() string {
	head := r.read("HEAD")
	if head == reftableHead {
		return r.readReftable().branch
	}
	if branch, ok := strings.CutPrefix(head, "ref: refs/heads/"); ok {
		return branch
	}
	return ""
}

// MidRebase reports whether a rebase has stopped in the checkout.
func (r Repo) MidRebase() bool { return r.has("rebase-merge", "rebase-apply") }

// MidMerge reports whether a merge has.
func (r Repo) MidMerge() bool { return r.has("MERGE_HEAD") }

// Rebasing is the branch that is being rebased there, or "".
func (r Repo) Rebasing() string {
	return strings.TrimPrefix(r.read("rebase-merge/head-name")+r.read("rebase-apply/head-name"), "refs/heads/")
}

// MidOperation reports whether the checkout is between two states, as in an
// unfinished merge or rebase.
func (r Repo) MidOperation() bool { return r.has("index.lock") || r.Stopped() }

// Stopped is MidOperation, less a git that is at work just now.
func (r Repo) Stopped() bool {
	return r.MidRebase() || r.has("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD") || r.has("reftable") && r.readReftable().picking
}

// TouchedSince reports whether git may have written a file that was modified at
// t. Git holds the index's lock while it writes files, and then writes the index.
func (r Repo) TouchedSince(t time.Time) bool {
	if r == "" {
		return false
	}
	if r.has("index.lock") {
		return true
	}
	index, err := os.Stat(filepath.Join(string(r), "index"))
	return err == nil && !index.ModTime().Before(t)
}

func (r Repo) has(names ...string) bool {
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(string(r), name)); r != "" && err == nil {
			return true
		}
	}
	return false
}
