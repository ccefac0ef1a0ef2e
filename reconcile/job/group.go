package job

import (
	"context"
	"os"
	"os/exec"
	"syscall"
)

// guard runs its arguments, and kills its process group when descriptor 3 closes with nothing
// said. So nothing outlives us, even if we are killed.
const guard = `{ trap '' HUP INT TERM; read -r _ <&3 || kill -9 0; } >/dev/null 2>&1 & exec "$@" 3<&-`

// Group is a command in a session of its own, with all that it starts. They end together: with
// the context, at Close, or when this process dies.
type Group struct {
	*exec.Cmd
	leash *os.File
}

// NewGroup prepares a program and its arguments.
func NewGroup(ctx context.Context, argv ...string) (*Group, error) {
	theirs, leash, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, "/bin/sh", append([]string{"-c", guard, "sh"}, argv...)...)
	cmd.ExtraFiles, cmd.SysProcAttr = []*os.File{theirs}, &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return &Group{cmd, leash}, nil
}

// Kill ends the group at once.
func (g *Group) Kill() {
	if g.Process != nil {
		_ = g.Cancel() // it may have ended
	}
}

// Release lets what is left of the group live on.
func (g *Group) Release() {
	_, _ = g.leash.WriteString("\n") // it may have ended the guard itself
}

// Close has the guard end the group, unless that was released.
func (g *Group) Close() { _, _ = g.ExtraFiles[0].Close(), g.leash.Close() }
