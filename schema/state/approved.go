package state

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// ApprovedLog is the file with the digests that are approved in the project at root, one on each line.
func ApprovedLog(root string) string { return filepath.Join(Project(root), "approved.log") }

// AppendApproved adds digests to ApprovedLog in one write, so it needs no lock.
func AppendApproved(root string, digests ...string) error {
	if err := os.MkdirAll(Project(root), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(ApprovedLog(root), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	// The leading newline ends a line that a full disk has cut short.
	_, err = file.WriteString("\n" + strings.Join(digests, "\n") + "\n")
	return errors.Join(err, file.Close())
}
