package store

import (
	"cmp"

	"tmux-ide/schema"
)

// accept takes work that needs no more approval. What was made in a worktree has yet to land.
func (c *change) accept() error {
	if c.task.LastAttempt().Git.Worktree == "" || c.task.Status == schema.Done {
		return c.finish()
	}
	c.become(schema.Review)
	c.task.WaitingFor = schema.GateLanding
	return nil
}

// stampWorktree notes where the caller has worked, on an attempt of its own that nobody
// has cut a branch for.
func (c *change) stampWorktree() {
	if attempt := c.lastAttempt(); attempt.Git.Worktree == "" && sameAgent(c.By, attempt.Agent) {
		attempt.Git = c.Git
	}
}

// landed ends the wait for the merge queue, one way or the other.
func (c *change) landed() error {
	t := c.task
	// Work that never reached the reviewer's machine is sent back before its approval.
	if waits := t.WaitingFor == schema.GateLanding || t.WaitingFor == schema.GateApproval && c.Kind == OpReturn; !waits || len(t.Attempts) == 0 {
		return schema.Failf(schema.CodeConflict, "task %s is not waiting to land: %s", t.ID, standing(t))
	}
	attempt := c.lastAttempt()
	attempt.Git.Settled = schema.Stamp{Time: c.now}
	if c.Kind == OpLand {
		attempt.Git.Base, attempt.Git.Commit = cmp.Or(c.Git.Base, attempt.Git.Base), c.Git.Commit
		return c.finish()
	}
	attempt.Outcome = schema.OutcomeReturned
	c.sendBack(c.Reason)
	return nil
}

// MayReport is the error with which op would be refused for coming too late, if any.
func MayReport(t *schema.Task, op Op) error {
	c := &change{Op: op, task: t}
	return cmp.Or(c.checkAttempt(), c.checkCaller())
}

// refusedWork is where the work lies that was last handed in and sent back. Whoever then reports
// the task done with no attempt of their own means that work, which has yet to pass the queue.
func (c *change) refusedWork() schema.GitWork {
	last := c.task.LastAttempt()
	if last.Outcome != schema.OutcomeReturned && !last.Ruling.Rejected() {
		return schema.GitWork{}
	}
	return schema.GitWork{Worktree: last.Git.Worktree, Branch: last.Git.Branch, Base: last.Git.Base}
}
