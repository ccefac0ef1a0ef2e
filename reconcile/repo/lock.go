package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"tmux-ide/observe/git"
	"tmux-ide/schema/state"
	"tmux-ide/tmux/suspend"
)

// orphanPatience is how long a lock may be held by what a dead process has left running.
// A hook may have started something that never ends.
const orphanPatience = 30 * time.Second

// locked runs work with a git that holds the named lock, once nothing else does.
func (p Project) locked(ctx context.Context, name string, env []string, work func(git.Runner) error) error {
	dir := filepath.Join(p.Common, "tmux-ide")
	// MkdirAll would create the old path of a project that has just been moved.
	if err := os.Mkdir(dir, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	// The first lock is ours alone. The second is git's too.
	path := filepath.Join(dir, state.Digest(name))
	timeout := cmp.Or(p.GitTimeout, git.DefaultTimeout)
	own, err := acquireLock(ctx, path+".lock", timeout)
	if err != nil {
		return fmt.Errorf("waiting for another tmux-ide command that uses git in %s: %w", name, err)
	}
	defer releaseLock(own)
	inherited, err := acquireLock(ctx, path+".git", orphanPatience)
	if errors.Is(err, errLockTimeout) {
		// What holds the lock is no git any more, so it keeps the old file.
		_ = os.Remove(path + ".git") // or else the next attempt fails
		inherited, err = acquireLock(ctx, path+".git", timeout)
	}
	if err != nil {
		return err
	}
	defer releaseLock(inherited)
	return work(git.Runner{Dir: p.Root, Env: env, Lock: inherited, Timeout: timeout, NoRecursion: true})
}

var errLockTimeout = errors.New("timed out")

// acquireLock returns the file at path with an exclusive lock. It blocks in flock instead of
// polling, so that a waiter gets the lock as soon as it is free.
func acquireLock(ctx context.Context, path string, timeout time.Duration) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	if flock(file, unix.LOCK_EX|unix.LOCK_NB) == nil {
		return file, nil
	}
	acquired := make(chan error, 1)
	go func() { acquired <- flock(file, unix.LOCK_EX) }()
	expired := make(chan struct{})
	stop := suspend.AfterFunc(timeout, func() { close(expired) })
	defer stop()
	select {
	case err := <-acquired:
		if err != nil {
			return nil, errors.Join(err, file.Close())
		}
		return file, nil
	case <-expired:
		err = fmt.Errorf("%w after %v", errLockTimeout, timeout)
	case <-ctx.Done():
		err = ctx.Err()
	}
	go func() {
		_ = <-acquired //nolint:staticcheck // the lock is released whether or not it was acquired
		releaseLock(file)
	}()
	return nil, err
}

// releaseLock unlocks explicitly, since a process that a hook has left running shares the descriptor.
func releaseLock(file *os.File) {
	_ = errors.Join(flock(file, unix.LOCK_UN), file.Close())
}

func flock(file *os.File, how int) error {
	for {
		if err := unix.Flock(int(file.Fd()), how); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

// within is locked for one worktree. Were that to lose its .git, git would otherwise go on
// to the folders above it, and act on the user's own checkout.
func (p Project) within(ctx context.Context, worktree string, env []string, work func(git.Runner) error) error {
	top := p.Top(worktree)
	return p.locked(ctx, top, env, func(g git.Runner) error {
		g.Ceiling = filepath.Dir(top)
		return work(g.In(top))
	})
}
