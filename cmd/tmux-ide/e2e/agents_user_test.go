package e2e

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe"
	"tmux-ide/observe/journal"
	"tmux-ide/observe/proc"
	"tmux-ide/reconcile/plan"
)

// impatient makes every time limit on an agent one that has passed.
const impatient = orchestratorOn + "  stall_timeout: 1\n  heartbeat_timeout: 1\n"

// mimicProgram returns a path at which the test binary runs as a mimic.
func (u user) mimicProgram(name string) string {
	u.T.Helper()
	self, err := os.Executable()
	u.must(err)
	u.must(os.MkdirAll(u.home(mimicDir), 0o700))
	link := u.home(mimicDir + "/" + name)
	if err := os.Symlink(self, link); !os.IsExist(err) {
		u.must(err)
	}
	return link
}

// claude declares a mimic.
func (u user) claude(title string, quirks ...string) string {
	return fmt.Sprintf("title: %s, agent: claude, command: %s %s", title, u.mimicProgram("claude"), strings.Join(quirks, " "))
}

// script saves a shell script, and returns the command that runs it.
func (u user) script(name, text string) string {
	u.Write(u.home(name), text)
	return "sh " + u.home(name)
}

// apply returns once the loop has acted on a new ide.yml.
func (u user) apply(config string) {
	u.T.Helper()
	u.Write("ide.yml", config)
	u.IDE("reconcile")
	u.pass()
}

func (u user) agent(name string) plan.Agent {
	u.T.Helper()
	return sandbox.JSON[plan.Agent](u.Sandbox, "agent", "explain", name)
}

// took returns what a mimic has taken of one kind.
func (u user) took(name, kind string) (all []taken) {
	for line := range strings.Lines(u.Read(u.home("taken-" + name))) {
		var one taken
		if json.Unmarshal([]byte(line), &one) == nil && one.Kind == kind {
			all = append(all, one)
		}
	}
	return all
}

func (u user) awaitTook(name, kind string, count int) (all []taken) {
	u.T.Helper()
	u.Await(fmt.Sprintf("%s has taken %d of kind %s", name, count, kind), func() bool {
		all = u.took(name, kind)
		return len(all) >= count
	})
	return all
}

func texts(all []taken) (texts []string) {
	for _, one := range all {
		texts = append(texts, one.Text)
	}
	return texts
}

// openings returns the first line of each prompt that a mimic has taken, up to any
// comma, once it is idle and has read all that the loop has for it so far.
func (u user) openings(name string) (openings []string) {
	u.T.Helper()
	u.awaitState(name, observe.Idle)
	u.pass()
	marker := "/" + rand.Text()
	u.typeLine(u.Pane(name).ID, marker)
	u.Await(name+" has caught up", func() bool { return slices.Contains(texts(u.took(name, tookCommand)), marker) })
	for _, text := range texts(u.took(name, tookPrompt)) {
		if end := strings.IndexAny(text, ",\n"); end >= 0 {
			text = text[:end]
		}
		openings = append(openings, text)
	}
	return openings
}

const (
	firstPrompt   = "Task 001 is yours."
	firstReminder = "Reminder: task 001 is still yours"
)

// refuseDialog answers a mimic's dialog, and checks that nothing else has.
func (u user) refuseDialog(name string) {
	u.T.Helper()
	u.Tmux("send-keys", "-t", u.Pane(name).ID, "n")
	u.Await("the dialog is answered", func() bool { return slices.Contains(texts(u.took(name, tookAnswer)), "n") })
	equal(u, "keys that reached the dialog", fmt.Sprintf("%q", texts(u.took(name, tookAnswer))), `["n"]`)
}

// occupy has a person set a mimic to work, until release.
func (u user) occupy(name string) (release func()) {
	u.T.Helper()
	pane := u.Pane(name).ID
	u.typeLine(pane, "[hang]")
	u.AwaitScreen(pane, "esc to interrupt")
	return func() { u.Tmux("send-keys", "-t", pane, "Escape") }
}

// program is the process that has a pane's terminal.
func (u user) program(name string) int { return proc.Foreground(u.Pane(name).PID) }

func (u user) awaitEvent(kind journal.Type, text string) {
	u.T.Helper()
	u.Await(fmt.Sprintf("the journal has %s %q", kind, text), func() bool { return len(u.events(kind, text)) > 0 })
}

// sendResult is what send, notify and spawn print.
type sendResult struct {
	OK             bool
	Target         struct{ PaneID, Name string }
	Status, Reason string
}

// send runs one of those commands, which must end with this status.
func (u user) send(status string, args ...string) (result sendResult) {
	u.T.Helper()
	ran := u.Try("tmux-ide", append([]string{"--json"}, args...)...)
	if json.Unmarshal([]byte(ran.Stdout), &result) != nil || result.Status != status || result.OK != (ran.Status == 0) {
		u.T.Fatalf("tmux-ide %.80q: want %s, got %.600s\n%s", args, status, fmt.Sprintf("%+v", ran), u.Dump())
	}
	return result
}

// tell sends a message to an agent as soon as that is idle.
func (u user) tell(name string, args ...string) {
	u.T.Helper()
	u.IDE("wait", "agent", name)
	u.send("delivered", append([]string{"send", name}, args...)...)
}
