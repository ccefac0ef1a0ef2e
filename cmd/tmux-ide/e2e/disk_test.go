package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
)

// A limit on the size of files fails a write half-way, as a full disk does, and needs no mount.
func TestWriteThatFailsLeavesTheOldFile(t *testing.T) {
	u := newUser(t)
	long := strings.Repeat("word ", 2000)
	u.Write("ide.yml", "# "+long+"\n"+shells("A"))
	u.IDE("mission", "set", "Ship", "-d", long)
	u.IDE("goal", "create", "Aim", "--acceptance", long)
	u.create("Work", "-d", long)
	files := func() string { return u.Run("sh", "-c", "find . -type f | sort | xargs cksum") }
	before := files()
	for _, args := range [][]string{
		{"task", "done", "001"}, {"task", "edit", "001", "--title", "Other"}, {"task", "create", "More", "-d", long},
		{"goal", "done", "01"}, {"milestone", "create", "First"}, {"mission", "set", "Next", "-d", long}, {"config", "set", "name", "other"},
	} {
		result := u.Try("sh", append([]string{"-c", `ulimit -f 4 && exec "$@"`, "sh", sandbox.Program()}, args...)...)
		equal(u, "the status of "+strings.Join(args[:2], " "), result.Status, 1)
		u.contains(result.Stderr, "cannot write", "file too large")
		equal(u, "the files after "+strings.Join(args[:2], " "), files(), before)
	}
}

// A write through a hard link in another folder raises no event in ours, like one made
// from Windows under WSL.
func TestChangesWithoutEventsAreFoundByTheResync(t *testing.T) {
	u := newUser(t)
	const task, settings = ".tasks/tasks/001.json", orchestratorOn + "  poll_interval: 100\n"
	u.Write(task, `{"id": "001", "title": "Work", "assignee": "Nobody"}`)
	u.launchTeam(oneRow(teammate("Ann")) + settings)
	unseen := func(name, content string) {
		link := u.home(filepath.Base(name))
		u.must(os.Link(u.Path(name), link))
		u.must(os.WriteFile(link, []byte(content), 0o600))
	}
	unseen("ide.yml", oneRow(teammate("Ann"), "title: Shell")+settings)
	u.awaitTitles("Ann", "Shell")
	unseen(task, `{"id": "001", "title": "Work"}`)
	u.awaitHeard("Ann", "Task 001")
}

func TestEventsLostToAnOverflowAreMadeUpFor(t *testing.T) {
	u := newUser(t)
	const settings = orchestratorOn + "  poll_interval: 86400000\n"
	u.Write(".tasks/tasks/notes.txt", "")
	u.launchTeam(oneRow(teammate("Ann")) + settings)
	daemon := u.daemonPID()
	u.signal(daemon, syscall.SIGSTOP)
	for range 10000 { // Linux queues 16,384, and merges a repeat with the one before
		u.must(os.Chtimes(u.Path("ide.yml"), time.Time{}, time.Now()))
		u.must(os.Chtimes(u.Path(".tasks/tasks/notes.txt"), time.Time{}, time.Now()))
	}
	u.Write(".tasks/tasks/001.json", `{"id": "001", "title": "Work"}`)
	u.signal(daemon, syscall.SIGCONT)
	u.awaitHeard("Ann", "Task 001")
}
