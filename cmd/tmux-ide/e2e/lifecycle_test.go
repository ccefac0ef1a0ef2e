package e2e

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe/journal"
	"tmux-ide/reconcile"
	"tmux-ide/schema"
)

func TestStopReleasesTasks(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(teammate("Ann"), "title: Shell") + orchestratorOn)
	u.create("Work")
	u.awaitHeard("Ann", "Task 001")
	u.IDE("stop")
	task := u.task("001")
	equal(u, "the task", task.Status+" "+task.Attempts[0].Outcome, "todo released")
	equal(u, "sessions", u.sessions(), nil)
	for _, command := range []string{"stop", "attach", "pause", "resume", "prune"} {
		u.refused(schema.CodeNotRunning, command)
	}
}

func TestRestart(t *testing.T) {
	u := newUser(t)
	config := oneRow("title: A, command: echo run >>ran; cat", "title: Shell")
	u.Launch(config)
	u.awaitFile("ran", "run\n")
	u.IDE("restart", "--detach")
	u.awaitFile("ran", "run\nrun\n")

	// From one of its own panes, which it closes on the way.
	shell := u.Pane("Shell").ID
	u.awaitPrompt(shell)
	u.typeLine(shell, sandbox.Program()+" restart")
	u.awaitFile("ran", "run\nrun\nrun\n")
	u.Await("it is watched", func() bool { return u.status().Daemon.Healthy })

	before := u.pids()
	u.Write("ide.yml", "rows: 7\n")
	u.refused(schema.CodeInvalidConfig, "restart")
	equal(u, "panes", u.pids(), before)
}

func TestBefore(t *testing.T) {
	u := newUser(t)
	u.Write("ide.yml", "before: echo no docker; exit 4\n"+shells("A"))
	result := u.Try("tmux-ide", "--detach")
	equal(u, "exit status", result.Status, 1)
	u.contains(result.Stderr, "no docker", "before command failed")
	equal(u, "sessions", u.sessions(), nil)

	config := "before: echo before >>order\n" + oneRow("title: A, command: echo pane >>order; cat")
	u.Write("ide.yml", config)
	u.must(os.Mkdir(u.Path("deep"), 0o700))
	user{u.Project("project/deep")}.IDE("--detach")
	u.awaitFile("order", "before\npane\n")
	u.Write("ide.yml", config+"  - panes: [{title: B}]\n")
	u.Pane("B")
	u.IDE("reconcile")
	equal(u, "order", u.Read("order"), "before\npane\n")
}

func TestAttachAndSwitch(t *testing.T) {
	u := newUser(t)
	other := user{u.Project("other")}
	other.Write("ide.yml", shells("B"))
	u.Launch(shells("A"))
	type listed struct {
		Name, Dir string
		Attached  bool
	}
	list := func() []listed { return sandbox.JSON[struct{ Sessions []listed }](u.Sandbox, "ls").Sessions }
	equal(u, "sessions", list(), []listed{{"project", u.Dir, false}})

	u.Write("ide.yml", "rows: 7\n") // attach works all the same
	term := u.openTerminal("tmux-ide attach")
	a := u.Pane("A").ID
	u.awaitPrompt(a)
	u.typeLine(a, sandbox.Program()+" ../other")
	u.Await("the person is switched", func() bool { return term.session() == "other" })
	equal(u, "sessions", list(), []listed{{"other", other.Dir, true}, {"project", u.Dir, false}})
	other.Write("ide.yml", shells("B", "C"))
	term.await("─ C ─")
}

func TestOrchAndInspect(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(teammate("Ann", "focus: true"), "title: Shell") + orchestratorOn)
	for range 3 {
		u.create("Work")
	}
	u.awaitHeard("Ann", "Task 001")
	u.IDE("task", "done", "001")
	u.awaitHeard("Ann", "Task 002")
	type orchestration struct {
		Running bool
		Agents  []struct{ Name, CurrentTask string }
		Tasks   struct {
			InProgress, RecentlyDone []reconcile.TaskRef
			Pending                  int
		}
	}
	o := sandbox.JSON[orchestration](u.Sandbox, "orch")
	equal(u, "running", o.Running, true)
	equal(u, "work", []string{o.Agents[0].CurrentTask, o.Tasks.InProgress[0].Assignee, o.Tasks.RecentlyDone[0].ID}, []string{"002", "Ann", "001"})
	equal(u, "pending", o.Tasks.Pending, 1)
	u.contains(u.IDE("orch"), "Orchestrator: running", "1 todo, 1 in-progress, 1 done")
	u.contains(u.IDE("inspect"), "running, with 2 panes", "generic", "on-failure")
	u.contains(u.IDE("inspect", "--json"), `"valid": true`, `"focus": "Ann"`, `"panes": 2`)

	u.Write("ide.yml", "rows: 7\n")
	u.contains(u.IDE("inspect", "--json"), `"valid": false`)
}

func TestEventsFollow(t *testing.T) {
	u := newUser(t)
	u.Write("ide.yml", shells("A"))
	cmd, output := u.background("events", "--follow", "--json")
	u.launchTeam(oneRow(standIn("Ann", "quick", "role: teammate")) + orchestratorOn)
	u.create("Work")
	u.Await("the completion is printed", func() bool { return strings.Contains(u.Read(output), `"completion"`) })
	u.IDE("stop")
	u.must(cmd.Process.Signal(os.Interrupt))
	u.must(cmd.Wait())
	var followed []journal.Event
	for line := range strings.Lines(u.Read(output)) {
		var event journal.Event
		u.must(json.Unmarshal([]byte(line), &event))
		followed = append(followed, event)
	}
	equal(u, "events", followed, sandbox.JSON[[]journal.Event](u.Sandbox, "events"))
	u.contains(u.IDE("events", "-n", "1"), "session_end")
}

func TestEveryCommandPrintsJSONAndHasExamples(t *testing.T) {
	u := newUser(t)
	u.Write("ide.yml", "before: echo noise\nunknown: key\n"+shells("A"))
	looks := []string{"status", "inspect", "ls", "orch", "events", "agent list", "explain A", "validate", "reconcile --dry-run", "daemon status", "daemon logs", "task list"}
	acts := []string{"start", "attach", "reconcile", "pause", "resume", "prune", "restart", "daemon restart", "task create Work", "dispatch 1"}
	for _, commands := range [][]string{looks, acts, looks, {"stop", "daemon stop"}} {
		for _, command := range commands {
			if value := sandbox.JSON[json.RawMessage](u.Sandbox, strings.Fields(command)...); !strings.ContainsAny(string(value[:1]), "{[") {
				t.Errorf("%s prints %s", command, value)
			}
			u.contains(u.IDE(append(strings.Fields(command), "--help")...), "Examples:")
		}
	}
	user{u.Project("empty")}.refused(schema.CodeConfigNotFound, "--detach")
	u.refused(schema.CodeUsage, "status", "--no-such-flag")
}

func TestDemoWithoutATerminal(t *testing.T) {
	u := newUser(t)
	u.contains(u.IDE("demo"), "stand-in", "Task 001 went to Backend", "VAL-004 is failing", "Task 006 was finished", "VAL-004 is passing", "the mission is complete")
	equal(u, "sessions on the user's server", u.sessions(), nil)
	equal(u, "files", len(u.files()), 1) // the empty project folder
}
