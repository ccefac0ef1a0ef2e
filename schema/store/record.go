package store

import (
	"errors"
	"io/fs"
)

// Record brings the ledger up to date with the files as last read, for changes
// made by hand, by git or from a sandbox. With none it writes nothing. It never
// waits: while an operation holds the lock, the work is left for the next call.
func (r *Reader) Record() error {
	if t, entries := r.unwritten(); t == nil && entries == nil {
		return nil
	}
	lock := r.store.newLock()
	locked, err := lock.TryLock()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return writeFailure(boardDir, err)
	}
	if !locked {
		return nil
	}
	defer func() { _ = lock.Unlock() }()

	r.Refresh() // operations may have overtaken what we read
	t, entries := r.unwritten()
	for _, e := range entries {
		// A task that is first seen done gets no backup, or a fresh clone would copy every finished task.
		if n := r.graph.nodes[e.ID]; e.Attempt > 0 && (!e.Done || n.known.Attempt > 0 && !n.known.Done) {
			_ = r.store.ledger.writeBackup(n.only()) // the entry alone still detects a rewind
		}
	}
	if err := r.store.ledger.append(t, entries...); err != nil {
		return writeFailure(string(r.store.ledger), err)
	}
	r.followLedger()
	return nil
}

// unwritten returns what the files say and the ledger does not.
func (r *Reader) unwritten() (raised *tally, entries []entry) {
	if t := r.tally; r.highest > t.Highest {
		t.Highest, raised = r.highest, &t
	}
	behind := map[*node]bool{}
	for n := range r.unrecorded {
		if t := n.only(); t != nil {
			if next := n.known.after(t); next != n.known {
				entries, behind[n] = append(entries, next), true
			}
		}
	}
	r.unrecorded = behind
	return raised, entries
}

// followLedger takes in the new lines, and returns the paths of the tasks that
// they concern. Those must be read again: our copies may be older than the
// lines, and would look rewound.
func (r *Reader) followLedger() (paths []string) {
	lines, afresh := r.tail.next(r.store.ledger)
	t, entries := decodeLines(lines)
	if afresh {
		r.tally = tally{}
		for id := range r.graph.nodes {
			if _, ok := entries[id]; !ok {
				entries[id] = entry{ID: id}
			}
		}
	}
	set(&r.tally, t)
	for id, e := range entries {
		n := r.graph.node(id)
		if n.known == e {
			continue
		}
		mattered := n.restsOnLedger()
		n.known = e
		if mattered || n.restsOnLedger() {
			r.graph.link(n)
			r.board = nil
		}
		r.unrecorded[n] = true
		for _, f := range n.files {
			paths = append(paths, f.path)
		}
	}
	return paths
}
