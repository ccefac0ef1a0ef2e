package e2e

import (
	"os"
	"testing"

	"tmux-ide/observe/journal"
	"tmux-ide/schema"
)

func TestAgentKeepsItsWorktree(t *testing.T) {
	u := newCoders(t)
	u.launchCoders(1, oneRow(coder("Ann", "id: one", "scope: src"))+worktreesOn)
	u.create("Work")
	u.awaitHeard("Ann", "Task 001")
	u.have("Ann", "save src/first first; echo draft >src/draft")

	u.Write("ide.yml", oneRow(coder("Zoe", "id: one", "scope: src"))+worktreesOn)
	u.Await("the task is Zoe's", func() bool { return u.task("001").Assignee == "Zoe" })
	u.typeLine(u.Pane("Zoe").ID, "run save stray stray")
	u.AwaitScreen(u.Pane("Zoe").ID, "your scope is src")

	u.Write(u.home("work/001"), "rm stray; tmux-ide commit -m second .\n")
	u.IDE("agent", "restart", "Zoe")
	u.awaitTask("001", "done")
	u.shows(subjects+"; ls src .worktrees", "Work first second .worktrees: one src: draft first")
}

func TestAgentStartsOnceItsWorktreeIsSetUp(t *testing.T) {
	u := newCoders(t)
	u.Launch(oneRow(coder("Ann")) + worktreesOn + "  worktree_setup: cat ~/installed\n")
	u.awaitReason("Ann", "worktree_setup failed")
	u.refused(schema.CodeTimeout, "wait", "agent", "Ann", "--timeout", "0.2")
	u.Write(u.home("installed"), "")
	u.IDE("reconcile")
	u.IDE("wait", "agent", "Ann")
}

func TestWorktreeThatIsDeletedByHand(t *testing.T) {
	u := newCoders(t)
	u.launchCoders(1, oneRow(coder("Ann"))+worktreesOn)
	u.create("Work")
	u.awaitHeard("Ann", "Task 001")
	u.have("Ann", "save b.txt first")
	u.Write(u.home("work/001"), "test -e b.txt && save c.txt second\n")
	u.must(os.RemoveAll(u.Path(".worktrees")))
	u.pass()
	equal(u, "retries", u.awaitTask("001", "done").RetryCount, 0)
	u.shows(subjects, "Work first second")
}

func TestRemovedAgentsUnmergedWorkIsKept(t *testing.T) {
	u := newCoders(t)
	u.launchCoders(3, oneRow(coder("Ann"), coder("Bob"), coder("Cy"))+worktreesOn)
	u.have("Bob", "echo draft >draft")
	u.Write("ide.yml", oneRow(coder("Ann"))+worktreesOn)
	u.awaitTitles("Ann")
	u.IDE("prune")
	u.awaitReason(".worktrees/bob", "it is kept: it has uncommitted changes: draft")
	u.awaitShown("ls .worktrees", "ann bob")

	u.assign("001", once("save b.txt one; false"))
	u.awaitShown(subjects+"tmux-ide/001", "Work one")
	u.have("Ann", "echo left >left")
	u.IDE("task", "update", "1", "-s", "done")
	u.assign("002", once("test ! -e left"))
	u.awaitTask("002", "done")
	equal(u, "events of kept work", len(u.events(journal.Kept, "tmux-ide/001")), 2)
	u.shows("git show tmux-ide/001:left tmux-ide/001:b.txt; "+subjects, "left one Work")
}

func TestIsolationIsSwitchedInALiveSession(t *testing.T) {
	u := newCoders(t)
	team := oneRow(coder("Ann"))
	u.launchCoders(1, team+orchestratorOn)
	u.create("Shared")
	u.awaitHeard("Ann", "Task 001")
	u.Write("ide.yml", team+worktreesOn)
	u.awaitReason("Ann", "it finishes task 001 first")
	u.Write("a.txt", "mine\n")
	u.assign("002", once("pwd >~/where; save a.txt two"))
	u.IDE("task", "done", "1")
	u.awaitReason("002", "which you have changed too")
	equal(u, "the folder", u.Read(u.home("where")), u.Path(".worktrees/ann\n"))

	u.Write("ide.yml", team+orchestratorOn)
	u.awaitReason("Ann", "its task 002 has yet to land")
	u.assign("003", once("pwd >~/where"))
	u.git("restore", "a.txt")
	u.awaitTask("003", "done")
	equal(u, "the folder", u.Read(u.home("where")), u.Dir+"\n")
	u.awaitShown("ls -A .worktrees; "+taskBranches+"; "+subjects, "Work two")
}

func TestExecAndSpawnedAgentsHaveWorktrees(t *testing.T) {
	u := newCoders(t)
	// It forgets to commit the first time.
	u.Write(u.home("job.sh"), `[ -e out ] && tmux-ide commit -m job out; pwd >>out; [ $TMUX_IDE_ATTEMPT = 1 ] || git restore out`)
	u.launchCoders(1, oneRow("title: Job, agent: exec, command: sh ~/job.sh")+worktreesOn)
	u.create("Run")
	equal(u, "attempts", len(u.awaitTask("001", "done").Attempts), 2)
	u.IDE("spawn", "New Hand", "--command", "sh ~/coder.sh")
	u.assign("002", once(`save where "$PWD"`), "-a", "New Hand")
	u.awaitTask("002", "done")
	u.shows("cat out where", u.Path(".worktrees/job ")+u.Path(".worktrees/new-hand"))
}

func TestWorkThatWasClaimedByHandGoesBackWhole(t *testing.T) {
	u := newCoders(t)
	u.launchCoders(1, oneRow(coder("Ann"))+worktreesOn+"  auto_dispatch: false\n")
	u.assign("001", once("tmux-ide commit -m second draft"))
	u.have("Ann", "tmux-ide task claim 1; save b.txt first; echo x >draft; tmux-ide task done 1")
	u.awaitTask("001", "todo")
	u.Write("ide.yml", oneRow(coder("Ann"))+worktreesOn)
	u.awaitTask("001", "done")
	u.shows(subjects, "Work first second")
}

func TestTaskThatCouldNotStartGoesToAnotherAgent(t *testing.T) {
	u := newCoders(t)
	u.launchCoders(2, oneRow(coder("Ann"), coder("Bob"))+worktreesOn+"  before_run: test $TMUX_IDE_AGENT = Bob\n")
	u.Write(u.home("work/001"), "save b.txt one\n")
	u.create("Work")
	u.awaitReason("001", "before_run failed")
	u.have("Ann", "true")
	u.IDE("task", "update", "1", "-s", "in-progress", "-a", "Bob")
	u.awaitTask("001", "done")
	u.shows(subjects, "Work one")
}
