package live

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"tmux-ide/observe"
	"tmux-ide/observe/git"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
)

func TestRank(t *testing.T) {
	at := func(minute int64) time.Time { return time.Unix(60*minute, 0) }
	shop := &reconcile.View{
		Agents: []plan.Agent{
			{Name: "working", State: observe.Working, Since: at(1)},
			{Name: "unused", State: observe.Idle, Since: at(1)},
			{Name: "blocked-later", State: observe.Blocked, Since: at(9)},
			{Name: "finished-later", State: observe.Idle, Since: at(8), Told: at(7)},
			{Name: "hung", State: observe.Working, Since: at(6)},
			{Name: "exec", State: observe.Idle, Kind: schema.AgentExec},
		},
		Waiting: []plan.Wait{{Subject: plan.SubjectPane, Target: "hung", Urgent: true}},
	}
	blog := &reconcile.View{Agents: []plan.Agent{
		{Name: "finished", State: observe.Idle, Since: at(3), Prompted: at(2)},
		{Name: "blocked", State: observe.Blocked, Since: at(5)},
	}}
	var names []string
	for _, agent := range Rank(shop, blog) {
		names = append(names, agent.Name)
	}
	if got, want := strings.Join(names, " "), "blocked hung blocked-later finished finished-later unused working exec"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRound(t *testing.T) {
	// Each step has those who wait, where the person is, and where they are taken.
	for name, steps := range map[string][][3]string{
		"it goes round":                     {{"abc", "x", "a"}, {"abc", "a", "b"}, {"abc", "b", "c"}, {"abc", "c", "a"}, {"abc", "a", "b"}, {"abc", "b", "c"}},
		"it starts in the first":            {{"abc", "a", "b"}, {"abc", "b", "c"}, {"abc", "c", "a"}},
		"an answered agent leaves":          {{"abc", "x", "a"}, {"bc", "a", "b"}, {"bc", "b", "c"}},
		"a newly blocked agent cuts in":     {{"abc", "x", "a"}, {"zabc", "a", "z"}, {"zabc", "z", "b"}},
		"going elsewhere starts it again":   {{"abc", "x", "a"}, {"abc", "a", "b"}, {"abc", "x", "a"}},
		"the only one is where one is, too": {{"a", "a", "a"}},
	} {
		var round Round
		for i, step := range steps {
			var waiting []Agent
			for _, pane := range step[0] {
				waiting = append(waiting, Agent{Agent: plan.Agent{PaneID: string(pane)}, Timed: true})
			}
			if got := waiting[round.Next(waiting, step[1])].PaneID; got != step[2] {
				t.Errorf("%s: step %d leads to %s, want %s", name, i+1, got, step[2])
			}
		}
	}
}

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestALargeTreeIsWatchedInPart(t *testing.T) {
	dir := t.TempDir()
	work := &git.Work{Ignored: map[string]bool{"node_modules": true}}
	write(t, dir+"/node_modules/left-pad/index.js", "")
	write(t, dir+"/z/deep/down/changed.go", "")
	if dirs, whole := choose(dir, work); !whole || len(dirs) != 4 {
		t.Errorf("a small tree: %q, whole: %v", dirs, whole)
	}
	for i := range maxWatched + 50 {
		write(t, fmt.Sprintf("%s/a/%d/file", dir, i), "")
	}
	for i := range maxEntries {
		write(t, fmt.Sprintf("%s/flat/%d", dir, i), "")
	}
	work.Changes = []git.Change{{Path: "z/deep/down/changed.go"}}
	dirs, whole := choose(dir, work)
	if whole || len(dirs) > maxWatched || !slices.Contains(dirs, dir+"/z/deep/down") || slices.Contains(dirs, dir+"/flat") {
		t.Errorf("a large tree: %d folders, whole: %v\n%q", len(dirs), whole, dirs)
	}
}

func TestReadFile(t *testing.T) {
	dir := t.TempDir()
	if err := syscall.Mkfifo(dir+"/pipe", 0o600); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		write(t, dir+"/utf16", "\xff\xfeh\x00i\x00"):          "hi",
		write(t, dir+"/bom", "\ufeffhi"):                      "hi",
		write(t, dir+"/binary", "a\x00b"):                     "it is not text",
		write(t, dir+"/huge", strings.Repeat("x", 2*MaxText)): strings.Repeat("x", MaxText),
		dir + "/pipe":    "it is not a regular file",
		dir + "/missing": "it does not exist",
	} {
		if file := ReadFile(path); file.Text+file.Unshown != want {
			t.Errorf("%s: got %.40q and %q, want %.40q", filepath.Base(path), file.Text, file.Unshown, want)
		}
	}
}
