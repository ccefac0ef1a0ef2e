package tmux

import (
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// Addressee is the format that names a client for Message. In tmux 3.2 a message cannot
// be given a client, so there it is the pane that the client is in.
const Addressee = "#{?#{m:3.2*,#{version}},#{pane_id},#{client_name}}"

// Message is the command that shows text in a client's status line for a while.
func Message(addressee, text string, stay time.Duration) Command {
	milliseconds := strconv.FormatInt(stay.Milliseconds(), 10)
	if text = Timeless(Drawn(text)); !strings.HasPrefix(addressee, "%") {
		return Command{"display-message", "-d", milliseconds, "-c", addressee, "--", text}
	}
	// To a tmux that is run from a pane, the client is the one that was last active there.
	program, _ := exec.LookPath("tmux") // we have just run it
	script := "TMUX_PANE=" + addressee
	for _, word := range append([]string{program, "-u"}, Line{{"display-message", "-d", milliseconds, "--", text}}.argv()...) {
		script += " " + ShellWord(word)
	}
	return Command{"run-shell", "-b", Literal(script + " >/dev/null 2>&1; true")}
}
