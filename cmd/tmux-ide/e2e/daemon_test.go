package e2e

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/schema"
)

func (u user) awaitOneControlClient() {
	u.T.Helper()
	u.Await("one control client is attached", func() bool {
		return strings.Count(u.Tmux("list-clients", "-F", "#{client_control_mode}"), "1") == 1
	})
}

func (u user) awaitNewDaemon(old int) {
	u.T.Helper()
	u.Await("another daemon watches the project", func() bool {
		pid := u.daemonPID()
		return pid != 0 && pid != old && u.status().Daemon.Healthy
	})
}

func (u user) killDaemon() {
	u.T.Helper()
	pid := u.daemonPID()
	u.signal(pid, syscall.SIGKILL)
	u.awaitNewDaemon(pid)
}

func TestDaemonOutlivesStop(t *testing.T) {
	u := newUser(t)
	equal(u, "daemon before a launch", u.daemonPID(), 0)
	u.Launch(shells("A"))
	pid := u.daemonPID()
	for range 3 {
		u.IDE("stop")
		u.Write("ide.yml", shells("A"))
		equal(u, "running", u.pass().Running, false)
		u.IDE("--detach")
		u.Write("ide.yml", shells("A", "B"))
		u.awaitTitles("A", "B")
	}
	equal(u, "daemon", u.daemonPID(), pid)
}

func TestKilledSessionStaysDown(t *testing.T) {
	u := newUser(t)
	u.Tmux("new-session", "-d", "-s", "theirs", ";", "set-option", "-g", "detach-on-destroy", "off")
	u.Launch(shells("A"))
	u.Tmux("kill-session", "-t", "=project")
	u.Write("ide.yml", shells("A", "B"))
	equal(u, "running", u.pass().Running, false)
	u.IDE("daemon", "restart")
	equal(u, "sessions", u.sessions(), []string{"theirs"})
	u.Await("no client is left", func() bool { return u.Tmux("list-clients") == "" })
}

func TestServerSurvivesAClientThatOutlivesItsSession(t *testing.T) {
	u := newUser(t)
	u.Tmux("new-session", "-d", "-s", "other", "cat", "-")
	u.Launch(shells("A"))
	u.pass()
	client, err := strconv.Atoi(u.Tmux("list-clients", "-F", "#{client_pid}"))
	u.must(err)
	u.signal(client, syscall.SIGSTOP)
	defer func() { _ = syscall.Kill(client, syscall.SIGKILL) }()            // the daemon may have ended it
	u.Tmux("kill-session", "-t", "=project", ";", "run-shell", "sleep 1.2") // past the timer of subscriptions
	equal(u, "sessions", u.Tmux("list-sessions", "-F", "#S"), "other")
}

func TestDaemonComesBackAfterKill(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(teammate("Ann")) + orchestratorOn)
	u.create("First")
	u.create("Second")
	u.awaitHeard("Ann", "Task 001")
	before := u.pids()
	u.killDaemon()
	u.killDaemon()
	u.Write("ide.yml", oneRow(teammate("Ann"), "title: New")+orchestratorOn)
	u.awaitTitles("Ann", "New")
	u.IDE("task", "done", "001")
	u.awaitHeard("Ann", "Task 002")
	equal(u, "prompts", u.prompted("Ann"), []string{"001", "002"})
	u.survive(before)
}

func TestDaemonKilledDuringAFloodLeavesNoClient(t *testing.T) {
	u := newUser(t)
	const flood = "title: Flood, role: teammate, command: 'while seq 2000; do sleep 0.02; done'"
	u.Launch(oneRow(flood))
	for range 3 {
		u.AwaitScreen(u.Pane("Flood").ID, "2000")
		u.killDaemon()
		u.awaitOneControlClient()
	}

	// A daemon that had stopped reading leaves tmux with output that it cannot deliver.
	u.openTerminal("tmux-ide attach")
	pid := u.daemonPID()
	func() {
		u.signal(pid, syscall.SIGSTOP)
		defer u.signal(pid, syscall.SIGKILL)
		u.AwaitScreen(u.Tmux("new-window", "-d", "-P", "-F", "#{pane_id}", "seq 50000; cat"), "50000")
	}()
	u.awaitNewDaemon(pid)
	u.awaitOneControlClient()
}

func TestDaemonIsReplacedWithItsProgram(t *testing.T) {
	u := newUser(t)
	program := filepath.Join(u.Base, "tmux-ide")
	install := func() {
		u.Run("cp", sandbox.Program(), program+".new")
		u.must(os.Rename(program+".new", program))
	}
	install()
	u.Write("ide.yml", shells("A"))
	u.Run(program, "--detach")
	before, pid := u.pids(), u.daemonPID()
	install()
	u.awaitNewDaemon(pid)

	// So does a launch by a copy that is installed somewhere else.
	pid = u.daemonPID()
	u.IDE("--detach")
	u.awaitNewDaemon(pid)
	u.Write("ide.yml", shells("A", "B"))
	u.awaitTitles("A", "B")
	u.survive(before)
}

func TestDaemonStopLeavesThePanes(t *testing.T) {
	u := newUser(t)
	u.Launch(shells("A"))
	before := u.pids()
	u.IDE("daemon", "stop")
	u.Write("ide.yml", shells("A", "B"))
	u.contains(u.IDE("status"), "not watched", "create-pane")
	u.contains(u.IDE("explain", "B"), "nothing is watching")
	equal(u, "daemon", u.daemonPID(), 0)
	equal(u, "panes", u.pids(), before)
	u.IDE("daemon", "restart")
	u.awaitTitles("A", "B")
}

func TestProjectRunsOnOneServer(t *testing.T) {
	u := newUser(t)
	u.Launch(shells("A"))
	elsewhere := user{u.Project("project")}
	elsewhere.Setenv("TMUX_TMPDIR", u.Home)
	t.Cleanup(func() {
		elsewhere.Try("tmux-ide", "daemon", "stop")
		elsewhere.Try("tmux", "kill-server")
	})
	u.contains(elsewhere.refused(schema.CodeConflict, "--detach"), "another tmux server")

	// That one has a pane with the same id.
	pane := u.Pane("A").ID
	elsewhere.Tmux("new-session", "-d", "echo foreign; cat")
	u.awaitPrompt(pane)
	u.typeLine(pane, "echo ours")
	elsewhere.IDE("wait", "output", "A", "^ours$")
	api := elsewhere.Serve()
	api.Follow("/api/project/project/screens", "").Until("screen", "ours")
	equal(u, "a key for a title", api.Try("POST /api/project/project/inject", `{"paneId": "A", "key": "8"}`).Status, 404)
	sandbox.Call[struct{}](api, "POST /api/project/project/inject", `{"paneId": "`+pane+`", "key": "7"}`)
	u.Await("the key has arrived", func() bool { return strings.HasSuffix(strings.TrimSpace(u.Screen(pane)), " 7") })
}
