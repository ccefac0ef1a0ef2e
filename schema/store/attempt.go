package store

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"tmux-ide/schema"
)

var nobody schema.AgentRef

// sameAgent compares by the most exact name that both sides have.
func sameAgent(a, b schema.AgentRef) bool {
	switch {
	case a.Incarnation != "" && b.Incarnation != "":
		return a.Incarnation == b.Incarnation
	case a.ID != "" && b.ID != "":
		return a.ID == b.ID
	default:
		return a.Name != "" && a.Name == b.Name
	}
}

func nameOf(a schema.AgentRef) string { return cmp.Or(a.Name, a.ID, "someone") }

// openAttempt returns the attempt that has not ended, or nil. After a hand edit
// a task may have one in any status, or be in progress without.
func openAttempt(t *schema.Task) *schema.Attempt {
	if n := len(t.Attempts); n > 0 && t.Attempts[n-1].Outcome == "" {
		return &t.Attempts[n-1]
	}
	return nil
}

// holderOf returns who is working on t, or nobody.
func holderOf(t *schema.Task) schema.AgentRef {
	if t.Status != schema.InProgress {
		return nobody
	}
	if open := openAttempt(t); open != nil && open.Agent != nobody {
		return open.Agent
	}
	return schema.AgentRef{Name: t.Assignee}
}

// begin opens the next attempt, for agent.
func (c *change) begin(agent schema.AgentRef) {
	c.archiveSupersededReport()
	c.end(schema.OutcomeReleased)
	c.task.Attempts = append(c.task.Attempts, schema.Attempt{
		Number: c.nextNumber(), Agent: agent, Dispatched: c.Dispatched, Started: c.now, Submits: c.task.Owes(c.policy()),
	})
	if c.stampWorktree(); c.Dispatched {
		c.lastAttempt().Git, c.lastAttempt().Scope = c.Git, c.Scope
	}
	c.become(schema.InProgress)
	c.task.Assignee = agent.Name
}

func (c *change) nextNumber() int { return max(c.task.LastAttempt().Number, c.known.Attempt) + 1 }

// end closes the open attempt, if there is one.
func (c *change) end(outcome schema.Outcome) {
	if open := openAttempt(c.task); open != nil {
		open.Ended, open.Outcome = c.now, outcome
	}
}

// conclude is end for work that must leave a trace even if nobody claimed it.
func (c *change) conclude(outcome schema.Outcome) {
	if openAttempt(c.task) == nil {
		c.archiveSupersededReport()
		attempt := schema.Attempt{Number: c.nextNumber(), Agent: cmp.Or(holderOf(c.task), c.By), Git: c.refusedWork()}
		if attempt.Git.Worktree != "" {
			attempt.Scope = c.task.LastAttempt().Scope
		}
		c.task.Attempts = append(c.task.Attempts, attempt)
	}
	c.stampWorktree()
	c.end(outcome)
}

// become sets the status and clears what only the old one needed.
func (c *change) become(status schema.Status) {
	c.task.Status, c.task.WaitingFor, c.task.NextRetryAt = status, "", time.Time{}
}

// putBack leaves the task for whoever comes next.
func (c *change) putBack() {
	c.end(schema.OutcomeReleased)
	c.archiveReport()
	c.become(schema.Todo)
	c.task.Assignee = ""
}

// catchUp moves a rewound task forward to where the ledger last saw it.
func (c *change) catchUp() {
	if !c.known.rewound(c.task) {
		return
	}
	if backup := c.store.ledger.readBackup(c.known); backup != nil {
		restoreProgress(c.task, backup)
		return
	}
	c.restoreAttempt()
	c.task.Assignee = cmp.Or(c.known.Holder.Name, c.task.Assignee)
	switch {
	case c.known.Done:
		c.end(schema.OutcomeDone)
		c.become(schema.Done)
	case c.known.Open:
		c.become(schema.InProgress)
	default:
		c.putBack()
	}
	if step := attemptStep(c.task.LastAttempt()); step < c.known.Step { // without a backup, the later steps are lost
		c.known.Step = step
		_ = c.store.ledger.append(nil, c.known) // as in remember
	}
}

// restoreAttempt adds the ledger's attempt, open, to a file that lacks it.
func (c *change) restoreAttempt() {
	if t := c.task; t.LastAttempt().Number < c.known.Attempt && c.known.describes(t) {
		c.end(schema.OutcomeReleased)
		t.Attempts = append(t.Attempts, schema.Attempt{Number: c.known.Attempt, Agent: c.known.Holder})
	}
}

// checkAttempt refuses an op that names an attempt other than the open one.
func (c *change) checkAttempt() error {
	if c.Attempt == 0 {
		return nil
	}
	t, last := c.task, c.task.LastAttempt()
	current := last.Outcome == "" && (t.Status == schema.InProgress || t.Status == schema.Todo)
	finishing := c.Kind == OpDone && (last.Outcome == "" || t.Status == schema.Done && last.Outcome == schema.OutcomeDone)
	finishing = finishing || c.Kind == OpDone && t.Status == schema.Review && t.WaitingFor != schema.GateHuman
	if last.Number == c.Attempt && (current || finishing || c.Kind == OpApprove || c.Kind == OpReject || c.Kind == OpLand || c.Kind == OpReturn) {
		return nil
	}
	return schema.Failf(schema.CodeStaleAttempt, "attempt %d is not the open attempt of task %s: %s", c.Attempt, t.ID, standing(t))
}

// checkCaller refuses a result from an agent whose turn is over. Whoever never
// had a turn, such as a person or the lead, may speak for any task.
func (c *change) checkCaller() error {
	t := c.task
	if sameAgent(c.By, holderOf(t)) {
		return nil
	}
	if sameAgent(c.By, c.known.worker()) && !c.known.describes(t) {
		return schema.Failf(schema.CodeStaleAttempt, "your task %s is %q, but its file now holds another, %q; report once git has brought yours back", t.ID, c.known.Title, t.Title)
	}
	for i, attempt := range slices.Backward(t.Attempts) {
		if !sameAgent(c.By, attempt.Agent) {
			continue
		}
		delivered := attempt.Outcome == schema.OutcomeDone && (t.Status == schema.Done || t.Status == schema.Review)
		if i == len(t.Attempts)-1 && (attempt.Outcome == "" || delivered) {
			return nil
		}
		return schema.Failf(schema.CodeStaleAttempt, "your attempt %d at task %s is over: %s", attempt.Number, t.ID, standing(t))
	}
	return nil
}

// standing says who has a task now.
func standing(t *schema.Task) string {
	switch {
	case t.Status == schema.Done && t.Assignee != "":
		return t.Assignee + " has finished it"
	case t.Status == schema.Done:
		return "it is done"
	case t.Status == schema.Review:
		return "it is in review"
	case holderOf(t) == nobody:
		return "nobody has it now, and tmux-ide task claim " + t.ID + " takes it"
	case openAttempt(t) == nil:
		return t.Assignee + " has it now"
	default:
		return fmt.Sprintf("%s has it now, as attempt %d", nameOf(holderOf(t)), t.LastAttempt().Number)
	}
}
