package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/sys/unix"

	"tmux-ide/cmd/tmux-ide/internal/daemon"
	"tmux-ide/cmd/tmux-ide/internal/show"
	"tmux-ide/schema/state"
	"tmux-ide/tmux"
)

// versionOf runs a program that prints its name and then its version.
func versionOf(ctx context.Context, program, flag string) (string, error) {
	cmd := exec.CommandContext(ctx, program, flag)
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return "", errors.New("not on PATH")
	} else if err != nil {
		return "", fmt.Errorf("%s %s failed: %w", program, flag, err)
	}
	line, _, _ := strings.Cut(string(out), "\n")
	return strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(line, program), " version")), nil
}

// older reads versions such as 3.3a, next-3.6 and 2.39.5 (Apple Git-154). One without numbers,
// such as master, is taken to be new.
func older(version string, major, minor int) bool {
	have := make([]int, 2)
	n, _ := fmt.Sscanf(strings.TrimLeftFunc(version, func(r rune) bool { return !unicode.IsDigit(r) }), "%d.%d", &have[0], &have[1])
	return n == 2 && slices.Compare(have, []int{major, minor}) < 0
}

func (s *subject) checkTmux(ctx context.Context) []Check {
	const label, install = "tmux", "install tmux 3.2 or later"
	version, err := versionOf(ctx, "tmux", "-V")
	if err != nil {
		return []Check{fail(label, err.Error(), install)}
	}
	if older(version, 3, 2) {
		return []Check{fail(label, version+" is too old", install)}
	}
	const restart = "save your work there, and run tmux kill-server"
	server := tmux.NewServer(os.Environ())
	lines, err := tmux.Do(ctx, server, tmux.Command{"list-sessions", "-F", "#{version}"})
	if errors.Is(err, tmux.ErrNoServer) { // which tmux also says of a newer one
		if socket, absent := net.Dial("unix", server.Socket()); absent == nil {
			err = errors.Join(errors.New("it hangs up, as another version does"), socket.Close())
		}
	}
	switch {
	case err != nil && !errors.Is(err, tmux.ErrNoServer):
		return []Check{fail(label, version+", but its server cannot be reached: "+err.Error(), "check TMUX and TMUX_TMPDIR; after an upgrade, end the old server")}
	case len(lines) > 0 && lines[0] != version:
		return []Check{fail(label, version+", but the running server is "+lines[0], restart).needed(older(lines[0], 3, 2))}
	}
	return []Check{pass(label, version)}
}

func (s *subject) checkShell(context.Context) []Check {
	const label, remedy = "shell", "set SHELL to the full path of your shell"
	shell := os.Getenv("SHELL")
	if shell == "" {
		return []Check{fail(label, "SHELL is not set, so panes get tmux's default-shell", remedy).optional()}
	}
	if _, err := exec.LookPath(shell); err != nil {
		return []Check{fail(label, "SHELL is "+shell+", which cannot be run", remedy)}
	}
	return []Check{pass(label, shell)}
}

func (s *subject) checkState(context.Context) []Check {
	const label = "state folder"
	existing := state.Home()
	for errors.Is(unix.Access(existing, unix.F_OK), unix.ENOENT) {
		existing = filepath.Dir(existing)
	}
	if err := unix.Access(existing+"/.", unix.W_OK|unix.X_OK); err != nil {
		return []Check{fail(label, state.Home()+" cannot be written: "+err.Error(), "make it writable, or set XDG_STATE_HOME to a folder that is")}
	}
	checks := []Check{pass(label, state.Home())}
	for _, dir := range []string{existing, s.Root} {
		var disk unix.Statfs_t
		if unix.Statfs(dir, &disk) == nil && disk.Blocks > 0 && disk.Bavail == 0 {
			checks = append(checks, fail("disk", dir+" is on a disk that is full", "make room there; what could not be written is tried again"))
		}
	}
	return checks
}

func (s *subject) checkDaemon(ctx context.Context) []Check {
	const label = "daemon"
	status, err := daemon.Query(ctx)
	if err != nil {
		return []Check{fail(label, "it does not answer", "see tmux-ide daemon logs, which has its process id; kill it, and it is started again")}
	}
	detail := "not running; a launch starts it"
	if status.Running {
		detail = fmt.Sprintf("process %d, with %s", *status.PID, show.Count(len(status.Projects), "project"))
	}
	if s.store == nil {
		return []Check{pass(label, detail)}
	}
	switch view, err := s.view(); {
	case errors.Is(err, context.DeadlineExceeded):
		return []Check{fail(label, "this project's loop does not answer", "run tmux-ide daemon restart")}
	case err != nil: // the check of tmux says why
	case view.Running() && view.Driver == 0:
		return []Check{fail(label, "session "+view.Session+" is running, but nothing watches it", "run tmux-ide --detach")}
	case view.Running() && view.Paused:
		return []Check{fail(label, "session "+view.Session+" is paused", "run tmux-ide resume").optional()}
	case view.Running() && view.Driver != *cmp.Or(status.PID, new(int)):
		detail = fmt.Sprintf("process %d watches this project in its place", view.Driver)
	}
	return []Check{pass(label, detail)}
}
