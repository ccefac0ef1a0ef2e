package store

import (
	"os"
	"strings"
	"testing"

	"tmux-ide/schema"
)

func TestRewinds(t *testing.T) {
	p := newProject(t)
	path := p.create("T").File
	fresh := p.read(path)
	p.do(dispatch("001", ann))
	claimed := p.read(path)
	r := p.NewReader()
	holdWith := func(content string) schema.Hold {
		r.Refresh(p.write(path, content))
		must(t, r.Record())
		equal(t, "a new reader's hold", p.Load().Held["001"], r.Board().Held["001"])
		return r.Board().Held["001"]
	}
	equal(t, "holder of a rewound claim", holdWith(fresh).Agent, ann)
	equal(t, "holder of a torn file", holdWith("{").Agent, ann)
	equal(t, "back again", holdWith(claimed).Kind, "")

	finished := p.read(p.do(Op{Kind: OpDone, ID: "001", By: ann}).File)
	equal(t, "rewound to in progress", holdWith(claimed).Kind, schema.HoldRewound)
	equal(t, "holder once finished", holdWith(fresh).Agent, nobody)
	equal(t, "another task with that id", holdWith(`{"id": "001", "title": "Other"}`).Kind, "")
	equal(t, "done by hand", holdWith(strings.Replace(fresh, `"todo"`, `"done"`, 1)).Kind, "")
	equal(t, "still remembered", holdWith(fresh).Kind, schema.HoldRewound)
	equal(t, "reopened by hand", holdWith(strings.Replace(finished, `"status": "done"`, `"status": "todo"`, 1)).Kind, "")
	equal(t, "next attempt", p.do(dispatch("001", bob)).LastAttempt().Number, 2)
}

func TestLoopRecordsWhatASandboxCouldNot(t *testing.T) {
	p := newProject(t)
	box := p.sandboxed()
	path := box.create("T").File
	fresh := p.read(path)
	box.do(Op{Kind: OpDone, ID: "001"})
	newest := box.create("Newest").File

	r := p.NewReader()
	r.Board()
	if _, err := os.Stat(string(p.ledger)); err == nil {
		t.Fatal("reading wrote the ledger")
	}
	must(t, r.Record())
	recorded, err := os.Stat(string(p.ledger))
	must(t, err)
	r.Resync()
	must(t, r.Record())
	must(t, p.NewReader().Record())
	again, err := os.Stat(string(p.ledger))
	must(t, err)
	equal(t, "ledger size with nothing new", again.Size(), recorded.Size())

	p.write(path, fresh)
	must(t, os.Remove(p.abs(newest)))
	equal(t, "hold", p.Load().Held["001"].Kind, schema.HoldRewound)
	equal(t, "next id", p.create("Next").ID, "003")
}

func TestReopenInASandboxIsNoRewind(t *testing.T) {
	p := newProject(t)
	p.write(tasksDir+"/1.json", `{"id": 1, "title": "T", "status": "done"}`)
	must(t, p.NewReader().Record())
	p.sandboxed().do(Op{Kind: OpReopen, ID: "1"})
	equal(t, "holds", len(p.Load().Held), 0)
}

func TestLedgerSkipsATornLine(t *testing.T) {
	p := newProject(t)
	p.create("T")
	f, err := os.OpenFile(string(p.ledger), os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	_, err = f.WriteString(`{"id":"001","attempt":9`)
	must(t, err)
	must(t, f.Close())
	r := p.NewReader()
	equal(t, "attempt", p.do(dispatch("001", ann)).LastAttempt().Number, 1)
	r.Refresh()
	equal(t, "attempt in the ledger", r.graph.nodes["001"].known.Attempt, 1)
}

func TestLedgerCompactsWithoutForgetting(t *testing.T) {
	p := newProject(t)
	old := entry{ID: "001", Attempt: 4, Done: true, Title: "Old"}
	must(t, p.ledger.append(&tally{Highest: 7}, old))
	r := p.NewReader()
	for i := 1; i <= 1500; i++ {
		must(t, p.ledger.append(nil, entry{ID: "002", Attempt: i, Title: strings.Repeat("x", 1000)}))
		if i%170 != 0 && i != 1500 {
			continue
		}
		v := p.ledger.open()
		equal(t, "old entry", v.entry("001"), old)
		equal(t, "highest", v.tally().Highest, 7)
		equal(t, "compacted", v.size <= minCompactSize, true)
		v.close()
		r.Refresh()
		equal(t, "followed attempt", r.graph.nodes["002"].known.Attempt, i)
	}
}
