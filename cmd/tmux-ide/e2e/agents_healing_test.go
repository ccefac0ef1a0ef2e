package e2e

import (
	"strconv"
	"syscall"
	"testing"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe"
	"tmux-ide/observe/journal"
	"tmux-ide/schema"
)

func TestEscalation(t *testing.T) {
	u := newUser(t)
	team := oneRow(u.claude("Ann")+", specialty: docs", standIn("Bob", "quick", "role: teammate"))
	u.launchTeam(team + orchestratorOn + "  stall_timeout: 500\n")
	u.create("Work", "--specialty", "docs")
	u.awaitEvent(journal.Attention, "despite nudges and a restart")
	u.apply(team + orchestratorOn)
	equal(u, "Ann's prompts", u.openings("Ann"), []string{firstPrompt, firstReminder, firstReminder, firstPrompt})
	starts := u.took("Ann", tookStart)
	equal(u, "Ann's starts", starts, []taken{starts[0], starts[0]})

	u.awaitHeard("Bob", "Task 001")
	task := u.awaitTask("001", "done")
	equal(u, "who finished it", task.Assignee, "Bob")
	equal(u, "retries spent", task.RetryCount, 1)
}

func TestAgentIsRestartedWhenItsHeartbeatsStop(t *testing.T) {
	u := newUser(t)
	team := oneRow(teammate("Beats"), teammate("Once"), teammate("Asks"), teammate("Waits"))
	u.launchTeam(team + orchestratorOn)
	for name, reports := range map[string]string{"Beats": "working working", "Once": "working", "Asks": "blocked blocked", "Waits": "limited limited"} {
		u.create("Work", "-a", name)
		u.awaitHeard(name, "Task 00")
		u.typeLine(u.Pane(name).ID, "run for s in "+reports+"; do report $s; done; echo all $((1+1)) said; read -r line")
		u.AwaitScreen(u.Pane(name).ID, "all 2 said")
	}
	before := u.pids()
	delete(before, u.Pane("Beats").ID)
	u.apply(team + orchestratorOn + "  heartbeat_timeout: 1\n")
	u.awaitEvent(journal.Reconcile, "Beats: it has sent no heartbeat")
	u.apply(team + impatient)
	u.survive(before)
	for _, name := range []string{"Once", "Asks", "Waits"} {
		equal(u, "what befell "+name, append(u.events(journal.Stall, name), u.events(journal.Retry, name)...), nil)
	}
}

// beat sends two heartbeats for an agent, as a hook of the user's own would.
func (u user) beat(name string) {
	u.T.Helper()
	for range 2 {
		u.Run("env", "TMUX_IDE_ROOT="+u.Dir, "TMUX_IDE_INCARNATION="+u.Read(u.home("incarnation-"+name)), "tmux-ide", "agent", "report", "working")
	}
}

// beating declares a mimic for which beat can report.
func (u user) beating(name string) string {
	script := `printf %s "$TMUX_IDE_INCARNATION" >~/incarnation-` + name + "\nexec " + u.mimicProgram("claude") + ` "$@"`
	return "title: " + name + ", agent: claude, command: " + u.script(name+".sh", script)
}

func TestHeartbeatsEndWithTheTurn(t *testing.T) {
	u := newUser(t)
	team := oneRow(u.beating("Ann"))
	u.launchTeam(team + orchestratorOn)
	release := u.occupy("Ann")
	u.beat("Ann")
	release()
	u.awaitState("Ann", observe.Idle)
	before := u.pids()
	u.apply(team + impatient)
	u.survive(before)
	u.occupy("Ann")
	u.pass()
	u.survive(before)
}

func TestHungAgentIsRestartedInItsConversation(t *testing.T) {
	u := newUser(t)
	team := oneRow(u.claude("Ann"))
	u.launchTeam(team + orchestratorOn)
	u.create("Work [hang]", "--max-retries", "0")
	u.AwaitScreen(u.Pane("Ann").ID, "esc to interrupt")
	u.Write("ide.yml", team+orchestratorOn+"  stall_timeout: 300\n  heartbeat_timeout: 1000\n")
	u.contains(u.awaitTask("001", "review").LastError, "stood still")
	starts := u.awaitTook("Ann", tookStart, 3)
	equal(u, "conversation", starts[2].Conversation, starts[0].Conversation)
}

func TestFreshAfterTasks(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(u.claude("Ann"), standIn("Bob", "quick", "role: teammate")) + orchestratorOn + "  fresh_after_tasks: 2\n")
	for _, name := range []string{"Ann", "Ann", "Ann", "Bob", "Bob", "Bob"} {
		u.create("Work [finish]", "-a", name)
	}
	u.awaitTask("003", "done")
	u.awaitTask("006", "done")
	prompts := u.took("Ann", tookPrompt)
	same := func(i int) bool { return prompts[i].Conversation == prompts[0].Conversation }
	equal(u, "in the first conversation", []bool{same(1), same(2)}, []bool{true, false})
	equal(u, "Ann's commands", texts(u.took("Ann", tookCommand)), []string{"/clear"})
	equal(u, "restarts of an agent with no such command", len(u.events(journal.Reconcile, "restart-pane Bob: fresh_after_tasks")), 1)
	equal(u, "Bob's prompts", u.prompted("Bob"), []string{"004", "005", "006"})
}

func TestAgentRestart(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(u.claude("Ann"), "title: Shell") + orchestratorOn)
	u.create("Work [hang]")
	pane := u.Pane("Ann").ID
	u.AwaitScreen(pane, "esc to interrupt")
	u.pass()
	equal(u, "result", sandbox.JSON[map[string]string](u.Sandbox, "agent", "restart", "ann"), map[string]string{"restarted": "Ann"})
	prompts := u.awaitTook("Ann", tookPrompt, 2)
	equal(u, "conversation", prompts[1].Conversation, prompts[0].Conversation)

	u.IDE("agent", "restart", "Ann", "--fresh")
	prompts = u.awaitTook("Ann", tookPrompt, 3)
	equal(u, "--fresh resumed the conversation", prompts[2].Conversation == prompts[0].Conversation, false)
	equal(u, "retries spent", u.task("001").RetryCount, 0)
	u.refused(schema.CodeUsage, "agent", "restart", "Shell")
}

func TestRestoreLeavesAStoppedProjectDown(t *testing.T) {
	u := newUser(t)
	other, stopped := user{u.Project("other")}, user{u.Project("stopped")}
	for _, project := range []user{u, other, stopped} {
		project.Launch(shells("A"))
	}
	stopped.IDE("stop")
	restore := func(flags ...string) (sessions []string) {
		for _, project := range sandbox.JSON[restoreResult](u.Sandbox, append([]string{"restore"}, flags...)...).Restored {
			sessions = append(sessions, project.Session)
		}
		return sessions
	}
	equal(u, "restored while they run", restore(), nil)

	server, err := strconv.Atoi(u.Tmux("display-message", "-p", "#{pid}"))
	u.must(err)
	u.signal(server, syscall.SIGKILL)
	u.Await("the daemon has let go", func() bool { return !u.status().Daemon.Healthy && !other.status().Daemon.Healthy })
	equal(u, "a dry run", restore("--dry-run"), []string{"other", "project"})
	equal(u, "panes after a dry run", u.Panes(), nil)
	equal(u, "restored", restore(), []string{"other", "project"})
	equal(u, "sessions", u.sessions(), []string{"other", "project"})
	equal(u, "watched", other.status().Daemon.Healthy, true)
}

func TestTimeAtADialogIsNoMissedHeartbeat(t *testing.T) {
	u := newUser(t)
	team := oneRow(teammate("Ann"))
	u.launchTeam(team + orchestratorOn)
	pane := u.Pane("Ann").ID
	u.typeLine(pane, "run report working; report working; echo all $((1+1)) said; read -r line")
	u.AwaitScreen(pane, "all 2 said")
	lastBeat := time.Now()
	u.Tmux("set-option", "-p", "-t", pane, "@agent_state", "blocked")
	u.apply(team + orchestratorOn + "  heartbeat_timeout: 5000\n")
	u.Await("the timeout has passed", func() bool { return time.Since(lastBeat) > 5*time.Second })
	before := u.pids()
	u.Tmux("set-option", "-pu", "-t", pane, "@agent_state")
	u.pass()
	u.survive(before)
}
