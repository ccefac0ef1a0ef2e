package repo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"tmux-ide/observe/git"
	"tmux-ide/schema/store"
)

// A linked worktree has two links with absolute paths: its .git file names a directory in the repository, and the file
// gitdir in that directory names the .git file. `git worktree repair` follows the first link, and so would change
// another repository that has taken the old path. The links are therefore rewritten here.

// worktreeLinks are the links of one directory in .worktrees.
type worktreeLinks struct {
	top            string
	adminDirectory string // in this project's repository
	formerRoot     string // the root that the link back names
}

// listStaleLinks returns the worktrees that this repository has registered under another root.
func (p Project) listStaleLinks() []worktreeLinks {
	entries, _ := os.ReadDir(p.Top("")) // there is none before the first worktree
	var stale []worktreeLinks
	for _, entry := range entries {
		name := entry.Name()
		adminDirectory := filepath.Join(p.Common, "worktrees", filepath.Base(p.gitDir(name)))
		formerRoot, ok := strings.CutSuffix(readBackLink(adminDirectory), "/"+store.WorktreesDir+"/"+name+"/.git")
		if ok && formerRoot != p.Root {
			stale = append(stale, worktreeLinks{top: p.Top(name), adminDirectory: adminDirectory, formerRoot: formerRoot})
		}
	}
	return stale
}

// readBackLink returns the absolute path of the .git file that adminDirectory belongs to.
func readBackLink(adminDirectory string) string {
	data, _ := os.ReadFile(filepath.Join(adminDirectory, "gitdir")) // without it, the path matches no worktree
	path := strings.TrimSuffix(string(data), "\n")
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(adminDirectory, path)
}

// FindFormerRoot returns the root at which the project's worktrees were made, or "" if that is the present one.
func (p Project) FindFormerRoot() string {
	if stale := p.listStaleLinks(); len(stale) > 0 {
		return stale[0].formerRoot
	}
	return ""
}

// RepairWorktrees rewrites the links of the worktrees that have moved with the project: those registered under
// formerRoot, which may be empty, and those whose registered path is gone. A copy's worktrees stay the original's.
func (p Project) RepairWorktrees(formerRoot string) error {
	var errs []error
	for _, links := range p.listStaleLinks() {
		if links.formerRoot == formerRoot || isMissing(readBackLink(links.adminDirectory)) {
			errs = append(errs, writeLinks(links.top, links.adminDirectory))
		}
	}
	// The checkout may be a linked worktree itself, which git would prune.
	repository, top := git.FindTop(p.Root)
	if !isMissing(string(repository)) && isMissing(readBackLink(string(repository))) {
		errs = append(errs, writeLinks(top, string(repository)))
	}
	return errors.Join(errs...)
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// writeLinks writes the link back last, since that one marks a worktree as stale.
func writeLinks(top, adminDirectory string) error {
	gitFile := filepath.Join(top, ".git")
	if err := replaceFile(gitFile, []byte("gitdir: "+adminDirectory+"\n"), 0o666); err != nil {
		return err
	}
	return replaceFile(filepath.Join(adminDirectory, "gitdir"), []byte(gitFile+"\n"), 0o666)
}

// MoveMergeRecords renames the records of merges in progress for taskIDs, whose names depend on the root.
func (p Project) MoveMergeRecords(formerRoot string, taskIDs []string) error {
	former := p
	former.Root = formerRoot
	var errs []error
	for _, id := range taskIDs {
		if err := os.Rename(former.recordPath(id), p.recordPath(id)); !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}
