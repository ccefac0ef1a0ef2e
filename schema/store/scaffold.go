package store

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tmux-ide/schema"
)

// Scaffold starts a project with an ide.yml and other files, by path. It never
// overwrites: it refuses a folder that has an ide.yml, and keeps any other file
// that is there.
func (s *Store) Scaffold(config []byte, others map[string][]byte) (created, kept []string, err error) {
	if names := configsIn(s.root); len(names) > 0 {
		return nil, nil, schema.Failf(schema.CodeExists, "%s already exists in %s; edit it, or move it away to start again", names[0], s.root)
	}
	paths := slices.Sorted(maps.Keys(others))
	if slices.ContainsFunc(paths, isWork) {
		for _, path := range s.work() {
			// An equal file is left from a start that was interrupted.
			if data, _, _ := readFile(s.abs(path)); !bytes.Equal(data, others[path]) {
				return nil, nil, schema.Failf(schema.CodeConflict,
					"this template brings work of its own, which would be mixed with %s; use an empty folder, or another template", path)
			}
		}
	}
	for _, path := range paths {
		switch err := s.addFile(path, others[path]); {
		case err == nil:
			created = append(created, path)
		case schema.AsFailure(err).Code == schema.CodeExists:
			kept = append(kept, path)
		default:
			return nil, nil, err
		}
	}
	// Last, so that a start which fails half way can be repeated.
	if err := s.addFile("ide.yml", config); err != nil {
		return nil, nil, err
	}
	return append([]string{"ide.yml"}, created...), kept, nil
}

func isWork(path string) bool {
	return path == MissionFile || strings.HasPrefix(path, tasksDir+"/") || strings.HasPrefix(path, goalsDir+"/")
}

// work lists the files of the mission, the goals and the tasks.
func (s *Store) work() (paths []string) {
	for _, dir := range []string{boardDir, goalsDir, tasksDir} {
		for _, name := range s.Names(dir) {
			if path := dir + "/" + name; isRecord(name) && isWork(path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// addFile creates a file and its folders, and fails with EXISTS if it is there.
// A script is made executable.
func (s *Store) addFile(path string, data []byte) error {
	dir, mode := filepath.Dir(path), fs.FileMode(0o666)
	if bytes.HasPrefix(data, []byte("#!")) {
		mode = 0o777
	}
	if err := os.MkdirAll(s.abs(dir), 0o777); err != nil {
		return writeFailure(dir, err)
	}
	f, err := os.OpenFile(s.abs(path), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if errors.Is(err, fs.ErrExist) {
		return schema.Failf(schema.CodeExists, "%s already exists", path)
	}
	if err != nil {
		return writeFailure(path, err)
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Sync(), f.Close()); err != nil {
		_ = os.Remove(s.abs(path))
		return writeFailure(path, err)
	}
	syncDir(s.abs(dir))
	return nil
}
