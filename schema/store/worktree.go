package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	// WorktreesDir holds the agents' worktrees, within a project.
	WorktreesDir = ".worktrees"
	// WorktreeMark is a file in the git folder of each worktree that we have made.
	WorktreeMark = "tmux-ide"
)

// Worktree tells whether a real path is in one of our worktrees, and if so whose and which.
// That has copies of the project's files, which are not the ones to read or change.
func Worktree(path string) (root, name string, ok bool) {
	i := strings.LastIndex(path, "/"+WorktreesDir+"/")
	if i < 0 {
		return "", "", false
	}
	root = path[:i]
	name, _, _ = strings.Cut(path[i+len(WorktreesDir)+2:], "/")
	gitDirectory := WorktreeGitDir(filepath.Join(root, WorktreesDir, name))
	if _, err := os.Stat(gitDirectory); errors.Is(err, fs.ErrNotExist) {
		gitDirectory = findMovedGitDirectory(root, filepath.Base(gitDirectory))
	}
	_, err := os.Stat(filepath.Join(gitDirectory, WorktreeMark))
	return root, name, err == nil
}

// findMovedGitDirectory returns the git directory of the linked worktree called name, in the repository that contains
// root. After that repository has moved, the worktree's own link to it is stale.
func findMovedGitDirectory(root, name string) string {
	for top := root; ; top = filepath.Dir(top) {
		if _, err := os.Stat(filepath.Join(top, ".git")); err == nil || top == filepath.Dir(top) {
			return filepath.Join(top, ".git", "worktrees", name)
		}
	}
}

// WorktreeGitDir is the git folder that a linked worktree or a submodule points at. For any
// other folder it is a path that does not exist.
func WorktreeGitDir(dir string) string {
	link, err := os.ReadFile(filepath.Join(dir, ".git"))
	if err != nil {
		return os.DevNull + "/git"
	}
	target := strings.TrimSpace(strings.TrimPrefix(string(link), "gitdir:"))
	if filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(dir, target)
}
