//go:build bench

package bench

import (
	"strings"
	"testing"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/live"
)

// BenchmarkFeed times a task from the save of its file until a snapshot has it.
func BenchmarkFeed(b *testing.B) {
	b.Run("small", func(b *testing.B) { goal{median: 15}.judge(b, "Save to snapshot: 10 tasks", feed(b, 10, 100)) })
	b.Run("large", func(b *testing.B) { goal{median: 15}.judge(b, "Save to snapshot: 10,000 tasks", feed(b, 10_000, 30)) })
}

func feed(b *testing.B, tasks, count int) (times samples) {
	s := newProject(b)
	for _, variable := range append([]string{"TMUX="}, s.Env...) {
		name, value, _ := strings.Cut(variable, "=")
		b.Setenv(name, value)
	}
	writeBacklog(s, tasks)
	s.Launch("rows: [{panes: [{}]}]\n")
	snapshots := new(live.Feed).Follow(b.Context(), s.Dir)
	<-snapshots
	for n := tasks + 1; n <= tasks+count; n++ {
		rest()
		start := time.Now()
		writeTask(s, n, "todo", "")
		for snapshot := range snapshots {
			if snapshot.Board.ByID[taskID(n)] != nil {
				break
			}
		}
		times.add(time.Since(start))
	}
	return times
}
