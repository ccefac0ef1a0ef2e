package store

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"tmux-ide/schema"
)

// Has reports whether the project has a file or folder at this path.
func (s *Store) Has(path string) bool {
	_, err := os.Stat(s.abs(path))
	return err == nil
}

// Names lists a folder of the project in order. One that cannot be read is empty.
func (s *Store) Names(dir string) []string {
	names, _ := listDir(s.abs(dir))
	slices.Sort(names)
	return names
}

// Text reads one of the project's own files, such as its Makefile. A missing one is empty.
func (s *Store) Text(path string) (string, schema.Diagnostics) {
	data, _, err := readFile(s.abs(path))
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ENOTDIR):
		return "", nil
	case err != nil:
		return "", unreadable(path, err)
	}
	return schema.ParseText(path, data)
}
