package e2e

import (
	"strings"
	"testing"

	"tmux-ide/observe/journal"
)

func (u user) layout() string {
	return u.Tmux("display-message", "-p", "-t", "project:main", "#{window_layout} zoom #{window_zoomed_flag} focus #{pane_id}")
}

func TestChangesByHandStayUntilReconcile(t *testing.T) {
	u := newUser(t)
	u.Launch(shells("A", "B"))
	a, b := u.Pane("A"), u.Pane("B")
	u.Tmux("resize-pane", "-t", a.ID, "-x", "30")
	split := u.Tmux("split-window", "-P", "-t", b.ID, "-F", "#{pane_id}", "cat")
	u.Tmux("resize-pane", "-Z", "-t", b.ID)
	byHand, before := u.layout(), u.pids()

	u.Write("ide.yml", shells("A", "Renamed")+"theme: {accent: red}\n")
	u.Pane("Renamed")
	u.killDaemon()
	u.IDE("--detach")
	equal(u, "converged", u.pass().Converged, true)
	equal(u, "layout", u.layout(), byHand)

	u.IDE("reconcile")
	equal(u, "A's width", u.Pane("A").Width, a.Width)
	equal(u, "panes", u.titles("main"), []string{"A", "Renamed"})
	u.awaitReason(split, "not closed unasked")
	equal(u, "processes", u.pids(), before)
}

func TestDeclaredGeometryEndsADrag(t *testing.T) {
	u := newUser(t)
	u.Launch(shells("A", "B"))
	u.Tmux("resize-pane", "-t", u.Pane("A").ID, "-x", "30")
	u.pass()
	u.Write("ide.yml", oneRow("title: A, size: 75", "title: B"))
	u.Await("A has its declared width", func() bool { return u.Pane("A").Width == 150 })
}

func TestHandMadePaneWithAPersonInItStays(t *testing.T) {
	u := newUser(t)
	u.Launch(shells("A", "B"))
	u.openTerminal("tmux-ide attach")
	split := u.Tmux("split-window", "-P", "-t", u.Pane("B").ID, "-F", "#{pane_id}", "cat")
	u.Write("ide.yml", shells("A", "B", "C"))
	u.awaitTitles("A", "B", "", "C")
	u.pass()
	u.contains(u.layout(), "focus "+split)
}

func TestPauseAndResume(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(teammate("Ann")) + orchestratorOn)
	u.IDE("pause")
	u.awaitNotice("paused")
	u.Write("ide.yml", oneRow(teammate("Ann"), "title: New")+orchestratorOn)
	u.create("Work")
	u.killDaemon()
	u.contains(u.awaitReason("New", "paused").Remedy, "resume")
	u.awaitReason("001", "paused")
	equal(u, "prompts", u.prompted("Ann"), nil)
	equal(u, "panes", u.titles("main"), []string{"Ann"})

	u.IDE("resume")
	equal(u, "panes", u.titles("main"), []string{"Ann", "New"})
	u.awaitHeard("Ann", "Task 001")
	u.Await("the status line is clear", func() bool { return u.notice() == "" })
}

func TestCommandsFromGitWaitForReconcile(t *testing.T) {
	t.Parallel()
	mine := oneRow("title: A", "title: Server, command: cat", "title: Old, command: sort")
	theirs := oneRow("title: A", "title: Server, command: echo run >>~/changed; cat") +
		"  - panes: [{title: New, command: echo run >>~/new; cat}, {title: Plain}]\n"
	for name, arrive := range map[string]func(u user){
		"checkout": func(u user) { u.git("checkout", "theirs") },
		"merge":    func(u user) { u.git("merge", "theirs") },
		"restore":  func(u user) { u.git("restore", "--source=theirs", "ide.yml") },
		"merge, and then an edit": func(u user) {
			u.git("merge", "theirs")
			u.awaitReason("New", "waits for reconcile")
			u.pass() // which keeps that on file, for the next daemon
			u.Write("ide.yml", theirs+"# a note\n")
		},
		"while the daemon is down": func(u user) {
			u.IDE("daemon", "stop")
			u.git("merge", "theirs")
			u.IDE("daemon", "restart")
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.Write("ide.yml", mine)
			u.commit()
			u.git("checkout", "-b", "theirs")
			u.Write("ide.yml", theirs)
			u.commit()
			u.git("checkout", "main")
			u.IDE("--detach")
			before := u.pids()

			arrive(u)
			u.Pane("Plain")
			u.killDaemon()
			for _, title := range []string{"New", "Server", "Old"} {
				u.awaitReason(title, "waits for reconcile")
			}
			u.awaitNotice("waits for reconcile")
			u.contains(u.IDE("reconcile", "--dry-run"), "echo run >>~/new", "echo run >>~/changed")
			u.pass()
			u.survive(before)
			equal(u, "runs", u.Read(u.home("new"))+u.Read(u.home("changed")), "")

			u.IDE("reconcile")
			u.awaitFile(u.home("new"), "run\n")
			u.awaitFile(u.home("changed"), "run\n")
			equal(u, "panes", u.titles("main"), []string{"A", "Server", "New", "Plain"})

			// The user's own edit needs no approval.
			u.Write("ide.yml", theirs+"  - panes: [{command: echo run >>~/edited; cat}]\n")
			u.awaitFile(u.home("edited"), "run\n")
		})
	}
}

func TestRemovalWaitsForGitToFinish(t *testing.T) {
	u := newUser(t)
	u.Write("ide.yml", shells("A", "B"))
	u.commit()
	u.git("checkout", "-b", "theirs")
	u.commit()
	u.git("checkout", "main")
	u.IDE("--detach")
	u.git("merge", "--no-ff", "--no-commit", "theirs")
	u.Write("ide.yml", shells("A"))
	u.awaitReason("B", "git is in mid-operation")
	equal(u, "parked", u.events(journal.Reconcile, "park-pane"), nil)
	u.commit()
	u.awaitTitles("A")
}

func TestBordersAndStatusLine(t *testing.T) {
	u := newUser(t)
	u.Write(u.home(".tmux.conf"), "set -g status-right 'my own words'\n")
	config := oneRow(teammate("Ann"), "title: Build, command: exit 2") + orchestratorOn
	u.launchTeam(config)
	term := u.openTerminal("tmux-ide")
	term.await("Ann · idle")
	term.await("Build · exit 2")
	term.await("my own words")
	u.create("Work")
	u.awaitHeard("Ann", "Task 001")
	u.typeLine(u.Pane("Ann").ID, "be blocked")
	term.await("Ann · blocked · task 001")
	term.await("needs you: Ann")
	u.typeLine(u.Pane("Ann").ID, "an answer")

	u.Write("ide.yml", strings.Replace(config, "title: Build", "size: 100x, title: Build", 1))
	term.await("ide.yml:4:")
	u.Write("ide.yml", config+"theme: {bg: blue, accent: red}\n")
	term.await("my own words")
	u.contains(u.Tmux("display-message", "-p", "#{status-style} #{pane-active-border-style}"), "bg=blue", "fg=red")
}
