package e2e

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe"
	"tmux-ide/reconcile/plan"
)

// standInScript notes each line that it reads, and keeps a task until the test
// finishes it. With "quick" it finishes tasks itself; with "mute" it reports nothing.
const standInScript = `mode=$1
report() { [ "$mode" = mute ] || tmux-ide agent report "$1"; }
while printf 'agent> ' && report idle && read -r line; do
	printf '%s\n' "$line" >>"$HOME/heard-$TMUX_IDE_AGENT"
	case $mode:$line in
	*:"exit "*) exit "${line#* }" ;;
	*:"be "*) report "${line#* }"; echo "now ${line#* }"; read -r line ;;
	*:"run "*) eval "${line#* }" ;;
	quick:*"task done "*) tmux-ide task done "${line##* }" ;;
	esac
done
`

const orchestratorOn = "orchestrator:\n  enabled: true\n"

// teammate declares a stand-in, with any more keys.
func teammate(title string, keys ...string) string {
	return standIn(title, "", append(keys, "role: teammate")...)
}

func standIn(title, mode string, keys ...string) string {
	return strings.Join(append(keys, "title: "+title, "command: sh ~/stand-in.sh "+mode), ", ")
}

// launchTeam launches a project, and waits until its agents are idle.
func (u user) launchTeam(config string) {
	u.T.Helper()
	u.Write(u.home("stand-in.sh"), standInScript)
	u.Launch(config)
	u.Await("the agents are idle", func() bool {
		return !slices.ContainsFunc(u.agents(), func(a plan.Agent) bool { return a.State != observe.Idle })
	})
}

func (u user) agents() []plan.Agent {
	u.T.Helper()
	return sandbox.JSON[[]plan.Agent](u.Sandbox, "agent", "list")
}

func (u user) awaitState(name string, state observe.AgentState) {
	u.T.Helper()
	u.Await(fmt.Sprintf("%s is %s", name, state), func() bool {
		return slices.ContainsFunc(u.agents(), func(a plan.Agent) bool { return a.Name == name && a.State == state })
	})
}

// heard returns the lines with some text that a stand-in has read. It goes by
// the title that it started with.
func (u user) heard(name, text string) (lines []string) {
	for line := range strings.Lines(u.Read(u.home("heard-" + name))) {
		if strings.Contains(line, text) {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

func (u user) awaitHeard(name, text string) {
	u.T.Helper()
	u.Await(fmt.Sprintf("%s has read %q", name, text), func() bool { return len(u.heard(name, text)) > 0 })
}

// catchUp returns once a stand-in has read all that the loop has for it so far.
func (u user) catchUp(name, pane string) {
	u.T.Helper()
	u.pass()
	marker := rand.Text()
	u.typeLine(pane, marker)
	u.awaitHeard(name, marker)
}

// prompted lists the tasks whose prompts a stand-in has been sent, in order.
func (u user) prompted(name string) (ids []string) {
	u.T.Helper()
	u.catchUp(name, u.Pane(name).ID)
	for _, line := range u.heard(name, " - for the details run: ") {
		if rest, isPrompt := strings.CutPrefix(line, "Task "); isPrompt {
			id, _, _ := strings.Cut(rest, ":")
			ids = append(ids, id)
		}
	}
	return ids
}

// taskFile is the part of a task that the tests look at.
type taskFile struct {
	Status, Assignee, WaitingFor, LastError string
	RetryCount                              int
	Attempts                                []struct{ Outcome string }
}

func (u user) task(id string) (found taskFile) {
	u.T.Helper()
	type listed struct {
		ID string
		taskFile
	}
	for _, task := range sandbox.JSON[[]listed](u.Sandbox, "task", "list") {
		if task.ID == id {
			found = task.taskFile
		}
	}
	return found
}

func (u user) awaitTask(id, status string) (task taskFile) {
	u.T.Helper()
	u.Await("task "+id+" is "+status, func() bool {
		task = u.task(id)
		return task.Status == status
	})
	return task
}

func (u user) create(title string, flags ...string) {
	u.T.Helper()
	u.IDE(append([]string{"task", "create", title}, flags...)...)
}
