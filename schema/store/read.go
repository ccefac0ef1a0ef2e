package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"tmux-ide/schema"
)

const maxFileSize = schema.MaxFileBytes

var (
	errTooLarge   = errors.New("it is larger than 1 MiB")
	errNotRegular = errors.New("it is not a regular file")
)

// stamp tells one version of a file from another without reading it.
type stamp struct {
	inode             uint64
	size              int64
	modified, changed int64 // Unix nanoseconds; no program can set changed back
}

// settledAt reports whether any write after the time given must alter the
// stamp. Within a tick of the file system's clock, it need not.
func (s stamp) settledAt(t time.Time) bool {
	tick := 20 * time.Millisecond
	if s.changed%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	return time.Unix(0, s.changed).Add(tick).Before(t)
}

func statFile(path string) (stamp, error) {
	var st unix.Stat_t
	if err := unix.Stat(path, &st); err != nil {
		return stamp{}, err
	}
	if st.Mode&unix.S_IFMT != unix.S_IFREG {
		return stamp{}, errNotRegular
	}
	return stamp{inode: st.Ino, size: st.Size, modified: st.Mtim.Nano(), changed: st.Ctim.Nano()}, nil
}

// readFile reads a regular file of a sane size. The stamp is taken first, so a
// write that comes in between shows as a change the next time.
func readFile(path string) ([]byte, stamp, error) {
	st, err := statFile(path)
	if err != nil {
		return nil, st, err
	}
	if st.size > maxFileSize {
		return nil, st, errTooLarge
	}
	// O_NONBLOCK, in case a FIFO has just taken the file's place. Package os
	// would double the system calls, which shows over thousands of files.
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, st, err
	}
	defer func() { _ = unix.Close(fd) }()
	data := make([]byte, 0, st.size+1)
	for len(data) <= maxFileSize {
		data = slices.Grow(data, 1)
		switch n, err := unix.Read(fd, data[len(data):cap(data)]); {
		case errors.Is(err, unix.EINTR):
		case err != nil || n == 0:
			return data, st, err
		default:
			data = data[:len(data)+n]
		}
	}
	return nil, st, errTooLarge
}

// listDir returns every name in dir, in no order. A missing folder is empty.
func listDir(dir string) ([]string, error) {
	f, err := os.OpenFile(dir, os.O_RDONLY|unix.O_DIRECTORY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return f.Readdirnames(0)
}

// isSaved tells a file with an extension, in any case, from what editors and merges leave beside it.
func isSaved(name, ext string) bool {
	return strings.EqualFold(filepath.Ext(name), ext) && name[0] != '.' && name[0] != '~'
}

// isRecord reports whether a name is that of a task or a goal.
func isRecord(name string) bool { return isSaved(name, ".json") }

// mapParallel applies f to every item, on all processors.
func mapParallel[In, Out any](items []In, f func(In) Out) []Out {
	out := make([]Out, len(items))
	var next atomic.Int64
	work := func() {
		for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
			out[i] = f(items[i])
		}
	}
	var wg sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) - 1 {
		wg.Go(work)
	}
	work()
	wg.Wait()
	return out
}

// cause drops the system call and absolute path from an error's text.
func cause(err error) error {
	if errno, ok := errors.AsType[unix.Errno](err); ok {
		return errno
	}
	return err
}

func readFailure(path string, err error) *schema.Failure {
	return schema.Failf(schema.CodeReadError, "cannot read %s: %v", path, cause(err))
}

func unreadable(path string, err error) schema.Diagnostics {
	return schema.Diagnostics{{Severity: schema.Error, File: path, Message: "cannot be read: " + cause(err).Error()}}
}
