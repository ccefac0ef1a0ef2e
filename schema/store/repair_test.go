package store

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tmux-ide/schema"
)

// tangled has three tasks with one id, two goals with one, and every kind of reference.
func tangled(t *testing.T) project {
	p := newProject(t)
	for name, content := range map[string]string{
		"goals/01-api.json":   `{"id": "01", "title": "API"}`,
		"goals/01-web.json":   `{"title": "Web"}`,
		"tasks/002-a.json":    `{"id": "002", "title": "A", "status": "done", "goal": "01"}`,
		"tasks/002-b.json":    `{"id": "002", "title": "B", "goal": "01", "notes": "kept"}`,
		"tasks/002-c.json":    `{"id": "002", "title": "C", "description": "Slow\n\nFound during task 001.", "depends_on": ["002"]}`,
		"tasks/001-find.json": `{"id": "001", "title": "Find", "status": "done", "discoveredIssues": ["Slow"], "discoveredTasks": ["002"]}`,
		"tasks/003-on-b.json": `{"id": "003", "title": "On B", "depends_on": ["002", "001"], "goal": "07"}`,
		"tasks/004-any.json":  `{"id": "004", "title": "Any", "depends_on": ["002", "005"]}`,
	} {
		p.write(boardDir+"/"+name, content)
	}
	return p
}

// byTitle stands for git in tangled.
func byTitle(ref Reference) []Record {
	meant := map[string]string{"On B": "B", "C": "A", "B": "Web", "A": "API"}[ref.From.Title]
	return slices.DeleteFunc(slices.Clone(ref.Candidates), func(c Record) bool { return c.Title != meant })
}

func (p project) files() map[string]string {
	files := map[string]string{}
	must(p.tb, fs.WalkDir(os.DirFS(p.root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = p.read(path)
		}
		return err
	}))
	return files
}

func TestRepairHasReferencesFollow(t *testing.T) {
	p := tangled(t)
	done, err := p.Repair(byTitle)
	must(t, err)
	var got []string
	for _, task := range p.Load().Tasks {
		got = append(got, fmt.Sprintf("%s %s goal=%s %v %v", task.ID, task.Title, task.Goal, task.DependsOn, task.DiscoveredTasks))
	}
	// 005 is passed over, since a task waits for another of that id.
	equal(t, "tasks", strings.Join(got, "\n"), `001 Find goal= [] [007]
002 A goal=01 [] []
003 On B goal= [006 001] []
004 Any goal= [002 006 007 005] []
006 B goal=02 [] []
007 C goal= [002] []`)
	equal(t, "unsure", strings.Join(done.Unsure, "\n"),
		`task "Any" may have meant 002 or 006 or 007, and waits for each; to choose, run tmux-ide task edit 004 --depends ID`)
	equal(t, "an unknown field is kept", strings.Contains(p.read(tasksDir+"/006-b.json"), `"notes": "kept"`), true)
	equal(t, "the second goal", p.Load().Goal("02").Title, "Web")
	equal(t, "more to repair", p.Repairable(), false)

	must(t, os.Remove(p.abs(tasksDir+"/007-c.json")))
	equal(t, "the next id", p.create("Next").ID, "008")
}

func TestRepairCutShortAtEachWrite(t *testing.T) {
	whole := tangled(t)
	writes := len(whole.planRepair(byTitle).steps())
	_, err := whole.Repair(byTitle)
	must(t, err)
	for n := range writes {
		p := tangled(t)
		for _, step := range p.planRepair(byTitle).steps()[:n] {
			must(t, step())
		}
		board := p.Load()
		equal(t, fmt.Sprintf("tasks after %d writes", n), len(board.Tasks), 6)
		equal(t, fmt.Sprintf("On B is held back after %d writes", n), len(board.Unmet(board.ByID["003"])), 1)
		_, err := p.Repair(byTitle)
		must(t, err)
		if diff := cmp.Diff(whole.files(), p.files()); diff != "" {
			t.Errorf("cut short after %d of %d writes:\n%s", n, writes, diff)
		}
	}
}

func TestRepairLeavesTheIdWithTheTaskInHand(t *testing.T) {
	host, _ := os.Hostname()
	here := schema.AgentRef{Name: "Ann", Host: host, ID: "ann", Incarnation: "ann-1"}
	const older = `{"id": "001", "title": "Older", "created": "2020-01-01T00:00:00Z", "status": %q,
		"attempts": [{"number": 1, "agent": {"name": "Bob", "host": %q, "incarnation": "bob-1"}}]}`
	for _, c := range []struct {
		name, other string
		finish      bool
		keeper      string // empty if nothing may change
	}{
		{"an agent has it", fmt.Sprintf(older, "todo", host), false, "Mine"},
		{"the ledger knows it", fmt.Sprintf(older, "in-progress", "elsewhere"), true, "Mine"},
		{"an agent has the other", fmt.Sprintf(older, "in-progress", host), true, "Older"},
		{"agents have both", fmt.Sprintf(older, "in-progress", host), false, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newProject(t)
			p.create("Mine")
			p.do(dispatch("001", here))
			if c.finish {
				p.do(Op{Kind: OpDone, ID: "001", By: here})
			}
			p.write(tasksDir+"/001-a.json", c.other)
			before := p.files()
			done, err := p.Repair(byTitle)
			must(t, err)
			if c.keeper == "" {
				equal(t, "changes", cmp.Diff(before, p.files()), "")
				equal(t, "why", strings.Contains(done.Left[0], "agents are working on both"), true)
				return
			}
			equal(t, "task 001", p.Load().ByID["001"].Title, c.keeper)
			equal(t, "holds", len(p.Load().Held), 0)
		})
	}
}
