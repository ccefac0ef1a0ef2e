package e2e

import (
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe"
	"tmux-ide/observe/journal"
	"tmux-ide/reconcile"
	"tmux-ide/schema"
)

// queue returns how each queued message starts.
func (u user) queue() (starts []string) {
	u.T.Helper()
	for _, message := range sandbox.JSON[struct{ Queue []reconcile.Message }](u.Sandbox, "status").Queue {
		starts = append(starts, message.Start)
	}
	return starts
}

func TestSendTargets(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(teammate("Back Office"), standIn("Backend", "", "id: api", "role: validator")))
	pane := u.Pane("Backend").ID
	targets := []string{"Backend", "backend", "api", "validator", "kend", pane}
	for _, target := range targets {
		u.IDE("wait", "agent", target)
		equal(u, "the pane for "+target, u.send("delivered", "send", target, "for", target).Target.PaneID, pane)
	}
	u.IDE("send", "--to", "Backend", "with", "a flag")
	u.Run("sh", "-c", "echo from a pipe | tmux-ide send Backend")
	u.awaitHeard("Backend", "from a pipe")
	equal(u, "the last messages", u.heard("Backend", "")[len(targets)-1:], []string{"for " + pane, "with a flag", "from a pipe"})

	u.contains(u.refused(schema.CodePaneNotFound, "send", "Back", "Hello"), "Back Office, Backend")
	u.refused(schema.CodePaneNotFound, "send", "Nobody", "Hello")
	u.refused(schema.CodeUsage, "send", "Backend", " ")
	u.refused(schema.CodeUsage, "send")
	equal(u, "the other agent's messages", u.heard("Back Office", ""), nil)
}

func TestSendRawAndNoEnter(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(u.claude("Ann")))
	u.tell("Ann", "--raw", "/loop 5m check the build")
	equal(u, "commands", texts(u.awaitTook("Ann", tookCommand, 1)), []string{"/loop 5m check the build"})

	u.tell("Ann", "--no-enter", "left for")
	u.AwaitScreen(u.Pane("Ann").ID, "left for")
	u.send("queued", "send", "Ann", "next")
	u.awaitReason("Ann", "has a draft")
	u.typeLine(u.Pane("Ann").ID, "you")
	u.awaitTook("Ann", tookPrompt, 2)
	equal(u, "prompts", u.openings("Ann"), []string{"left for you", "next"})
}

func TestSendToAShellPane(t *testing.T) {
	u := newUser(t)
	u.Launch(oneRow("title: Shell, role: lead", "title: Other"))
	pane := u.Pane("Shell").ID
	u.awaitPrompt(pane)
	u.send("delivered", "send", "Shell", "--no-enter", "echo one")
	u.send("delivered", "send", "Shell", " two >>ran")
	u.awaitFile("ran", "one two\n")
	u.refused(schema.CodeUsage, "notify", "touch ran")

	// An agent that was started by hand is not ours, but its dialog is still one.
	u.typeLine(pane, u.mimicProgram("claude")+" hookless")
	u.AwaitScreen(pane, "for shortcuts")
	u.typeLine(pane, "[ask]")
	u.AwaitScreen(pane, "proceed?")
	u.refused(schema.CodeConflict, "send", "Shell", "Hello")
	u.refuseDialog("Shell")
}

func TestUnconfirmedMessageIsNeverSentAgain(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(u.claude("Ann", "forgetful")))
	equal(u, "ok", u.send("unconfirmed", "send", "Ann", "dropped").OK, false)
	u.awaitEvent(journal.Attention, "Ann has not confirmed")
	u.tell("Ann", "next")
	equal(u, "prompts", u.openings("Ann"), []string{"next"})
}

func TestQueueKeepsItsOrderAcrossAKill(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(u.claude("Ann")))
	release := u.occupy("Ann")
	words := []string{"first", "second", "third", "fourth"}
	for _, word := range words {
		u.contains(u.send("queued", "send", "Ann", word).Reason, "working")
	}
	u.killDaemon()
	equal(u, "the queue", u.queue(), words)
	u.contains(u.IDE("status"), "Queued messages", "fourth")
	release()
	u.awaitTook("Ann", tookPrompt, 2)
	u.killDaemon()
	u.awaitTook("Ann", tookPrompt, 5)
	equal(u, "prompts", u.openings("Ann")[1:], words)
	equal(u, "the queue", u.queue(), nil)
}

func TestSendWithNoDaemon(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(u.claude("Ann")))
	u.IDE("daemon", "stop")
	u.tell("Ann", "now")
	u.awaitState("Ann", observe.Idle)
	release := u.occupy("Ann")
	u.contains(u.send("queued", "send", "Ann", "later").Reason, "nothing is watching")
	equal(u, "daemon", u.daemonPID(), 0)
	release()
	u.IDE("--detach")
	u.awaitTook("Ann", tookPrompt, 3)
	equal(u, "prompts", u.openings("Ann"), []string{"now", "[hang]", "later"})
}

func TestSendWhilePaused(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(u.claude("Ann")) + orchestratorOn)
	u.IDE("pause")
	u.create("Work")
	u.tell("Ann", "Hello")
	equal(u, "prompts while paused", u.openings("Ann"), []string{"Hello"})
	u.IDE("resume")
	u.awaitTook("Ann", tookPrompt, 2)
}

func TestNoticesAreBatched(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(teammate("Ann"), u.claude("Boss")+", role: lead"))
	release := u.occupy("Boss")
	equal(u, "target", u.send("queued", "notify", "one").Target.Name, "Boss")
	u.Run("sh", "-c", "echo two | tmux-ide notify")
	u.send("queued", "send", "Boss", "a message")
	u.send("queued", "notify", "three")
	release()
	u.awaitTook("Boss", tookPrompt, 4)
	equal(u, "prompts", u.openings("Boss")[1:], []string{"one -- two", "a message", "three"})
}

func TestSendToAnAgentWhoseFolderIsMissing(t *testing.T) {
	u := newUser(t)
	u.Launch(oneRow(u.claude("Ann") + ", dir: later"))
	pane := u.Pane("Ann").ID
	u.awaitPrompt(pane)
	u.contains(u.refused(schema.CodeConflict, "send", "Ann", "touch ran"), "Ann has not started")
	u.awaitShell(pane)
	equal(u, "the message was run", u.Try("test", "-e", "ran").Status, 1)
}

func TestEnterIsNotRepeatedWhileTheFirstIsUnread(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(u.claude("Ann", "sluggish")))
	u.tell("Ann", "Tidy up [ask]")
	u.awaitState("Ann", observe.Blocked)
	u.refuseDialog("Ann")
}

func TestSendWhilePausedToAStalledAgent(t *testing.T) {
	u := newUser(t)
	team := oneRow(u.claude("Ann"))
	u.launchTeam(team + orchestratorOn)
	u.create("Work")
	u.awaitTook("Ann", tookPrompt, 1)
	u.IDE("pause")
	u.Write("ide.yml", team+impatient)
	u.awaitReason("Ann", "paused before nudge")
	u.tell("Ann", "Try the other file")
	equal(u, "prompts", u.openings("Ann"), []string{firstPrompt, "Try the other file"})
}
