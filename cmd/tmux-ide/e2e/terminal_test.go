package e2e

import (
	"fmt"
	"strconv"
	"strings"
)

// terminal is a person's terminal: the one pane of a second tmux server.
type terminal struct{ u user }

// openTerminal runs a command in a terminal of 200x50, and waits until it has attached.
func (u user) openTerminal(command string) terminal {
	u.T.Helper()
	term := terminal{u}
	u.T.Cleanup(func() { u.Try("tmux", "-L", "terminal", "kill-server") })
	term.tmux("-f", "/dev/null", "new-session", "-d", "-x", "200", "-y", "50", "env", "-u", "TMUX", "-u", "TMUX_PANE", "sh", "-c", command,
		";", "set-option", "status", "off")
	term.resize(200, 50)
	u.Await("a person is attached", func() bool { return term.session() != "" })
	return term
}

func (term terminal) tmux(args ...string) string {
	term.u.T.Helper()
	return term.u.Tmux(append([]string{"-L", "terminal"}, args...)...)
}

func (term terminal) resize(width, height int) {
	term.u.T.Helper()
	term.tmux("resize-window", "-x", strconv.Itoa(width), "-y", strconv.Itoa(height))
}

// session is the name of the session that the person sees.
func (term terminal) session() string {
	for line := range strings.Lines(term.u.Try("tmux", "list-clients", "-F", "#{client_control_mode} #{session_name}").Stdout) {
		if name, human := strings.CutPrefix(line, "0 "); human {
			return strings.TrimSpace(name)
		}
	}
	return ""
}

// await waits until the person sees some text, borders and status line included.
func (term terminal) await(text string) {
	term.u.T.Helper()
	term.u.Await(fmt.Sprintf("the terminal shows %q", text), func() bool { return strings.Contains(term.tmux("capture-pane", "-p"), text) })
}
