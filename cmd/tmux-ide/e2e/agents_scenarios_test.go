package e2e

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe"
	"tmux-ide/observe/journal"
)

func TestPermissionDialogOpenPastTheStallTimeout(t *testing.T) {
	u := newUser(t)
	team := oneRow(u.claude("Ann"), "title: Shell, focus: true")
	u.launchTeam(team + orchestratorOn)
	term := u.openTerminal("tmux attach")
	u.create("Tidy up [ask]")
	term.await("Ann needs you")
	u.apply(team + impatient)
	u.send("queued", "send", "Ann", "1")
	equal(u, "state", u.agent("Ann").State, observe.Blocked)
	u.awaitReason("001", "Ann is blocked")
	equal(u, "alerts", len(u.events(journal.AgentBlocked, "Ann needs you")), 1)

	u.apply(team + orchestratorOn)
	u.refuseDialog("Ann")
	u.awaitTook("Ann", tookPrompt, 2)
	equal(u, "prompts", u.openings("Ann"), []string{firstPrompt, "1"})
	equal(u, "attempts", len(u.task("001").Attempts), 1)
}

func TestHalfASentenceWhenATaskBecomesReady(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(u.claude("Ann"), u.claude("Bob")) + orchestratorOn)
	pane := u.Pane("Ann").ID
	u.Tmux("send-keys", "-t", pane, "-l", "half a")
	u.AwaitScreen(pane, "half a")
	u.create("For anyone")
	u.create("For Ann", "-a", "Ann")
	u.awaitTook("Bob", tookPrompt, 1)
	u.awaitReason("002", "Ann has a draft")
	u.contains(u.IDE("status"), "Ann has a draft")
	u.typeLine(pane, " sentence")
	u.awaitTook("Ann", tookPrompt, 2)
	equal(u, "Ann's prompts", u.openings("Ann"), []string{"half a sentence", "Task 002 is yours."})
}

func TestPromptArrivesOnceAtAnAwkwardAgent(t *testing.T) {
	t.Parallel()
	for name, quirk := range map[string]string{
		"drops input for 3 s": "deaf", "acknowledges 3 s late": "late", "has no hooks": "hookless",
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			config := oneRow(u.claude("Ann", quirk)) + orchestratorOn
			u.Write("ide.yml", config)
			u.create("Work [hang]")
			u.Launch(config)
			u.AwaitScreen(u.Pane("Ann").ID, "esc to interrupt")
			u.pass()
			u.Tmux("send-keys", "-t", u.Pane("Ann").ID, "Escape")
			equal(u, "prompts", u.openings("Ann"), []string{firstPrompt})
			equal(u, "alerts", u.events(journal.Attention, ""), nil)
		})
	}
}

func TestPromptArrivesOnceIn40Columns(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(u.claude("Ann")) + orchestratorOn)
	u.Tmux("resize-window", "-x", "40", "-y", "20")
	equal(u, "width", u.Pane("Ann").Width, 40)
	u.Tmux("send-keys", "-t", u.Pane("Ann").ID, "Enter") // it draws again
	long := "This message is wrapped over several lines of a pane that is as narrow as this one is"
	u.tell("Ann", long)
	u.create("Work [finish]")
	u.awaitTask("001", "done")
	equal(u, "prompts", u.openings("Ann"), []string{long, firstPrompt})
}

func TestHumanReadingInCopyMode(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(u.claude("Ann")) + orchestratorOn)
	u.Tmux("copy-mode", "-t", u.Pane("Ann").ID)
	u.create("Work [finish]")
	u.awaitTask("001", "done")
	u.Tmux("copy-mode", "-t", u.Pane("Ann").ID)
	u.tell("Ann", "Thank you")
	equal(u, "prompts", u.openings("Ann"), []string{firstPrompt, "Thank you"})
}

func TestAwkwardPromptsArriveAsText(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(u.claude("Ann"), teammate("Lines")))
	long := "A long one:\n" + strings.Repeat("!touch ran; $(touch ran) #{pane_id} 🙂 \"é\" ~\n", 450) + "end;"
	for i, c := range []struct{ sent, arrives string }{
		{long, long},
		{"a\x1b[201~\r!touch ran\x03\x04", "a␛[201~\n!touch ran"},
		{"!touch ran", "Message: !touch ran"},
		{"/exit", "Message: /exit"},
		{`a path that ends in \`, `a path that ends in \`},
	} {
		u.tell("Ann", c.sent)
		equal(u, "the prompt", u.awaitTook("Ann", tookPrompt, i+1)[i].Text, c.arrives)
	}
	equal(u, "commands", u.took("Ann", tookCommand), nil)

	u.tell("Lines", "one\nrun touch ran")
	u.tell("Lines", long)
	u.awaitHeard("Lines", "too long")
	heard := u.heard("Lines", "")
	equal(u, "lines", len(heard), 2)
	equal(u, "the short message", heard[0], "one run touch ran")
	_, file, _ := strings.Cut(heard[1], ": ")
	equal(u, "the long message", u.Read(file), long+"\n")
	equal(u, "a command was run", u.Try("test", "-e", "ran").Status, 1)
}

// leftAtShell checks that nothing is typed where an agent has left a shell.
func (u user) leftAtShell(name string) {
	u.T.Helper()
	u.awaitState(name, observe.Dead)
	u.send("queued", "send", name, "touch ran")
	u.create("More")
	u.awaitReason("002", name+" is dead")
	pane := u.Pane(name).ID
	u.Await("the shell answers", func() bool {
		u.typeLine(pane, "touch works") // what is typed as the agent ends is discarded
		return u.Try("test", "-e", "works").Status == 0
	})
	equal(u, "the message was run", u.Try("test", "-e", "ran").Status, 1)
	equal(u, "a prompt reached the shell", strings.Contains(u.Screen(pane), "Task 00"), false)
}

func TestAgentKilledWithAWorkingScreen(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(u.claude("Ann")+", restart: never") + orchestratorOn)
	u.create("Work [hang]")
	u.AwaitScreen(u.Pane("Ann").ID, "esc to interrupt")
	u.signal(u.program("Ann"), syscall.SIGKILL)
	u.leftAtShell("Ann")
	equal(u, "retries spent", u.task("001").RetryCount, 1)
}

func TestAgentExitedToAShell(t *testing.T) {
	u := newUser(t)
	// The wrapper outlives the agent, and leaves an empty input on the screen.
	wrapper := u.script("wrapper", u.mimicProgram("claude")+"\nprintf '───\\n❯\u00a0\\0337\\n───\\0338'\nPS1= exec bash --norc -i\n")
	u.launchTeam(oneRow("title: Ann, agent: claude, command: "+wrapper) + orchestratorOn)
	u.create("Work")
	u.awaitTook("Ann", tookPrompt, 1)
	u.awaitState("Ann", observe.Idle)
	u.typeLine(u.Pane("Ann").ID, "/exit")
	u.leftAtShell("Ann")
}

func TestAgentUnderAWrapperOrAVersionNumber(t *testing.T) {
	u := newUser(t)
	wrapper := u.script("wrapper", u.mimicProgram("claude")+` "$@"; exit`)
	u.launchTeam(oneRow("title: Ann, agent: claude, command: "+wrapper, "title: Bob, agent: claude, command: "+u.mimicProgram("2.1.358")) + orchestratorOn)
	equal(u, "programs", []string{u.Pane("Ann").Command, u.Pane("Bob").Command}, []string{"sh", "2.1.358"})
	u.create("Work [finish]", "-a", "Ann")
	u.create("Work [finish]", "-a", "Bob")
	u.awaitTask("001", "done")
	u.awaitTask("002", "done")
}

func TestQuietLongTestOrMovingOutputIsNotNudged(t *testing.T) {
	u := newUser(t)
	team := oneRow(u.claude("Spinning"), teammate("Quiet"), teammate("Printing"), teammate("Idle"))
	u.launchTeam(team + orchestratorOn)
	u.create("Test [work]", "-a", "Spinning")
	u.create("Test", "-a", "Quiet")
	u.create("Build", "-a", "Printing")
	u.awaitHeard("Quiet", "Task 002")
	u.awaitHeard("Printing", "Task 003")
	u.typeLine(u.Pane("Quiet").ID, "be working")
	u.typeLine(u.Pane("Printing").ID, "run while echo building; do sleep 0.2; done")
	u.AwaitScreen(u.Pane("Quiet").ID, "now working")
	u.Await("it is printing", func() bool { return strings.Count(u.Screen(u.Pane("Printing").ID), "building") > 2 })

	// The last to get a task is the first to be nudged, and its task stays open.
	u.apply(team + orchestratorOn + "  stall_timeout: 3000\n")
	u.create("Dawdle", "-a", "Idle")
	u.awaitHeard("Idle", "Reminder: task 004")
	u.awaitEvent(journal.Stall, "Idle")
	equal(u, "other nudges", slices.DeleteFunc(u.events(journal.Stall, ""), func(m string) bool { return strings.Contains(m, "Idle") }), nil)
	equal(u, "completions", u.events(journal.Completion, ""), nil)
	for _, id := range []string{"001", "002", "003"} {
		equal(u, "attempts at "+id, u.task(id).Attempts, []struct{ Outcome string }{{}})
	}
}

func TestUsageLimit(t *testing.T) {
	u := newUser(t)
	team := oneRow(u.claude("Ann"))
	u.launchTeam(team + orchestratorOn)
	u.create("Work [limit]")
	u.awaitState("Ann", observe.Limited)
	u.apply(team + impatient)
	u.awaitReason("001", "Ann is limited")
	equal(u, "prompts under the limit", len(u.took("Ann", tookPrompt)), 1)

	u.apply(team + orchestratorOn + "  limit_timeout: 1\n")
	u.awaitTook("Ann", tookPrompt, 2)
	equal(u, "prompts", u.openings("Ann"), []string{firstPrompt, firstReminder})
	equal(u, "starts", len(u.took("Ann", tookStart)), 1)
	equal(u, "attempts", u.task("001").Attempts, []struct{ Outcome string }{{}})
}

func TestUserQuitsAnAgentCleanly(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(u.claude("Ann")) + orchestratorOn)
	u.create("Work")
	u.awaitTook("Ann", tookPrompt, 1)
	u.awaitState("Ann", observe.Idle)
	u.typeLine(u.Pane("Ann").ID, "/exit")
	equal(u, "retries spent", u.awaitTask("001", "todo").RetryCount, 0)
	u.leftAtShell("Ann")
	equal(u, "starts", len(u.took("Ann", tookStart)), 1)
}

// reboot ends the daemon and then tmux, which tells neither of the other's end.
func (u user) reboot() {
	u.T.Helper()
	u.IDE("daemon", "stop")
	u.Tmux("kill-server")
	u.Await("tmux is gone", func() bool { return strings.Contains(u.Try("tmux", "list-sessions").Stderr, "no server running") })
}

type restoreResult struct {
	Restored []struct {
		Session string
		Notes   []string
	}
}

func TestTwoAgentsInOneFolderThenAReboot(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(u.claude("Ann"), u.claude("Bob"), u.claude("Cy")) + orchestratorOn)
	before := map[string]string{}
	for _, name := range []string{"Ann", "Bob", "Cy"} {
		u.tell(name, "Remember this")
		before[name] = u.took(name, tookPrompt)[0].Conversation
	}
	u.create("Work", "-a", "Ann")
	u.awaitTook("Ann", tookPrompt, 2)
	u.pass()
	u.reboot()
	u.must(os.Remove(u.home(before["Cy"] + ".jsonl")))

	restored := sandbox.JSON[restoreResult](u.Sandbox, "restore").Restored
	equal(u, "projects", len(restored), 1)
	u.contains(strings.Join(restored[0].Notes, "\n"), "Cy starts a fresh conversation", "its transcript is gone")
	for name, id := range before {
		equal(u, name+" has resumed", u.awaitTook(name, tookStart, 2)[1].Conversation == id, name != "Cy")
	}
	u.Await("Ann has the task again", func() bool {
		prompts := texts(u.took("Ann", tookPrompt))
		return len(prompts) > 2 && slices.ContainsFunc(prompts[2:], func(text string) bool { return strings.HasPrefix(text, firstPrompt) })
	})
	equal(u, "retries spent", u.task("001").RetryCount, 0)
}
