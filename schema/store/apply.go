package store

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"time"

	"tmux-ide/schema"
)

// change is one Op being carried out, under the lock.
type change struct {
	Op
	store *Store
	tasks *index
	now   time.Time

	task   *schema.Task
	known  entry // the ledger on task
	tally  tally
	policy func() schema.ReviewPolicy
}

// Apply carries out op and returns the task as it now is, or as it was before a
// delete. An op that changes nothing writes nothing. Errors are *schema.Failure.
func (s *Store) Apply(op Op) (*schema.Task, error) {
	if err := s.Writable(); err != nil {
		return nil, err
	}
	policy := s.policy(op)
	if op.Kind == OpCreate || s.isInLedgerOnly(op) {
		if err := os.MkdirAll(s.abs(tasksDir), 0o777); err != nil {
			return nil, writeFailure(tasksDir, err)
		}
	}
	unlock, err := s.lock()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, schema.NoTask(op.ID)
	}
	if err != nil {
		return nil, writeFailure(boardDir, err)
	}
	defer unlock()

	now := time.Now().UTC().Truncate(time.Millisecond)
	tasks, err := s.index(tasksDir)
	if err != nil {
		return nil, err
	}
	sweep(s.abs(tasksDir), tasks.others)
	view := s.ledger.open()
	defer view.close()
	c := &change{Op: op, store: s, tasks: tasks, now: now, tally: view.tally(), policy: policy}
	switch op.Kind {
	case OpCreate:
		err = c.create()
	case OpDelete:
		err = c.delete(view)
	default:
		err = c.modify(view)
	}
	if err != nil {
		return nil, err
	}
	return c.task, nil
}

// isInLedgerOnly reports whether git has removed the whole tasks directory, with the task that op names.
func (s *Store) isInLedgerOnly(op Op) bool {
	if _, err := os.Stat(s.abs(tasksDir)); err == nil {
		return false
	}
	view := s.ledger.open()
	defer view.close()
	return ledgerEntry(view, op.ID).Attempt > 0
}

func isTaskNotFound(err error) bool {
	return err != nil && schema.AsFailure(err).Code == schema.CodeTaskNotFound
}

func (c *change) modify(view ledgerView) error {
	f, err := c.tasks.find(c.ID)
	if isTaskNotFound(err) {
		return c.modifyMissing(view)
	}
	if err != nil {
		return err
	}
	c.task, c.known = f.value, view.entry(f.value.ID)
	c.task.DependsOn = c.tasks.resolveTitles(c.task.DependsOn)
	title := c.task.Title
	before, err := c.encode()
	if err != nil {
		return err
	}
	if err := c.transition(); err != nil {
		return err
	}
	after, err := c.encode()
	if err != nil {
		return err
	}
	if !bytes.Equal(before, after) {
		c.supplyCreated(title, f.stamp)
		if err := c.save(f.path); err != nil {
			return err
		}
		if c.task.Title != title {
			if path := taskPath(c.task.ID, c.task.Title); c.store.rename(c.task.File, path) {
				c.task.File = path
			}
		}
		defer syncDir(c.store.abs(tasksDir))
	}
	if len(c.task.Attempts) > 0 && !c.known.rewound(c.task) {
		_ = c.store.ledger.writeBackup(c.task) // as in remember
	}
	c.remember(c.known.after(c.task))
	if c.task.Status != schema.Done || c.Kind == OpForwarded || c.Kind == OpUpdate && c.Fields.Status == nil && c.Fields.Summary == nil {
		return nil
	}
	// The task is done even where the library cannot be written. The loop tries again.
	if err := c.learn(); c.Kind == OpHarvest {
		return err
	}
	return nil
}

// supplyCreated dates a hand-written task, so that the ledger still knows it
// after a change of title.
func (c *change) supplyCreated(title string, st stamp) {
	switch {
	case createdMillis(c.task) != 0:
	case c.known.Created != 0 && c.known.Title == title:
		c.task.Created = time.UnixMilli(c.known.Created).UTC()
	default:
		c.task.Created = time.Unix(0, st.modified).UTC().Truncate(time.Millisecond)
	}
}

func (c *change) delete(view ledgerView) error {
	f, err := c.tasks.find(c.ID)
	if isTaskNotFound(err) {
		return c.modifyMissing(view)
	}
	if err != nil {
		return err
	}
	c.task, c.known = f.value, view.entry(f.value.ID)
	if err := c.checkAttempt(); err != nil {
		return err
	}
	if err := os.Remove(c.store.abs(f.path)); err != nil {
		return writeFailure(f.path, err)
	}
	c.forget()
	syncDir(c.store.abs(tasksDir))
	return nil
}

func (c *change) encode() ([]byte, error) {
	data, err := schema.Encode(c.task)
	if err != nil {
		return nil, schema.Failf(schema.CodeInvalidTask, "task %s cannot be written as JSON: %v", c.task.ID, err)
	}
	return data, nil
}

// save writes the task to path.
func (c *change) save(path string) (err error) {
	c.task.Updated = c.now
	c.task, err = saveRecord(c.store, path, c.task, schema.ParseTask)
	return err
}

// rename follows a change of title. The content is already in place, so at every
// moment there is one file; and since its name is only a convenience, it keeps
// the old one if the new one is taken or cannot be had.
func (s *Store) rename(from, to string) bool {
	_, err := os.Lstat(s.abs(to))
	return err != nil && os.Rename(s.abs(from), s.abs(to)) == nil
}

// remember brings the ledger up to date. In a sandbox it cannot, and the loop
// does so from the files.
func (c *change) remember(next entry) {
	var raised *tally
	if n := numberOf(next.ID); n > c.tally.Highest {
		c.tally.Highest, raised = n, &c.tally
	}
	var entries []entry
	if next != c.known {
		entries = append(entries, next)
	}
	_ = c.store.ledger.append(raised, entries...)
}
