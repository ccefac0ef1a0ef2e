//go:build bench

package bench

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
)

// The size of a detached session.
const width, height = 200, 50

// newProject is in git, as real ones are: the loop looks there on every save.
func newProject(b *testing.B) *sandbox.Sandbox {
	s := sandbox.New(b)
	s.Run("git", "init", "--quiet")
	s.Run("git", "commit", "--quiet", "--allow-empty", "--message", "Start")
	return s
}

// grid is a window whose rows have panes of equal width.
type grid struct {
	top  int        // the first row's size, in percent
	rows [][]string // titles
}

func newGrid(rows, columns int) grid {
	g := grid{top: 100 / rows, rows: make([][]string, rows)}
	for i := range rows * columns {
		g.rows[i/columns] = append(g.rows[i/columns], fmt.Sprint("p", i))
	}
	return g
}

func (g grid) clone() grid {
	rows := slices.Clone(g.rows)
	for r := range rows {
		rows[r] = slices.Clone(rows[r])
	}
	return grid{g.top, rows}
}

// config is its ide.yml. It gives each pane a command of its own, so that a new pane has one to approve.
func (g grid) config(command string) string {
	var text strings.Builder
	text.WriteString("name: bench\nrows:\n")
	for r, row := range g.rows {
		text.WriteString("  - panes:\n")
		for _, title := range row {
			fmt.Fprintf(&text, "      - {title: %s, command: %q}\n", title, command+" # "+title)
		}
		if r == 0 {
			fmt.Fprintf(&text, "    size: %d%%\n", g.top)
		}
	}
	return text.String()
}

const gridFormat = "#{pane_left} #{pane_top} #{@ide_name}"

// matches reports whether panes, listed in gridFormat, are each where they belong.
func (g grid) matches(panes []string) bool {
	if len(panes) != len(slices.Concat(g.rows...)) {
		return false
	}
	y, share := 0.0, float64(g.top)
	for _, row := range g.rows {
		for i, want := range row {
			var left, top float64
			var title string
			_, _ = fmt.Sscan(panes[0], &left, &top, &title) // a pane may have no title yet
			if title != want || math.Abs(left-float64(i*(width+1))/float64(len(row))) > 1 || math.Abs(top-1-y) > 1 {
				return false
			}
			panes = panes[1:]
		}
		y, share = y+share*height/100, float64(100-g.top)/float64(len(g.rows)-1)
	}
	return true
}

func taskID(n int) string { return fmt.Sprintf("%03d", n) }

// writeTask takes any more fields as JSON that starts with a comma.
func writeTask(s *sandbox.Sandbox, n int, status, more string) {
	const task = `{"id": %q, "title": "Build part %d of the shop", "description": "Write the code and its tests, and say what is left.", "status": %q, "priority": 2%s}`
	s.Write(".tasks/tasks/"+taskID(n)+"-build.json", fmt.Sprintf(task, taskID(n), n, status, more))
}

// writeBacklog writes tasks that are half done, with the rest waiting for a review.
func writeBacklog(s *sandbox.Sandbox, tasks int) {
	writeBacklogWith(s, tasks, func(int) string { return "" })
}

func writeBacklogWith(s *sandbox.Sandbox, tasks int, more func(n int) string) {
	for n := 1; n <= tasks; n++ {
		switch review := tasks/2 + 1; {
		case n < review:
			writeTask(s, n, "done", more(n))
		case n == review:
			writeTask(s, n, "review", more(n))
		default:
			writeTask(s, n, "todo", fmt.Sprintf(`, "depends_on": [%q, %q]`, taskID(n-review), taskID(n-1))+more(n))
		}
	}
}

// awaitAgents waits until there are this many agents, all idle and without a task.
func awaitAgents(s *sandbox.Sandbox, count int) {
	type agent struct{ State, Task string }
	s.Await("the agents are free", func() bool {
		agents := sandbox.JSON[[]agent](s, "agent", "list")
		return len(agents) == count && !slices.ContainsFunc(agents, func(a agent) bool { return a != agent{State: "idle"} })
	})
}

type daemonStatus struct {
	Running  bool
	PID      int32
	Projects []string
}

func queryDaemon(s *sandbox.Sandbox) daemonStatus {
	return sandbox.JSON[daemonStatus](s, "daemon", "status")
}
