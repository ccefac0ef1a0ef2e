package e2e

import (
	"os"
	"testing"
)

func TestStashedCommandWaitsForReconcile(t *testing.T) {
	u := newUser(t)
	u.Write("ide.yml", shells("A"))
	u.commit()
	u.Write("ide.yml", oneRow("title: A", "title: Stashed, command: cat"))
	u.git("stash")
	u.IDE("--detach")
	u.git("stash", "pop")
	u.pass()
	u.awaitReason("Stashed", "waits for reconcile")
	equal(u, "panes", u.titles("main"), []string{"A"})
}

func TestOwnEditAppliesWhileGitHoldsItsLock(t *testing.T) {
	u := newUser(t)
	u.Write("ide.yml", shells("A"))
	u.commit()
	u.IDE("--detach")
	u.Write(".git/index.lock", "") // as while a commit message is being written
	u.Write("ide.yml", oneRow("title: A", "title: Mine, command: cat"))
	u.awaitTitles("A", "Mine")
}

func TestAgentCannotFinishAnotherBranchsTask(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(teammate("Ann")) + orchestratorOn)
	u.create("Mine")
	u.awaitHeard("Ann", "Task 001")
	u.IDE("pause")
	u.Write(".tasks/tasks/001-mine.json", `{"id": "001", "title": "Theirs"}`)
	pane := u.Pane("Ann").ID
	u.typeLine(pane, "run tmux-ide task done 001")
	u.AwaitScreen(pane, "its file now holds another")
	equal(u, "status", u.task("001").Status, "todo")
}

func TestAgentFinishesItsTaskBeforeItBecomesSomethingElse(t *testing.T) {
	t.Parallel()
	for name, becomes := range map[string]string{"no role": standIn("Ann", ""), "another program": "title: Logs, command: cat"} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.launchTeam(oneRow(teammate("Ann")) + orchestratorOn)
			u.create("Work")
			u.awaitHeard("Ann", "Task 001")
			pane := u.Pane("Ann").ID
			u.Write("ide.yml", oneRow(becomes)+orchestratorOn)
			u.pass()
			u.pass()
			u.typeLine(pane, "run tmux-ide task done 001")
			task := u.awaitTask("001", "done")
			equal(u, "assignee", task.Assignee, "Ann")
			equal(u, "attempts", len(task.Attempts), 1)
			u.Await("it is no agent", func() bool { return len(u.agents()) == 0 })
		})
	}
}

func TestMovedProjectCanBeStopped(t *testing.T) {
	u := newUser(t)
	u.Launch("name: shop\n" + shells("A"))
	old := u.Dir
	u.Dir += "-moved"
	u.must(os.Rename(old, u.Dir))
	u.contains(u.IDE("--detach"), "is running")
	u.IDE("stop", old)
	u.IDE("--detach")
	u.awaitTitles("A")
}

func TestRcFilesBackgroundJobDoesNotKeepACrashedAgentDown(t *testing.T) {
	u := newUser(t)
	u.Write(u.home(".bashrc"), "sleep 600 &\n")
	u.launchTeam(oneRow(teammate("Ann")))
	pane := u.Pane("Ann")
	u.typeLine(pane.ID, "exit 3")
	u.Await("it is started again", func() bool { return u.Pane("Ann").PID != pane.PID })
}
