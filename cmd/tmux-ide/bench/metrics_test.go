//go:build bench

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/schema/state"
)

// BenchmarkMetrics has ten agents with 300 MB of transcripts, to which a reply is added
// before each call. The first look is not timed.
func BenchmarkMetrics(b *testing.B) {
	for _, c := range []struct {
		tasks int
		goal
	}{{100, goal{median: 25}}, {1000, goal{median: 120}}} {
		b.Run(fmt.Sprint(c.tasks), func(b *testing.B) {
			s := newProject(b)
			transcript := writeRecord(s, c.tasks)
			s.Run("sync") // or the calls would wait for the disk to take all that
			s.IDE("metrics")
			for _, command := range []string{"metrics", "metrics agents", "metrics tasks", "metrics timeline", "metrics eval", "metrics history"} {
				c.judge(b, fmt.Sprintf("%s, %d tasks", command, c.tasks), timeCalls(s, func(int) []string {
					if _, err := transcript.WriteString(replyLines(time.Now())); err != nil {
						b.Fatal(err)
					}
					return strings.Fields(command)
				}))
			}
		})
	}
}

// replyLines is a reply and its tool's result, of 10 kB together.
func replyLines(at time.Time) string {
	const lines = `{"type":"assistant","timestamp":%q,"message":{"id":"msg_%d","model":"claude-sonnet-4-5","content":[{"type":"text","text":%q}],` +
		`"usage":{"input_tokens":5,"cache_read_input_tokens":50000,"output_tokens":300}}}` + "\n" +
		`{"type":"user","timestamp":%[1]q,"message":{"content":[{"type":"tool_result","content":%[4]q}]}}` + "\n"
	return fmt.Sprintf(lines, at.Format(time.RFC3339Nano), at.UnixNano(), strings.Repeat("Some words. ", 100), strings.Repeat("Some output.\n", 600))
}

// writeRecord writes tasks that are done, each in a conversation of its own, and returns
// the last one's transcript.
func writeRecord(s *sandbox.Sandbox, tasks int) *os.File {
	const replies = 30_000
	const task = `{"id": %q, "title": "Build a part", "status": "done", "attempts": [{"number": 1, "agent": %s, "dispatched": true, "started": %q, "ended": %q, "outcome": "done"}]}`
	s.Write("ide.yml", "orchestrator: {prices: {claude: {input: 3, output: 15}}}\nrows: [{panes: [{title: Agent, command: claude, replicas: 10}]}]\n")
	var holdings, path string
	for n := 1; n <= tasks; n++ {
		start, agent := time.Now().Add(time.Duration(n-tasks-1)*time.Hour), fmt.Sprintf(`{"name": "Agent-%d", "id": "agent-%[1]d"}`, n%10+1)
		s.Write(".tasks/tasks/"+taskID(n)+".json", fmt.Sprintf(task, taskID(n), agent, start.Format(time.RFC3339), start.Add(30*time.Minute).Format(time.RFC3339)))
		var text strings.Builder
		for i := range replies / tasks {
			text.WriteString(replyLines(start.Add(time.Duration(i) * time.Second)))
		}
		path = filepath.Join(s.Home, taskID(n)+".jsonl")
		s.Write(path, text.String())
		holdings += fmt.Sprintf(`{"noted": %q, "since": %[1]q, "transcript": %q, "agent": %s}`+"\n", start.Format(time.RFC3339), path, agent)
	}
	s.Write(filepath.Join(s.Base, "state/tmux-ide/projects", state.Digest(s.Dir), "transcripts.jsonl"), holdings)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		s.T.Fatal(err)
	}
	s.T.Cleanup(func() { _ = file.Close() })
	return file
}

func BenchmarkMissionGraph(b *testing.B) {
	draw := func(tasks int, g goal) {
		b.Run(fmt.Sprint(tasks), func(b *testing.B) {
			s := newProject(b)
			writeBacklog(s, tasks)
			g.judge(b, fmt.Sprintf("mission graph, %d tasks", tasks), timeCalls(s, func(int) []string { return []string{"mission", "graph"} }))
		})
	}
	draw(100, goal{median: 25})
	draw(1000, goal{median: 120})
}
