package proc

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"
)

const (
	ioctlUnread = unix.TIOCINQ
	ioctlModes  = unix.TCGETS
)

// Indexes into /proc/PID/stat, counted from the field after the program's name.
const (
	statState          = 0
	statParent         = 1
	statGroup          = 2
	statForeground     = 5
	statThreadCount    = 17
	statIgnoredSignals = 30
)

// readStat returns the fields of /proc/PID/stat, or nil if the process is gone.
func readStat(pid int) []string {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= statIgnoredSignals {
		return nil
	}
	return fields
}

// Foreground returns the process group that has pid's terminal, or 0.
func Foreground(pid int) int {
	fields := readStat(pid)
	if fields == nil {
		return 0
	}
	group, _ := strconv.Atoi(fields[statForeground])
	return max(group, 0)
}

// readStatus reports false for a process that has exited, reaped or not.
func readStatus(pid int) (s status, alive bool) {
	fields := readStat(pid)
	// A process whose other threads are still exiting shows as a zombie, and holds its sockets.
	if fields == nil || fields[statState] == "Z" && fields[statThreadCount] == "1" {
		return s, false
	}
	s.pid = pid
	s.parent, _ = strconv.Atoi(fields[statParent])
	s.group, _ = strconv.Atoi(fields[statGroup])
	s.ignoredSignals, _ = strconv.ParseUint(fields[statIgnoredSignals], 10, 64)
	return s, true
}

// listStandardStreams returns what descriptors 0 to 2 are open on. A pipe or a socket has no absolute path.
func listStandardStreams(_ context.Context, pid int) (paths []string) {
	for descriptor := range 3 {
		path, err := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", pid, descriptor))
		if err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

// OpenFiles lists the files that the processes have open.
func OpenFiles(ctx context.Context, pids []int) []string {
	var paths []string
	for _, pid := range pids {
		files, _ := (&process.Process{Pid: int32(pid)}).OpenFilesWithContext(ctx) // it may have just ended
		for _, file := range files {
			paths = append(paths, file.Path)
		}
	}
	return paths
}
