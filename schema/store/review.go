package store

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"tmux-ide/schema"
)

// policy starts to read the orchestrator's review policy, and returns a wait for it. If
// ide.yml has errors there is none, and what an attempt was told at its claim stands.
func (s *Store) policy(op Op) func() schema.ReviewPolicy {
	policy, read := op.Policy, make(chan struct{})
	go func() {
		defer close(read)
		if policy != "" || op.Kind != OpClaim && op.Kind != OpDone && op.Fields.Status == nil && op.Fields.Review == nil && op.Fields.Assignee == nil {
			return
		}
		// Most files lack the word, and a parse would be a third of the command's time.
		if file, err := s.ReadConfig(); err == nil && bytes.Contains(bytes.ReplaceAll(file.Data, []byte{0}, nil), []byte("review")) {
			if config, _ := schema.ParseConfig(file.Name, file.Data); config != nil {
				policy = config.Orchestrator.Review
			}
		}
	}()
	return func() schema.ReviewPolicy {
		<-read
		return policy
	}
}

// owed is what the work in hand must be approved as. An attempt that was not asked for a
// plan has not made one, whatever the policy has become.
func (c *change) owed() schema.Submission {
	owes := c.task.Owes(c.policy())
	if open := openAttempt(c.task); open != nil && (open.Submits != "" || owes == schema.SubmitsPlan) {
		return open.Submits
	}
	return owes
}

// byAuthor reports whether the caller made the latest attempt, even before a restart.
func (c *change) byAuthor() bool {
	author := c.task.LastAttempt().Agent
	author.Name, author.Incarnation = cmp.Or(author.Name, c.task.Assignee), ""
	return sameAgent(c.By, author)
}

func (c *change) lastAttempt() *schema.Attempt { return &c.task.Attempts[len(c.task.Attempts)-1] }

// handIn puts the task in review. Handing it in again only adds to the report.
func (c *change) handIn(what schema.Submission) {
	t := c.task
	if t.Status != schema.Review || t.WaitingFor == schema.GateHuman || len(t.Attempts) == 0 {
		c.conclude(schema.OutcomeDone)
		c.become(schema.Review)
		t.WaitingFor, c.lastAttempt().Submits = schema.GateApproval, what
	}
	fields := c.Fields
	if attempt := c.lastAttempt(); attempt.Submits == schema.SubmitsPlan {
		set(&attempt.Plan, fields.Summary)
		fields.Summary = nil
	}
	fields.report(t)
}

// rule approves or rejects what is in review.
func (c *change) rule(approved bool) error {
	t := c.task
	switch {
	case approved && t.Status != schema.Review && t.LastAttempt().Ruling.Approved:
		return nil
	case t.Status != schema.Review:
		return schema.Failf(schema.CodeConflict, "task %s is not in review: %s", t.ID, standing(t))
	case c.byAuthor() && approved:
		return schema.Failf(schema.CodeConflict, "task %s is your own work, so someone else must approve it", t.ID)
	case !approved && strings.TrimSpace(c.Reason) == "":
		return schema.Failf(schema.CodeUsage, "say with --reason what must change")
	}
	if len(t.Attempts) == 0 {
		t.Attempts = []schema.Attempt{{Number: c.nextNumber(), Agent: schema.AgentRef{Name: t.Assignee}, Ended: t.Updated, Outcome: schema.OutcomeDone}}
	}
	c.end(schema.OutcomeDone)
	attempt := c.lastAttempt()
	attempt.Ruling = schema.Ruling{Approved: approved, By: cmp.Or(c.By.Name, c.Agent.Name), At: schema.Stamp{Time: c.now}, Reason: c.Reason}
	switch {
	case !approved:
		c.sendBack(fmt.Sprintf("rejected by %s: %s", cmp.Or(attempt.Ruling.By, "a reviewer"), c.Reason))
	case attempt.Submits == schema.SubmitsPlan:
		c.archiveReport()
		c.become(schema.Todo) // for its author, who is still the assignee
		t.Assignee, t.LastError = cmp.Or(t.Assignee, attempt.Agent.Name), ""
	default:
		return c.accept()
	}
	return nil
}

// sendBack spends a retry, but has no delay: the author knows what to change.
func (c *change) sendBack(reason string) {
	t := c.task
	t.LastError = reason
	if t.RetryCount >= t.MaxRetries {
		c.escalate()
		return
	}
	c.putBack()
	t.RetryCount++
}
