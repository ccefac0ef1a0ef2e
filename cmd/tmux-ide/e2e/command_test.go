package e2e

import (
	"strings"
	"testing"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe/journal"
)

func forEachShell(t *testing.T, test func(u user, shell string)) {
	t.Parallel()
	for _, shell := range []string{"bash", "zsh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			u := newUser(t)
			u.UseShell(shell)
			test(u, shell)
		})
	}
}

func TestCommandRunsOnceInTheUsersShell(t *testing.T) {
	forEachShell(t, func(u user, shell string) {
		const slow = "sleep 2\nsh -c 'saved=$(stty -g); stty -icanon min 0 time 1; cat >/dev/null; stty $saved'\nalias greet='echo alias >>aliased'\n"
		u.Write(u.home(".bash_profile"), ". ~/.bashrc\n")
		u.Write(u.home(".bashrc"), slow+"PATH=~/tools:$PATH\n")
		u.Write(u.home(".zshrc"), slow+"PATH=~/tools:$PATH\n")
		u.Write(u.home(".config/fish/config.fish"), slow+"set -p PATH ~/tools\n")
		u.Write(u.home("tools/my-agent"), "#!/bin/sh\necho \"${SHELL##*/}\" >>ran\nexec sh ~/stand-in.sh\n")
		u.launchTeam(oneRow("title: Ann, role: teammate, command: my-agent", "title: Alias, command: greet") + orchestratorOn)
		u.create("Work")
		u.awaitHeard("Ann", "Task 001")
		u.awaitShell(u.Pane("Alias").ID)
		equal(u, "runs of the agent", u.Read("ran"), shell+"\n")
		equal(u, "runs of the alias", u.Read("aliased"), "alias\n")
	})
}

func TestUsableShellRemains(t *testing.T) {
	forEachShell(t, func(u user, _ string) {
		commands := map[string]string{
			"Clear":     "clear",
			"Or":        "false || echo failed >>or",
			"Lines":     "echo one >>lines\necho two >>lines\n",
			"Semicolon": "echo once >>semicolon;",
			"Exit":      "exit 3",
			"Exec":      "exec true",
			"Typo":      "echo 'unclosed",
			"Server":    "sh -c 'echo listening; exec cat'",
		}
		config := "rows:\n"
		for title, command := range commands {
			config += "  - panes: [{title: " + title + ", command: " + quoted(command) + "}]\n"
		}
		u.Launch(config)
		before, server := u.pids(), u.Pane("Server").ID
		u.AwaitScreen(server, "listening")
		u.Tmux("send-keys", "-t", server, "C-c")
		for title := range commands {
			u.awaitShell(u.Pane(title).ID)
		}
		equal(u, "converged", u.pass().Converged, true)
		equal(u, "panes", u.pids(), before)
		equal(u, "output", u.Read("or")+u.Read("lines")+u.Read("semicolon"), "failed\none\ntwo\nonce\n")
		u.contains(u.IDE("explain", "Exit"), "status 3")
		u.contains(u.IDE("explain", "Server"), "status 130")
	})
}

func TestFailingAgentBacksOff(t *testing.T) {
	u := newUser(t)
	u.Launch(oneRow("title: False, role: teammate, command: false", "title: Loud, role: teammate, command: echo run >>runs; echo no licence; false"))
	u.Await("the back-off is shown with its cause", func() bool {
		text := u.IDE("explain", "Loud")
		return strings.Contains(text, "exited with status 1; restart") && strings.Contains(text, "last output: no licence") && strings.Count(u.Read("runs"), "\n") >= 4
	})
	u.awaitReason("False", "exited with status 1; restart")
	var starts []time.Time
	for _, event := range sandbox.JSON[[]journal.Event](u.Sandbox, "events") {
		if strings.HasPrefix(event.Message, "create-pane Loud") || strings.HasPrefix(event.Message, "restart-pane Loud") {
			starts = append(starts, event.Timestamp)
		}
	}
	// The waits are 0, 1 s and 2 s. An event is stamped after its start, but before the next.
	if gap := starts[3].Sub(starts[0]); gap < 3*time.Second {
		t.Errorf("three restarts came within %v", gap)
	}
	equal(u, "errors", u.events(journal.Error, ""), nil)
}

func TestCommandChangedDuringStartUp(t *testing.T) {
	u := newUser(t)
	u.UseShell("bash")
	u.Write(u.home(".bash_profile"), "until [ -e ~/go ]; do sleep 0.1; done\n")
	u.Launch(oneRow("title: A, command: echo first >>ran; cat"))
	for _, word := range []string{"second", "third"} {
		was := u.Pane("A").PID
		u.Write("ide.yml", oneRow("title: A, command: echo "+word+" >>ran; cat"))
		u.Await("A is restarted", func() bool { return u.Pane("A").PID != was })
	}
	u.Write(u.home("go"), "")
	u.awaitFile("ran", "third\n")
	u.pass()
	equal(u, "restarts", len(u.events(journal.Reconcile, "restart-pane")), 2)
}

func TestLaunchesAtOnceMakeOneSession(t *testing.T) {
	u := newUser(t)
	u.Write("ide.yml", oneRow("title: A, command: echo run >>ran; cat", "title: B"))
	other := user{u.Project("other")}
	other.Write("ide.yml", shells("C"))
	var waits []func()
	for _, who := range []user{u, other, u, u} {
		cmd, output := who.background("--detach")
		waits = append(waits, func() {
			if err := cmd.Wait(); err != nil {
				t.Errorf("%v: %s", err, u.Read(output))
			}
		})
	}
	for _, wait := range waits {
		wait()
	}
	equal(u, "sessions", u.sessions(), []string{"other", "project"})
	equal(u, "panes", u.titles("main"), []string{"C", "A", "B"})
	u.awaitFile("ran", "run\n")
	u.Await("both are watched", func() bool { return u.status().Daemon.Healthy && other.status().Daemon.Healthy })
}

func TestRestartPolicies(t *testing.T) {
	u := newUser(t)
	u.Launch(oneRow(
		"title: Never, command: echo run >>never; false",
		"title: Clean, restart: on-failure, command: echo run >>clean",
		"title: Always, restart: always, command: echo run >>always"))
	u.awaitPrompt(u.Pane("Never").ID)
	u.awaitPrompt(u.Pane("Clean").ID)
	u.Await("Always has run three times", func() bool { return strings.Count(u.Read("always"), "\n") >= 3 })
	u.pass()
	equal(u, "runs of the others", u.Read("never")+u.Read("clean"), "run\nrun\n")
}

func TestPanesGetTheEnvironmentOfTheLaunch(t *testing.T) {
	u := newUser(t)
	first := user{u.Project("first")}
	first.Setenv("ONLY_FIRST", "leaked")
	first.Setenv("TOKEN", "first")
	first.Launch("team: {name: crew}\n" + oneRow("title: A, command: echo $CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS >seen"))
	first.awaitFile("seen", "1\n")

	u.Setenv("TOKEN", "second")
	u.Launch(shells("B"))
	u.Write("ide.yml", oneRow("title: B", `title: C, command: echo "$TOKEN/$ONLY_FIRST/$CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS" >seen`))
	u.awaitFile("seen", "second//\n")
}
