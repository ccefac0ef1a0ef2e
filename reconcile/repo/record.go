package repo

import (
	"tmux-ide/schema/state"
)

// record is how far a landing has come. It is written before the branch moves, so that a
// second run can tell that it has.
type record struct {
	Head, Tip string // the work, and what it was put on top of
	Gate      string
	Candidate string // the result, which has passed; the Tip if there is nothing to land
	Files     []file // in which that differs from the Tip
	Blocked   bool   // by the user's changes to some of those
}

func (p Project) recordPath(task string) string { return p.kept("landing", p.Root, task) }

func (p Project) readRecord(task string) record { return state.ReadJSON[record](p.recordPath(task)) }

func (l Landing) write(r record) error { return state.WriteJSON(l.recordPath(l.Task), r) }
