package store

import (
	"os"
	"strings"
	"time"

	"tmux-ide/schema"
)

// MissionOp is one change to the mission, a milestone, a goal or a verdict. Like an
// Op, it is a plain value.
type MissionOp struct {
	Kind MissionOpKind `json:"kind"`
	// ID names the milestone, goal or assertion, as a person may type it.
	ID     string          `json:"id,omitempty"`
	By     schema.AgentRef `json:"by,omitzero"`
	Fields MissionFields   `json:"fields,omitzero"`

	// From makes the loop's change of status depend on the present one, and on the
	// mission still being the one that was Created then.
	From    string       `json:"from,omitempty"`
	Created schema.Stamp `json:"created,omitzero"`
	// Precondition, if set, is called under the lock. Its error refuses the change.
	Precondition func() error `json:"-"`
	// Record goes into the history when the mission completes.
	Record *schema.MissionRecord `json:"-"`
	// Checked is the digest of the assertion whose check gave this verdict. Only
	// whoever ran the check can set it.
	Checked string `json:"-"`
	// Commit is the one that the check ran on, if that was a clean checkout.
	Commit string `json:"-"`
	// Intake names a worker's request. A mission, milestone or goal that has it already is not created again.
	Intake schema.Intake `json:"-"`
}

// MissionOpKind says what a MissionOp does.
type MissionOpKind string

// The kinds of MissionOp.
const (
	OpSetMission      MissionOpKind = "mission.set"
	OpUpdateMission   MissionOpKind = "mission.update"
	OpCompletePlan    MissionOpKind = "mission.planComplete"
	OpClearMission    MissionOpKind = "mission.clear"
	OpCreateMilestone MissionOpKind = "milestone.create"
	OpUpdateMilestone MissionOpKind = "milestone.update"
	OpCreateGoal      MissionOpKind = "goal.create"
	OpUpdateGoal      MissionOpKind = "goal.update"
	OpDeleteGoal      MissionOpKind = "goal.delete"
	OpAssert          MissionOpKind = "validation.assert"
)

// MissionFields are new values, of which each kind of record takes those that it has.
// Nil leaves a field as it is. The schema judges a Status.
type MissionFields struct {
	Title       *string `json:"title,omitzero"`
	Description *string `json:"description,omitzero"`
	Status      *string `json:"status,omitzero"`
	Branch      *string `json:"branch,omitzero"`
	Order       *int    `json:"order,omitzero"`
	Priority    *int    `json:"priority,omitzero"`
	Acceptance  *string `json:"acceptance,omitzero"`
	Specialty   *string `json:"specialty,omitzero"`
	Milestone   *string `json:"milestone,omitzero"`
	Assignee    *string `json:"assignee,omitzero"`
	Evidence    *string `json:"evidence,omitzero"`
}

// Changed is what a MissionOp has left, as far as it concerns each record.
type Changed struct {
	Assertion  string // the id that Verdict is under
	Undeclared bool   // the contract does not have it
	Mission    *schema.Mission
	Milestone  *schema.Milestone
	Goal       *schema.Goal
	Verdict    schema.Verdict
	Archive    string   // the folder that holds the mission that was replaced
	Paths      []string // absolute, of the files to read again
}

// missionChange is one MissionOp being carried out, under the lock.
type missionChange struct {
	MissionOp
	Changed
	store *Store
	now   schema.Stamp
}

// isRepeatOf reports whether the op is the request that created a record with this intake.
func (c *missionChange) isRepeatOf(intake schema.Intake) bool {
	return c.Intake.Key != "" && c.Intake.Key == intake.Key
}

func (s *Store) newMissionChange(op MissionOp) *missionChange {
	return &missionChange{MissionOp: op, store: s, now: schema.Stamp{Time: time.Now().UTC().Truncate(time.Millisecond)}}
}

// ApplyMission carries out op. Errors are *schema.Failure.
func (s *Store) ApplyMission(op MissionOp) (Changed, error) {
	if err := s.Writable(); err != nil {
		return Changed{}, err
	}
	if s := op.Fields.Status; s != nil && strings.TrimSpace(*s) == "" { // or the schema's default would apply
		return Changed{}, schema.Failf(schema.CodeUsage, "the status cannot be empty")
	}
	if op.Kind == OpSetMission || op.Kind == OpCreateGoal || op.Kind == OpAssert {
		if err := os.MkdirAll(s.abs(boardDir), 0o777); err != nil {
			return Changed{}, writeFailure(boardDir, err)
		}
	}
	// Without the folder there is nothing to guard, and each operation says what it lacks.
	if unlock, err := s.lock(); err == nil {
		defer unlock()
	} else if !os.IsNotExist(err) {
		return Changed{}, writeFailure(boardDir, err)
	}
	if op.Precondition != nil {
		if err := op.Precondition(); err != nil {
			return Changed{}, err
		}
	}
	c := s.newMissionChange(op)
	steps := map[MissionOpKind]func() error{
		OpSetMission: c.setMission, OpUpdateMission: c.updateMission, OpCompletePlan: c.completePlan, OpClearMission: c.clearMission,
		OpCreateMilestone: c.createMilestone, OpUpdateMilestone: c.updateMilestone,
		OpCreateGoal: c.createGoal, OpUpdateGoal: c.updateGoal, OpDeleteGoal: c.deleteGoal, OpAssert: c.assert,
	}
	step := steps[op.Kind]
	if step == nil {
		return Changed{}, schema.Failf(schema.CodeUsage, "%q is not an operation on a mission", op.Kind)
	}
	err := step()
	return c.Changed, err
}

// setText is set for the types that are text.
func setText[T ~string](field *T, value *string) {
	if value != nil {
		*field = T(*value)
	}
}

// checkFrom refuses a change that the loop planned from files that have changed since.
func (c *missionChange) checkFrom(status string) error {
	if c.From != "" && (c.From != status || c.Mission != nil && !c.Created.Equal(c.Mission.Created.Time)) {
		return schema.Failf(schema.CodeConflict, "it has just been changed")
	}
	return nil
}
