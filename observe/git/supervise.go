package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"tmux-ide/observe/proc"
	"tmux-ide/tmux/suspend"
)

const (
	// cancelGrace is how long a git that holds a Runner.Lock may run after its context is cancelled.
	cancelGrace = 2 * time.Second
	// signalGrace is the time between the first signal to git's processes and the next.
	signalGrace = time.Second
)

// watchdog runs its arguments. If descriptor 4 closes with no line written, this process has
// died: git then has 20 s to finish before its process group is terminated.
const watchdog = `{
	trap '' HUP TERM
	read -r _ <&4 && exit
	seconds=0
	while kill -0 $$ && [ $((seconds += 1)) -le 20 ]; do sleep 1; done
	[ $seconds -gt 20 ] && kill -TERM 0 && sleep 1 && kill -KILL 0
} </dev/null >/dev/null 2>&1 3<&- &
exec "$@" 4<&-`

// watchedCommands can run a hook, a signer or a credential helper. The others do without the
// watchdog, which costs a fork and an exec.
var watchedCommands = []string{
	"branch", "checkout", "checkout-index", "clone", "commit", "fetch", "lfs", "ls-remote", "merge", "push", "rebase",
	"submodule", "switch", "update-ref", "worktree",
}

// TimeoutError is a git command that was terminated after its Runner's timeout.
type TimeoutError struct {
	Command string
	Timeout time.Duration
}

func (e *TimeoutError) Error() string {
	return fmt.Sprintf("git %s timed out after %v; a commit signer, hook, filter or credential helper may be waiting for input",
		e.Command, e.Timeout)
}

// supervise runs cmd, whose subcommand is name, until it exits or has been terminated.
func (r Runner) supervise(ctx context.Context, cmd *exec.Cmd, name string) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: !r.Foreground}
	cmd.ExtraFiles = []*os.File{r.Lock}
	release := func() {}
	if !r.Foreground && cmd.Err == nil && slices.Contains(watchedCommands, name) {
		reader, writer, err := os.Pipe()
		if err != nil {
			return fmt.Errorf("creating the watchdog's pipe: %w", err)
		}
		cmd.Args = append([]string{"sh", "-c", watchdog, "sh", cmd.Path}, cmd.Args[1:]...)
		cmd.Path, cmd.ExtraFiles = "/bin/sh", append(cmd.ExtraFiles, reader)
		release = func() {
			_, _ = writer.WriteString("\n") // it fails only on the second call
			_ = errors.Join(writer.Close(), reader.Close())
		}
		defer release()
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	interrupted, err := r.waitForExit(ctx, exited, name)
	if !interrupted {
		return err
	}
	release()
	ctx = context.WithoutCancel(ctx)
	if r.Foreground {
		terminateTree(ctx, cmd.Process.Pid)
	} else if survivors := proc.Terminate(ctx, proc.Target{Leader: cmd.Process.Pid, Grace: signalGrace}); survivors != nil {
		err = errors.Join(err, survivors)
	}
	_ = cmd.Process.Kill() // it has normally exited
	_ = <-exited           //nolint:staticcheck // the status of a terminated process says nothing
	return err
}

// waitForExit returns git's own result, or the reason to interrupt it.
func (r Runner) waitForExit(ctx context.Context, exited <-chan error, name string) (interrupted bool, err error) {
	timeout := cmp.Or(r.Timeout, DefaultTimeout)
	expired := make(chan struct{})
	stop := suspend.AfterFunc(timeout, func() { close(expired) })
	defer stop()
	select {
	case err := <-exited:
		return false, err
	case <-expired:
		return true, &TimeoutError{Command: name, Timeout: timeout}
	case <-ctx.Done():
	}
	if r.Lock == nil {
		return true, ctx.Err()
	}
	select {
	case err := <-exited:
		return false, err
	case <-time.After(cancelGrace):
		return true, ctx.Err()
	}
}

// terminateTree ends a process that has no session of its own, and its descendants.
func terminateTree(ctx context.Context, pid int) {
	tree := []*process.Process{{Pid: int32(pid)}}
	for index := 0; index < len(tree); index++ {
		children, _ := tree[index].ChildrenWithContext(ctx) // it may have exited
		tree = append(tree, children...)
	}
	for _, member := range tree {
		_ = member.TerminateWithContext(ctx) // likewise
	}
	isAlive := func(member *process.Process) bool { return syscall.Kill(int(member.Pid), 0) == nil }
	const interval = 10 * time.Millisecond
	for elapsed := time.Duration(0); elapsed < signalGrace && slices.ContainsFunc(tree, isAlive); elapsed += interval {
		time.Sleep(interval)
	}
	for _, member := range tree {
		_ = member.KillWithContext(ctx) // likewise
	}
}
