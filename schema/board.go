package schema

// Board is everything in .tasks at one moment. It is never changed once built.
type Board struct {
	Mission    *Mission // nil when there is none, or its file is bad
	Goals      []*Goal
	Contract   *Contract // likewise
	Validation *ValidationState
	Research   *ResearchState

	Tasks []*Task // the readable tasks, in id order
	ByID  map[string]*Task

	// Held names, by id, the tasks that must not be dispatched or released
	// whatever their status says. An id here need not be in ByID.
	Held map[string]Hold
	// Unreadable names those of the mission, the goals, the contract and its state that have
	// errors, and the folders that could not be listed.
	Unreadable []string

	// Problems covers every file, and the references between them.
	Problems Diagnostics
}

// Hold says why a task is set apart.
type Hold struct {
	Kind   HoldKind
	Reason string // a clause, such as "its file has conflict markers (.tasks/tasks/013-x.json:4:1)"
	Remedy string // what would end the hold, such as "fix the file"
	// Agent is who was last known to be working on it, if anyone still is.
	Agent AgentRef
	// Deferred means that the ledger has a result which came while the file was missing.
	// The loop writes it once the file is back.
	Deferred bool
}

// HoldKind classifies a Hold.
type HoldKind string

// The kinds of hold. A task that is unreadable or shares its id does not count
// as done for its dependents.
const (
	HoldUnreadable HoldKind = "unreadable"
	HoldDuplicate  HoldKind = "duplicate"
	HoldCycle      HoldKind = "cycle"
	HoldRewound    HoldKind = "rewound"    // the file is behind the ledger
	HoldUnapproved HoldKind = "unapproved" // git brought it; only the planner sets this
)

// Finished reports whether the task with this id releases its dependents.
func (b *Board) Finished(id string) bool {
	t := b.ByID[id]
	return t != nil && b.Releases(t)
}

// Releases is Finished for one of the board's Tasks, and spares a search.
func (b *Board) Releases(t *Task) bool {
	if t.Status != Done {
		return false
	}
	kind := b.Held[t.ID].Kind
	return kind != HoldUnreadable && kind != HoldDuplicate
}

// Unmet returns the ids that t depends on and that are not finished.
func (b *Board) Unmet(t *Task) []string {
	var ids []string
	for _, id := range t.DependsOn {
		if !b.Finished(id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// Goal returns the goal with this id, or nil.
func (b *Board) Goal(id string) *Goal {
	for _, goal := range b.Goals {
		if goal.ID == id {
			return goal
		}
	}
	return nil
}

// Milestone returns the mission's milestone with this id, or nil.
func (b *Board) Milestone(id string) *Milestone {
	if b.Mission == nil {
		return nil
	}
	for i := range b.Mission.Milestones {
		if m := &b.Mission.Milestones[i]; m.ID == id {
			return m
		}
	}
	return nil
}

// MilestoneOf is the id of a task's milestone: its own, or else its goal's.
func (b *Board) MilestoneOf(t *Task) string {
	if t.Milestone == "" && t.Goal != "" {
		if goal := b.Goal(t.Goal); goal != nil {
			return string(goal.Milestone)
		}
	}
	return t.Milestone
}

// Verdict returns what the state file says of an assertion.
func (b *Board) Verdict(id string) Verdict {
	if b.Validation != nil {
		if verdict, ok := b.Validation.Assertions[id]; ok {
			return verdict
		}
	}
	return Verdict{Status: Pending}
}
