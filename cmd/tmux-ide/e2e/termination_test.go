package e2e

import (
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/shirou/gopsutil/v4/process"
)

// serverScript logs its signals to NAME.log and exits on none. It first logs whether its predecessor is alive.
const serverScript = `name=$1
for pid in $(cat "$name.pid" 2>/dev/null); do
	case $(ps -o stat= -p "$pid") in ""|Z*) ;; *) echo overlap >>"$name.log" ;; esac
done
for signal in HUP INT TERM; do trap "echo $signal >>$name.log" $signal; done
echo $$ >>"$name.pid"
while :; do sleep 0.1 & wait; done
`

// waitForPID returns the pid on line index of NAME.pid, and kills that process after the test.
func (u user) waitForPID(name string, index int) int {
	u.T.Helper()
	u.Await(name+" has started", func() bool { return strings.Count(u.Read(name+".pid"), "\n") > index })
	pid, err := strconv.Atoi(strings.Fields(u.Read(name + ".pid"))[index])
	u.must(err)
	u.T.Cleanup(func() {
		if isProcessAlive(pid) {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	})
	return pid
}

func isProcessAlive(pid int) bool {
	status, err := (&process.Process{Pid: int32(pid)}).Status()
	return err == nil && !slices.Contains(status, process.Zombie)
}

func TestEveryWayOfEndingACommandEscalates(t *testing.T) {
	t.Parallel()
	const server = "title: Server, command: sh server.sh server"
	for name, end := range map[string]func(u user){
		"stop":    func(u user) { u.IDE("stop") },
		"restart": func(u user) { u.IDE("restart", "--detach"); u.waitForPID("server", 1) },
		"changed command": func(u user) {
			u.Write("ide.yml", oneRow("title: Shell", server+" again"))
			u.waitForPID("server", 1)
			equal(u, "parked panes", u.titles("parked"), nil)
		},
		"daemon restart in mid-termination": func(u user) {
			u.Write("ide.yml", oneRow("title: Shell", server+" again"))
			u.awaitFile("server.log", "INT\n")
			u.IDE("daemon", "restart")
			u.waitForPID("server", 1)
		},
		"removal": func(u user) {
			u.Write("ide.yml", shells("Shell"))
			u.awaitParked("Server")
			u.awaitParked()
		},
		"prune with no daemon": func(u user) {
			u.Write("ide.yml", shells("Shell"))
			u.awaitParked("Server")
			u.IDE("daemon", "stop")
			u.IDE("prune")
			equal(u, "parked panes", u.titles("parked"), nil)
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.Write("server.sh", serverScript)
			u.Launch(oneRow("title: Shell", server))
			pid := u.waitForPID("server", 0)
			end(u)
			equal(u, "the server is alive", isProcessAlive(pid), false)
			equal(u, "signals", slices.Compact(strings.Fields(u.Read("server.log"))), []string{"INT", "TERM"})
		})
	}
}

func TestStopEndsBackgroundChildrenAndKeepsDetachedOnes(t *testing.T) {
	u := newUser(t)
	u.Write("sleep.sh", `echo $$ >>"$1.pid"; exec sleep 600`)
	u.Write("stubborn.sh", `trap '' HUP INT TERM; . ./sleep.sh`)
	u.Write("daemon.pl", `use POSIX; exit if fork; POSIX::setsid(); exec "sh", "sleep.sh", "daemon";`)
	u.Write("start.sh", "sh stubborn.sh orphan >/dev/null 2>&1 &\nperl daemon.pl\n")
	u.Launch(oneRow("title: Job, command: sh stubborn.sh job &", "title: Script, command: sh start.sh", "title: Shell"))
	shell := u.Pane("Shell").ID
	u.awaitPrompt(shell)
	u.typeLine(shell, "nohup sh sleep.sh nohup >/dev/null 2>&1 & cd . && nohup sh sleep.sh list >/dev/null 2>&1 &")
	pids := map[string]int{}
	for _, name := range []string{"job", "orphan", "daemon", "nohup", "list"} {
		pids[name] = u.waitForPID(name, 0)
	}
	u.IDE("stop")
	for name, expected := range map[string]bool{"job": false, "orphan": false, "daemon": true, "nohup": true, "list": true} {
		equal(u, name+" is alive", isProcessAlive(pids[name]), expected)
	}
}

func TestChangedCommandEndsItsBackgroundJob(t *testing.T) {
	u := newUser(t)
	u.Write("server.sh", serverScript)
	u.Launch(oneRow("title: Server, command: sh server.sh server &"))
	pid := u.waitForPID("server", 0)
	u.Write("ide.yml", oneRow("title: Server, command: sh server.sh server"))
	u.waitForPID("server", 1)
	equal(u, "the old server is alive", isProcessAlive(pid), false)
	equal(u, "the two overlapped", strings.Contains(u.Read("server.log"), "overlap"), false)
}

func TestExecAgentLeavesNoProcessBehind(t *testing.T) {
	u := newUser(t)
	u.Write("work.sh", "trap '' HUP INT; sleep 600 & echo $! >>child.pid")
	u.Launch(oneRow("title: Batch, agent: exec, command: sh work.sh") + orchestratorOn)
	u.create("First")
	u.create("Second")
	first := u.waitForPID("child", 0)
	u.waitForPID("child", 1)
	equal(u, "the first task's child is alive", isProcessAlive(first), false)
}

func TestStopEndsGroupedSessionsAndKeepsLinkedWindows(t *testing.T) {
	u := newUser(t)
	u.Write("sleep.sh", `echo $$ >>"$1.pid"; exec sleep 600`)
	u.Launch("name: shop\n" + oneRow("title: Server, command: sh sleep.sh server"))
	u.Tmux("new-session", "-d", "-s", "second-screen", "-t", "shop")
	u.Tmux("new-session", "-d", "-s", "notes", "-c", u.Dir, "sh sleep.sh notes")
	u.Tmux("link-window", "-d", "-s", "notes:", "-t", "shop:9")
	server, notes := u.waitForPID("server", 0), u.waitForPID("notes", 0)
	u.IDE("stop")
	equal(u, "sessions", u.Tmux("list-sessions", "-F", "#{session_name}"), "notes")
	equal(u, "alive: server, notes", []bool{isProcessAlive(server), isProcessAlive(notes)}, []bool{false, true})
}

func TestRestartFromInsideAPaneCompletes(t *testing.T) {
	u := newUser(t)
	u.Launch(oneRow("title: Server, command: echo run >>ran; cat", "title: Shell, command: echo ready"))
	u.awaitFile("ran", "run\n")
	shell := u.Pane("Shell").ID
	u.awaitShell(shell)
	u.typeLine(shell, "tmux-ide restart --detach")
	u.awaitFile("ran", "run\nrun\n")
}

func TestStopWithTheLoopInAPane(t *testing.T) {
	u := newUser(t)
	u.Write("ide.yml", oneRow("title: Loop, command: tmux-ide reconcile --watch"))
	u.IDE("reconcile")
	u.Await("the pane's loop watches the project", func() bool { return u.status().Daemon.Healthy })
	u.IDE("stop")
	equal(u, "running", u.status().Running, false)
}
