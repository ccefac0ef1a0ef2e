package store

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"tmux-ide/schema"
)

var (
	ann = schema.AgentRef{Name: "Ann", Host: "h", ID: "ann", Incarnation: "ann-1"}
	bob = schema.AgentRef{Name: "Bob", Host: "h", ID: "bob", Incarnation: "bob-1"}
)

// project is a store in a scratch folder, with a state folder of its own.
type project struct {
	*Store
	tb testing.TB
}

func newProject(tb testing.TB) project {
	tb.Helper()
	tb.Setenv("XDG_STATE_HOME", tb.TempDir())
	root, err := RealPath(tb.TempDir())
	must(tb, err)
	return project{Open(root), tb}
}

// sandboxed returns the same project as seen by a process that has no state folder.
func (p project) sandboxed() project {
	return project{&Store{root: p.root, ledger: ledger(filepath.Join(os.DevNull, "ledger.jsonl"))}, p.tb}
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func equal[T comparable](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if got != want {
		tb.Fatalf("%s = %+v, want %+v", what, got, want)
	}
}

func codeOf(err error) schema.Code {
	if failure, ok := errors.AsType[*schema.Failure](err); ok {
		return failure.Code
	}
	return ""
}

// write puts content at a path in the project, and returns the absolute path.
func (p project) write(path, content string) string {
	p.tb.Helper()
	must(p.tb, os.MkdirAll(filepath.Dir(p.abs(path)), 0o777))
	must(p.tb, os.WriteFile(p.abs(path), []byte(content), 0o666))
	return p.abs(path)
}

func (p project) read(path string) string {
	p.tb.Helper()
	data, err := os.ReadFile(p.abs(path))
	must(p.tb, err)
	return string(data)
}

func (p project) do(op Op) *schema.Task {
	p.tb.Helper()
	task, err := p.Apply(op)
	must(p.tb, err)
	return task
}

func (p project) refuses(op Op, want schema.Code) {
	p.tb.Helper()
	if _, err := p.Apply(op); codeOf(err) != want {
		p.tb.Fatalf("%s %s: got %v (%s), want %s", op.Kind, op.ID, err, codeOf(err), want)
	}
}

func (p project) create(title string) *schema.Task {
	p.tb.Helper()
	return p.do(Op{Kind: OpCreate, Fields: Fields{Title: &title}})
}

func dispatch(id string, to schema.AgentRef) Op {
	return Op{Kind: OpClaim, ID: id, Agent: to, Dispatched: true}
}
