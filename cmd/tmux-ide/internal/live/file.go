package live

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxText is how much of a file is read, in bytes.
const MaxText = 1 << 20

// File is what is at a path: text, a folder's entries, or neither.
type File struct {
	Path    string
	Size    int64
	Text    string // decoded, if the file has a byte order mark
	Folder  bool
	Entries []Entry // folders first
	// Unshown says why there is no text, as in "it is not text".
	Unshown string
}

// Entry is one thing in a folder.
type Entry struct {
	Name         string
	Folder, Link bool
}

// ReadFile never waits for a pipe or a device.
func ReadFile(path string) File {
	f := File{Path: path}
	if err := f.read(); errors.Is(err, fs.ErrNotExist) {
		f.Unshown = "it does not exist"
	} else if failure, ok := errors.AsType[*fs.PathError](err); ok {
		f.Unshown = failure.Err.Error()
	} else if err != nil {
		f.Unshown = err.Error()
	}
	return f
}

func (f *File) read() error {
	info, err := os.Stat(f.Path)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return f.list()
	case !info.Mode().IsRegular():
		return errors.New("it is not a regular file")
	}
	file, err := os.OpenFile(f.Path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	f.Size = info.Size()
	data, err := io.ReadAll(transform.NewReader(io.LimitReader(file, MaxText), unicode.BOMOverride(encoding.Nop.NewDecoder())))
	if bytes.IndexByte(data, 0) >= 0 {
		return errors.New("it is not text")
	}
	f.Text = string(data)
	return err
}

func (f *File) list() error {
	entries, err := os.ReadDir(f.Path)
	f.Folder = true
	var folders, files []Entry
	for _, entry := range entries {
		e := Entry{entry.Name(), entry.IsDir(), entry.Type()&fs.ModeSymlink != 0}
		if e.Link {
			info, err := os.Stat(filepath.Join(f.Path, e.Name))
			e.Folder = err == nil && info.IsDir()
		}
		if e.Folder {
			folders = append(folders, e)
		} else {
			files = append(files, e)
		}
	}
	byName := func(a, b Entry) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) }
	slices.SortStableFunc(folders, byName)
	slices.SortStableFunc(files, byName)
	f.Entries = slices.Concat(folders, files)
	return err
}

// File is the stream of what ReadFile returns.
func (f *Feed) File(ctx context.Context, path string) <-chan File {
	return f.contents.Join(ctx, path, func(ctx context.Context, publish func(File)) {
		var last File
		f.reread(ctx, func(w *watch) bool {
			target, err := filepath.EvalSymlinks(path)
			if err != nil {
				target = path
			}
			dir := filepath.Dir(target)
			if info, err := os.Stat(target); err == nil && info.IsDir() {
				dir = target
			}
			w.narrow(func(changed string) bool { return changed == target || changed == dir || dir == target })
			budget := newBudget()
			_, affordable := budget.take(dir)
			heard := w.set(budget.dirs...) && affordable
			if file := ReadFile(path); !reflect.DeepEqual(file, last) {
				last = file
				publish(file)
			}
			return heard
		})
	})
}
