package apply

import (
	"compress/zlib"
	"encoding/base64"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

const envDirenvDiff = "DIRENV_DIFF"

// direnvState names the variables in which direnv records the .envrc that a shell has loaded.
var direnvState = []string{envDirenvDiff, "DIRENV_DIR", "DIRENV_FILE", "DIRENV_WATCHES"}

// direnvDiff holds the variables that an .envrc changed, with their values before and after.
type direnvDiff struct {
	Before map[string]string `json:"p"`
	After  map[string]string `json:"n"`
}

// revertDirenv returns a copy of env without the changes of the loaded .envrc, so that each pane gets
// only that of its own directory. A value that was changed after direnv set it is kept.
func revertDirenv(env map[string]string) map[string]string {
	reverted := maps.Clone(env)
	diff, err := decodeDirenvDiff(env[envDirenvDiff])
	if err != nil {
		return reverted // no .envrc is loaded, or only direnv's own hook can revert it
	}
	for name, value := range diff.After {
		if env[name] == value {
			delete(reverted, name)
		}
	}
	for name, value := range diff.Before {
		_, isSet := reverted[name]
		if !isSet {
			reverted[name] = value
		}
	}
	before, after := filepath.SplitList(diff.Before["PATH"]), filepath.SplitList(diff.After["PATH"])
	isAdded := func(directory string) bool {
		return slices.Contains(after, directory) && !slices.Contains(before, directory)
	}
	reverted["PATH"] = strings.Join(slices.DeleteFunc(filepath.SplitList(reverted["PATH"]), isAdded), ":")
	for _, name := range direnvState {
		delete(reverted, name)
	}
	return reverted
}

func decodeDirenvDiff(encoded string) (direnvDiff, error) {
	var diff direnvDiff
	reader, err := zlib.NewReader(base64.NewDecoder(base64.URLEncoding, strings.NewReader(encoded)))
	if err == nil {
		err = json.UnmarshalRead(reader, &diff, jsontext.AllowInvalidUTF8(true))
	}
	if err != nil {
		return direnvDiff{}, fmt.Errorf("decoding %s: %w", envDirenvDiff, err)
	}
	return diff, nil
}
