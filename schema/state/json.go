package state

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// ReadJSON gives the zero value for a file that is missing or damaged, as every reader can
// start afresh from that.
func ReadJSON[T any](path string) T {
	var value, none T
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &value) != nil {
		return none
	}
	return value
}

// WriteJSON is WriteFile for a value.
func WriteJSON[T any](path string, value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return WriteFile(path, data)
}

// SyncJSON is WriteJSON for what exists nowhere else: it waits for the disk, and makes the folder.
func SyncJSON[T any](path string, value T) error {
	data, err := json.Marshal(value)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return err
	}
	return writeError(path, renameio.WriteFile(path, data, 0o600, renameio.WithTempDir(filepath.Dir(path))))
}
