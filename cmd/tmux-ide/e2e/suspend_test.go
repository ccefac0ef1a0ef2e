package e2e

import (
	"strconv"
	"syscall"
	"testing"
	"time"

	"tmux-ide/observe"
	"tmux-ide/observe/journal"
)

// suspendProcesses stops pids for duration, in order. It continues them in the same order, with
// a pause after the first so that it runs alone for a moment.
func (u user) suspendProcesses(duration time.Duration, pids ...int) {
	u.T.Helper()
	for _, pid := range pids {
		u.signal(pid, syscall.SIGSTOP)
	}
	time.Sleep(duration)
	u.signal(pids[0], syscall.SIGCONT)
	time.Sleep(200 * time.Millisecond)
	for _, pid := range pids[1:] {
		u.signal(pid, syscall.SIGCONT)
	}
}

func TestSuspensionRestartsNoAgent(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(u.claude("Ann")) + orchestratorOn + "  stall_timeout: 2000\n  heartbeat_timeout: 6000\n")
	u.create("Work [work]")
	u.AwaitScreen(u.Pane("Ann").ID, "esc to interrupt")
	u.pass()
	before := u.pids()
	// The agent's output stops with the tmux server, which also leaves the loop's calls unanswered.
	u.suspendProcesses(11*time.Second, u.daemonPID(), u.readServerPID())
	u.pass()
	u.survive(before)
	u.awaitState("Ann", observe.Working)
	equal(u, "restarts", u.events(journal.Reconcile, "restart-pane"), nil)
}

func (u user) readServerPID() int {
	pid, err := strconv.Atoi(u.Tmux("display-message", "-p", "#{pid}"))
	u.must(err)
	return pid
}

func TestSuspensionLosesNoWorker(t *testing.T) {
	c := newSite(t, oneRow(fleetAgent)+orchestratorOn+soonLost+fleetOn)
	c.launchAlone()
	worker := c.worker("w1")
	worker.hold()
	c.create("Work")
	id := worker.awaitHolding()
	c.suspendProcesses(7*time.Second, c.daemonPID(), worker.daemonPID())
	worker.release()
	equal(c.user, "attempts", len(c.awaitTask(id, "done").Attempts), 1)
}
