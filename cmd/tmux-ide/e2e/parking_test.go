package e2e

import (
	"os"
	"slices"
	"testing"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe/journal"
)

// editor stands for any program that reads keys, and does not exit on Ctrl-C.
const editor = `command: "sh -c 'stty -icanon -isig; echo editing; exec cat'"`

func (u user) awaitParked(titles ...string) {
	u.T.Helper()
	u.Await("the parked panes are as expected", func() bool { return slices.Equal(slices.Sorted(slices.Values(u.titles("parked"))), titles) })
}

func TestRemovedPaneReturnsWithItsProcess(t *testing.T) {
	u := newUser(t)
	both := oneRow("title: A", "title: Editor, "+editor)
	u.Launch(both)
	before := u.Panes()
	u.AwaitScreen(before[1].ID, "editing")
	pids := u.pids()
	u.Write("ide.yml", shells("A"))
	u.awaitParked("Editor")
	equal(u, "A's width", u.Pane("A").Width, 200)
	u.Write("ide.yml", both)
	u.awaitTitles("A", "Editor")
	equal(u, "panes", u.pids(), pids)
	equal(u, "A's width", u.Pane("A").Width, before[0].Width)
}

func TestParkedPanesCloseUnlessTheyHoldWork(t *testing.T) {
	u := newUser(t)
	u.Write("server.sh", "trap 'echo cleanly >ended; exit' INT; echo listening; while sleep 0.1; do :; done")
	u.launchTeam(oneRow("title: Kept", "title: Idle", "title: Server, command: sh server.sh", "title: Editor, "+editor,
		"title: Draft", "title: Job", teammate("Ann"), teammate("Bob")) + orchestratorOn)
	u.create("Work", "-a", "Ann")
	u.awaitHeard("Ann", "Task 001")
	u.AwaitScreen(u.Pane("Server").ID, "listening")
	u.AwaitScreen(u.Pane("Editor").ID, "editing")
	draft, job := u.Pane("Draft").ID, u.Pane("Job").ID
	u.awaitPrompt(draft)
	u.Tmux("send-keys", "-t", draft, "-l", "git commit")
	u.awaitPrompt(job)
	u.typeLine(job, "sleep 600 &")

	saved := time.Now()
	u.Write("ide.yml", shells("Kept")+orchestratorOn)
	u.awaitParked("Ann", "Draft", "Editor", "Job")
	if took := time.Since(saved); took < 10*time.Second {
		t.Errorf("panes were closed after only %v", took)
	}
	equal(u, "the server's end", u.Read("ended"), "cleanly\n")
	u.awaitReason("Ann", "it finishes task 001 first")
	u.awaitReason("Draft", "holds a draft")
	u.awaitReason("Job", "started by hand")
	u.contains(u.awaitReason("Editor", "survived Ctrl-C").Remedy, "prune")

	closed := sandbox.JSON[struct{ Closed []string }](u.Sandbox, "prune").Closed
	equal(u, "pruned", slices.Sorted(slices.Values(closed)), []string{"Draft", "Editor", "Job"})
	u.create("More")
	u.IDE("task", "done", "001")
	u.awaitParked()
	equal(u, "Ann's prompts", len(u.heard("Ann", "Task 0")), 1)
	equal(u, "panes", u.titles("main"), []string{"Kept"})
}

func TestChangeRestartsOnePaneOnce(t *testing.T) {
	u := newUser(t)
	server := func(keys string) string {
		return oneRow("title: Other, command: cat", `title: Server, command: 'echo "$PORT $(basename $PWD)" >>~/runs; cat`+keys)
	}
	u.must(os.Mkdir(u.Path("api"), 0o700))
	u.Launch(server("'"))
	other, id, runs := u.Pane("Other"), u.Pane("Server").ID, " project\n"
	u.awaitFile(u.home("runs"), runs)
	for _, change := range []struct{ keys, run string }{
		{" -u'", " project\n"}, {" -u', dir: api", " api\n"}, {" -u', dir: api, env: {PORT: 80}", "80 api\n"},
	} {
		u.Write("ide.yml", server(change.keys))
		runs += change.run
		u.awaitFile(u.home("runs"), runs)
	}
	u.awaitConverged()
	equal(u, "runs", u.Read(u.home("runs")), runs)
	equal(u, "the server's pane", u.Pane("Server").ID, id)
	u.survive(map[string]int{other.ID: other.PID})
}

func TestRestartSparesAnEditor(t *testing.T) {
	u := newUser(t)
	u.Launch(oneRow("title: Code, " + editor))
	old := u.Pane("Code")
	u.AwaitScreen(old.ID, "editing")
	u.Write("ide.yml", oneRow("title: Code, command: echo run >>ran; cat"))
	u.awaitFile("ran", "run\n")
	u.awaitParked("Code (old)")
	u.survive(map[string]int{old.ID: old.PID})
	u.IDE("prune")
	u.awaitParked()
}

func TestRestartWaitsForAnAgentsTask(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(teammate("Ann")) + orchestratorOn)
	u.create("First")
	u.create("Second")
	u.awaitHeard("Ann", "Task 001")
	before := u.pids()
	u.Write("ide.yml", oneRow(standIn("Ann", "quick", "role: teammate"))+orchestratorOn)
	u.awaitReason("Ann", "it finishes task 001 first")
	equal(u, "panes", u.pids(), before)
	u.IDE("task", "done", "001")
	equal(u, "attempts", len(u.awaitTask("002", "done").Attempts), 1)
}

func TestKilledPaneComesBack(t *testing.T) {
	u := newUser(t)
	u.Launch(oneRow("title: A, size: 20", "title: B, size: 30, command: echo run >>ran; cat", "title: C") + neverPoll)
	u.awaitFile("ran", "run\n")
	was := u.Pane("B")
	u.Tmux("kill-pane", "-t", was.ID)
	u.awaitFile("ran", "run\nrun\n")
	u.awaitConverged()
	now := u.Pane("B")
	equal(u, "its place", []int{now.Left, now.Width}, []int{was.Left, was.Width})
	equal(u, "errors", u.events(journal.Error, ""), nil)
}
