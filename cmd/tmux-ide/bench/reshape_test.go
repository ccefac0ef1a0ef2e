//go:build bench

package bench

import (
	"fmt"
	"testing"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
)

const reshapes = 100

// workspace is a watched session of 24 panes, or nearly.
type workspace struct {
	*sandbox.Sandbox
	probe   *probe
	started *pipe
	command string
}

func newWorkspace(b *testing.B, g grid) *workspace {
	w := &workspace{Sandbox: newProject(b)}
	w.started = newPipe(w.Sandbox)
	w.command = "echo > " + w.started.path + "; sleep 3600"
	w.Launch(g.config(w.command))
	for _, row := range g.rows {
		for range row {
			w.started.read()
		}
	}
	w.probe = newProbe(w.Sandbox)
	return w
}

// save returns the time from the start of the write to the last pane's being in place.
func (w *workspace) save(g grid) time.Duration {
	config := g.config(w.command)
	rest()
	start := time.Now()
	w.Write("ide.yml", config)
	w.probe.await(g)
	return time.Since(start)
}

func BenchmarkReshape(b *testing.B) {
	reshape := goal{median: 20, p99: 50}
	b.Run("add", func(b *testing.B) {
		base := newGrid(4, 6)
		base.rows[1] = base.rows[1][:5]
		w := newWorkspace(b, base)
		var times samples
		for i := range reshapes {
			more := base.clone()
			more.rows[1] = append(more.rows[1], fmt.Sprint("new", i))
			times.add(w.save(more))
			w.started.read()
			w.Write("ide.yml", base.config(w.command))
			w.IDE("reconcile") // a save alone would wait to settle
			w.IDE("prune")
		}
		reshape.judge(b, "Save to reshaped: add the 24th pane", times)
	})

	base, moved, resized := newGrid(4, 6), newGrid(4, 6), newGrid(4, 6)
	moved.rows[0], moved.rows[3] = moved.rows[0][1:], append(moved.rows[3], moved.rows[0][0])
	resized.top = 40
	alternate := func(work string, other grid) func(*testing.B) {
		return func(b *testing.B) {
			w := newWorkspace(b, base)
			var times samples
			for range reshapes / 2 {
				times.add(w.save(other))
				times.add(w.save(base))
			}
			reshape.judge(b, work, times)
		}
	}
	b.Run("move", alternate("Save to reshaped: move 1 of 24 panes", moved))
	b.Run("resize", alternate("Save to reshaped: resize 24 panes", resized))
}

func BenchmarkKilledPane(b *testing.B) {
	g := newGrid(4, 6)
	w := newWorkspace(b, g)
	var back, running samples
	for i := range reshapes {
		rest()
		start := time.Now()
		w.probe.do("kill-pane", "-t", fmt.Sprint(":main.", i%24))
		w.probe.await(g)
		back.add(time.Since(start))
		w.started.read()
		running.add(time.Since(start))
	}
	back.report(b, "placed-")
	note("Killed pane back in place", back.String())
	goal{median: 50}.judge(b, "Killed pane back, its command run", running)
}
