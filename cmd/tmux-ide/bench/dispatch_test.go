//go:build bench

package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"tmux-ide/schema"
)

// BenchmarkDispatch times a task from the save of its file until an agent has read
// the whole prompt, Enter included.
func BenchmarkDispatch(b *testing.B) {
	b.Run("small", func(b *testing.B) {
		goal{median: 20}.judge(b, "Task ready to prompt: 10 tasks, 3 agents", dispatch(b, schema.DispatchTasks, 10, 3, 100))
	})
	b.Run("large", func(b *testing.B) {
		goal{median: 50}.judge(b, "Task ready to prompt: 10,000 tasks, 50 agents", dispatch(b, schema.DispatchTasks, 10_000, 50, 30))
	})
	b.Run("mission", func(b *testing.B) {
		goal{median: 50}.judge(b, "Task ready to prompt: a mission of 10,000 tasks, 50 agents", dispatch(b, schema.DispatchMissions, 10_000, 50, 30))
	})
}

func dispatch(b *testing.B, mode schema.DispatchMode, tasks, agents, count int) (times samples) {
	s := newProject(b)
	prompts := newPipe(s)
	write, more := writeBacklog, ""
	if mode == schema.DispatchMissions {
		write, more = writeMission, `, "goal": "06", "fulfills": ["VAL-17"]`
	}
	write(s, tasks)
	s.Write("agent.sh", `while printf '> ' && tmux-ide agent report idle && read -r prompt; do echo "$prompt" > `+prompts.path+"; done\n")
	s.Launch(fmt.Sprintf(`
windows: [{name: team, layout: tiled, panes: [{title: Agent, role: teammate, command: sh agent.sh, replicas: %d}]}]
orchestrator: {enabled: true, max_concurrent_agents: %[1]d, dispatch_mode: %s}
`, agents, mode))
	for n := tasks + 1; n <= tasks+count; n++ {
		awaitAgents(s, agents)
		rest()
		start := time.Now()
		writeTask(s, n, "todo", more)
		prompt := prompts.read()
		times.add(time.Since(start))
		if !strings.Contains(prompt, "tmux-ide task done "+taskID(n)) {
			b.Fatalf("task %d was ready, and an agent read %q", n, prompt)
		}
		s.IDE("task", "done", taskID(n))
	}
	return times
}
