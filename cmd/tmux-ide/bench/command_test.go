//go:build bench

package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/schema/state"
)

const calls = 100

// timeCalls runs the program from start to exit, with the arguments for each call.
func timeCalls(s *sandbox.Sandbox, args func(i int) []string) (times samples) {
	for i := range calls {
		start := time.Now()
		s.IDE(args(i)...)
		times.add(time.Since(start))
	}
	return times
}

func BenchmarkTaskList(b *testing.B) {
	list := func(tasks int, g goal) {
		b.Run(fmt.Sprint(tasks), func(b *testing.B) {
			s := newProject(b)
			writeBacklog(s, tasks)
			g.judge(b, fmt.Sprintf("task list, %d tasks", tasks), timeCalls(s, func(int) []string { return []string{"task", "list"} }))
		})
	}
	list(100, goal{median: 25})
	list(1000, goal{median: 120})
}

func BenchmarkTaskCreate(b *testing.B) {
	s := newProject(b)
	writeBacklog(s, 100)
	times := timeCalls(s, func(i int) []string { return []string{"task", "create", fmt.Sprint("Build extra part ", i)} })
	goal{median: 15}.judge(b, "task create, after 100 tasks", times)
}

func BenchmarkTaskDone(b *testing.B) {
	s := newProject(b)
	for i := range calls {
		writeTask(s, i+1, "todo", "")
		s.IDE("task", "claim", taskID(i+1))
	}
	times := timeCalls(s, func(i int) []string { return []string{"task", "done", taskID(i + 1), "--proof", "the tests pass"} })
	goal{median: 15}.judge(b, "task done, 100 tasks", times)
}

// BenchmarkAgentReport reports for a live agent, so the daemon wakes for each call.
func BenchmarkAgentReport(b *testing.B) {
	s := newProject(b)
	incarnation := newPipe(s)
	s.Launch(fmt.Sprintf("rows: [{panes: [{role: teammate, command: 'echo $%s > %s; sleep 3600'}]}]", state.EnvIncarnation, incarnation.path))
	s.Setenv(state.EnvRoot, s.Dir)
	s.Setenv(state.EnvIncarnation, strings.TrimSpace(incarnation.read()))
	times := timeCalls(s, func(i int) []string { return []string{"agent", "report", []string{"working", "idle"}[i%2]} })
	goal{median: 15}.judge(b, "agent report", times)
}

// command is timed after the commands that prepare it. In both, {i} is the number
// of the call, and {task} a task of its own.
type command struct{ line, before string }

func (c command) name() string { return strings.NewReplacer(" {task}", "", "{i}", "").Replace(c.line) }

func (c command) time(b *testing.B, s *sandbox.Sandbox) (times samples) {
	const calls = 30 // there are so many commands
	s.Run("sync")    // or the calls would wait for the disk to take all that
	var cpu samples
	for i := range calls {
		id := "{task}"
		fill := func(line string) []string {
			return strings.Fields(strings.NewReplacer("{i}", fmt.Sprint(i), "{task}", id).Replace(line))
		}
		for line := range strings.SplitSeq(c.before, ";") {
			if line != "" {
				_, _ = fmt.Sscanf(strings.ReplaceAll(s.IDE(fill(line)...), ":", " "), "Created task %s", &id)
			}
		}
		cmd, start := s.Command("tmux-ide", fill(c.line)...), time.Now()
		if output, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%s: %v\n%s", c.line, err, output)
		}
		times.add(time.Since(start))
		cpu.add(cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime())
	}
	cpu.report(b, "cpu-")
	return times
}
