//go:build bench

package bench

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
)

// Each pane shows a prompt, and floods after Enter. Four of the 24 are agents.
const floodable = `
windows:
  - name: main
    layout: tiled
    panes:
      - {title: Agent, replicas: 4, command: sh flood.sh, role: teammate, ready: '^> $'}
      - {title: Plain, replicas: 20, command: sh flood.sh}
orchestrator: {enabled: true}
`

// BenchmarkDaemon measures all that we add to a session: the daemon, its
// supervisor and its control client.
func BenchmarkDaemon(b *testing.B) {
	s := newProject(b)
	writeBacklog(s, 100)
	s.Write("flood.sh", "printf '> '; read -r line; exec yes\n")
	s.Launch(floodable)
	awaitAgents(s, 4)
	measureIdle(b, s, "24 panes")

	flood := func(title, work, unit string) {
		pane := s.Pane(title).ID
		s.Tmux("send-keys", "-t", pane, "Enter")
		s.AwaitScreen(pane, "y\ny\ny\n")
		measureCPU(b, s, work, unit, 10*time.Second, 2)
		s.Tmux("send-keys", "-t", pane, "C-c")
	}
	flood("Plain-1", "CPU while a plain pane floods", "plain-flood-cpu-%")
	flood("Agent-1", "CPU while an agent floods", "agent-flood-cpu-%")
}

func measureIdle(b *testing.B, s *sandbox.Sandbox, what string) {
	time.Sleep(5 * time.Second) // for it to hand back the memory of its start
	b.ReportMetric(0, "ns/op")
	measureCPU(b, s, "Idle CPU, "+what, "idle-cpu-%", 20*time.Second, 0.1)

	var resident []float64
	ours, _ := findProcesses(s)
	for _, p := range ours {
		resident = append(resident, float64(must(p.MemoryInfo())(b).RSS)/(1<<20))
	}
	total, text := breakdown(resident, "%.1f MiB")
	b.ReportMetric(total, "idle-MiB")
	judge("Idle resident memory, "+what, text, "40 MiB", total <= 40)
}

// measureCPU needs a period that is a whole number of resyncs.
func measureCPU(b *testing.B, s *sandbox.Sandbox, work, unit string, period time.Duration, limit float64) {
	ours, server := findProcesses(s)
	used := cpuPercent(b, append(ours[:], server), period)
	total, text := breakdown(used, "%.3f%%")
	b.ReportMetric(total, unit)
	judge(work, text, fmt.Sprintf("%g%% of a core", limit), total <= limit)
	note(work+": the tmux server", fmt.Sprintf("%.3f%%", used[len(ours)]))
}

// roles names our processes, in the order of findProcesses.
var roles = [...]string{"daemon", "supervisor", "client"}

func findProcesses(s *sandbox.Sandbox) (ours [len(roles)]*process.Process, server *process.Process) {
	find := func(pid string) *process.Process {
		return must(process.NewProcess(int32(must(strconv.Atoi(pid))(s.T))))(s.T)
	}
	daemon := must(process.NewProcess(queryDaemon(s).PID))(s.T)
	client := find(s.Tmux("list-clients", "-F", "#{client_pid}")) // there is only one
	return [...]*process.Process{daemon, must(daemon.Parent())(s.T), client}, find(s.Tmux("display-message", "-p", "#{pid}"))
}

// breakdown adds up a figure for each of roles, and shows its parts.
func breakdown(values []float64, format string) (total float64, text string) {
	var parts []string
	for i, role := range roles {
		total += values[i]
		parts = append(parts, role+" "+fmt.Sprintf(format, values[i]))
	}
	return total, fmt.Sprintf(format, total) + " (" + strings.Join(parts, ", ") + ")"
}

// cpuPercent is how much of a core each process uses over the period.
func cpuPercent(b *testing.B, processes []*process.Process, period time.Duration) []float64 {
	used := make([]float64, len(processes))
	start := time.Now()
	for i, p := range processes {
		used[i] = cpuSeconds(b, p)
	}
	time.Sleep(period)
	for i, p := range processes {
		used[i] = 100 * (cpuSeconds(b, p) - used[i]) / time.Since(start).Seconds()
	}
	return used
}

// cpuSeconds reads a process's CPU clock on Linux, where the usual figure comes in
// ticks of 10 ms: half of what an idle daemon may use in the whole period.
func cpuSeconds(b *testing.B, p *process.Process) float64 {
	var clock unix.Timespec
	if runtime.GOOS == "linux" && unix.ClockGettime(^p.Pid<<3|2, &clock) == nil { // as clock_getcpuclockid names it
		return time.Duration(clock.Nano()).Seconds()
	}
	times := must(p.Times())(b)
	return times.User + times.System
}

// must gives a call's value, or fails the benchmark with its error.
func must[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		if err != nil {
			tb.Helper()
			tb.Fatal(err)
		}
		return value
	}
}
