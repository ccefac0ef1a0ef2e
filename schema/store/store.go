package store

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tmux-ide/schema"
	"tmux-ide/schema/state"
)

// Paths within a project.
const (
	boardDir       = ".tasks"
	tasksDir       = ".tasks/tasks"
	goalsDir       = ".tasks/goals"
	ValidationFile = ".tasks/validation-state.json"
	researchFile   = ".tasks/research-state.json"
	archiveDir     = ".tasks/archive"

	MissionFile  = ".tasks/mission.json"
	ContractFile = ".tasks/validation-contract.md"
	HistoryFile  = ".tasks/metrics-history.jsonl"
)

// IsRecordPath reports whether path, relative to the project, is a file in .tasks that tmux-ide reads or writes.
// Any other file there, such as a script that a check runs, is the user's.
func IsRecordPath(path string) bool {
	for _, dir := range []string{tasksDir, goalsDir, archiveDir} {
		if strings.HasPrefix(path, dir+"/") {
			return true
		}
	}
	return slices.Contains([]string{MissionFile, ContractFile, HistoryFile, ValidationFile, researchFile}, path)
}

// Store is one project's files. It is safe for concurrent use.
type Store struct {
	root   string
	ledger ledger
}

// Open returns the store of the project whose real path is root. It does no I/O.
func Open(root string) *Store {
	return &Store{root: root, ledger: ledger(filepath.Join(state.Project(root), "ledger.jsonl"))}
}

// Root is the project's folder.
func (s *Store) Root() string { return s.root }

// Init creates the folders under .tasks that are missing.
func (s *Store) Init() error {
	if err := s.Writable(); err != nil {
		return err
	}
	for _, dir := range []string{tasksDir, goalsDir} {
		if err := os.MkdirAll(s.abs(dir), 0o777); err != nil {
			return writeFailure(dir, err)
		}
	}
	return nil
}

func (s *Store) abs(path string) string { return s.root + "/" + path }

// Find returns the real path of the nearest folder, dir or a parent, that holds
// ide.yml, ide.yaml or .tasks. From an agent's worktree, that is the main project.
func Find(dir string) (root string, err error) {
	start, err := RealPath(dir)
	if err != nil {
		return "", schema.Failf(schema.CodeConfigNotFound, "cannot open %s: %v", dir, cause(err))
	}
	if root, _, ok := Worktree(start); ok {
		return root, nil
	}
	for root = start; !isProject(root); root = filepath.Dir(root) {
		if root == filepath.Dir(root) {
			return "", schema.Failf(schema.CodeConfigNotFound, "no ide.yml in %s or a folder above it", start)
		}
	}
	return root, nil
}

// RealPath makes path absolute and free of symlinks, as [Open] wants it.
func RealPath(path string) (string, error) {
	if !filepath.IsAbs(path) {
		dir, err := os.Getwd()
		if err != nil {
			return "", err
		}
		// Join would cancel a ".." against a symlink in the working folder's name.
		path = dir + string(filepath.Separator) + path
	}
	return filepath.EvalSymlinks(path)
}

func isProject(dir string) bool {
	if len(configsIn(dir)) > 0 {
		return true
	}
	info, err := os.Stat(filepath.Join(dir, boardDir))
	return err == nil && info.IsDir()
}
