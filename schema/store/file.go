package store

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"time"

	"tmux-ide/schema"
)

// file is one version of a file in .tasks, parsed.
type file[T any] struct {
	path     string // relative to the project
	data     []byte
	value    *T // nil when the file is bad
	problems schema.Diagnostics

	stamp   stamp
	settled bool // an equal stamp proves equal content
	spots   map[spot]schema.Diagnostic
}

// spot is a field, or one item in it.
type spot struct {
	field string
	item  int
}

const wholeField = -1

type parser[T any] func(file string, data []byte) (*T, schema.Diagnostics)

// load returns the present version of path: old itself if the content is the
// same, and nil if there is no such file.
func load[T any](s *Store, path string, old *file[T], parse parser[T]) *file[T] {
	abs := s.abs(path)
	if old != nil && old.settled {
		if st, err := statFile(abs); err == nil && st == old.stamp {
			return old
		}
	}
	began := time.Now()
	data, st, err := readFile(abs)
	if err != nil {
		return loadFailed(abs, path, old, err)
	}
	f := old
	if old == nil || old.data == nil || !bytes.Equal(old.data, data) {
		f = &file[T]{path: path, data: data}
		f.value, f.problems = parse(path, data)
	}
	f.stamp, f.settled = st, st.settledAt(began)
	return f
}

func loadFailed[T any](abs, path string, old *file[T], err error) *file[T] {
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Readlink(abs); err != nil {
			return nil
		}
		err = errors.New("it is a link to a missing file")
	}
	problems := unreadable(path, err)
	if old != nil && slices.Equal(old.problems, problems) {
		return old
	}
	return &file[T]{path: path, problems: problems}
}

// get returns the value, or nil if the file is missing or bad.
func (f *file[T]) get() *T {
	if f == nil {
		return nil
	}
	return f.value
}

// problemAt words a problem at a spot. Positions are remembered, since the same
// problems are reported each time a board is built.
func (f *file[T]) problemAt(at spot, severity schema.Severity, message, hint string) schema.Diagnostic {
	d, ok := f.spots[at]
	if !ok {
		path := []string{at.field}
		if at.item != wholeField {
			path = append(path, strconv.Itoa(at.item))
		}
		d = schema.Locate(f.path, f.data, path...)
		if f.spots == nil {
			f.spots = map[spot]schema.Diagnostic{}
		}
		f.spots[at] = d
	}
	d.Severity, d.Message, d.Hint = severity, message, hint
	return d
}
