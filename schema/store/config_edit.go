package store

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"

	"tmux-ide/schema"
	"tmux-ide/schema/edit"
)

// ConfigResult is what a ConfigOp has done. It holds no secret.
type ConfigResult struct {
	File    string // ide.yml or ide.yaml
	Changed bool
	// Value is what was set, added or removed; for the team operations, the team.
	Value *schema.Node
	Row   int // the one that was added or changed
	// Warnings are those that the file did not have before.
	Warnings schema.Diagnostics
}

// EditConfig makes one change to ide.yml and keeps the rest of its text. It writes
// nothing unless the result is valid, and means the old file plus that change.
func (s *Store) EditConfig(op ConfigOp) (ConfigResult, error) {
	file, unlock, err := s.lockConfig()
	if err != nil {
		return ConfigResult{}, err
	}
	defer unlock()
	before := schema.ReadSource(file.Name, file.Data)
	if before.Root == nil || len(before.Root.Fields) == 0 {
		return ConfigResult{}, unchanged(file.Name+" has errors", before.Problems)
	}
	c := configChange{ConfigOp: op, Source: before, folder: filepath.Base(s.root)}
	if err := c.make(); err != nil {
		return ConfigResult{}, err
	}
	schema.Interpret(c.Root)
	data, err := edit.Rewrite(file.Data, c.Root)
	if refusal, ok := errors.AsType[*edit.Refusal](err); ok {
		at := schema.Diagnostic{File: file.Name, Line: refusal.Line, Column: refusal.Column}
		return ConfigResult{}, schema.Failf(schema.CodeConflict, "%s: %s, so nothing was changed; make this change in an editor", at.Position(), refusal.Reason)
	}

	after := schema.ReadSource(file.Name, data)
	if after.Config == nil {
		return ConfigResult{}, unchanged(file.Name+" would have errors", after.Problems.Of(schema.Error))
	}
	warnings := slices.DeleteFunc(after.Problems.Of(schema.Warning), func(d schema.Diagnostic) bool {
		return slices.ContainsFunc(before.Problems, func(old schema.Diagnostic) bool { return old.Message == d.Message })
	})
	if slices.ContainsFunc(warnings, func(d schema.Diagnostic) bool { return strings.HasPrefix(d.Message, "unknown key") }) {
		return ConfigResult{}, unchanged(file.Name+" has no such key", warnings)
	}
	result := ConfigResult{File: file.Name, Changed: !bytes.Equal(data, file.Data), Value: c.shown(), Row: c.row}
	for _, d := range append(warnings, c.warnings...) {
		d.File = file.Name
		result.Warnings = append(result.Warnings, d)
	}
	if result.Changed {
		err = saveConfig(file, data)
	}
	return result, err
}

func unchanged(why string, problems schema.Diagnostics) error {
	return &schema.Failure{Code: schema.CodeInvalidConfig, Message: why + ", so nothing was changed", Problems: problems}
}

// lockConfig reads ide.yml under a lock on the folder that really holds it, since
// several projects may link to one file.
func (s *Store) lockConfig() (file ConfigFile, unlock func(), err error) {
	if file, err = s.ReadConfig(); err != nil {
		return file, nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	lock := flock.New(filepath.Dir(file.Path), flock.SetFlag(os.O_RDONLY|unix.O_DIRECTORY))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return file, nil, schema.Failf(schema.CodeWriteError, "cannot lock %s: %v", file.Name, cause(err))
	}
	unlock = func() { _ = lock.Unlock() }
	if file, err = s.ReadConfig(); err != nil {
		unlock()
	}
	return file, unlock, err
}

func saveConfig(file ConfigFile, data []byte) error {
	err := unix.Access(file.Path, unix.W_OK) // a rename would not ask
	if err == nil {
		err = replaceFile(file.Path, data)
	}
	if err != nil {
		return writeFailure(file.Name, err)
	}
	syncDir(filepath.Dir(file.Path))
	return nil
}
