//go:build bench

package bench

import (
	"strings"
	"testing"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/agentrig"
	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe"
	"tmux-ide/schema/state"
)

// BenchmarkRealAgent times a task from the save of its file until the real program
// has acknowledged the prompt, by its own record of that, and until the prompt has
// reached the model.
func BenchmarkRealAgent(b *testing.B) {
	for _, program := range []agentrig.Program{agentrig.Claude, agentrig.Codex} {
		b.Run(string(program), func(b *testing.B) {
			asked := make(chan time.Time, 1)
			model := agentrig.NewModel(b, func(agentrig.Turn) agentrig.Reply {
				asked <- time.Now()
				return agentrig.Reply{}
			})
			s := sandbox.New(b)
			agentrig.Install(s, model)
			s.IDE("task", "init")
			s.Launch("orchestrator: {enabled: true}\nrows: [{panes: [{title: A, command: " + string(program) + "}]}]")

			var receipts, requests samples
			for n := 1; n <= 30; n++ {
				s.IDE("wait", "agent", "A", "--timeout", "60")
				time.Sleep(300 * time.Millisecond) // for the program to finish with its last turn
				start := time.Now()
				writeTask(s, n, "todo", "")
				requests.add((<-asked).Sub(start))
				s.IDE("wait", "agent", "A", "--timeout", "60")
				prompted := sandbox.JSON[struct{ Prompted time.Time }](s, "agent", "explain", "A").Prompted
				if prompted.Before(start) {
					b.Fatalf("there is no receipt for task %d", n)
				}
				receipts.add(prompted.Sub(start))
				s.IDE("task", "done", taskID(n))
			}
			goal{median: 50}.judge(b, "Task ready to receipt: "+string(program), receipts)
			note("Task ready to the model: "+string(program), requests.String())
		})
	}
}

// BenchmarkHook times the hook call that writes the most.
func BenchmarkHook(b *testing.B) {
	s := newProject(b)
	s.Launch("rows: [{panes: [{}]}]")
	s.Setenv(state.EnvRoot, s.Dir)
	s.Setenv(state.EnvIncarnation, "bench")
	input := `{"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": "` + strings.Repeat("word ", 1000) + `"}`
	var times samples
	for range calls {
		cmd := s.Command("tmux-ide", "hook", "claude")
		cmd.Stdin = strings.NewReader(input)
		rest()
		start := time.Now()
		if err := cmd.Run(); err != nil {
			b.Fatal(err)
		}
		times.add(time.Since(start))
	}
	b.Setenv("XDG_STATE_HOME", s.Base+"/state")
	if observe.RunsOf(s.Dir).Hooks("bench").Prompted.IsZero() {
		b.Fatal("the hook recorded nothing")
	}
	goal{median: 15}.judge(b, "A hook call", times)
}
