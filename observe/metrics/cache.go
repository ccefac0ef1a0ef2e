package metrics

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"tmux-ide/schema/state"
)

// cache is a file in the state folder with what has been read so far, and up to where.
// It is replaced whole, so any number of processes may bring it up to date at once.
type cache[T any] string

func cacheOf[T any](root, name string) cache[T] {
	return cache[T](filepath.Join(state.Project(root), "metrics", name+".gob"))
}

// load gives the zero value for a file that is missing or damaged: all is read anew.
func (c cache[T]) load() (value T) {
	var loaded T
	if data, err := os.ReadFile(string(c)); err == nil && gob.NewDecoder(bytes.NewReader(data)).Decode(&loaded) == nil {
		return loaded
	}
	return value
}

// save may fail, as in an agent's sandbox. The next look then reads the same again.
func (c cache[T]) save(value T) {
	var data bytes.Buffer
	if dir := filepath.Dir(string(c)); gob.NewEncoder(&data).Encode(value) == nil && os.MkdirAll(dir, 0o700) == nil {
		_ = renameio.WriteFile(string(c), data.Bytes(), 0o600, renameio.WithTempDir(dir))
	}
}

// fileVersion changes when a file does, and is empty if there is none.
func fileVersion(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}
