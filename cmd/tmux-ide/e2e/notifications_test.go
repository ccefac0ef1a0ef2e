package e2e

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe"
	"tmux-ide/observe/journal"
)

// standInDesktop gives the user a desktop that notes the text of each notice.
func (u user) standInDesktop() (shown func() string) {
	u.Write(u.home("desktop/notify-send"), "#!/bin/sh\nprintf '[%s]\\n' \"$4\" >>\"$HOME/shown\"\n")
	u.Setenv("PATH", strings.Join([]string{u.home("desktop"), filepath.Dir(sandbox.Program()), os.Getenv("PATH")}, ":"))
	u.Setenv("DISPLAY", ":stand-in")
	u.Setenv("TMUX_IDE_NO_DESKTOP", "")
	return func() string { return u.Read(u.home("shown")) }
}

// turn has a stand-in work until the loop has seen that, and then be idle again.
func (u user) turn(name string) {
	u.T.Helper()
	pane := u.Pane(name).ID
	u.typeLine(pane, "be working")
	u.awaitState(name, observe.Working)
	u.pass()
	u.typeLine(pane, "")
	u.awaitState(name, observe.Idle)
}

// claimInMidTurn has a stand-in begin a turn and claim the first task in it. It runs rest after
// the next line. A prompt would leave it idle with the task for a moment, which is news if it lasts.
func (u user) claimInMidTurn(name, title, rest string) (pane string) {
	u.T.Helper()
	pane = u.Pane(name).ID
	u.typeLine(pane, "run report working; read -r _; tmux-ide task claim 001; read -r _; "+rest)
	u.awaitState(name, observe.Working)
	u.create(title, "-a", name)
	u.typeLine(pane, "")
	u.awaitTask("001", "in-progress")
	u.pass()
	return pane
}

const anyWorkIsNews = "notifications: {finished_after: 0}\n"

func TestDesktopHearsOfEachConditionOnce(t *testing.T) {
	u := newUser(t)
	shown := u.standInDesktop()
	u.launchTeam(oneRow(teammate("Ann"), teammate("Bob"), teammate("Cat")) + anyWorkIsNews + orchestratorOn)
	u.typeLine(u.Pane("Cat").ID, "be blocked")
	u.awaitEvent(journal.AgentBlocked, "Cat needs you")
	u.pass() // the pane's record of it follows the event
	u.IDE("daemon", "restart")

	// Ann finishes a task in mid-turn, and goes on to the end of that turn.
	ann := u.claimInMidTurn("Ann", "Write <b>it</b>", "tmux-ide task done 001; read -r _")
	u.typeLine(ann, "")
	u.awaitEvent(journal.AgentFinished, "Ann has finished task 001")
	u.typeLine(ann, "")
	u.awaitState("Ann", observe.Idle)

	// Bob's turn ends later than hers, so by his event she would have had a second.
	u.turn("Bob")
	u.Await("the desktop has shown Bob", func() bool { return strings.Contains(shown(), "Bob has finished after") })
	u.contains(shown(), "Write &lt;b&gt;it&lt;/b&gt;")
	equal(u, "mentions of each", []int{strings.Count(shown(), "Ann "), strings.Count(shown(), "Bob "), strings.Count(shown(), "Cat ")}, []int{1, 1, 1})
}

func TestShortTurnsAndWatchedPanesAreNoNews(t *testing.T) {
	u := newUser(t)
	team := oneRow(teammate("Ann", "focus: true"), teammate("Bob"))
	u.launchTeam(team + "notifications: {finished_after: 3600000}\n" + orchestratorOn)
	term := u.openTerminal("tmux attach")
	u.turn("Bob")
	u.Await("Bob's short turn is over", func() bool {
		option := u.Tmux("display-message", "-p", "-t", u.Pane("Bob").ID, "#{"+observe.OptionDelivery+"}")
		record, _ := base64.RawURLEncoding.DecodeString(option)
		return strings.Contains(string(record), `"idle"`) && !strings.Contains(string(record), "Worked")
	})

	u.apply(team + anyWorkIsNews + orchestratorOn)
	u.turn("Ann")
	u.typeLine(u.claimInMidTurn("Bob", "Stop half way", "true"), "")
	term.await("Bob has stopped after")
	finished := u.events(journal.AgentFinished, "")
	equal(u, "agents that have finished", len(finished), 1)
	u.contains(finished[0], "and still has task 001")

	// A question in front of the person is news only once they have left it.
	u.typeLine(u.Pane("Ann").ID, "be blocked")
	u.awaitState("Ann", observe.Blocked)
	u.pass()
	equal(u, "events while they look", u.events(journal.AgentBlocked, ""), nil)
	u.Tmux("select-pane", "-t", u.Pane("Bob").ID)
	u.pass()
	equal(u, "events once they have left", len(u.events(journal.AgentBlocked, "Ann needs you")), 1)
}
