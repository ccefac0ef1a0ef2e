package store

import (
	"cmp"
	"slices"
	"strings"

	"tmux-ide/schema"
)

// update sets fields. A new status or holder is reached by the same steps as
// the other operations take, so the attempts always tell what happened.
func (c *change) update() error {
	if c.Fields.DependsOn != nil {
		if err := c.setDependencies(c.Fields.DependsOn); err != nil {
			return err
		}
	}
	var err error
	switch {
	case c.Fields.Status != nil:
		err = c.setStatus(*c.Fields.Status)
	case c.Fields.Assignee != nil && c.task.Status == schema.InProgress:
		c.catchUp()
		c.handOver(*c.Fields.Assignee)
	}
	if err != nil {
		return err
	}
	set(&c.task.Assignee, c.Fields.Assignee)
	described := c.Fields
	if c.task.Status == schema.Review && c.task.LastAttempt().Submits == schema.SubmitsPlan {
		described.Summary = nil // that was the plan
	}
	described.describe(c.task)
	if open := openAttempt(c.task); open != nil && c.Fields.Review != nil && !c.byAuthor() && c.task.Owes(c.policy()) == "" {
		open.Submits = ""
	}
	if c.Fields.Milestone != nil {
		c.task.Milestone = c.store.milestoneID(c.task.Milestone)
	}
	if c.Fields.Goal != nil {
		c.task.Goal = c.store.GoalID(c.task.Goal)
	}
	return nil
}

func (c *change) setStatus(status schema.Status) error {
	t := c.task
	switch status {
	case schema.Done:
		return c.done(!c.byAuthor())
	case schema.Review:
		return c.submit()
	case schema.Todo:
		if t.Status == schema.InProgress && !c.known.rewound(t) {
			return c.release()
		}
		if t.Status != schema.Todo || c.known.rewound(t) {
			c.reopen()
		}
	case schema.InProgress:
		return c.start()
	default:
		return schema.Failf(schema.CodeInvalidTask, "%q is not a status; use todo, in-progress, review or done", status)
	}
	return nil
}

// start is a claim that overrides whatever would refuse one.
func (c *change) start() error {
	t := c.task
	c.catchUp()
	name := t.Assignee
	set(&name, c.Fields.Assignee)
	name = cmp.Or(name, c.Agent.Name, c.By.Name)
	if name == "" {
		return schema.Failf(schema.CodeUsage, "say who works on task %s", t.ID)
	}
	if t.Status == schema.Done || t.Status == schema.Review {
		c.reopen()
	}
	c.handOver(name)
	return nil
}

// handOver makes name the holder, or with no name puts the task back.
func (c *change) handOver(name string) {
	t := c.task
	holder, open := holderOf(t), openAttempt(t)
	switch {
	case name == "":
		c.putBack()
	case holder.Name == name:
	case open != nil && holder.Incarnation != "" && holder.Incarnation == c.Agent.Incarnation && c.Agent.Name == name:
		open.Agent.Name = name
	case c.By.Name == name:
		c.begin(c.By)
	default:
		c.begin(schema.AgentRef{Name: name})
	}
}

// submit puts the task in review.
func (c *change) submit() error {
	c.catchUp()
	if c.task.Status == schema.Review {
		return nil
	}
	if err := c.checkCaller(); err != nil {
		return err
	}
	c.handIn(c.owed())
	return nil
}

// setDependencies stores the tasks' own ids and refuses a cycle. An id that
// means no task yet is allowed, and so is a phrase that the task already had.
func (c *change) setDependencies(typed []string) error {
	t := c.task
	previous := t.DependsOn
	t.DependsOn = make([]string, 0, len(typed))
	listed := map[string]bool{}
	for _, id := range typed {
		id, err := c.tasks.resolve(c.tasks.resolveTitle(strings.TrimSpace(id)))
		if err != nil {
			return err
		}
		if isPhrase(id) && !slices.Contains(previous, id) {
			return schema.Failf(schema.CodeInvalidTask, "a dependency cannot be %q; expected a task's id or unique title", id)
		}
		if sameNumber(id, t.ID) && c.tasks.lookup(id) == nil {
			id = t.ID // the task being created
		}
		if !listed[id] {
			t.DependsOn, listed[id] = append(t.DependsOn, id), true
		}
	}
	// No path can lead back to a new task that nothing depends on.
	unawaited := c.Kind == OpCreate && numberOf(t.ID) > c.tally.Awaited
	cycle := shortestCycle(t.ID, func(id string) (next []string) {
		if id == t.ID {
			return t.DependsOn
		}
		if !unawaited {
			for _, o := range c.tasks.lookup(id) {
				next = append(next, c.tasks.resolveTitles(o.dependsOn)...)
			}
		}
		return next
	})
	if cycle != nil {
		return schema.Failf(schema.CodeCycle, "that would make a dependency cycle: %s", formatCycle(cycle))
	}
	return nil
}
