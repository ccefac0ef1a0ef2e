package apply

import (
	"errors"
	"os"
	"testing"

	"tmux-ide/observe/journal"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema/state"
)

func TestWhatCouldNotBeWrittenIsWrittenLater(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	const root = "/project"
	m := ReadMemory(root)
	if m.note(plan.Note{Task: "001", Open: 1, Event: journal.Event{Type: journal.Dispatch}}) == nil {
		t.Fatal("it wrote without a folder")
	}
	if err := errors.Join(os.MkdirAll(state.Project(root), 0o700), m.Log(), m.Log(journal.Event{Type: journal.Send})); err != nil {
		t.Fatal(err)
	}
	events, err := journal.Of(root).After(0)
	if kept := ReadMemory(root).Attempts["001"]; err != nil || len(events) != 2 || events[0].Type != journal.Dispatch || kept != 1 {
		t.Errorf("it has attempt %d, and the events %+v, %v", kept, events, err)
	}
}

func TestEventsThatTheJournalRefusedOutliveTheProcess(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	const root = "/project"
	m, j := ReadMemory(root), journal.Of(root)
	if err := os.MkdirAll(string(j), 0o700); err != nil { // which cannot be appended to
		t.Fatal(err)
	}
	for range 3 {
		if m.note(plan.Note{Event: journal.Event{Type: journal.Completion}}) == nil {
			t.Fatal("it wrote into a folder")
		}
	}
	if err := errors.Join(os.Remove(string(j)), ReadMemory(root).Recover(), ReadMemory(root).Recover()); err != nil {
		t.Fatal(err)
	}
	if events, err := j.After(0); err != nil || len(events) != 3 {
		t.Errorf("the journal has %+v, %v", events, err)
	}
}
