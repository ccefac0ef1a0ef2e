// Package proc asks the operating system about the processes and the terminal
// of a pane. A pane's first process leads its session, so its pid names that too.
package proc

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"
)

// In reports whether a process lives in the pane whose first process is leader.
func In(leader, pid int) bool {
	session, err := unix.Getsid(pid)
	return err == nil && pid > 0 && session == leader
}

// Members lists the processes in a pane.
func Members(ctx context.Context, leader int) ([]int, error) {
	all, err := process.PidsWithContext(ctx)
	var members []int
	for _, pid := range all {
		if In(leader, int(pid)) {
			members = append(members, int(pid))
		}
	}
	return members, err
}

// NewestJob returns when the youngest child of a pane's shell started, or the zero
// time if it has none. It leaves out those on other terminals, which are the helpers
// of prompt themes, and answers with the present when it cannot tell.
func NewestJob(ctx context.Context, shell int) (newest time.Time) {
	members, err := Members(ctx, shell)
	if err != nil {
		return time.Now()
	}
	for _, pid := range members {
		child := &process.Process{Pid: int32(pid)}
		if parent, err := child.PpidWithContext(ctx); err != nil || int(parent) != shell {
			continue
		}
		if started, err := child.CreateTimeWithContext(ctx); err == nil && time.UnixMilli(started).After(newest) {
			newest = time.UnixMilli(started)
		}
	}
	return newest
}

// IsShell reports whether a program's name is that of a well-known shell.
func IsShell(program string) bool {
	shells := []string{"sh", "bash", "zsh", "fish", "dash", "ksh", "csh", "tcsh", "nu", "elvish", "pwsh"}
	return slices.Contains(shells, strings.TrimPrefix(filepath.Base(program), "-"))
}

// AtShell reports whether what is typed into a pane would go to a shell that
// runs it, as opposed to one that is running a script.
func AtShell(ctx context.Context, leader int) bool {
	args, err := (&process.Process{Pid: int32(Foreground(leader))}).CmdlineSliceWithContext(ctx)
	return err == nil && len(args) > 0 && IsShell(args[0]) && !hasOperand(args[1:])
}

// Terminal is the state of a pane's terminal device.
type Terminal struct {
	Unread bool // input is waiting for the program to take it
	// ByLine means that the kernel gathers the input into lines, of limited length.
	ByLine bool
}

// ReadTerminal looks at a terminal without taking anything from it.
func ReadTerminal(device string) Terminal {
	fd, err := unix.Open(device, unix.O_RDONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return Terminal{ByLine: true}
	}
	defer func() { _ = unix.Close(fd) }()
	unread, _ := unix.IoctlGetInt(fd, ioctlUnread)
	modes, err := unix.IoctlGetTermios(fd, ioctlModes)
	return Terminal{Unread: int32(unread) > 0, ByLine: err != nil || modes.Lflag&unix.ICANON != 0}
}
