package sandbox

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// Pane is a pane as tmux itself describes it.
type Pane struct {
	ID                        string
	PID                       int
	Left, Top, Width, Height  int
	WindowWidth, WindowHeight int
	Active, Dead              bool
	Session, Window, Command  string
	Name                      string // the declared title
}

// Tmux runs a tmux command on the sandbox's server.
func (s *Sandbox) Tmux(args ...string) string {
	s.T.Helper()
	return s.Run("tmux", append([]string{"-u"}, args...)...)
}

// Panes lists the panes of every session, and none if there is no server.
func (s *Sandbox) Panes() []Pane {
	s.T.Helper()
	const format = "#{pane_id} #{?pane_pid,#{pane_pid},0} #{pane_left} #{pane_top} #{pane_width} #{pane_height} #{window_width} #{window_height} " +
		"#{pane_active} #{pane_dead}\t#{session_name}\t#{window_name}\t#{pane_current_command}\t#{@ide_name}"
	var panes []Pane
	for line := range strings.Lines(s.Try("tmux", "-u", "list-panes", "-a", "-F", format).Stdout) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		p := Pane{Session: fields[1], Window: fields[2], Command: fields[3], Name: fields[4]}
		if _, err := fmt.Sscan(fields[0], &p.ID, &p.PID, &p.Left, &p.Top, &p.Width, &p.Height, &p.WindowWidth, &p.WindowHeight, &p.Active, &p.Dead); err != nil {
			s.T.Fatalf("reading %q: %v", line, err)
		}
		panes = append(panes, p)
	}
	return panes
}

// Find returns the pane with this title, if there is one now.
func (s *Sandbox) Find(title string) (Pane, bool) {
	s.T.Helper()
	for _, pane := range s.Panes() {
		if pane.Name == title {
			return pane, true
		}
	}
	return Pane{}, false
}

// Pane waits for the pane with this title.
func (s *Sandbox) Pane(title string) (pane Pane) {
	s.T.Helper()
	s.Await("there is a pane titled "+title, func() (found bool) {
		pane, found = s.Find(title)
		return found
	})
	return pane
}

// Screen is what a pane shows, with wrapped lines joined. tmux 3.2 pads lines with spaces.
func (s *Sandbox) Screen(pane string) string {
	s.T.Helper()
	return s.Try("tmux", "-u", "capture-pane", "-p", "-J", "-t", pane).Stdout
}

// AwaitScreen waits until a pane shows some text.
func (s *Sandbox) AwaitScreen(pane, text string) {
	s.T.Helper()
	s.Await(fmt.Sprintf("%s shows %q", pane, text), func() bool { return strings.Contains(s.Screen(pane), text) })
}

// TmuxVersionAtLeast reports whether the tmux on PATH has at least the version minimum, such as "3.7".
func TmuxVersionAtLeast(t testing.TB, minimum string) bool {
	t.Helper()
	output, err := exec.Command("tmux", "-V").Output()
	if err != nil {
		t.Fatal(err)
	}
	parse := func(text string) []int {
		parts := make([]int, 2)
		if _, err := fmt.Sscanf(text[max(strings.IndexAny(text, "0123456789"), 0):], "%d.%d", &parts[0], &parts[1]); err != nil {
			t.Fatalf("parsing tmux version %q: %v", text, err)
		}
		return parts
	}
	return slices.Compare(parse(string(output)), parse(minimum)) >= 0
}
