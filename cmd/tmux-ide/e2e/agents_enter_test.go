package e2e

import (
	"strings"
	"testing"

	"tmux-ide/observe"
	"tmux-ide/observe/journal"
)

func TestNoEnterReachesADialogAfterAFreeze(t *testing.T) {
	u := newUser(t)
	// It reads our Enter, shows the text for 3 s more, and then opens the dialog.
	u.launchTeam(oneRow(u.claude("Ann", "late")))
	u.tell("Ann", "Tidy up [ask]")
	u.awaitState("Ann", observe.Blocked)
	u.refuseDialog("Ann")
}

func TestUnsentTextIsReported(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(u.claude("Ann", "stubborn")) + orchestratorOn)
	u.create("Work [finish]")
	equal(u, "urgent", u.awaitReason("Ann", "stands unsent").Urgent, true)
	u.pass()
	equal(u, "alerts", u.events(journal.Attention, ""), []string{"Ann's last message stands unsent in its input"})
	equal(u, "prompts", u.took("Ann", tookPrompt), nil)

	u.Tmux("send-keys", "-t", u.Pane("Ann").ID, "Enter")
	u.awaitTask("001", "done")
	equal(u, "prompts", u.openings("Ann"), []string{firstPrompt})
	equal(u, "waits", u.pass().Waiting, nil)
}

func TestDeferredEnterIsPressedOnce(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(u.claude("Ann", "debounced", "late")) + "profiles: {claude: {defer_enter: true}}\n")
	u.Tmux("resize-window", "-x", "40", "-y", "20")
	u.Tmux("send-keys", "-t", u.Pane("Ann").ID, "Enter") // it draws again
	const text = "This message is wrapped over several lines of a narrow pane [ask]"
	u.tell("Ann", text)
	u.awaitState("Ann", observe.Blocked)
	u.refuseDialog("Ann")
	equal(u, "prompts", texts(u.took("Ann", tookPrompt)), []string{text})
}

func TestMessageIsOnePromptWithoutBracketedPaste(t *testing.T) {
	u := newUser(t)
	declareAgent := func(title, setup string) string {
		script := "stty raw -echo; printf '" + setup + "started\\r\\n> '; exec cat >~/keys-" + title
		return "title: " + title + ", role: teammate, ready: '^> $', command: " + u.script(title+".sh", script)
	}
	u.launchTeam(oneRow(declareAgent("Plain", ""), declareAgent("Bracketed", `\033[?2004h`)))
	for title, expected := range map[string]string{"Plain": "one two\r", "Bracketed": "\x1b[200~one\rtwo\x1b[201~\r"} {
		u.Await("the output is recorded", func() bool { return strings.Contains(u.IDE("logs", title), "started") })
		u.tell(title, "one\ntwo")
		u.awaitFile(u.home("keys-"+title), expected)
	}
}
