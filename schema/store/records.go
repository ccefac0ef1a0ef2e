package store

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"tmux-ide/schema"
)

// readRecord returns nil for a file that is missing, and an error for one that is bad.
func readRecord[T any](s *Store, path string, parse parser[T]) (*T, error) {
	return load(s, path, nil, parse).record()
}

func (f *file[T]) record() (*T, error) {
	if f != nil && f.value == nil {
		failure := schema.Failf(schema.CodeInvalidTask, "%s cannot be read; fix it first", f.path)
		failure.Problems = f.problems.Of(schema.Error)
		return nil, failure
	}
	return f.get(), nil
}

// checked encodes a record and reads it back, which gives it as the schema spells it.
func checked[T any](path string, record json.Marshaler, parse parser[T]) (*T, error) {
	data, err := schema.Encode(record)
	if err != nil {
		return nil, schema.Failf(schema.CodeInvalidTask, "%s cannot be written as JSON: %v", path, err)
	}
	if len(data) > maxFileSize {
		return nil, writeFailure(path, errTooLarge)
	}
	return parseUnsaved(path, data, parse)
}

// parseUnsaved parses what is in no file yet, so its problems have no position.
func parseUnsaved[T any](path string, data []byte, parse parser[T]) (*T, error) {
	record, problems := parse(path, data)
	if record != nil {
		return record, nil
	}
	var reasons []string
	for _, d := range problems.Of(schema.Error) {
		reasons = append(reasons, strings.TrimSuffix(d.Message+"; "+d.Hint, "; "))
	}
	return nil, schema.Failf(schema.CodeInvalidTask, "%s", strings.Join(reasons, ". "))
}

// saveRecord writes a record, provided that it can be read back, and returns it as read.
func saveRecord[T any, R interface {
	*T
	json.Marshaler
}](s *Store, path string, record R, parse parser[T]) (*T, error) {
	clean, err := checked(path, record, parse)
	if err != nil {
		return nil, err
	}
	data, _ := schema.Encode(R(clean)) // it has just been decoded
	if err := replaceFile(s.abs(path), data); err != nil {
		return nil, writeFailure(path, err)
	}
	return clean, nil
}

// wrote notes a file that a MissionOp has written or removed, and makes that durable.
func (c *missionChange) wrote(path string) {
	c.Paths = append(c.Paths, c.store.abs(path))
	syncDir(filepath.Dir(c.store.abs(path)))
}
