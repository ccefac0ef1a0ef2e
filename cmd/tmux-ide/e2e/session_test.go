package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"tmux-ide/observe/journal"
	"tmux-ide/schema"
)

func (u user) sessions() []string {
	return strings.FieldsFunc(u.Try("tmux", "-u", "list-sessions", "-F", "#{session_name}").Stdout, func(r rune) bool { return r == '\n' })
}

func TestSessionNames(t *testing.T) {
	t.Parallel()
	t.Run("with a dot", func(t *testing.T) {
		u := newUser(t)
		u.Launch("name: example.org\n" + shells("A"))
		u.IDE("--detach")
		u.Write("ide.yml", "name: example.org\n"+shells("A", "B"))
		u.awaitTitles("A", "B")
		equal(u, "sessions", u.sessions(), []string{"example_org"})
		u.IDE("stop")
		equal(u, "sessions", u.sessions(), nil)
	})
	t.Run("a prefix of another", func(t *testing.T) {
		u := newUser(t)
		u.Tmux("new-session", "-d", "-s", "api-worker")
		options := func() string {
			return u.Tmux("show-options", "-t", "=api-worker:", ";", "show-options", "-w", "-t", "=api-worker:", ";",
				"show-options", "-g", ";", "show-options", "-gw", ";", "show-options", "-s", ";", "show-hooks", "-g", ";", "show-environment", "-g")
		}
		before, optionsBefore := u.pids(), options()
		u.Write("ide.yml", "name: api\n"+shells("A"))
		u.refused(schema.CodeNotRunning, "stop")
		u.IDE("--detach")
		equal(u, "sessions", u.sessions(), []string{"api", "api-worker"})
		u.IDE("stop")
		equal(u, "panes", u.pids(), before)
		equal(u, "options outside our session", options(), optionsBefore)
	})
	t.Run("two projects with one name", func(t *testing.T) {
		u := newUser(t)
		u.Launch("name: shop\n" + shells("A"))
		before, other := u.pids(), user{u.Project("other")}
		other.Write("ide.yml", "name: shop\n"+shells("B"))
		u.contains(other.refused(schema.CodeConflict, "--detach"), "shop", u.Dir)
		other.refused(schema.CodeNotRunning, "stop")
		equal(u, "panes", u.pids(), before)

		other.Launch("name: depot\n" + shells("B"))
		other.Write("ide.yml", "name: shop\n"+shells("B"))
		other.awaitReason("depot", "belongs to "+u.Dir)
		u.IDE("stop")
		u.Await("the name is taken over", func() bool { return u.Pane("B").Session == "shop" })
	})
	t.Run("a session that is not ours", func(t *testing.T) {
		u := newUser(t)
		u.Tmux("new-session", "-d", "-s", "shop")
		before := u.pids()
		u.Write("ide.yml", "name: shop\n"+shells("A"))
		for _, args := range [][]string{{"--detach"}, {"reconcile"}, {"reconcile", "--dry-run"}, {"restart", "--detach"}} {
			u.contains(u.refused(schema.CodeConflict, args...), "not started by tmux-ide")
		}
		u.refused(schema.CodeNotRunning, "stop")
		equal(u, "panes", u.pids(), before)
	})
}

func TestRefusedLaunchLeavesNothing(t *testing.T) {
	u := newUser(t)
	u.Write(u.home(".tmux.conf"), "run-shell 'touch ~/started'\nset -g detach-on-destroy off\n")
	u.Write("ide.yml", "rows: 3\n")
	u.refused(schema.CodeInvalidConfig, "--detach")
	_, err := os.Stat(u.home("started"))
	equal(u, "no server was started", os.IsNotExist(err), true)

	u.Tmux("new-session", "-d", "-s", "mine", ";", "set-hook", "-t", "=mine:", "client-session-changed", "set-option -g @entered yes")
	u.refused(schema.CodeInvalidConfig, "--detach")
	equal(u, "sessions", u.sessions(), []string{"mine"})
	equal(u, "a client entered the user's session", u.Tmux("show-options", "-gqv", "@entered"), "")
}

func TestNextLaunchTidiesUpAfterOneThatWasKilled(t *testing.T) {
	u := newUser(t)
	u.Tmux("new-session", "-d", "-s", "mine")
	mine := u.pids()
	// The hook holds a launch up while its session is blank.
	u.Tmux("set-hook", "-g", "after-new-session", "wait-for killed")
	u.Write("ide.yml", "name: shop\n"+shells("A"))
	launch := u.Command("tmux-ide", "--detach")
	u.must(launch.Start())
	u.Await("it has made a session", func() bool { return len(u.sessions()) == 2 })
	u.must(launch.Process.Kill())
	_ = launch.Wait() // it was killed
	u.Tmux("set-hook", "-gu", "after-new-session", ";", "wait-for", "-S", "killed")
	u.Await("its client has gone", func() bool { return u.Tmux("list-clients") == "" })

	u.IDE("--detach")
	equal(u, "sessions", u.sessions(), []string{"mine", "shop"})
	u.IDE("stop")
	equal(u, "panes", u.pids(), mine)
}

func TestLaunchFindsASessionThatItHasNoRecordOf(t *testing.T) {
	u := newUser(t)
	u.Launch("name: shop\n" + shells("A"))
	before := u.pids()
	u.IDE("daemon", "stop")
	u.Setenv("XDG_STATE_HOME", u.home("other-state"))
	u.Launch("name: depot\n" + shells("A"))
	equal(u, "sessions", u.sessions(), []string{"depot"})
	equal(u, "panes", u.pids(), before)
}

func TestUserTmuxSettingsChangeNothing(t *testing.T) {
	t.Parallel()
	settings := []string{"", "base-index 1", "pane-base-index 1", "renumber-windows on", "remain-on-exit on", "default-command 'echo wrong >>ran; exec sh'"}
	for _, setting := range settings {
		t.Run(setting, func(t *testing.T) {
			u := newUser(t)
			if setting != "" {
				u.Write(u.home(".tmux.conf"), "set -g "+setting+"\n")
			}
			places := func() (places []string) {
				for _, p := range u.Panes() {
					places = append(places, fmt.Sprintf("%s/%s %d+%d", p.Window, p.Name, p.Left, p.Width))
				}
				return places
			}
			const server = "title: Server, command: echo right >>ran; cat"
			u.Launch(oneRow("title: A, size: 25", server) + "windows:\n  - {name: one, layout: tiled, panes: [{title: B}]}\n  - {name: two, layout: tiled, panes: [{title: C}]}\n")
			equal(u, "places", places(), []string{"main/A 0+49", "main/Server 50+150", "one/B 0+200", "two/C 0+200"})
			before := u.pids()

			u.Write("ide.yml", oneRow("title: B, size: 25", "title: A")+"windows:\n  - {name: two, rows: [panes: [{title: C}, {"+server+"}]]}\n")
			u.awaitConverged()
			equal(u, "places", places(), []string{"main/B 0+49", "main/A 50+150", "two/C 0+100", "two/Server 101+99"})
			u.survive(before)

			a := u.Pane("A")
			u.awaitPrompt(a.ID)
			u.typeLine(a.ID, "exit")
			u.Await("A has a new shell", func() bool { return u.Pane("A").PID != a.PID })
			u.awaitFile("ran", "right\n")
			equal(u, "errors", u.events(journal.Error, ""), nil)
		})
	}
}

func TestProportionsReturnAfterTooSmall(t *testing.T) {
	u := newUser(t)
	heights, widths := []int{50, 30, 20}, []int{40, 30, 20, 10}
	config := "rows:\n"
	for r, height := range heights {
		config += fmt.Sprintf("  - size: %d%%\n    panes:\n", height)
		for c, width := range widths {
			config += fmt.Sprintf("      - {title: P%d%d, size: %d%%, command: cat}\n", r, c, width)
		}
	}
	awaitProportions := func(width, height int) {
		t.Helper()
		near := func(cells, percent, total int) bool {
			return max(100*cells-percent*total, percent*total-100*cells) <= 100
		}
		u.Await(fmt.Sprintf("the panes share %dx%d as declared", width, height), func() bool {
			for i, p := range u.Panes() {
				if p.WindowWidth != width || p.WindowHeight != height || !near(p.Width+1, widths[i%4], width+1) || !near(p.Height+1, heights[i/4], height) {
					return false
				}
			}
			return true
		})
	}
	u.Launch(config)
	before := u.pids()
	term := u.openTerminal("tmux-ide attach")
	awaitProportions(200, 49)

	term.resize(20, 5)
	u.awaitReason("main", "too small")
	steps := u.events(journal.Reconcile, "")
	equal(u, "actions while it is too small", u.pass().Actions, nil)
	equal(u, "steps while it is too small", u.events(journal.Reconcile, ""), steps)

	term.resize(200, 50)
	awaitProportions(200, 49)
	term.resize(120, 40)
	awaitProportions(120, 39)
	equal(u, "panes", u.pids(), before)
	equal(u, "errors", u.events(journal.Error, ""), nil)
}

func TestProgramRenamesOrSplitsItsPane(t *testing.T) {
	u := newUser(t)
	u.Write("busy.sh", `printf '\033]2;Other\033\\\033kwindow\033\\'
for i in 1 2 3 4; do tmux split-window -d -t "$TMUX_PANE" -l 4 cat; done
echo finished; cat`)
	const busy = "title: Busy, command: sh busy.sh"
	u.Launch(oneRow(busy, "title: Other"))
	pane := u.Pane("Busy")
	u.AwaitScreen(pane.ID, "finished")
	before := u.pids()
	equal(u, "converged", u.pass().Converged, true)
	equal(u, "panes", u.titles("main"), []string{"Busy", "", "", "", "", "Other"})

	u.Write("ide.yml", oneRow(busy, "title: Renamed"))
	u.awaitTitles("Busy", "", "", "", "", "Renamed")
	equal(u, "Busy's pane", u.Pane("Busy").ID, pane.ID)
	equal(u, "panes", u.pids(), before)
}

func TestAbsentAndUnreadableDiffer(t *testing.T) {
	t.Parallel()
	t.Run("the server is killed", func(t *testing.T) {
		u := newUser(t)
		u.launchTeam(oneRow(teammate("Ann")) + orchestratorOn)
		u.create("Work")
		u.awaitHeard("Ann", "Task 001")
		u.signal(u.serverPID(), syscall.SIGKILL)
		equal(u, "retries spent", u.awaitTask("001", "todo").RetryCount, 0)
		equal(u, "running", u.pass().Running, false)
		equal(u, "sessions", u.sessions(), nil)

		// The next server gives the same ids to panes that are not ours.
		u.Tmux("new-session", "-d", "-s", "theirs", "cat >typed")
		before := u.pids()
		u.IDE("--detach")
		u.Await("Ann has the prompt again", func() bool { return len(u.heard("Ann", "Task 001")) == 2 })
		u.survive(before)
		equal(u, "typed into the other session", u.Read("typed"), "")
	})
	t.Run("a call times out", func(t *testing.T) {
		u := newUser(t)
		u.launchTeam(oneRow(teammate("Ann")) + orchestratorOn)
		u.create("Work")
		u.awaitHeard("Ann", "Task 001")
		before, server := u.pids(), u.serverPID()
		func() {
			u.signal(server, syscall.SIGSTOP)
			defer u.signal(server, syscall.SIGCONT)
			u.Write("ide.yml", oneRow(teammate("Ann"), "title: New")+orchestratorOn)
			u.contains(u.refused(schema.CodeTmux, "status"), "did not answer")
		}()
		u.awaitTitles("Ann", "New")
		u.survive(before)
		equal(u, "prompts", u.prompted("Ann"), []string{"001"})
		equal(u, "attempts", len(u.task("001").Attempts), 1)
		equal(u, "ends of the session", u.events(journal.SessionEnd, ""), nil)
		u.awaitOneControlClient()
	})
}

func (u user) serverPID() int {
	u.T.Helper()
	pid, err := strconv.Atoi(u.Tmux("display-message", "-p", "#{pid}"))
	u.must(err)
	return pid
}

func TestUserTextStaysLiteral(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"wide":    "🚀 日本語",
		"quotes":  `it's "so" ;`,
		"format":  "#(touch x) #{pid} #[bold]",
		"command": "$(touch x) `touch x`",
	} {
		t.Run(name, func(t *testing.T) {
			u := user{newUser(t).Project("my " + text)}
			u.must(os.Mkdir(u.Path(text), 0o700))
			const command = `printf '%s\n' "$PWD" "$VALUE" "$TMUX_IDE_AGENT" "$TMUX_IDE_ROOT" >~/seen; cat`
			pane := fmt.Sprintf("title: %s, dir: %[1]s, env: {VALUE: %[1]s}, command: %s", quoted(text), quoted(command))
			u.Launch("name: " + quoted(text) + "\n" + oneRow(pane))
			u.awaitFile(u.home("seen"), strings.Join([]string{u.Path(text), text, text, u.Dir, ""}, "\n"))
			equal(u, "session", u.Pane(text).Session, strings.ReplaceAll(text, "$", "_"))
			term := u.openTerminal("tmux-ide attach")
			term.await("─ " + text + " ─")

			u.Write("ide.yml", "name: "+quoted(text)+"\n"+oneRow(pane, "title: B, dir: "+quoted("no "+text)))
			term.await("drift: B: its dir does not exist")
			equal(u, "actions", u.pass().Actions, nil)
			u.must(filepath.WalkDir(u.Base, func(path string, _ os.DirEntry, _ error) error {
				if filepath.Base(path) == "x" {
					t.Errorf("text was run, and made %s", path)
				}
				return nil
			}))
		})
	}
}
