package plan

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"tmux-ide/observe"
	"tmux-ide/observe/screen"
)

// startupTimeout is how long a shell may take to begin its pane's command before that is reported.
const startupTimeout = 20 * time.Second

// planShellStartup reports the panes whose command has not begun within startupTimeout: an rc
// file waits for input, or has replaced the shell with a program that cannot run the command.
// Every pane reads the same rc files, so the session gets one attention event for all of them.
func (p *planner) planShellStartup() {
	const (
		reason = "the shell's start-up has not finished"
		hint   = "answer the prompt in the pane; if there is none, fix the rc file that hangs or replaces the shell, and run tmux-ide restart"
	)
	var names []string
	var outputs []string
	for _, l := range p.leaves {
		if l.pane == nil || l.starting || !awaitsCommand(l.pane) {
			continue
		}
		names = append(names, l.name) // panes of one launch time out milliseconds apart
		if !p.timedOut(l.pane.Run.At, startupTimeout) {
			continue
		}
		if l.pane.Screen == nil {
			p.Inspect = append(p.Inspect, l.pane)
		}
		output := formatLastOutput(l.pane.Screen)
		outputs = append(outputs, output)
		p.wait(Wait{Subject: SubjectPane, Target: l.name, Reason: "its command has not begun: " + reason + output, Remedy: hint})
	}
	if len(outputs) == 0 {
		return
	}
	p.needsPerson("shell start-up", Wait{
		Subject: SubjectSession,
		Target:  p.Session.Name,
		Reason:  fmt.Sprintf("no command has begun in %s: %s%s", strings.Join(names, ", "), reason, outputs[0]),
		Remedy:  hint,
	})
}

// awaitsCommand reports whether we started the pane's shell with a command that it has not begun.
func awaitsCommand(pane *observe.Pane) bool {
	takenOver := pane.Run.Incarnation == observe.JobIncarnation(pane.PID)
	return pane.Run.Command != "" && !pane.Run.Begun && !pane.Dead && !takenOver
}

// formatLastOutput returns the lines of s that end at the cursor as a suffix for a reason, or "" if there are none.
func formatLastOutput(s *screen.Screen) string {
	if s == nil {
		return ""
	}
	lines := s.Tail(2)
	cursorLine := strings.TrimSpace(s.Before + s.After)
	if cursorLine != "" {
		lines = slices.Concat(lines, []string{cursorLine})
	}
	if len(lines) == 0 {
		return ""
	}
	return "; last output: " + strings.Join(lines, " | ")
}
