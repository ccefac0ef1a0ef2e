package e2e

import (
	"regexp"
	"strings"
	"testing"

	"tmux-ide/observe/journal"
)

func TestCompletionIsJournaledAfterTheClockIsSetBack(t *testing.T) {
	u := newUser(t)
	u.create("Unclaimed")
	u.Launch(oneRow("title: Shell") + orchestratorOn + "  after_run: echo $TMUX_IDE_TASK >>~/hooks\n")
	u.pass()
	u.IDE("daemon", "stop")
	memory := strings.TrimSpace(u.sh(`grep -rl '"settled"' "$XDG_STATE_HOME"`))
	u.Write(memory, regexp.MustCompile(`("settled": ?")\d{4}`).ReplaceAllString(u.Read(memory), "${1}2996"))
	u.IDE("--detach")
	u.pass()

	u.IDE("task", "done", "1")
	u.awaitFile(u.home("hooks"), "001\n")
	u.pass()
	equal(u, "completions", len(u.events(journal.Completion, "001")), 1)
}
