package e2e

import (
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"tmux-ide/observe"
	"tmux-ide/observe/journal"
	"tmux-ide/schema"
)

// execScript keeps its prompt, and does as the task's title says.
const execScript = `tee "prompt-$TMUX_IDE_TASK"
eval "$TMUX_IDE_TASK_TITLE"
`

const markers = "done_marker: AGENT_DONE, blocked_marker: AGENT_BLOCKED"

func TestExecAgent(t *testing.T) {
	t.Parallel()
	for _, shell := range []string{"bash", "zsh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			u := newUser(t)
			u.UseShell(shell)
			u.launchTeam(oneRow("title: Run, agent: exec, command: "+u.script("exec.sh", execScript)) + orchestratorOn)
			u.create("echo disk $((50+50))% full; exit 3", "--max-retries", "0")
			u.create("true", "-d", "It's $(touch ran)\nand a second line")
			u.awaitTask("002", "done")
			u.contains(u.awaitTask("001", "review").LastError, "status 3", "disk 100% full")
			u.contains(u.Read("prompt-002"), "It's $(touch ran)\nand a second line", "tmux-ide task done 002")
			equal(u, "the description was run", u.Try("test", "-e", "ran").Status, 1)
			u.refused(schema.CodeUsage, "send", "Run", "Hello")
		})
	}
}

func TestExecAgentMarkers(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow("title: Run, agent: exec, "+markers+", command: "+u.script("exec.sh", execScript)) + orchestratorOn)
	const rules = "End with\nAGENT_DONE\nor else with\nAGENT_BLOCKED\nand the reason."
	u.create("echo AGENT_DONE; exit 1", "-d", rules)
	u.create("echo AGENT_BLOCKED: no password", "-d", rules)
	u.create("exit 4", "-d", rules, "--max-retries", "0")
	u.contains(u.awaitTask("003", "review").LastError, "status 4")
	equal(u, "the first task", u.task("001").Status, "done")
	blocked := u.task("002")
	equal(u, "the second", blocked.WaitingFor, "human")
	u.contains(blocked.LastError, "AGENT_BLOCKED: no password")
}

func TestGenericAgentMarkers(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(teammate("Ann", markers)) + orchestratorOn)
	pane := u.Pane("Ann").ID
	u.create("First")
	u.create("Second")
	u.awaitHeard("Ann", "Task 001")

	// The terminal echoes the message, and then the stand-in repeats it.
	u.tell("Ann", "AGENT_DONE is what to print at the end")
	u.typeLine(pane, `run tail -n 2 ~/heard-Ann | head -n 1; echo "and so" on`)
	u.Await("the echo is in the log", func() bool { return strings.Contains(u.IDE("logs"), "and so on") })
	u.pass()
	equal(u, "after an echo", u.task("001").Status, "in-progress")

	u.typeLine(pane, "run echo AGENT_BLOCKED: no password")
	u.awaitState("Ann", observe.Blocked)
	u.awaitEvent(journal.AgentBlocked, "no password")
	u.typeLine(pane, "run echo AGENT_DONE")
	u.awaitHeard("Ann", "Task 002")
	equal(u, "the first task", u.task("001").Status, "done")
	u.catchUp("Ann", pane)
	equal(u, "the second", u.task("002").Status, "in-progress")
}

// recorder is the process that writes the log of the project's one agent.
func (u user) recorder() (pid int) {
	u.T.Helper()
	server := u.Tmux("display-message", "-p", "#{pid}")
	for line := range strings.Lines(u.Run("ps", "-A", "-ww", "-o", "pid=,ppid=,args=")) {
		if fields := strings.Fields(line); fields[1] == server && strings.Contains(line, "logs --record "+u.Base) {
			pid, _ = strconv.Atoi(fields[0])
		}
	}
	return pid
}

func TestLateMarkerDoesNotFinishTheNextTask(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(teammate("Ann", markers)) + orchestratorOn)
	pane := u.Pane("Ann").ID
	u.create("First")
	u.create("Second")
	u.Await("the prompt is in the log", func() bool { return strings.Contains(u.IDE("logs"), "Task 001") })
	u.awaitState("Ann", observe.Idle)

	recorder := u.recorder()
	u.signal(recorder, syscall.SIGSTOP) // as a loaded machine may hold it up
	defer func() { _ = syscall.Kill(recorder, syscall.SIGCONT) }()
	u.typeLine(pane, "run report working; tmux-ide task done 001 >/dev/null; echo AGENT_$(echo DONE)")
	u.AwaitScreen(pane, "AGENT_DONE")
	u.pass()
	u.signal(recorder, syscall.SIGCONT)

	u.Await("the next prompt is in the log", func() bool { return strings.Contains(u.IDE("logs"), "Task 002") })
	u.catchUp("Ann", pane)
	equal(u, "the second task", u.task("002").Status, "in-progress")
}

func TestLateMarkerOutweighsAnExitStatus(t *testing.T) {
	u := newUser(t)
	command := u.script("gives-up.sh", "echo begun; while [ ! -e go ]; do sleep 0.1; done; echo AGENT_BLOCKED: no password; seq 9")
	u.Launch(oneRow("title: Ann, agent: exec, "+markers+", command: "+command) + orchestratorOn)
	u.create("First")
	u.Await("its start is in the log", func() bool { return strings.Contains(u.IDE("logs"), "begun") })

	recorder := u.recorder()
	u.signal(recorder, syscall.SIGSTOP)
	defer func() { _ = syscall.Kill(recorder, syscall.SIGCONT) }()
	u.Write("go", "")
	u.AwaitScreen(u.Pane("Ann").ID, "AGENT_BLOCKED")
	time.Sleep(time.Second) // for an exit status to count, if it is going to
	u.signal(recorder, syscall.SIGCONT)

	u.Await("the attempt has ended", func() bool { return u.task("001").Status != "in-progress" })
	u.contains(u.task("001").LastError, "no password")
}

func TestMarkerCountsAgainAfterTheScreenIsCleared(t *testing.T) {
	u := newUser(t)
	command := u.script("clears.sh", `while printf 'agent> ' && read -r line; do printf '\033[H\033[JAGENT_DONE\n'; done`)
	u.launchTeam(oneRow(`title: Ann, ready: "^agent> $", `+markers+", command: "+command) + orchestratorOn)
	u.create("First")
	u.create("Second")
	u.awaitTask("002", "done")
}
