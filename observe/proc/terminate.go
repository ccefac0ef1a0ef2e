package proc

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"
)

const (
	// InterruptGrace is the default time between SIGINT and SIGTERM.
	InterruptGrace = 5 * time.Second
	// terminateGrace is the time between SIGTERM and SIGKILL.
	terminateGrace = 3 * time.Second
	// killTimeout bounds the wait after SIGKILL, which a process in uninterruptible sleep survives.
	killTimeout = 2 * time.Second
	// maxPollInterval bounds the time between two scans of the process table.
	maxPollInterval = 50 * time.Millisecond
)

// Target is a process session to terminate: a pane's, or that of a command started with Setsid.
type Target struct {
	// Leader is the pid of the session's first process, which may have exited.
	Leader int
	// TTY is the pane's terminal device. It is empty for a session without one.
	TTY string
	// Grace is the time between SIGINT and SIGTERM. Zero means InterruptGrace.
	Grace time.Duration
	// Exclude holds pids that are not signalled, such as that of the command that asks for this.
	Exclude []int
	// ExcludeForeground leaves the terminal's foreground job alone.
	ExcludeForeground bool
	// LeaderExited means that a live process with the pid Leader is unrelated, and so is its session.
	LeaderExited bool
}

// status is what the kernel reports of a live process.
type status struct {
	pid, parent, group int
	ignoredSignals     uint64 // bit n-1 is set if signal n is ignored
}

func (s status) ignores(signal unix.Signal) bool { return s.ignoredSignals&(1<<(signal-1)) != 0 }

// Terminate ends the processes of each target, concurrently, and returns when they have exited.
// They get SIGINT, then SIGTERM, then SIGKILL, each with time to act on it.
//
// Three kinds of process stay: one that has left the session (setsid, a daemon), a job that was
// started with nohup, and an interactive shell that leads the session, which ends with its pane.
func Terminate(ctx context.Context, targets ...Target) error {
	var group errgroup.Group
	for _, target := range targets {
		group.Go(func() error { return target.terminate(ctx) })
	}
	return group.Wait()
}

func (t Target) terminate(ctx context.Context) error {
	stages := []struct {
		signal  unix.Signal
		timeout time.Duration
	}{
		{signal: unix.SIGINT, timeout: cmp.Or(t.Grace, InterruptGrace)},
		{signal: unix.SIGTERM, timeout: terminateGrace},
		{signal: unix.SIGKILL, timeout: killTimeout},
	}
	for _, stage := range stages {
		exited, err := t.signalUntilExit(ctx, stage.signal, stage.timeout)
		if exited || err != nil {
			return err
		}
	}
	survivors, err := t.listProcesses(ctx)
	if err != nil || len(survivors) == 0 {
		return err
	}
	return fmt.Errorf("processes %v of session %d survived SIGKILL", slices.Sorted(maps.Keys(survivors)), t.Leader)
}

// signalUntilExit sends signal once to each process, also to those that start meanwhile, and
// reports whether all have exited. It sums the poll intervals and reads no clock, so that a
// suspend does not use up the timeout.
func (t Target) signalUntilExit(ctx context.Context, signal unix.Signal, timeout time.Duration) (exited bool, err error) {
	signalled := map[int]bool{}
	wasEmpty := true
	for elapsed := time.Duration(0); elapsed < timeout; {
		processes, err := t.listProcesses(ctx)
		// A shell that runs a list of commands has no child between two of them, so one empty scan is not enough.
		if err != nil || len(processes) == 0 && wasEmpty {
			return err == nil, err
		}
		wasEmpty = len(processes) == 0
		allIgnore := !wasEmpty
		for pid, p := range processes {
			if !signalled[pid] && signal == unix.SIGKILL && elapsed > 0 {
				_ = unix.Kill(t.Leader, signal) // the shell starts a process for each one that is killed
			}
			if !signalled[pid] {
				signalled[pid] = true
				_ = unix.Kill(pid, signal) // it may have exited since the scan
				_ = unix.Kill(pid, unix.SIGCONT)
			}
			if t.TTY != "" && !hasChild(processes, pid) && isInteractiveShell(ctx, pid) {
				_ = unix.Kill(pid, unix.SIGHUP) // such a shell survives the other two signals
			}
			allIgnore = allIgnore && p.ignores(signal)
		}
		if allIgnore {
			return false, nil
		}
		interval := min(2*time.Millisecond+elapsed/4, maxPollInterval)
		select {
		case <-time.After(interval):
			elapsed += interval
		case <-ctx.Done():
			return false, ctx.Err()
		}
	}
	return false, nil
}

// HasProcesses reports whether Terminate has anything to end. If the process table cannot be
// read, it reports true.
func (t Target) HasProcesses(ctx context.Context) bool {
	processes, err := t.listProcesses(ctx)
	return err != nil || len(processes) > 0
}

// listProcesses returns the processes that are to be ended, by pid.
func (t Target) listProcesses(ctx context.Context) (map[int]status, error) {
	if t.Leader <= 1 {
		return nil, nil
	}
	members, err := Members(ctx, t.Leader)
	if err != nil {
		return nil, fmt.Errorf("listing the processes of session %d: %w", t.Leader, err)
	}
	processes := map[int]status{}
	detachedGroups := map[int]bool{}
	for _, pid := range members {
		p, alive := readStatus(pid)
		switch {
		case !alive, slices.Contains(t.Exclude, pid), t.ExcludeForeground && p.group == Foreground(pid):
		case pid == t.Leader && t.LeaderExited:
			return nil, nil
		case pid == t.Leader && t.TTY != "" && isInteractiveShell(ctx, pid):
		case t.isNohupJob(ctx, p):
			detachedGroups[p.group] = true
		default:
			processes[pid] = p
		}
	}
	maps.DeleteFunc(processes, func(_ int, p status) bool { return detachedGroups[p.group] })
	return processes, nil
}

// isNohupJob reports whether p is a shell's background job that ignores SIGHUP and has no standard
// stream on the terminal or a pipe. A server that only ignores SIGHUP still has one there.
func (t Target) isNohupJob(ctx context.Context, p status) bool {
	if t.TTY == "" || !p.ignores(unix.SIGHUP) || p.pid == t.Leader || p.group == Foreground(p.pid) {
		return false
	}
	if p.pid != p.group && !isInteractiveShell(ctx, p.parent) { // in a list, a subshell leads the job
		return false
	}
	return !slices.ContainsFunc(listStandardStreams(ctx, p.pid), func(path string) bool {
		return strings.HasPrefix(path, t.TTY) || !strings.HasPrefix(path, "/")
	})
}

func hasChild(processes map[int]status, parent int) bool {
	for _, p := range processes {
		if p.parent == parent {
			return true
		}
	}
	return false
}

// isInteractiveShell reports whether pid is a shell that was given -i, or no script.
func isInteractiveShell(ctx context.Context, pid int) bool {
	args, err := (&process.Process{Pid: int32(pid)}).CmdlineSliceWithContext(ctx)
	return err == nil && len(args) > 0 && IsShell(args[0]) && (slices.Contains(args, "-i") || !hasOperand(args[1:]))
}

func hasOperand(args []string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
}
