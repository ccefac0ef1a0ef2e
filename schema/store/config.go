package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"tmux-ide/schema"
)

// ConfigFile is ide.yml as it was read.
type ConfigFile struct {
	Name    string // ide.yml or ide.yaml
	Path    string // absolute, with symlinks resolved
	Data    []byte
	ModTime time.Time
}

// ReadConfig reads ide.yml or ide.yaml. It fails with CONFIG_NOT_FOUND when
// there is neither, and INVALID_CONFIG when there are both.
func (s *Store) ReadConfig() (ConfigFile, error) {
	names := configsIn(s.root)
	if len(names) == 0 {
		return ConfigFile{}, schema.Failf(schema.CodeConfigNotFound, "no ide.yml in %s", s.root)
	}
	if len(names) > 1 {
		return ConfigFile{}, schema.Failf(schema.CodeInvalidConfig, "both ide.yml and ide.yaml are in %s; remove one", s.root)
	}
	name := names[0]
	path, err := filepath.EvalSymlinks(s.abs(name))
	if err != nil {
		return ConfigFile{}, configFailure(name, err)
	}
	data, stamp, err := readFile(path)
	if err != nil {
		return ConfigFile{}, configFailure(name, err)
	}
	return ConfigFile{Name: name, Path: path, Data: data, ModTime: time.Unix(0, stamp.modified)}, nil
}

// Config is ide.yml for a caller that can do without: nil if it is missing or has errors.
func (s *Store) Config() *schema.Config {
	file, err := s.ReadConfig()
	if err != nil {
		return nil
	}
	config, _ := schema.ParseConfig(file.Name, file.Data)
	return config
}

func configFailure(name string, err error) error {
	failure := readFailure(name, err)
	if errors.Is(err, fs.ErrNotExist) {
		failure.Code = schema.CodeConfigNotFound
	}
	return failure
}

func configsIn(dir string) (names []string) {
	for _, name := range []string{"ide.yml", "ide.yaml"} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			names = append(names, name)
		}
	}
	return names
}
