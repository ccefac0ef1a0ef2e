package store

import (
	"errors"
	"os"
	"path/filepath"
)

// Declared lists the paths that hold a project's desired state.
var Declared = []string{"ide.yml", "ide.yaml", boardDir}

// Preview returns a store, to be read only, that has these files in place of the project's
// own and shares its ledger. They are put in dir.
func (s *Store) Preview(dir string, files map[string][]byte) (*Store, error) {
	folder, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	made := map[string]bool{}
	for path, data := range files {
		if parent := filepath.Dir(path); !made[parent] {
			made[parent], err = true, errors.Join(err, folder.MkdirAll(parent, 0o700))
		}
		err = errors.Join(err, folder.WriteFile(path, data, 0o600))
	}
	return &Store{root: dir, ledger: s.ledger}, errors.Join(err, folder.Close())
}
