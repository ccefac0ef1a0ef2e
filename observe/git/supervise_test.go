package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// hangingAlias makes "git hang" start a child that ignores SIGINT and SIGTERM, and writes its pid to a file.
const hangingAlias = `alias.hang=!sh -c 'trap "" INT TERM; echo $$ >pid.new; mv pid.new pid; exec sleep 600'`

func waitForPID(t *testing.T, dir string) int32 {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		text, _ := os.ReadFile(filepath.Join(dir, "pid"))
		if pid, err := strconv.Atoi(strings.TrimSpace(string(text))); err == nil {
			return int32(pid)
		}
	}
	t.Fatal("git's child did not start")
	return 0
}

func waitUntilExited(t *testing.T, pid int32) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		status, err := (&process.Process{Pid: pid}).Status()
		if err != nil || status[0] == process.Zombie {
			return
		}
	}
	t.Fatalf("process %d outlived git", pid)
}

func TestCancellationEndsWhatGitStarted(t *testing.T) {
	t.Parallel()
	for name, runner := range map[string]Runner{"session": {}, "foreground": {Foreground: true}, "locked": {Lock: os.Stdin}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runner.Dir = t.TempDir()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			result := make(chan error, 1)
			go func() {
				_, err := runner.Run(ctx, "-c", hangingAlias, "hang")
				result <- err
			}()
			pid := waitForPID(t, runner.Dir)
			cancel()
			if err := <-result; !errors.Is(err, context.Canceled) {
				t.Fatalf("got error %v, expected context.Canceled", err)
			}
			waitUntilExited(t, pid)
		})
	}
}

func TestTimeoutNamesTheCommand(t *testing.T) {
	t.Parallel()
	_, err := Runner{Dir: t.TempDir(), Timeout: 100 * time.Millisecond}.Run(t.Context(), "-c", hangingAlias, "hang")
	if timeout, ok := errors.AsType[*TimeoutError](err); !ok || timeout.Command != "hang" {
		t.Fatalf("got error %v, expected a TimeoutError for hang", err)
	}
}
