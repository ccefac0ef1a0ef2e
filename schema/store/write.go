package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"

	"tmux-ide/schema"
)

// lockPatience bounds the wait for a writer that was suspended in mid-operation.
const lockPatience = 30 * time.Second

// newLock guards the tasks and the ledger. Locking the folder itself leaves
// nothing for git to see, and the kernel releases it when its holder dies.
func (s *Store) newLock() *flock.Flock {
	return flock.New(s.abs(boardDir), flock.SetFlag(os.O_RDONLY|unix.O_DIRECTORY))
}

// lock waits for its turn in the kernel's queue, which is quicker and fairer
// than polling but cannot be cancelled: a lock that comes too late is let go.
func (s *Store) lock() (unlock func(), err error) {
	lock := s.newLock()
	unlock = func() { _ = lock.Unlock() }
	if ok, err := lock.TryLock(); ok || err != nil {
		return unlock, err
	}
	locked := make(chan error, 1)
	go func() { locked <- lock.Lock() }()
	select {
	case err := <-locked:
		return unlock, err
	case <-time.After(lockPatience):
		go func() {
			if <-locked == nil {
				unlock()
			}
		}()
		return nil, errors.New("another process has held its lock for " + lockPatience.String())
	}
}

// replaceFile gives path new content in one step, keeping its mode. A symlink
// stays, and its target is replaced.
func replaceFile(path string, data []byte) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		target = path
	}
	// The temporary file goes where the next sweep will look, if it can.
	err = renameio.WriteFile(target, data, 0o666, renameio.WithTempDir(filepath.Dir(path)))
	if errors.Is(err, unix.EXDEV) {
		err = renameio.WriteFile(target, data, 0o666, renameio.WithTempDir(filepath.Dir(target)))
	}
	return err
}

// syncDir makes the renames and removals in dir survive a power cut. They have
// taken effect by now, so a file system that cannot do this is no failure.
func syncDir(dir string) {
	if f, err := os.Open(dir); err == nil {
		_ = f.Sync()
		_ = f.Close()
	}
}

// sweep removes the temporary files of writers that were killed: a dot, a name
// and a long random number. The caller holds the lock, so none is in use.
func sweep(dir string, names []string) {
	for _, name := range names {
		if name[0] == '.' && len(name)-len(strings.TrimRight(name, digits)) >= 10 {
			_ = os.Remove(filepath.Join(dir, name))
		}
	}
}

func writeFailure(path string, err error) *schema.Failure {
	return schema.Failf(schema.CodeWriteError, "cannot write %s: %v", path, cause(err))
}
