package store

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"tmux-ide/schema"
)

const (
	firstRetryDelay = 10 * time.Second
	maxRetryDelay   = 5 * time.Minute
)

// transition changes the task in memory.
func (c *change) transition() error {
	if c.Kind != OpClaim && c.Kind != OpUpdate {
		c.catchUp()
	}
	if err := c.checkAttempt(); err != nil {
		return err
	}
	switch c.Kind {
	case OpUpdate:
		return c.update()
	case OpClaim:
		return c.claim()
	case OpRelease:
		return c.release()
	case OpDone:
		return c.done(false)
	case OpFail:
		return c.fail()
	case OpAbort:
		c.abort()
		return nil
	case OpApprove, OpReject:
		return c.rule(c.Kind == OpApprove)
	case OpLand, OpReturn:
		return c.landed()
	case OpForwarded:
		c.task.Intake.Forwarded = true
		return nil
	case OpRestore: // catchUp has done it
		return nil
	case OpSetScope:
		if open := openAttempt(c.task); open != nil {
			open.Scope = c.Scope
		}
		return nil
	case OpHarvest:
		if c.task.Status != schema.Done {
			return nil
		}
		return c.followUp()
	case OpReopen:
		c.reopen()
		return nil
	default:
		return schema.Failf(schema.CodeUsage, "%q is not an operation on tasks", c.Kind)
	}
}

func (c *change) claim() error {
	t := c.task
	if c.Agent == nobody {
		return schema.Failf(schema.CodeUsage, "say who claims task %s", t.ID)
	}
	if c.known.rewound(t) {
		hold := c.known.hold()
		return schema.Failf(schema.CodeConflict, "task %s is on hold: %s; %s", t.ID, hold.Reason, hold.Remedy)
	}
	if t.Status == schema.Done || t.Status == schema.Review {
		return c.needsReopen()
	}
	if holder := holderOf(t); holder != nobody {
		return c.claimHeld(holder)
	}
	if !c.Dispatched && t.Assignee != "" && t.Assignee != c.Agent.Name {
		return schema.Failf(schema.CodeAlreadyAssigned, "task %s is meant for %s; tmux-ide task unassign %[1]s frees it", t.ID, t.Assignee)
	}
	if c.Dispatched && t.RetryTime(c.now).After(c.now) {
		return schema.Failf(schema.CodeConflict, "task %s is not due for a retry until %s", t.ID, t.NextRetryAt.Format(time.RFC3339))
	}
	if unmet := c.unmetDependencies(); unmet != nil {
		return schema.Failf(schema.CodeDependencyUnmet, "task %s waits for %s", t.ID, strings.Join(unmet, ", "))
	}
	c.begin(c.Agent)
	return nil
}

// claimHeld answers a claim on a task in progress. The loop's claim binds one
// that was made by name alone to the running agent of that name, or one that names
// its attempt to the process that is about to start for it.
func (c *change) claimHeld(holder schema.AgentRef) error {
	t := c.task
	if c.Dispatched && (holder.Incarnation == "" || c.Attempt > 0) && t.Assignee == c.Agent.Name {
		if open := openAttempt(t); open != nil {
			open.Agent, open.Dispatched, open.Git = c.Agent, true, cmp.Or(open.Git, c.Git)
			open.Scope = c.Scope
		} else {
			c.begin(c.Agent)
		}
		return nil
	}
	if sameAgent(holder, c.Agent) {
		return nil
	}
	return schema.Failf(schema.CodeAlreadyAssigned, "task %s is taken: %s", t.ID, standing(t))
}

func (c *change) unmetDependencies() (unmet []string) {
	for _, id := range c.task.DependsOn {
		switch dep, err := c.tasks.read(id); {
		case err == nil && dep.value.Status == schema.Done:
		case err == nil:
			unmet = append(unmet, id+" ("+string(dep.value.Status)+")")
		case c.tasks.lookup(id) == nil:
			unmet = append(unmet, id+" (no such task)")
		default:
			unmet = append(unmet, id+" (on hold)")
		}
	}
	return unmet
}

func (c *change) release() error {
	if c.task.Status == schema.Done {
		return c.needsReopen()
	}
	if c.task.Status == schema.Todo {
		// Dropping a preset assignee does not cut a back-off short.
		c.end(schema.OutcomeReleased)
		c.task.Assignee = ""
		return nil
	}
	c.putBack()
	return nil
}

// done hands the work in, or finishes the task if it has no gate or that is overridden.
func (c *change) done(override bool) error {
	t := c.task
	c.catchUp()
	if err := c.checkCaller(); err != nil {
		return err
	}
	if t.WaitingFor == schema.GateLanding && !override {
		c.Fields.report(t)
		return nil
	}
	owed := c.owed()
	if t.Status == schema.Review && t.WaitingFor == schema.GateApproval && t.LastAttempt().Submits != "" {
		owed = t.LastAttempt().Submits
	}
	if owed != "" && t.Status != schema.Done && !override {
		c.handIn(owed)
		return nil
	}
	if t.Status != schema.Done && (t.WaitingFor != schema.GateApproval || t.LastAttempt().Git.Worktree == "") {
		c.conclude(schema.OutcomeDone)
	}
	c.Fields.report(t)
	if override {
		return c.finish()
	}
	return c.accept()
}

func (c *change) finish() error {
	c.become(schema.Done)
	return c.followUp()
}

// abort keeps one attempt for a whole run of them, whose number tells how long that is.
// Its reason becomes LastError only if no attempt that ran has left one.
func (c *change) abort() {
	t := c.task
	fromAbort := func(a schema.Attempt) bool {
		return a.Outcome == schema.OutcomeAborted && (a.Error == t.LastError || a.Error == "" && a.Number == c.Attempt-1)
	}
	if t.LastError == "" || slices.ContainsFunc(t.Attempts, fromAbort) {
		t.LastError = c.Reason
	}
	if open := openAttempt(t); open != nil {
		open.Error = c.Reason
	}
	c.end(schema.OutcomeAborted)
	c.putBack()
	before := 0
	t.Attempts = slices.DeleteFunc(t.Attempts, func(a schema.Attempt) bool {
		if a.Outcome != schema.OutcomeAborted {
			before = a.Number
		}
		return a.Outcome == schema.OutcomeAborted && a.Number != c.Attempt
	})
	t.NextRetryAt = c.now.Add(retryDelay(c.Attempt - before - 1))
}

func retryDelay(retries int) time.Duration {
	return min(firstRetryDelay<<min(max(retries, 0), 8), maxRetryDelay)
}

func (c *change) fail() error {
	t := c.task
	if err := c.checkCaller(); err != nil {
		return err
	}
	if t.Status == schema.Done {
		return c.needsReopen()
	}
	c.conclude(schema.OutcomeFailed)
	t.LastError = cmp.Or(c.Reason, "no reason given")
	if c.Blocked || t.RetryCount >= t.MaxRetries {
		c.escalate()
		return nil
	}
	c.putBack()
	t.NextRetryAt = c.now.Add(retryDelay(t.RetryCount))
	t.RetryCount++
	return nil
}

// reopen leaves a file whose attempts reach the ledger's, so that it cannot be
// taken for a rewound one even where the ledger cannot be written.
func (c *change) reopen() {
	t := c.task
	c.catchUp()
	if t.Status == schema.Done {
		c.end(schema.OutcomeDone)
		c.restoreAttempt()
		if len(t.Attempts) == 0 {
			t.Attempts = []schema.Attempt{{Number: 1, Agent: schema.AgentRef{Name: t.Assignee}, Ended: t.Updated, Outcome: schema.OutcomeDone}}
		}
		t.LastError = "" // that failure was overcome
	}
	c.putBack()
	t.RetryCount = 0
}

func (c *change) needsReopen() error {
	status := "done"
	if c.task.Status == schema.Review {
		status = "in review"
	}
	return schema.Failf(schema.CodeConflict, "task %s is %s; tmux-ide task reopen %[1]s starts it again", c.task.ID, status)
}
