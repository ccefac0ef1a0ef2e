package proc

import (
	"context"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const (
	ioctlUnread = 0x4004667f // FIONREAD
	ioctlModes  = unix.TIOCGETA
)

// Foreground returns the process group that has pid's terminal, or 0.
func Foreground(pid int) int {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return 0
	}
	return max(int(info.Eproc.Tpgid), 0)
}

// readStatus reports false for a process that has exited, reaped or not.
func readStatus(pid int) (s status, alive bool) {
	const zombie = 5 // SZOMB
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || info.Proc.P_stat == zombie {
		return s, false
	}
	return status{pid: pid, parent: int(info.Eproc.Ppid), group: int(info.Eproc.Pgid), ignoredSignals: uint64(info.Proc.P_sigignore)}, true
}

// listStandardStreams returns what descriptors 1 and 2 are open on; nohup leaves descriptor 0
// alone here. A pipe or a socket has no absolute path.
func listStandardStreams(ctx context.Context, pid int) []string {
	return runLsof(ctx, []int{pid}, "-a", "-d", "1,2")
}

// OpenFiles lists the files that the processes have open.
func OpenFiles(ctx context.Context, pids []int) []string { return runLsof(ctx, pids) }

func runLsof(ctx context.Context, pids []int, filter ...string) []string {
	if len(pids) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	args := append([]string{"-n", "-P", "-Fn"}, filter...)
	for _, pid := range pids {
		args = append(args, "-p", strconv.Itoa(pid))
	}
	output, _ := exec.CommandContext(ctx, "/usr/sbin/lsof", args...).Output() // it fails if one has just ended, and lists the rest
	var paths []string
	for line := range strings.SplitSeq(string(output), "\n") {
		if path, ok := strings.CutPrefix(line, "n"); ok {
			paths = append(paths, path)
		}
	}
	return paths
}
