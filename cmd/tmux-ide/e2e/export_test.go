package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe"
	"tmux-ide/schema"
	"tmux-ide/tmux"
)

// shownWindow is a window as tmux describes it, with nothing that differs between two sessions alike.
type shownWindow struct {
	Name   string
	InView bool
	Active int // the pane
	Size   tmux.Rect
	Cells  []tmux.Rect
}

func shownWindows(s *sandbox.Sandbox, session string) (windows []shownWindow) {
	s.T.Helper()
	for line := range strings.SplitSeq(s.Tmux("list-windows", "-t", "="+session, "-F", "#{window_active} #{pane_id} #{window_layout} #{window_name}"), "\n") {
		fields := strings.SplitN(line, " ", 4)
		layout, err := tmux.ParseLayout(fields[2])
		if err != nil {
			s.T.Fatal(err)
		}
		w := shownWindow{Name: fields[3], InView: fields[0] == "1", Size: layout.Rect}
		for i, cell := range layout.Leaves() {
			if w.Cells = append(w.Cells, cell.Rect); cell.Pane == fields[1] {
				w.Active = i
			}
		}
		windows = append(windows, w)
	}
	return windows
}

// resizeWindows gives each window of a session the size of its counterpart.
func resizeWindows(s *sandbox.Sandbox, session string, like []shownWindow) {
	s.T.Helper()
	ids := strings.Fields(s.Tmux("list-windows", "-t", "="+session, "-F", "#{window_id}"))
	if len(ids) != len(like) {
		s.T.Fatalf("%s has %d windows, want %d\n%s", session, len(ids), len(like), s.Read("ide.yml"))
	}
	for i, id := range ids {
		s.Tmux("resize-window", "-t", id, "-x", strconv.Itoa(like[i].Size.Width), "-y", strconv.Itoa(like[i].Size.Height))
	}
}

// meddle does one thing that a person might to the layout of the only session.
// It takes back whatever makes a pane smaller than ours can be.
func meddle(s *sandbox.Sandbox, r *rand.Rand, split bool) {
	panes := s.Panes()
	pane, other := propPick(r, panes), propPick(r, panes)
	layout := s.Tmux("display-message", "-p", "-t", pane.ID, "#{window_layout}")
	command := []string{"resize-pane", "-t", pane.ID, propPick(r, []string{"-L", "-R", "-U", "-D"}), strconv.Itoa(1 + r.IntN(9))}
	switch choice := r.IntN(8); {
	case split && pane.Width > 20 && pane.Height > 12:
		command = []string{"split-window", "-t", pane.ID, propPick(r, []string{"-h", "-v", "-hb", "-vb"}), "-l", fmt.Sprint(30+r.IntN(40), "%"), "sleep 3600"}
	case choice == 0:
		command = []string{"swap-pane", "-d", "-s", pane.ID, "-t", other.ID}
	case choice == 1:
		command = []string{"select-layout", "-t", pane.ID, propPick(r, []string{"tiled", "even-horizontal", "main-horizontal"})}
	case choice == 2:
		command = []string{"select-window", "-t", pane.ID, ";", "select-pane", "-t", pane.ID}
	}
	s.T.Log(command)
	s.Tmux(command...)
	for _, w := range shownWindows(s, pane.Session) {
		if slices.ContainsFunc(w.Cells, func(c tmux.Rect) bool { return c.Width < 3 || c.Height < 3 && c.Y == 0 || c.Height < 2 }) {
			s.Tmux("select-layout", "-t", pane.ID, layout)
		}
	}
}

// TestPropertyExport exports random projects, untouched and then rearranged by hand.
func TestPropertyExport(t *testing.T) {
	propSeeds(t, "21-26", func(r *propRun) {
		for range 10 {
			r.file.edit(propAll)
		}
		r.Write("ide.yml", r.file.String())
		r.IDE("reconcile")
		for round := range 4 {
			for range 3 * round {
				meddle(r.Sandbox, r.file.Rand, r.file.IntN(4) == 0)
			}
			r.Write("ide.yml", r.IDE("export")+"\n")
			if next := r.plan("--dry-run"); !next.empty() {
				r.T.Fatalf("the export plans %+v", next)
			}
		}
	})
}

// TestPropertyExportForeign launches the export of random sessions that were made by hand.
func TestPropertyExportForeign(t *testing.T) {
	propSeeds(t, "31-34", func(r *propRun) {
		random := r.file.Rand
		r.Tmux("new-session", "-d", "-s", "work", "-n", "one", "-x", strconv.Itoa(80+random.IntN(200)), "-y", strconv.Itoa(30+random.IntN(50)), "sleep 3600")
		r.Tmux("new-window", "-d", "-n", "two", "sleep 3600")
		for range 24 {
			meddle(r.Sandbox, random, random.IntN(2) == 0)
		}
		want := shownWindows(r.Sandbox, "work")
		if want[0].InView { // a later window cannot have a focus without coming into view
			want[1].Active = 0
		}
		r.IDE("export", "work", "--write")
		if next := r.plan("--dry-run"); !next.empty() {
			r.T.Fatalf("the export plans %+v", next)
		}
		r.Tmux("rename-session", "-t", "work", "old")
		r.IDE("reconcile")
		resizeWindows(r.Sandbox, "work", want)
		r.IDE("reconcile")
		equal(user{r.Sandbox}, "the windows", shownWindows(r.Sandbox, "work"), want)
	})
}

func TestExportKeepsTheFile(t *testing.T) {
	const declared = `# The shop.
rows:
  - size: 70%  # agents
    panes:
      - {title: Worker, command: sleep 3600, replicas: 2, env: {API_TOKEN: hunter2}}
  - panes:
      - title: Server   # restarts are slow
        id: server
      - title: Shell
windows:
  - {name: later, rows: [{panes: [{replicas: 0}]}]}
  - {name: logs, layout: tiled, panes: [{}, {}]}
x-note: kept
`
	u := newUser(t)
	u.Launch(declared)
	equal(u, "an untouched session", u.IDE("export")+"\n", declared)
	u.contains(u.IDE("export", "--json"), `"API_TOKEN": "***"`)
	u.refused(schema.CodeExists, "export", "--write")

	pids, server := u.pids(), u.Pane("Server").ID
	u.Tmux("resize-pane", "-t", server, "-x", "49", "-y", "19")
	u.Run("sh", "-c", "tmux-ide export > ide.yml")
	equal(u, "a dragged one", u.Read("ide.yml"), strings.NewReplacer("70%", "60%", "id: server\n", "id: server\n        size: 25%\n").Replace(declared))
	u.awaitConverged()

	// An edit is taken up like any save.
	u.IDE("config", "add-pane", "--row", "1", "--title", "Tests")
	u.awaitTitles("Worker-1", "Worker-2", "Server", "Shell", "Tests")
	u.survive(pids)

	// What was made by hand stays the user's while an export is only looked at.
	u.Tmux("split-window", "-d", "-t", server, ";", "new-window", "-d", "-n", "extra", "sleep 1800")
	u.Await("the new pane runs", func() bool { return strings.Contains(u.IDE("export"), "command: sleep 1800") })
	u.contains(u.Try("tmux-ide", "export").Stderr, "ide.yml does not declare it")
	equal(u, "the panes made by hand", undeclared(u.pass()), 2)
	pids = u.pids()
	u.Run("sh", "-c", "tmux-ide export > ide.yml")
	u.Await("they are taken over", func() bool { return undeclared(u.status()) == 0 })
	u.IDE("reconcile", "--exit-code")
	equal(u, "the processes", u.pids(), pids)
}

func undeclared(status statusReport) (count int) {
	for _, pane := range status.Panes {
		if !pane.Declared {
			count++
		}
	}
	return count
}

func TestExportHandsOverASession(t *testing.T) {
	u := newUser(t)
	u.Tmux("new-session", "-d", "-s", "work", "-n", "main", "-x", "160", "-y", "40", "-c", u.Path("."), ";", "split-window", "-h", "-c", u.Path("."))
	u.typeLine("%0", u.mimicProgram("claude")+" hookless")
	u.typeLine("%1", "echo up; sleep 3600")
	u.AwaitScreen("%0", "❯")
	u.Await("sleep runs", func() bool { return strings.Contains(u.IDE("export", "work"), "command: sleep 3600") })
	before, pids := u.everything(), u.pids()

	// The same name is not enough, even after an export.
	u.Write("ide.yml", "name: work\n"+shells("One", "Two"))
	exported := u.IDE("export", "work") + "\n"
	u.refused(schema.CodeConflict, "reconcile", "--dry-run")
	u.refused(schema.CodeConflict, "--detach")

	// Nor does anything but a launch take it.
	u.Write("ide.yml", exported)
	u.IDE("config", "set", "rows.0.panes.0.title", "Coder")
	u.IDE("reconcile", "--dry-run", "--exit-code")
	u.refused(schema.CodeNotRunning, "stop")
	equal(u, "the session", u.everything(), before)

	u.IDE("adopt", "work")
	u.IDE("reconcile", "--dry-run", "--exit-code")
	u.contains(u.IDE("--detach"), "Session work is running, with 2 panes")
	u.awaitState("Coder", observe.Idle)
	u.IDE("reconcile", "--exit-code")
	equal(u, "the processes", u.pids(), pids)

	// From then on its panes are like any others.
	u.IDE("config", "set", "rows.0.panes.1.command", "printf 'new-%s\\n' 2")
	u.AwaitScreen("%1", "new-2")
	equal(u, "the panes", len(u.Panes()), 2)
}

func TestATakenCommandIsNotRunAgain(t *testing.T) {
	u := newUser(t)
	u.Tmux("new-session", "-d", "-s", "work", "-c", u.Path("."), "echo ran >>runs; read -r line; true")
	u.awaitFile("runs", "ran\n")
	u.IDE("export", "work", "--write")
	u.IDE("reconcile")
	u.typeLine("%0", "end")
	u.Await("it has ended", func() bool { return u.Tmux("display-message", "-p", "-t", "%0", "#{pane_dead}") == "1" })
	u.IDE("reconcile", "--dry-run", "--exit-code")
}

func TestExportLeavesOutTheTitlesOfFish(t *testing.T) {
	u := newUser(t)
	u.UseShell("fish")
	u.Tmux("new-session", "-d", "-s", "work", "-c", u.Dir)
	u.awaitPrompt("%0")
	u.typeLine("%0", "sleep 3600")
	u.Await("fish has set a title", func() bool {
		return strings.HasPrefix(u.Tmux("display-message", "-p", "#{pane_current_command} #T"), "sleep sleep")
	})
	u.contains(u.IDE("export", "work"), "- {command: sleep 3600}")
}

func TestExportTellsWhatRuns(t *testing.T) {
	u := newUser(t)
	u.UseShell("bash") // fish has aliases, and sets titles of its own
	u.Write("api/app.log", "ready\n")
	u.Write(u.home("notes/.keep"), "")
	u.Tmux("new-session", "-d", "-s", "work", "-n", "main", "-x", "200", "-y", "50", "-c", u.Path("api"),
		";", "select-pane", "-T", "Log: api", ";", "split-window", "-h", "-c", u.home("notes"), ";", "new-window", "-d", "-n", "main", "-c", "/", "sleep 3600; true")
	panes := u.Panes()
	u.awaitPrompt(panes[0].ID)
	u.typeLine(panes[0].ID, "tail --lines=5 -f app.log | grep -v 'a $b'")
	u.AwaitScreen(panes[0].ID, "ready")
	u.awaitPrompt(panes[1].ID)
	u.typeLine(panes[1].ID, sandbox.Program()+" export -o "+u.Path("ide.yml"))
	u.AwaitScreen(panes[1].ID, "Wrote")
	equal(u, "the export", u.Read("ide.yml"), `name: work
rows:
  - panes:
      - {title: "Log: api", command: tail --lines=5 -f app.log | grep -v 'a $b', dir: api}
      - {dir: ~/notes, focus: true}
windows:
  - name: main-2
    rows:
      - panes:
          - {command: sleep 3600; true, dir: /}
`)
	u.contains(u.refused(schema.CodeSessionNotFound, "export", "wor"), "tmux has work")
}
