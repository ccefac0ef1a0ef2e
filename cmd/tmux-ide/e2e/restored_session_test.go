package e2e

import (
	"strings"
	"testing"

	"tmux-ide/schema"
)

const restoredConfig = "name: shop\nrows: [{panes: [{title: Server, command: echo run >>ran; cat}, {title: Shell}]}]\n"

// launchAndReboot leaves a project that was running when its tmux server died.
func (u user) launchAndReboot() {
	u.T.Helper()
	u.Launch(restoredConfig)
	u.awaitFile("ran", "run\n")
	u.reboot()
}

// addIdlePane runs a tmux command that creates a pane, as tmux-resurrect does, and waits for the pane's prompt.
func (u user) addIdlePane(command ...string) (paneID string) {
	u.T.Helper()
	paneID = u.Tmux(append(command, "-d", "-P", "-F", "#{pane_id}")...)
	u.awaitPrompt(paneID)
	return paneID
}

func TestProjectReturnsInARestoredSession(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"start --detach", "restore", "restart --detach", "reconcile"} {
		t.Run(command, func(t *testing.T) {
			u := newUser(t)
			u.launchAndReboot()
			u.addIdlePane("new-session", "-s", "shop", "-c", u.Dir)
			u.addIdlePane("split-window", "-t", "shop:", "-c", u.Dir)
			pids := u.pids()
			u.contains(u.IDE("reconcile", "--dry-run"), "Server")
			equal(u, "panes after the dry run", u.pids(), pids)

			u.IDE(strings.Fields(command)...)
			u.awaitFile("ran", "run\nrun\n")
			equal(u, "panes", u.Tmux("list-panes", "-a", "-F", "#S #I #W #{@ide_name}"), "shop 0 main Server\nshop 0 main Shell")
		})
	}
}

func TestRestoredPanesInUseKeepTheirProcesses(t *testing.T) {
	u := newUser(t)
	u.launchAndReboot()
	idle := u.addIdlePane("new-session", "-s", "shop", "-n", "main", "-c", u.Dir, "-x", "200", "-y", "50")
	program := u.addIdlePane("split-window", "-t", "shop:", "-c", u.Dir)
	draft := u.addIdlePane("split-window", "-t", "shop:", "-c", u.Dir)
	u.addIdlePane("new-window", "-t", "shop:", "-n", "notes", "-c", u.Dir)
	u.typeLine(program, "sh -c 'echo started-$?; exec cat'")
	u.AwaitScreen(program, "started-0")
	u.Tmux("send-keys", "-t", draft, "git commit -m half")
	u.AwaitScreen(draft, "half")
	terminal := u.openTerminal("tmux attach -t shop")
	u.Await("the terminal is attached", func() bool { return terminal.session() == "shop" })
	expected := u.pids()
	delete(expected, idle)

	u.contains(u.IDE("restore"), "Restored shop", program, draft, "main (old)")
	u.awaitFile("ran", "run\nrun\n")
	u.survive(expected)
	equal(u, "the idle shell's pid", u.pids()[idle], 0)
	equal(u, "windows", u.Tmux("list-windows", "-t", "shop", "-F", "#W"), "main\nmain (old)\nnotes")
	equal(u, "the terminal's session", terminal.session(), "shop")
	u.contains(u.Screen(draft), "git commit -m half")
}

func TestUnrelatedSessionWithTheProjectsNameIsUntouched(t *testing.T) {
	u := newUser(t)
	u.launchAndReboot()
	u.addIdlePane("new-session", "-s", "shop", "-n", "main", "-c", u.Home)
	pids := u.pids()
	u.contains(u.refused(schema.CodeConflict, "--detach"), "not started by tmux-ide")
	u.contains(u.Try("tmux-ide", "restore").Stdout, "not started by tmux-ide")
	equal(u, "panes", u.pids(), pids)
}

func TestRestoredSessionOfAStoppedProjectNeedsADeclaredWindow(t *testing.T) {
	u := newUser(t)
	u.Tmux("new-session", "-d", "-s", "other")
	u.Launch(restoredConfig)
	u.awaitFile("ran", "run\n")
	u.IDE("stop")
	u.addIdlePane("new-session", "-s", "shop", "-c", u.Dir)
	u.refused(schema.CodeConflict, "--detach")

	u.Tmux("rename-window", "-t", "shop:", "main")
	u.IDE("--detach")
	u.awaitFile("ran", "run\nrun\n")
}
