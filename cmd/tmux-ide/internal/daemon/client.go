package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"tmux-ide/reconcile"
	"tmux-ide/reconcile/rpc"
)

// ExitOutdated is the exit status with which the daemon asks to be started again.
const ExitOutdated = 75

// supervisor runs the daemon until it ends of its own accord. It is sh and not Go
// so that it costs almost no memory and survives an upgrade. Descriptor 3 is the
// pipe on which the first daemon says that it listens.
const supervisor = `why=launch
while :; do
	"$0" daemon run --after "$why"
	status=$?
	exec 3>&-
	why=crash
	case $status in
	0) exit ;;
	75) why=upgrade ;;
	137) ;;
	*) sleep 1 && [ -e "$0" ] || exit ;;
	esac
done`

const (
	patience = 20 * time.Second
	maxLog   = 1 << 20
)

func call(ctx context.Context, op string) (Status, error) {
	return rpc.Call[request, Status](ctx, Dir(), request{Op: op})
}

// Query returns the daemon's status without starting it.
func Query(ctx context.Context) (Status, error) {
	status, err := call(ctx, opStatus)
	if errors.Is(err, rpc.ErrGone) {
		return Status{Projects: []string{}}, nil
	}
	return status, err
}

// Refresh replaces a running daemon that is another build of the program.
func Refresh(ctx context.Context) error {
	status, err := Query(ctx)
	if err != nil || !status.Running || status.Build == build() {
		return err
	}
	_, err = Restart(ctx)
	return err
}

// Ensure sees that the daemon runs, and that it looks after every watched session.
func Ensure(ctx context.Context) (Status, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	status, err := call(ctx, opAdopt)
	// A second try covers a daemon that was on its way out, or in.
	for try := 0; errors.Is(err, rpc.ErrGone) && try < 3; try++ {
		if err = start(ctx); err == nil {
			status, err = call(ctx, opAdopt)
		}
	}
	if err != nil {
		return status, fmt.Errorf("starting the daemon: %w; see tmux-ide daemon logs", err)
	}
	return status, nil
}

// Stop ends the daemon and waits until it has let go. It reports whether one ran.
func Stop(ctx context.Context) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if _, err := call(ctx, opStop); errors.Is(err, rpc.ErrGone) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	lock := flock.New(filepath.Join(Dir(), "lock"))
	_, err := lock.TryLockContext(ctx, 2*time.Millisecond)
	return true, errors.Join(err, lock.Close())
}

// Restart starts a new daemon from this program. Panes are not touched.
func Restart(ctx context.Context) (Status, error) {
	if _, err := Stop(ctx); err != nil {
		return Status{}, err
	}
	return Ensure(ctx)
}

// start returns when the new daemon listens, or has given way to another.
func start(ctx context.Context) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(Dir(), 0o700); err != nil {
		return err
	}
	starting := flock.New(filepath.Join(Dir(), "starting"))
	defer func() { _ = starting.Close() }()
	if _, err := starting.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return err
	}
	if _, err := call(ctx, opStatus); err == nil {
		return nil
	}
	log, err := openLog()
	if err != nil {
		return err
	}
	ready, theirs, err := os.Pipe()
	if err != nil {
		return errors.Join(err, log.Close())
	}
	defer func() { _ = ready.Close() }()
	cmd := exec.Command("/bin/sh", "-c", supervisor, program)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = "/", reconcile.Environ(), log, log, []*os.File{theirs}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := errors.Join(cmd.Start(), theirs.Close(), log.Close()); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }()
	_ = ready.SetReadDeadline(time.Now().Add(patience))
	if _, err := ready.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func openLog() (*os.File, error) {
	if info, err := os.Stat(LogFile()); err == nil && info.Size() > maxLog {
		_ = os.Rename(LogFile(), LogFile()+".1") // if not, it grows a little more
	}
	return os.OpenFile(LogFile(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
}

// announce tells the command that started the daemon that it listens.
func announce() {
	pipe := os.NewFile(3, "ready")
	_, _ = pipe.Write([]byte{'\n'}) // it may have given up
	_ = pipe.Close()
}
