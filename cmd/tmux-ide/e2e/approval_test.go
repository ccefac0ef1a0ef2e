package e2e

import (
	"testing"

	"tmux-ide/observe/journal"
)

// cloneAsTeammate commits the project, and returns a clone from which it can pull.
func (u user) cloneAsTeammate() user {
	u.commit()
	remote := user{u.Project("remote")}
	remote.git("clone", "-q", u.Dir, ".")
	u.git("remote", "add", "origin", remote.Dir)
	return remote
}

func (u user) pullFrom(remote user) {
	remote.commit()
	u.git("pull", "-q", "--no-rebase", "--no-edit", "origin", "main")
}

func TestPulledTaskWaitsForReconcile(t *testing.T) {
	u := newUser(t)
	u.Write("ide.yml", oneRow(worker)+orchestratorOn)
	remote := u.cloneAsTeammate()
	u.launchTeam(u.Read("ide.yml"))
	remote.create("Draft: do not start")
	u.pullFrom(remote)
	u.contains(u.awaitReason("001", "git brought it").Remedy, "reconcile")
	u.Await("a person is told", func() bool { return len(u.events(journal.Attention, "git brought task 001")) == 1 })
	u.contains(u.IDE("reconcile", "--dry-run"), "dispatch", "Draft: do not start")

	u.create("Mine")
	u.awaitTask("002", "done")
	u.as("Ann", "tmux-ide reconcile")
	u.killDaemon()
	equal(u, "prompts", u.prompted("Ann"), []string{"002"})
	u.IDE("reconcile")
	u.awaitTask("001", "done")
}

func TestPulledGoalWaitsForReconcile(t *testing.T) {
	u := newUser(t)
	u.Write("ide.yml", oneRow(teammate("Ann"))+orchestratorOn+"  dispatch_mode: goals\n")
	remote := u.cloneAsTeammate()
	u.launchTeam(u.Read("ide.yml"))
	remote.IDE("goal", "create", "Rewrite everything")
	u.pullFrom(remote)
	u.awaitReason("01", "git brought it")
	u.catchUp("Ann", u.Pane("Ann").ID)
	equal(u, "prompts", u.heard("Ann", "Rewrite everything"), nil)
	u.IDE("reconcile")
	u.awaitHeard("Ann", "Rewrite everything")
}

func TestLocalEditsApplyBesidePendingOnes(t *testing.T) {
	u := newUser(t)
	const kept, pulled = "title: Kept, command: cat", "title: Pulled, command: touch pulled"
	u.Write("ide.yml", oneRow(kept, "title: Mine, command: sort", "title: Changed, command: uniq"))
	remote := u.cloneAsTeammate()
	u.IDE("--detach")
	remote.Write("ide.yml", oneRow(pulled, "title: Mine, command: sort", "title: Changed, command: uniq"))
	u.pullFrom(remote)
	u.awaitReason("Pulled", "waits for reconcile")
	before := u.Pane("Kept")

	u.Write("ide.yml", oneRow(pulled, "title: Changed, command: echo run >changed; cat"))
	u.awaitFile("changed", "run\n")
	u.awaitParked("Mine")
	u.survive(map[string]int{before.ID: before.PID})
	equal(u, "the pulled command has run", u.Try("test", "-e", "pulled").Status, 1)
}
