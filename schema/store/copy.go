package store

import (
	"os"
	"path/filepath"

	"tmux-ide/schema"
	"tmux-ide/schema/state"
)

// These are for a fleet's workers, which only ever have copies of the controller's files.

// Writable refuses on a worker, where nothing would ever read the change.
func (s *Store) Writable() error {
	if state.Joined(s.root) {
		return schema.Failf(schema.CodeConflict, "this clone is a fleet's worker, and the controller holds the tasks; do this there, or use the task commands, which reach it")
	}
	return nil
}

// Put writes a copy of a task, in place of any earlier one, and returns the file's path.
func (s *Store) Put(t *schema.Task) (string, error) {
	path := s.abs(tasksDir + "/" + t.ID + ".json")
	data, err := schema.Encode(t)
	if err != nil {
		return path, err
	}
	return path, state.WriteFile(path, data)
}

// Files returns all that a board is read from, by path.
func (s *Store) Files() map[string][]byte {
	paths := []string{MissionFile, ContractFile, ValidationFile, researchFile, HistoryFile}
	for _, dir := range []string{tasksDir, goalsDir} {
		records, _ := newPaths[struct{}](s, dir, nil) // the board that is read from them lacks them too
		paths = append(paths, records...)
	}
	files := map[string][]byte{}
	for _, path := range paths {
		if data, _, err := readFile(s.abs(path)); err == nil {
			files[path] = data
		}
	}
	return files
}

// Mirror returns a store with those files, in a folder that the caller is to remove. It has
// this project's ide.yml and library.
func (s *Store) Mirror(files map[string][]byte) (*Store, error) {
	dir, err := os.MkdirTemp("", "tmux-ide-board")
	if err != nil {
		return nil, err
	}
	mirror := Open(dir)
	if err := mirror.Init(); err != nil {
		return mirror, err
	}
	for path, data := range files {
		if folder := filepath.Dir(path); folder != boardDir && folder != tasksDir && folder != goalsDir {
			continue
		}
		if err := os.WriteFile(mirror.abs(path), data, 0o600); err != nil {
			return mirror, err
		}
	}
	for _, name := range append(configsIn(s.root), agentsFile, filepath.Dir(libraryDir)) {
		if _, err := os.Stat(s.abs(name)); err == nil {
			_ = os.Symlink(s.abs(name), mirror.abs(name)) // commands do without
		}
	}
	return mirror, nil
}
