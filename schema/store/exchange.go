package store

import (
	"path/filepath"

	"tmux-ide/schema"
)

// ReadFile reads a file that the user has named, such as a project to import. The
// path that it returns is absolute, and has a real folder.
func ReadFile(name string) (path string, data []byte, err error) {
	dir, err := RealPath(filepath.Dir(name))
	if err == nil {
		data, _, err = readFile(name)
	}
	if err != nil {
		return "", nil, readFailure(name, err)
	}
	return filepath.Join(dir, filepath.Base(name)), data, nil
}

// AddFile writes a file that the user has named. It never overwrites, nor puts an
// ide.yml beside an ide.yaml.
func AddFile(name string, data []byte) error {
	dir, base := filepath.Dir(name), filepath.Base(name)
	if others := configsIn(dir); len(others) > 0 && (base == "ide.yml" || base == "ide.yaml") {
		return schema.Failf(schema.CodeExists, "%s already exists; print the result instead, or choose another file", filepath.Join(dir, others[0]))
	}
	return Open(dir).addFile(base, data)
}
