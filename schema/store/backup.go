package store

import (
	"os"
	"path/filepath"

	"tmux-ide/schema"
	"tmux-ide/schema/state"
)

// A backup is a task's file as of its ledger entry. The entry detects a file that git has rewound or removed, and the
// backup has what that file lacks: the attempt's branch, times, review and report.

func (l ledger) backupPath(id string) string {
	return filepath.Join(filepath.Dir(string(l)), "task-backups", id+".json")
}

func (l ledger) writeBackup(t *schema.Task) error {
	data, err := schema.Encode(t)
	if err != nil {
		return err
	}
	path := l.backupPath(t.ID)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return state.WriteFile(path, data)
}

// readBackup returns the task that e was written for, or nil if the backup is missing or is of another state.
func (l ledger) readBackup(e entry) *schema.Task {
	if e.Attempt == 0 {
		return nil // e.ID may be any text that a user typed
	}
	data, _, err := readFile(l.backupPath(e.ID))
	if err != nil {
		return nil
	}
	t, _ := schema.ParseTask("", data)
	if t == nil || !e.describes(t) || t.LastAttempt().Number != e.Attempt || e.rewound(t) {
		return nil
	}
	t.File = taskPath(t.ID, t.Title)
	return t
}

// restoreProgress copies from backup what attempts have changed. What the task asks for stays as t has it.
func restoreProgress(t, backup *schema.Task) {
	t.Status, t.WaitingFor, t.Assignee, t.Attempts = backup.Status, backup.WaitingFor, backup.Assignee, backup.Attempts
	t.RetryCount, t.LastError, t.NextRetryAt = backup.RetryCount, backup.LastError, backup.NextRetryAt
	t.Proof, t.Summary, t.Intake = backup.Proof, backup.Summary, backup.Intake
	t.DiscoveredIssues, t.DiscoveredTasks = backup.DiscoveredIssues, backup.DiscoveredTasks
}

// ledgerEntry returns the entry for an id as a person typed it, for a task that has no file to resolve that against.
func ledgerEntry(view ledgerView, typed string) entry {
	for _, id := range append([]string{typed}, spellings(typed)...) {
		if e := view.entry(id); e.Attempt > 0 {
			return e
		}
	}
	return entry{ID: typed}
}

// modifyMissing carries out an operation on a task whose file is gone, as after git stash -u or a checkout.
// Only OpRestore creates the file: git refuses to bring back its own copy over an untracked one.
func (c *change) modifyMissing(view ledgerView) error {
	c.known = ledgerEntry(view, c.ID)
	c.task = c.store.ledger.readBackup(c.known)
	active := c.known.Open || c.known.Deferred
	switch {
	case c.task != nil && c.Kind == OpRestore:
		return c.recreateFile()
	case !active:
		return schema.NoTask(c.ID)
	case c.task != nil && c.Kind == OpDelete:
		c.forget()
		return nil
	case c.task != nil && (c.Kind == OpDone || c.Kind == OpFail):
		return c.deferResult()
	}
	const message = "task %s is in progress, but its file is gone, as after a git stash or checkout; try again once it is back"
	return schema.Failf(schema.CodeTaskNotFound, message, c.ID)
}

func (c *change) recreateFile() error {
	if _, err := os.Lstat(c.store.abs(c.task.File)); err == nil {
		return schema.Failf(schema.CodeConflict, "cannot restore task %s: %s holds another task", c.task.ID, c.task.File)
	}
	if err := c.save(c.task.File); err != nil {
		return err
	}
	c.remember(c.known.after(c.task))
	syncDir(c.store.abs(tasksDir))
	return nil
}

// deferResult records a result in the backup alone.
func (c *change) deferResult() error {
	if err := c.transition(); err != nil {
		return err
	}
	c.task.Updated = c.now
	if _, err := checked(c.task.File, c.task, schema.ParseTask); err != nil {
		return err
	}
	next := c.known.after(c.task)
	next.Deferred = true
	if err := c.store.ledger.writeBackup(c.task); err != nil {
		return writeFailure(c.store.ledger.backupPath(c.task.ID), err)
	}
	if err := c.store.ledger.append(nil, next); err != nil {
		return writeFailure(string(c.store.ledger), err)
	}
	return nil
}

// forget clears the task's ledger entry and backup.
func (c *change) forget() {
	c.remember(entry{ID: c.task.ID})
	_ = os.Remove(c.store.ledger.backupPath(c.task.ID)) // a task without attempts has none
}
