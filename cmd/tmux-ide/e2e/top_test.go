package e2e

import (
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe"
	"tmux-ide/schema"
)

// atBothSizes runs a test in the least terminal that people use, and in a large one.
func atBothSizes(t *testing.T, test func(u user, width, height int)) {
	t.Parallel()
	for _, size := range [][2]int{{80, 24}, {200, 50}} {
		t.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(t *testing.T) { test(newUser(t), size[0], size[1]) })
	}
}

// view is a pane with a program to look at and to type into.
type view struct {
	u      user
	server []string
	pane   string
}

// openView runs a command in a terminal, outside the user's tmux.
func (u user) openView(width, height int, command string) view {
	u.T.Helper()
	u.T.Cleanup(func() { u.Try("tmux", "-L", "terminal", "kill-server") })
	v := view{u: u, server: []string{"-L", "terminal"}}
	v.pane = v.tmux("-f", "/dev/null", "start-server", ";", "set-option", "-g", "status", "off", ";", "new-session", "-dP", "-F", "#{pane_id}",
		"-x", strconv.Itoa(width), "-y", strconv.Itoa(height), "env", "-u", "TMUX", "-u", "TMUX_PANE", "sh", "-c", command+"; echo ended $?; cat")
	return v
}

func (v view) tmux(args ...string) string {
	v.u.T.Helper()
	return v.u.Tmux(append(v.server, args...)...)
}

func (v view) press(keys ...string) { v.tmux(append([]string{"send-keys", "-t", v.pane}, keys...)...) }

func (v view) screen() string { return v.tmux("capture-pane", "-p", "-t", v.pane) }

// shows waits until the screen matches all the patterns, of which those after a ! must not.
func (v view) shows(patterns ...string) {
	v.u.T.Helper()
	screen, seen := "", false
	defer func() {
		if !seen {
			v.u.T.Logf("the screen:\n%s", screen)
		}
	}()
	v.u.Await(fmt.Sprintf("the screen matches %q", patterns), func() bool {
		screen = v.screen()
		for _, pattern := range patterns {
			if pattern, absent := strings.CutPrefix(pattern, "!"); regexp.MustCompile(pattern).MatchString(screen) == absent {
				return false
			}
		}
		return true
	})
	seen = true
}

func (u user) shown(id string) schema.Status {
	return sandbox.JSON[struct {
		Task struct{ Status schema.Status }
	}](u.Sandbox, "task", "show", id).Task.Status
}

// lookedAt names the pane that the person is in.
func (u user) lookedAt() string {
	clients := u.Tmux("list-clients", "-F", "#{?client_control_mode,,#{session_name}/#{@ide_name}}")
	return strings.TrimSpace(clients)
}

func TestTopShowsTheFleetAndGoesToAPane(t *testing.T) {
	atBothSizes(t, func(u user, width, height int) {
		top := u.openView(width, height, "tmux-ide top")
		top.shows("There are no projects yet")
		blog := user{u.Project("blog")}
		u.launchTeam(oneRow(teammate("Backend"), teammate("設計")))
		blog.launchTeam(oneRow("title: Shell", teammate("Writer")))
		top.shows(`○ idle +\d+s  Backend  project`, `設計     project`, `Writer   blog`, `blog +running`, "!needs you")

		u.typeLine(u.Pane("Writer").ID, "be blocked")
		top.shows(`Agents  1 needs you.*\n› ▲ blocked +\d+s  Writer   blog +it reported blocked`, `Writer's screen.*\n│ agent> be blocked`)
		top.press("Enter")
		u.Await("the person is with Writer", func() bool { return u.lookedAt() == "blog/Writer" })
		top.press("C-b", "d")
		top.shows("1 Agents")

		top.press("/", "back")
		top.shows("Backend", `!Writer +blog`)
		top.press("Escape")
		top.shows(`Writer +blog`)
		blog.IDE("stop")
		top.shows(`blog +stopped`, `!Writer +blog`)

		u.IDE("pause")
		u.Write("ide.yml", oneRow(teammate("Backend"), teammate("設計"), "title: Extra, comand: x"))
		top.press("g")
		top.press("4")
		top.shows("Plan  paused", `Extra +paused before create-pane`, `warning  ide.yml:5:\d+  unknown key "comand"`)
		top.press("5")
		top.shows("Session project started")
		top.press("?")
		top.shows(`p +turn to the next project`)
		top.tmux("resize-window", "-x", "40", "-y", "8")
		top.shows(`^ 1  2  3  4  5 Events  6 .*\n\nKeys ─+ 1–4 of \d+\n`)
		top.press("q", "q")
		top.shows("ended 0")
	})
}

func TestTopCreatesAndRulesOnTasks(t *testing.T) {
	atBothSizes(t, func(u user, width, height int) {
		u.launchTeam(orchestratorOn + "  review: true\n" + oneRow(teammate("A")))
		top := u.openView(width, height, "NO_COLOR=yes tmux-ide top")
		top.shows("idle")
		top.press("2", "n", "Add a crat", "Left", "Left", "BSpace", "Right", "r", "Enter", "With 税", "Enter")
		top.shows("Created task 001: Add a cart")
		top.shows(`● 001  Add a cart +A`)
		top.press("a")
		top.shows("Task 001 does not wait for approval")
		if styled := top.tmux("capture-pane", "-pe"); regexp.MustCompile(`\[(\d+;)*([349][0-8])[;m]`).MatchString(styled) || !strings.Contains(styled, "7m") {
			u.T.Fatalf("with NO_COLOR, the cursor should be reversed and nothing coloured:\n%q", styled)
		}

		u.IDE("task", "done", "1")
		top.shows("◆ 001")
		top.press("x", "Enter")
		top.shows("needs a reason")
		top.press("x", "the total is wrong", "Enter")
		top.shows("Task 001 rejected")
		top.shows("● 001")
		top.press("Enter")
		top.shows("With 税", "Attempt 1 .*rejected by ada: the total is wrong", "enter go to pane")

		u.IDE("task", "done", "1")
		top.shows("a approve")
		top.press("a", "n")
		top.press("a")
		top.shows(`Approve task 001, Add a cart\? y/n`)
		equal(u, "the status before a yes", u.shown("1"), schema.Review)
		top.press("y")
		top.shows("Task 001 approved")
		equal(u, "the status", u.shown("1"), schema.Done)

		u.IDE("task", "create", "Clear \x1b[2J\x1b]0;owned\a it", "--max-retries", "0")
		u.Await("task 002 is under way", func() bool { return u.shown("2") == schema.InProgress })
		u.IDE("task", "fail", "2", "no disk")
		top.press("1")
		top.shows(`› ✗ failed +\d+s  task 002  project  Clear \x{fffd}\[2J`)
		top.press("r", "y")
		top.shows("Reopened task 002")
		top.shows(`A +project  002 Clear`)
		top.press("C-c")
		top.shows("ended 130")
	})
}

// lastAnswer is the newest message that a status line has shown, alerts aside. It
// comes from tmux's log, since the line itself has it for only two seconds.
func (u user) lastAnswer() string {
	for line := range strings.Lines(u.Tmux("show-messages")) {
		if client, text, shown := strings.Cut(line, " message: "); shown && strings.Contains(client, "/dev/") && !strings.HasPrefix(text, "tmux-ide: ") {
			return text
		}
	}
	return ""
}

func TestAgentNextFromAKeyBinding(t *testing.T) {
	u := newUser(t)
	blog := user{u.Project("blog")}
	u.launchTeam(oneRow("title: Shell", teammate("A"), teammate("B")))
	blog.launchTeam(oneRow(teammate("C"), teammate("Busy")))
	become := func(project user, name string, state observe.AgentState) {
		u.typeLine(u.Pane(name).ID, "be "+string(state))
		project.awaitState(name, state)
		project.pass()
	}
	become(blog, "Busy", observe.Working)
	u.tell("B", "hello")
	u.awaitState("B", observe.Idle)
	become(blog, "C", observe.Blocked)
	u.Tmux("bind-key", "-n", "F5", "run-shell", "tmux-ide agent next", ";", "bind-key", "-n", "F6", "display-popup", "-E", "tmux-ide top")
	term := u.openTerminal("tmux attach -t project")
	next := func(pane, message string) {
		t.Helper()
		term.tmux("send-keys", "F5")
		u.Await("the answer is "+message, func() bool { return strings.Contains(u.lastAnswer(), message) })
		equal(u, "the pane", u.lookedAt(), pane)
	}
	next("blog/C", "C in blog: blocked")
	next("project/B", "B in project: finished")
	next("project/A", "(3 of 3)")
	next("blog/C", "(1 of 3)")
	next("project/B", "(2 of 3)")
	u.typeLine(u.Pane("Busy").ID, "finish")
	become(blog, "Busy", observe.Blocked)
	next("blog/Busy", "Busy in blog: blocked")

	term.tmux("send-keys", "F6")
	term.await("C's screen")
	term.tmux("send-keys", "Enter")
	u.Await("the popup has led to C, and closed", func() bool {
		return u.lookedAt() == "blog/C" && !strings.Contains(term.tmux("capture-pane", "-p"), "1 Agents")
	})

	become(u, "A", observe.Working)
	become(u, "B", observe.Working)
	u.Tmux("switch-client", "-c", strings.TrimSpace(u.Tmux("list-clients", "-F", "#{?client_control_mode,,#{client_name}}")), "-t", u.Pane("Shell").ID)
	blog.IDE("stop")
	next("project/Shell", "No agent is waiting for you.")
	equal(u, "a pane is covered by output", strings.Contains(u.Tmux("list-panes", "-a", "-F", "#{pane_in_mode}"), "1"), false)
	equal(u, "what a script is told", u.IDE("agent", "next"), "No agent is waiting for you.")
}

// Some libraries for terminals ask tmux, or the terminal, as they are imported.
func TestStartingAsksNothingOfTheTerminal(t *testing.T) {
	u := newUser(t)
	program, err := exec.LookPath("tmux")
	u.must(err)
	u.Write(u.home("bin/tmux"), "#!/bin/sh\necho \"$@\" >>~/asked\nexec "+program+" \"$@\"\n")
	u.Launch(shells("Shell"))
	pane := u.Pane("Shell").ID
	u.awaitPrompt(pane)
	u.Tmux("pipe-pane", "-t", pane, "cat >"+u.home("written"))
	u.typeLine(pane, "printf '<%s>' begin; PATH=~/bin:$PATH "+sandbox.Program()+" --version; printf '<%s>' end")
	u.Await("it has run", func() bool { return strings.Contains(u.Read(u.home("written")), "<end>") })
	written := regexp.MustCompile(`(?s)<begin>(.*)<end>`).FindStringSubmatch(u.Read(u.home("written")))[1]
	equal(u, "what it wrote", written, u.IDE("--version")+"\r\n")
	equal(u, "what tmux was asked", u.Read(u.home("asked")), "")
}
