//go:build bench

package bench

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
)

// A launch varies by a tenth from one to the next, and the goal is a ratio of two medians.
// The peers are slow, and far from their goals, so they run in every few rounds.
const launches, peersEvery = 81, 8

// launcher is one way to start the session.
type launcher struct {
	name    string
	argv    []string
	prepare func()
	times   samples
}

// BenchmarkLaunch times each launcher from its start until every pane's command
// has run, with bash as the shell and the tmux server already up.
func BenchmarkLaunch(b *testing.B) {
	b.Run("6", func(b *testing.B) { launch(b, 2, 3) })
	b.Run("24", func(b *testing.B) { launch(b, 4, 6) })
}

func launch(b *testing.B, rows, columns int) {
	s, panes := newProject(b), rows*columns
	started := newPipe(s)
	command := "echo > " + started.path + "; sleep 3600"
	list := strings.Repeat(strconv.Quote(command)+", ", panes)
	s.Write("ide.yml", newGrid(rows, columns).config(command))
	s.Write("tmuxinator.yml", "name: bench\nroot: "+s.Dir+"\nwindows: [{main: {layout: tiled, panes: ["+list+"]}}]\n")
	s.Write("tmuxp.yml", "session_name: bench\nwindows: [{window_name: main, layout: tiled, panes: ["+list+"]}]\n")
	s.Tmux("new-session", "-d", "-s", "other", "cat", "-", ";", "set-option", "-g", "default-size", fmt.Sprintf("%dx%d", width, height))

	floor := &launcher{name: "floor", argv: chainedCall(b, rows, columns, command)}
	tmuxinator := &launcher{name: "tmuxinator", argv: []string{"tmuxinator", "start", "--no-attach", "-p", "tmuxinator.yml"}}
	tmuxp := &launcher{name: "tmuxp", argv: []string{"tmuxp", "load", "-d", "./tmuxp.yml"}}
	cold := &launcher{name: "no-daemon", argv: []string{"tmux-ide", "--detach"}, prepare: func() { s.IDE("daemon", "stop") }}
	warm := &launcher{name: "daemon-up", argv: cold.argv, prepare: func() {
		if !queryDaemon(s).Running {
			s.IDE("daemon", "restart")
		}
	}}
	all := []*launcher{floor, cold, tmuxinator, warm, tmuxp}
	for _, l := range all {
		l.run(s, started, panes) // to fill the file cache
	}
	// They take turns, in any order, so that other load and each one's aftermath fall on all alike.
	for round := range launches {
		for _, i := range rand.Perm(len(all)) {
			if l := all[i]; l != tmuxinator && l != tmuxp || round%peersEvery == 0 {
				l.times.add(l.run(s, started, panes))
			}
		}
	}

	work := fmt.Sprintf("Launch, %d panes: ", panes)
	for _, l := range []*launcher{floor, tmuxinator, tmuxp, warm, cold} {
		l.times.report(b, l.name+"-")
		note(work+l.name, l.times.String())
	}
	for _, l := range []*launcher{warm, cold} {
		compare := func(what string, ratio float64, goal string, met bool) {
			if measured := fmt.Sprintf("%.2fx %s", ratio, what); panes == 24 {
				judge(work+l.name, measured, goal, met)
			} else {
				note(work+l.name, measured)
			}
		}
		ours := l.times.median()
		compare("the floor's time", ours/floor.times.median(), "at most 1.2x", ours <= 1.2*floor.times.median())
		compare("tmuxinator's speed", tmuxinator.times.median()/ours, "at least 2x", 2*ours <= tmuxinator.times.median())
		compare("tmuxp's speed", tmuxp.times.median()/ours, "at least 4x", 4*ours <= tmuxp.times.median())
	}
}

func (l *launcher) run(s *sandbox.Sandbox, started *pipe, panes int) time.Duration {
	if l.prepare != nil {
		l.prepare()
	}
	time.Sleep(100 * time.Millisecond) // for the last session's processes to end
	var output bytes.Buffer
	cmd := s.Command(l.argv[0], l.argv[1:]...)
	cmd.Stdout, cmd.Stderr = &output, &output
	start := time.Now()
	if err := cmd.Start(); err != nil {
		s.T.Fatal(err)
	}
	for range panes {
		started.read()
	}
	took := time.Since(start)
	if err := cmd.Wait(); err != nil {
		s.T.Fatalf("%s: %v\n%s", l.name, err, &output)
	}
	awaitAttached(s)
	s.Tmux("kill-session", "-t", "=bench")
	s.Await("the daemon has let the project go", func() bool { return len(queryDaemon(s).Projects) == 0 })
	return took
}

// chainedCall is the least that any launcher must do: one call of tmux, which runs
// each command in a login, interactive shell that stays afterwards.
func chainedCall(b *testing.B, rows, columns int, command string) []string {
	bash, err := exec.LookPath("bash")
	if err != nil {
		b.Fatal(err)
	}
	argv := []string{"tmux"}
	for i := range rows * columns {
		switch column := i % columns; {
		case i == 0:
			argv = append(argv, "new-session", "-d", "-s", "bench", "-x", strconv.Itoa(width), "-y", strconv.Itoa(height))
		case column == 0:
			argv = append(argv, "split-window", "-t", "=bench:", "-v", "-f", "-l", strconv.Itoa(height/rows))
		default:
			argv = append(argv, "split-window", "-t", "=bench:", "-h", "-l", strconv.Itoa(width*(columns-column)/columns))
		}
		argv = append(argv, bash, "-l", "-i", "-c", command+"; exec "+bash+" -i", ";")
	}
	return append(argv, "select-layout", "-t", "=bench:", "tiled")
}
