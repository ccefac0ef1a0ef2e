package apply

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestRevertDirenvKeepsLaterChanges(t *testing.T) {
	var compressed bytes.Buffer
	writer := zlib.NewWriter(&compressed)
	_, err := writer.Write([]byte(`{
		"p": {"CHANGED": "before", "REMOVED": "before", "PATH": "/bin"},
		"n": {"CHANGED": "envrc", "ADDED": "envrc", "OVERRIDDEN": "envrc", "PATH": "/envrc:/bin"}}`))
	err = errors.Join(err, writer.Close())
	if err != nil {
		t.Fatal(err)
	}
	actual := revertDirenv(map[string]string{
		envDirenvDiff: base64.URLEncoding.EncodeToString(compressed.Bytes()), "DIRENV_DIR": "-/project",
		"CHANGED": "envrc", "ADDED": "envrc", "OVERRIDDEN": "user", "PATH": "/venv:/envrc:/bin",
	})
	expected := map[string]string{"CHANGED": "before", "REMOVED": "before", "OVERRIDDEN": "user", "PATH": "/venv:/bin"}
	diff := cmp.Diff(expected, actual)
	if diff != "" {
		t.Errorf("revertDirenv (-expected +actual):\n%s", diff)
	}
}

func TestRevertDirenvIgnoresAnInvalidDiff(t *testing.T) {
	env := map[string]string{envDirenvDiff: "invalid", "DIRENV_DIR": "-/project", "ADDED": "envrc"}
	diff := cmp.Diff(env, revertDirenv(env))
	if diff != "" {
		t.Errorf("revertDirenv (-expected +actual):\n%s", diff)
	}
}
