package store

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
	"pgregory.net/rapid"

	"tmux-ide/schema"
)

func TestBoardIsKeptUntilSomethingChanges(t *testing.T) {
	p := newProject(t)
	r := p.NewReader()
	must(t, r.Record())
	if entries, _ := os.ReadDir(p.root); len(entries) > 0 || len(r.Board().Problems) > 0 {
		t.Fatalf("an empty project has %v and %v", entries, r.Board().Problems)
	}
	const content = `{"id": 1, "title": "A", "status": "done"}`
	path := p.write(tasksDir+"/1.json", content)
	r.Refresh(p.abs(boardDir))
	board := r.Board()
	must(t, r.Record())
	r.Refresh(p.write(tasksDir+"/1.json", content), p.write(tasksDir+"/1.json.orig", "x"), p.write("notes.json", "x"))
	r.Resync()
	equal(t, "board", r.Board(), board)

	// The same size and time of modification do not hide an edit.
	info, err := os.Stat(path)
	must(t, err)
	p.write(tasksDir+"/1.json", strings.Replace(content, "A", "B", 1))
	must(t, os.Chtimes(path, info.ModTime(), info.ModTime()))
	r.Resync()
	equal(t, "title", r.Board().ByID["1"].Title, "B")
	equal(t, "title on the old board", board.ByID["1"].Title, "A")
}

func TestLateEventsAreNotMisread(t *testing.T) {
	p := newProject(t)
	path := p.abs(p.create("Old").File)
	r := p.NewReader()

	p.do(dispatch("001", ann))
	r.Refresh() // the ledger is seen before the file's event
	equal(t, "holds", len(r.Board().Held), 0)

	p.do(Op{Kind: OpUpdate, ID: "001", Fields: Fields{Title: new("New")}})
	r.Refresh(path) // the first half of the rename
	equal(t, "holder", holderOf(r.Board().ByID["001"]), ann)
}

func TestBadFileKeepsItsIDAndHolder(t *testing.T) {
	p := newProject(t)
	p.write(tasksDir+"/login.json", `{"id": 7, "title": "T", "status": "in-progress", "assignee": "Ann"}`)
	must(t, unix.Mkfifo(p.abs(tasksDir+"/008-pipe.json"), 0o666))
	r := p.NewReader()
	r.Refresh(p.write(tasksDir+"/login.json", ""))
	held := r.Board().Held
	equal(t, "kind", held["7"].Kind, schema.HoldUnreadable)
	equal(t, "holder", held["7"].Agent.Name, "Ann")
	equal(t, "kind of the FIFO", held["008"].Kind, schema.HoldUnreadable)
}

func TestFolderOverItsLimitIsNotRead(t *testing.T) {
	p := newProject(t)
	first := p.write(goalsDir+"/1.json", `{"title": "G"}`)
	for n := 2; n <= schema.MaxGoals; n++ {
		must(t, os.Link(first, p.abs(fmt.Sprintf("%s/%d.json", goalsDir, n))))
	}
	p.write(goalsDir+"/1.json.orig", "x")
	equal(t, "goals", len(p.Load().Goals), schema.MaxGoals)
	_, err := p.ApplyMission(MissionOp{Kind: OpCreateGoal, Fields: MissionFields{Title: new("More")}})
	equal(t, "code", codeOf(err), schema.CodeWriteError)

	p.write(goalsDir+"/0.json", `{"title": "G"}`)
	board := p.Load()
	equal(t, "goals", len(board.Goals), 0)
	equal(t, "unreadable", strings.Join(board.Unreadable, " "), goalsDir)
	equal(t, "problem", board.Problems[0].Message, "cannot be read: the limit is 2000 goals; move away those that are done, and that no open task needs")
}

func TestLongCycle(t *testing.T) {
	const size = 10_000
	r := newProject(t).NewReader()
	for n := range int64(size + 1) { // the last one only depends on the cycle
		task := &schema.Task{ID: formatID(n), DependsOn: []string{formatID((n + 1) % size)}}
		r.setTask(task.ID, &file[schema.Task]{path: task.ID, value: task})
	}
	board := r.Board()
	equal(t, "held", len(board.Held), size)
	equal(t, "problems", len(board.Problems), 1)
	equal(t, "shortened", strings.Contains(board.Problems[0].Message, "007 -> (9985 more) -> 9993"), true)
}

// Whatever happens to the files, following events gives the board that reading
// afresh does, and exactly the tasks that can reach themselves are in a cycle.
func TestRefreshAgreesWithLoad(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		p := newProject(t)
		must(t, p.Init())
		r := p.NewReader()
		ids := rapid.SampledFrom([]string{"1", "2", "3", "02", "x"})
		for range rapid.IntRange(1, 12).Draw(rt, "edits") {
			name := filepath.Join(tasksDir, rapid.SampledFrom([]string{"a", "b", "c", "d"}).Draw(rt, "name")+".json")
			if rapid.IntRange(0, 4).Draw(rt, "remove") == 0 {
				_ = os.Remove(p.abs(name))
			} else {
				p.write(name, fmt.Sprintf(`{"id": %q, "title": "T", "status": %q, "depends_on": %q}`, ids.Draw(rt, "id"),
					rapid.SampledFrom([]string{"todo", "done"}).Draw(rt, "status"), strings.Join(rapid.SliceOfN(ids, 0, 2).Draw(rt, "deps"), ",")))
			}
			r.Refresh(p.abs(name))
			must(t, r.Record())
			board := r.Board()
			if fresh := p.Load(); !reflect.DeepEqual(board, fresh) {
				rt.Fatalf("followed %+v\nloaded %+v", board, fresh)
			}
			deps := map[string][]string{}
			for _, task := range board.Tasks {
				deps[task.ID] = append(deps[task.ID], task.DependsOn...)
			}
			for id := range board.ByID {
				cyclic, kind := shortestCycle(id, func(id string) []string { return deps[id] }) != nil, board.Held[id].Kind
				if cyclic && kind == "" || !cyclic && kind == schema.HoldCycle {
					rt.Fatalf("task %s: in a cycle is %v, but its hold is %q", id, cyclic, kind)
				}
			}
		}
	})
}
