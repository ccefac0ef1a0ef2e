package proc

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"
)

// startSession runs script in a new session, and returns its leader and the pid that it prints when it is ready.
func startSession(t *testing.T, directory, script string) (leader, printed int) {
	t.Helper()
	cmd := exec.Command("bash", "-c", script)
	cmd.Dir = directory
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	lines := bufio.NewScanner(stdout)
	lines.Scan()
	printed, err = strconv.Atoi(lines.Text())
	if err != nil {
		t.Fatal(err)
	}
	return cmd.Process.Pid, printed
}

func TestTerminateEscalates(t *testing.T) {
	const loop = "echo $$; while :; do sleep 0.05; done"
	for name, c := range map[string]struct {
		script   string
		grace    time.Duration
		expected string
	}{
		"exit on SIGINT":    {script: "trap 'echo INT >>log; exit' INT; trap 'echo TERM >>log' TERM; " + loop, grace: time.Hour, expected: "INT\n"},
		"ignored SIGINT":    {script: "trap '' INT; trap 'echo TERM >>log; exit' TERM; " + loop, grace: time.Hour, expected: "TERM\n"},
		"caught signals":    {script: "trap : INT TERM; " + loop, grace: time.Millisecond},
		"stopped process":   {script: "trap 'echo INT >>log; exit' INT; (kill -STOP $$; echo $$) & while :; do sleep 0.05; done", grace: time.Hour, expected: "INT\n"},
		"orphan of the job": {script: "(trap '' INT TERM HUP; echo $BASHPID; exec sleep 600) &", grace: time.Hour},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			directory := t.TempDir()
			leader, pid := startSession(t, directory, c.script)
			if err := Terminate(t.Context(), Target{Leader: leader, Grace: c.grace}); err != nil {
				t.Fatal(err)
			}
			if _, alive := readStatus(pid); alive {
				t.Errorf("process %d is alive", pid)
			}
			if log, _ := os.ReadFile(filepath.Join(directory, "log")); string(log) != c.expected {
				t.Errorf("handled signals: got %q, expected %q", log, c.expected)
			}
		})
	}
}

func TestTerminateSkipsTheExcludedProcess(t *testing.T) {
	leader, pid := startSession(t, t.TempDir(), "sleep 600 & echo $!; wait")
	t.Cleanup(func() { _ = syscall.Kill(pid, syscall.SIGKILL) })
	if err := Terminate(t.Context(), Target{Leader: leader, Exclude: []int{pid}, Grace: time.Millisecond}); err != nil {
		t.Fatal(err)
	}
	if _, alive := readStatus(pid); !alive {
		t.Errorf("excluded process %d was ended", pid)
	}
}
