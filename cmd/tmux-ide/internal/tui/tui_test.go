package tui

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"pgregory.net/rapid"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/observe"
	"tmux-ide/observe/journal"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

const hostile = "a\x1b[2J\x1b]0;x\a\u202e\u009b 日本語の長い題名 e\u0301 👩‍👩‍👧 👍🏽👍🏽\t\r\n\xff b"

// hostileProject has that text wherever a file or an agent can put some.
func hostileProject(t *testing.T) live.Snapshot {
	for _, name := range []string{"HOME", "XDG_STATE_HOME", "TMUX_TMPDIR"} {
		t.Setenv(name, t.TempDir())
	}
	t.Setenv("TMUX", "")
	root, err := store.RealPath(t.TempDir())
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(err)
	must(exec.Command("git", "init", "-q", root).Run())
	name := strings.ToValidUTF8(hostile, "") // or macOS refuses it
	for path, content := range map[string]string{
		"ide.yml":                       "rows: [{panes: [{title: 日本語, command: \"a\\e[2J\", odd: 1}, {type: tasks}]}]\n",
		".tasks/validation-contract.md": "**VAL-1** " + name + "\n",
		".tasks/tasks/900-bad.json":     "{" + hostile,
		"dir/" + name:                   hostile + strings.Repeat("長", 300),
	} {
		must(os.MkdirAll(filepath.Dir(root+"/"+path), 0o700))
		must(os.WriteFile(root+"/"+path, []byte(content), 0o600))
	}
	for _, status := range []schema.Status{schema.Todo, schema.Todo, schema.InProgress, schema.Review, schema.Done} {
		_, err := store.Open(root).Apply(store.Op{Kind: store.OpCreate, Fields: store.Fields{Title: &name, Description: &name, Status: &status, Assignee: new("設計")}})
		must(err)
	}
	s := live.Look(t.Context(), root)
	s.Events = []journal.Event{{Seq: 1, Message: hostile}}
	s.View.Session, s.View.SessionID = hostile, "$1"
	s.View.Waiting = []plan.Wait{{Target: hostile, Reason: hostile, Urgent: true}, {Target: "x", Reason: hostile, Drift: true}}
	for _, state := range observe.AgentStates {
		s.View.Agents = append(s.View.Agents, plan.Agent{ID: string(state), Name: hostile, State: state, Evidence: hostile, Task: new("003"), Since: time.Now()})
	}
	return s
}

// Whatever is pressed at whatever size, a frame fits and has nothing in it but text.
func TestEveryFrameFitsAndIsPlain(t *testing.T) {
	s := hostileProject(t)
	root := s.View.Root
	var keys []tea.Msg
	for _, r := range "jjkhlgGJKtn/?axr.p123456 長" {
		keys = append(keys, tea.KeyPressMsg{Code: r, Text: string(r)})
	}
	for _, code := range []rune{tea.KeyEnter, tea.KeyEnter, tea.KeyEscape, tea.KeyTab, tea.KeyPgDown, tea.KeyBackspace, tea.KeyLeft} {
		keys = append(keys, tea.KeyPressMsg{Code: code})
	}
	keys = append(keys, tea.PasteMsg{Content: hostile}, tea.MouseClickMsg{X: 3, Y: 3, Button: tea.MouseLeft})
	extent := func(most int) *rapid.Generator[int] {
		return rapid.OneOf(rapid.IntRange(1, 12), rapid.IntRange(1, most))
	}
	rapid.Check(t, func(t *rapid.T) {
		m := newModel(t.Context(), Options{Widget: rapid.SampledFrom(append([]string{"", "", ""}, Widgets...)).Draw(t, "widget"), Root: root, Dir: root})
		m.timer = time.NewTimer(time.Hour)
		m.projects, m.snapshots = []live.Project{{Root: root, Name: hostile, Running: true}}, map[string]live.Snapshot{root: s}
		m.following = map[string]func(){root: func() {}}
		for i := range 40 {
			msg := rapid.SampledFrom(keys).Draw(t, "key")
			if i%5 == 0 {
				msg = tea.WindowSizeMsg{Width: extent(220).Draw(t, "width"), Height: extent(60).Draw(t, "height")}
			}
			m.Update(msg)
			if len(m.frame) > m.height {
				t.Fatalf("%d lines at height %d", len(m.frame), m.height)
			}
			for _, line := range m.frame {
				if text := line.Text(); line.Width() > m.width || strings.ContainsFunc(text, unicode.IsControl) || strings.Contains(text, "\u202e") {
					t.Fatalf("at width %d: %q", m.width, text)
				}
			}
		}
	})
}

func TestPathWords(t *testing.T) {
	for path, want := range map[string]string{
		"/shop/src/a.go": "src/a.go ", "/shop/a b": "'a b' ", "/shop/$(x)": "'$(x)' ", "/shop/-rf": "./-rf ", "/elsewhere/a": "/elsewhere/a ",
		"/shop/a\nb": "", `/shop/a\`: "",
	} {
		if got, err := pathWords("/shop", []string{path}); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q and %v, want %q", path, got, err, want)
		}
	}
}
