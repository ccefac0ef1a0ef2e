package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe/journal"
	"tmux-ide/schema"
)

// moveProject renames the project's directory to a path in the sandbox, and returns the former one.
func (u user) moveProject(name string) (formerRoot string) {
	u.T.Helper()
	formerRoot, u.Dir = u.Dir, filepath.Join(u.Base, name)
	u.must(os.MkdirAll(filepath.Dir(u.Dir), 0o700))
	u.must(os.Rename(formerRoot, u.Dir))
	return formerRoot
}

func (u user) assertMissing(path string) {
	u.T.Helper()
	_, err := os.Lstat(path)
	equal(u, path+" is missing", os.IsNotExist(err), true)
}

// startUncommittedWork leaves Ann in the middle of task 001, with one commit and one uncommitted file in her worktree.
func startUncommittedWork(t *testing.T) user {
	u := newCoders(t)
	u.launchCoders(1, "name: shop\n"+oneRow(coder("Ann"))+worktreesOn)
	u.create("Work")
	u.awaitHeard("Ann", "Task 001")
	u.have("Ann", "save first first; echo draft >draft")
	return u
}

func TestProjectMovedWhileRunningKeepsItsWork(t *testing.T) {
	t.Parallel()
	for _, scenario := range []string{"renamed", "moved/far/away", "daemon-stopped", "replaced"} {
		t.Run(scenario, func(t *testing.T) {
			u := startUncommittedWork(t)
			pids := u.pids()
			if scenario == "daemon-stopped" {
				u.IDE("daemon", "stop")
			}
			formerRoot := u.moveProject(scenario)
			if scenario == "replaced" {
				u.git("clone", u.Dir, formerRoot)
				clone := user{u.Project("project")}
				clone.Launch("name: clone\n" + shells("B"))
				equal(u, "the clone's dispatches", clone.events(journal.Dispatch, ""), nil)
			}
			equal(u, "the status of commit and done", u.have("Ann", "tmux-ide commit -m second draft && tmux-ide task done 001"), "0")
			if scenario == "daemon-stopped" {
				u.IDE("daemon", "restart")
			}

			equal(u, "attempts", len(u.awaitTask("001", "done").Attempts), 1)
			u.shows("git show main:first main:draft", "first draft")
			u.survive(pids)
			equal(u, "dispatches", len(u.events(journal.Dispatch, "")), 1)
			equal(u, "git's stale worktrees", strings.Count(u.Run("git", "worktree", "list"), formerRoot), 0)
			u.IDE("stop")
			if scenario != "replaced" {
				u.assertMissing(formerRoot)
			}
		})
	}
}

func TestProjectMovedWhileStoppedKeepsItsWork(t *testing.T) {
	t.Parallel()
	for _, scenario := range []string{"renamed", "other-file-system", "without-location", "without-state"} {
		t.Run(scenario, func(t *testing.T) {
			u := startUncommittedWork(t)
			u.IDE("stop")
			formerRoot := u.Dir
			switch scenario {
			case "other-file-system":
				u.Run("cp", "-a", formerRoot, formerRoot+"-copy")
				u.Dir += "-copy"
				u.must(os.RemoveAll(formerRoot))
			case "without-state":
				u.IDE("daemon", "stop")
				u.sh(`rm -r "$XDG_STATE_HOME"`)
				u.moveProject(scenario)
			case "without-location": // as the first release leaves a project
				u.sh(`rm "$XDG_STATE_HOME"/tmux-ide/projects/*/location.json`)
				_ = unix.Removexattr(formerRoot, "user.tmux-ide.root") // the file system may have none
				fallthrough
			default:
				u.moveProject("moved/" + scenario)
			}

			worktree := user{u.Project(strings.TrimPrefix(u.Path(".worktrees/ann"), u.Base))}
			u.contains(worktree.IDE("task", "list"), "Work")
			equal(u, "the journal is kept", len(u.events(journal.Dispatch, "")) == 1, scenario != "without-state")
			u.Write(u.home("work/001"), "tmux-ide commit -m second draft; true\n")
			u.IDE("--detach")
			u.awaitTask("001", "done")
			u.shows("git show main:first main:draft; ls .worktrees", "first draft ann")
			u.assertMissing(formerRoot)
		})
	}
}

func TestDaemonFollowsAMovedProject(t *testing.T) {
	u := newUser(t)
	u.Launch(oneRow("title: Server, command: cat"))
	pids := u.pids()
	formerRoot := u.moveProject("archive/shop")
	u.Await("the session has the directory's name", func() bool { return slices.Equal(u.sessions(), []string{"shop"}) })
	u.Write("ide.yml", oneRow("title: Server, command: cat", "title: New, command: echo $TMUX_IDE_ROOT >root"))
	u.awaitFile("root", u.Dir+"\n")
	u.survive(pids)
	equal(u, "the session's directory", u.Tmux("display-message", "-p", "#{session_path}"), u.Dir)

	u.moveProject("project")
	equal(u, "the root after moving back", u.Dir, formerRoot)
	u.awaitConverged()
	u.survive(pids)
	equal(u, "moves", len(u.events(journal.Reconcile, "has moved")), 2)
}

func TestMovedProjectKeepsApprovalsMessagesAndConversations(t *testing.T) {
	u := newUser(t)
	config := "name: shop\n" + oneRow(u.claude("Ann"), teammate("Bob"))
	u.Write("ide.yml", config+"  - panes: [{title: Pulled, command: touch pulled}]\n")
	u.commit()
	u.launchTeam(config)
	u.tell("Ann", "Remember this")
	conversation := u.took("Ann", tookPrompt)[0].Conversation
	u.git("checkout", "ide.yml")
	u.awaitReason("Pulled", "waits for reconcile")
	u.typeLine(u.Pane("Bob").ID, "be working")
	u.awaitState("Bob", "working")
	u.IDE("send", "Bob", "Queued before the move")
	u.reboot()

	u.moveProject("renamed")
	equal(u, "restored projects", len(sandbox.JSON[restoreResult](u.Sandbox, "restore").Restored), 1)
	equal(u, "the conversation", u.awaitTook("Ann", tookStart, 2)[1].Conversation, conversation)
	u.awaitHeard("Bob", "Queued before the move")
	u.awaitReason("Pulled", "waits for reconcile")
	u.assertMissing(u.Path("pulled"))
}

func TestWidgetAndWatchFollowAMovedProject(t *testing.T) {
	u := newUser(t)
	u.Write("ide.yml", "name: shop\n"+oneRow("title: Files, type: explorer"))
	u.background("reconcile", "--watch")
	u.AwaitScreen(u.Pane("Files").ID, "ide.yml")
	u.moveProject("renamed")
	u.Write("added.txt", "")
	u.Await("the widget shows the new file", func() bool { return strings.Contains(u.Screen(u.Pane("Files").ID), "added.txt") })
}

func TestCopyOfAProjectIsNotAMove(t *testing.T) {
	u := startUncommittedWork(t)
	u.Run("cp", "-a", u.Dir, u.Dir+"-copy")
	duplicate := user{u.Project("project-copy")}
	equal(u, "the copy's dispatches", duplicate.events(journal.Dispatch, ""), nil)
	duplicate.refused(schema.CodeNotRunning, "stop")

	u.IDE("daemon", "stop")
	u.moveProject("renamed")
	equal(u, "the copy's dispatches after the original has moved", duplicate.events(journal.Dispatch, ""), nil)
	equal(u, "the original is running", u.status().Running, true)
	u.shows("git -C .worktrees/ann rev-parse --path-format=absolute --git-common-dir", u.Path(".git"))
}

func TestSwappedProjectsKeepTheirOwnSessions(t *testing.T) {
	u := newUser(t)
	u.Launch("name: one\n" + shells("A"))
	other := user{u.Project("other")}
	other.Launch("name: two\n" + shells("B"))
	pids := u.pids()
	u.IDE("daemon", "stop")
	u.moveProject("temporary")
	other.moveProject("project")
	u.moveProject("other")
	equal(u, "the first project's pane", u.status().Panes[0].Title, "A")
	equal(u, "the second project's pane", other.status().Panes[0].Title, "B")
	u.IDE("daemon", "restart")
	u.awaitConverged()
	other.awaitConverged()
	equal(u, "panes", u.pids(), pids)
}

func TestDeletedProjectIsNotCreatedAgain(t *testing.T) {
	u := startUncommittedWork(t)
	u.pass()
	elsewhere := user{u.Project("elsewhere")}
	u.must(os.RemoveAll(u.Dir))
	for range 3 {
		elsewhere.IDE("status", "shop")
	}
	elsewhere.IDE("stop", "shop")
	elsewhere.assertMissing(u.Dir)
}
