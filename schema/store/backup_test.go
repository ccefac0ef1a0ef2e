package store

import (
	"os"
	"testing"

	"tmux-ide/schema"
)

func TestRestoreFromEveryEarlierVersion(t *testing.T) {
	p := newProject(t)
	path := p.do(Op{Kind: OpCreate, Fields: Fields{Title: new("T"), Review: new(schema.ReviewWork)}}).File
	claim := dispatch("001", ann)
	claim.Git, claim.Scope = schema.GitWork{Worktree: "ann", Branch: "tmux-ide/001", Base: "main"}, schema.Scope{"api"}
	submit, approve := submitReport(ann), Op{Kind: OpApprove, ID: "001", By: bob}
	versions := []string{p.read(path)}
	for _, op := range []Op{
		claim, submit, approve, {Kind: OpReturn, ID: "001", Reason: "conflict"},
		claim, submit, approve, {Kind: OpLand, ID: "001", Git: schema.GitWork{Commit: "abc"}},
	} {
		expected := p.do(op)
		for _, version := range versions {
			p.write(path, version)
			equal(t, "hold after "+string(op.Kind), p.Load().Held["001"].Kind, schema.HoldRewound)
			restored := p.do(Op{Kind: OpRestore, ID: "1"})
			restored.Updated = expected.Updated
			equal(t, "task after "+string(op.Kind), encodeTask(t, restored), encodeTask(t, expected))
			equal(t, "holds", len(p.Load().Held), 0)
		}
		versions = append(versions, p.read(path))
	}
}

func encodeTask(t *testing.T, task *schema.Task) string {
	t.Helper()
	data, err := schema.Encode(task)
	must(t, err)
	return string(data)
}

func TestRestoreWithoutABackupEndsTheHold(t *testing.T) {
	p := newProject(t)
	path := p.do(Op{Kind: OpCreate, Fields: Fields{Title: new("T"), Review: new(schema.ReviewWork)}}).File
	fresh := p.read(path)
	p.do(dispatch("001", ann))
	p.do(submitReport(ann))
	p.do(Op{Kind: OpReject, ID: "001", By: bob, Reason: "no"})
	must(t, os.Remove(p.ledger.backupPath("001")))
	p.write(path, fresh)
	p.do(Op{Kind: OpRestore, ID: "001"})
	equal(t, "holds", len(p.Load().Held), 0)
}

func TestResultWhileTheFileIsMissing(t *testing.T) {
	for _, kind := range []OpKind{OpRestore, OpDelete} {
		p := newProject(t)
		p.create("T")
		p.do(dispatch("001", ann))
		must(t, os.RemoveAll(p.abs(boardDir)))
		p.do(Op{Kind: OpDone, ID: "1", By: ann, Fields: Fields{Summary: new("Kept")}})
		equal(t, "tasks", len(p.Load().Tasks), 0)
		equal(t, "deferred", p.Load().Held["001"].Deferred, true)

		p.do(Op{Kind: kind, ID: "1"})
		board := p.Load()
		equal(t, "holds", len(board.Held), 0)
		equal(t, "restored", board.Finished("001") && board.ByID["001"].Summary == "Kept", kind == OpRestore)
	}
}
