package e2e

import (
	"encoding/json"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
)

type logLine struct {
	Time        time.Time
	Agent, Text string
}

// said returns the logged lines that start with "said ", each after its agent's name.
func (u user) said(args ...string) (lines []string) {
	u.T.Helper()
	for _, line := range sandbox.JSON[[]logLine](u.Sandbox, append([]string{"logs"}, args...)...) {
		if word, ok := strings.CutPrefix(line.Text, "said "); ok && !line.Time.IsZero() {
			lines = append(lines, line.Agent+" "+word)
		}
	}
	return lines
}

// say has a stand-in print a word in colour, and waits until that is logged.
func (u user) say(name, word string) {
	u.T.Helper()
	u.awaitState(name, observe.Idle)
	u.typeLine(u.Pane(name).ID, `run printf '\033[31msaid\033[m `+word+`\n'`)
	u.Await(word+" is logged", func() bool { return slices.Contains(u.said(), name+" "+word) })
}

func TestLogs(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(teammate("Ann"), teammate("Bob"), "title: Shell") + orchestratorOn)
	u.say("Ann", "before")
	u.create("Work", "-a", "Ann")
	u.awaitHeard("Ann", "Task 001")
	u.say("Bob", "meanwhile")
	u.say("Ann", "during")
	equal(u, "all", u.said(), []string{"Ann before", "Bob meanwhile", "Ann during"})
	equal(u, "one task", u.said("--task", "1"), []string{"Ann during"})
	u.contains(u.IDE("logs", "Bob"), "  Bob  said meanwhile")
	equal(u, "lines with -n", len(sandbox.JSON[[]logLine](u.Sandbox, "logs", "-n", "2")), 2)
	u.refused(schema.CodePaneNotFound, "logs", "Shell")

	_, output := u.background("logs", "Bob", "--follow", "--json")
	u.Await("the old lines are shown", func() bool { return strings.Contains(u.Read(output), `"said meanwhile"`) })
	u.say("Bob", "later")
	u.Await("the new line is shown", func() bool { return strings.Contains(u.Read(output), `"said later"`) })
	equal(u, "times that a line is shown", strings.Count(u.Read(output), `"said meanwhile"`), 1)
	first, _, _ := strings.Cut(u.Read(output), "\n")
	u.must(json.Unmarshal([]byte(first), new(logLine)))

	u.IDE("stop")
	equal(u, "one agent, after the session", len(u.said("Ann")), 2)
}

func TestLogsAndMessagesArePrivate(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(teammate("Ann")))
	u.tell("Ann", "the password is swordfish")
	u.Await("the message is logged", func() bool { return strings.Contains(u.IDE("logs"), "swordfish") })
	u.awaitState("Ann", observe.Idle) // grep fails if a temporary file goes while it looks
	u.pass()
	equal(u, "it is in the journal", strings.Contains(u.IDE("events"), "swordfish"), false)
	for path := range strings.Lines(u.Run("grep", "-rl", "-D", "skip", "swordfish", filepath.Join(u.Base, "state"))) {
		equal(u, "files that others can read", u.Run("find", strings.TrimSpace(path), "!", "-perm", "600"), "")
	}
	u.must(filepath.WalkDir(u.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			equal(u, "it is in "+path, strings.Contains(u.Read(path), "swordfish"), false)
		}
		return err
	}))
}

func TestWait(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(teammate("Ann"), "title: Shell"))
	u.create("Work")
	u.create("Doomed", "--max-retries", "0")
	for _, c := range []struct {
		args   []string
		cause  func()
		prints string
	}{
		{[]string{"task", "1"}, func() { u.IDE("task", "done", "001") }, `"status": "done"`},
		{[]string{"agent", "Ann", "--state", "blocked"}, func() { u.typeLine(u.Pane("Ann").ID, "be blocked") }, `"state": "blocked"`},
		{[]string{"output", "Shell", `on \d+$`}, func() { u.IDE("send", "Shell", `printf 'listening on %s\n' 8000`) }, `listening on 8000"`},
	} {
		args := append([]string{"wait"}, c.args...)
		waiting, output := u.background(append(args, "--timeout", "1m", "--json")...)
		u.refused(schema.CodeTimeout, append(args, "--timeout", "0.2")...)
		c.cause()
		u.must(waiting.Wait())
		u.contains(u.Read(output), c.prints)
	}
	equal(u, "what holds already", sandbox.JSON[plan.Agent](u.Sandbox, "wait", "agent", "Ann", "--state", "blocked").Name, "Ann")

	u.IDE("task", "claim", "002", "--assign", "Ada")
	u.IDE("task", "fail", "002", "--reason", "no password")
	u.contains(u.refused(schema.CodeConflict, "wait", "task", "002"), "no password")
	u.refused(schema.CodePaneNotFound, "wait", "agent", "Nobody")
	u.refused(schema.CodeUsage, "wait", "agent", "Ann", "--state", "asleep")
	u.refused(schema.CodeUsage, "wait", "output", "Shell", "(")
}
