package store

import (
	"cmp"

	"tmux-ide/schema"
)

// archiveReport moves the task's proof and summary to its last attempt, so that the next attempt starts without them.
// They stay on a task whose last attempt never started, or that has none: someone wrote them for the attempt to come.
func (c *change) archiveReport() {
	t := c.task
	if len(t.Attempts) == 0 || t.LastAttempt().Outcome == schema.OutcomeAborted {
		return
	}
	attempt := c.lastAttempt()
	attempt.Proof = cmp.Or(t.Proof, attempt.Proof)
	attempt.Summary = cmp.Or(t.Summary, attempt.Summary)
	t.Proof, t.Summary = nil, ""
}

// archiveSupersededReport runs before an attempt is appended. It covers the cases in which putBack has not archived
// the previous attempt's report: a handover, a task that waits for a person, and a file that was edited or is older.
func (c *change) archiveSupersededReport() {
	last := c.task.LastAttempt()
	unaccepted := last.Outcome == schema.OutcomeFailed || last.Outcome == schema.OutcomeReturned || last.Ruling.Rejected()
	archived := last.Proof != nil || last.Summary != ""
	if last.Outcome == "" || c.task.WaitingFor == schema.GateHuman || unaccepted && !archived {
		c.archiveReport()
	}
}

// escalate leaves the task for a person to decide. The report stays on the task, since they may approve that work.
func (c *change) escalate() {
	c.end(schema.OutcomeReleased)
	c.become(schema.Review)
	c.task.WaitingFor, c.task.Assignee = schema.GateHuman, ""
}
