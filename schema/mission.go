package schema

import (
	"cmp"
	"slices"
	"strings"
)

// Mission is .tasks/mission.json.
type Mission struct {
	Title       string      `json:"title"`
	Description string      `json:"description"`
	Status      Phase       `json:"status"`
	Verified    bool        `json:"verified,omitempty"` // as in a Milestone
	Branch      Optional    `json:"branch"`
	Milestones  []Milestone `json:"milestones"`
	// Since is when it replaced another mission. EarlierTasks were done by then, and are not its own.
	Since        Stamp   `json:"since,omitzero"`
	EarlierTasks TaskSet `json:"earlierTasks,omitzero"`
	Intake       Intake  `json:"intake,omitzero"` // the worker's request that set it
	Created      Stamp   `json:"created"`
	Updated      Stamp   `json:"updated"`
	Extra        Unknown `json:"-"`
}

// InOrder returns the milestones as they follow each other. A nil Mission has none.
func (m *Mission) InOrder() []*Milestone {
	if m == nil {
		return nil
	}
	ordered := make([]*Milestone, len(m.Milestones))
	for i := range ordered {
		ordered[i] = &m.Milestones[i]
	}
	slices.SortStableFunc(ordered, func(a, b *Milestone) int { return cmp.Compare(a.Order, b.Order) })
	return ordered
}

// Find returns the milestone that a person means: m1 and 1 find M1.
func (m *Mission) Find(id string) (found *Milestone) {
	for _, milestone := range m.InOrder() {
		if milestone.ID == id {
			return milestone
		}
		if strings.EqualFold(milestone.ID, id) || strings.EqualFold(milestone.ID, "M"+id) {
			found = milestone
		}
	}
	return found
}

// Predates reports whether a task was finished for a mission that this one replaced.
func (m *Mission) Predates(t *Task) bool {
	switch {
	case m == nil || t.Status != Done:
		return false
	case m.EarlierTasks != nil:
		return m.EarlierTasks.Contains(t)
	}
	// A file without earlierTasks has only its time.
	return !m.Since.IsZero() && !t.Finished().IsZero() && t.Finished().Before(m.Since.Time)
}

// Milestone is one stage of a mission.
type Milestone struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	Description string `json:"description"`
	Status      Phase  `json:"status"`
	// Verified means that the loop closed it, and opens it again if its tasks or
	// assertions go back. Without it, done is a person's word, and stands.
	Verified bool    `json:"verified,omitempty"`
	Order    int     `json:"order"`
	Intake   Intake  `json:"intake,omitzero"` // the worker's request that created it
	Created  Stamp   `json:"created"`
	Updated  Stamp   `json:"updated"`
	Extra    Unknown `json:"-"`
}

// Phase is how far a mission or a milestone has come.
type Phase string

// The phases.
const (
	Planning   Phase = "planning" // a mission's first
	Locked     Phase = "locked"   // a milestone's first
	Active     Phase = "active"
	Validating Phase = "validating"
	Passed     Phase = "done"     // a milestone's last
	Complete   Phase = "complete" // a mission's last
)

// Goal is one file in .tasks/goals.
type Goal struct {
	ID          string   `json:"id"`
	Title       string   `json:"title"`
	Description string   `json:"description"`
	Status      Status   `json:"status"`
	Verified    bool     `json:"verified,omitempty"` // as in a Milestone
	Acceptance  string   `json:"acceptance"`
	Priority    int      `json:"priority"`
	Assignee    Optional `json:"assignee"`
	Specialty   Optional `json:"specialty"`
	Milestone   Optional `json:"milestone"`
	// OpenTasks were unfinished when a person closed it. Any other open task reopens it.
	OpenTasks TaskSet `json:"openTasks,omitzero"`
	Intake    Intake  `json:"intake,omitzero"` // as in a Milestone
	Created   Stamp   `json:"created"`
	Updated   Stamp   `json:"updated"`
	Extra     Unknown `json:"-"`
}

// ValidationState is .tasks/validation-state.json.
type ValidationState struct {
	Assertions   map[string]Verdict `json:"assertions"`
	LastVerified Stamp              `json:"lastVerified"`
	Extra        Unknown            `json:"-"`
}

// Verdict is what was last found of one assertion.
type Verdict struct {
	Status     Finding  `json:"status"`
	VerifiedBy Optional `json:"verifiedBy"`
	VerifiedAt Stamp    `json:"verifiedAt"`
	Evidence   Optional `json:"evidence"`
	BlockedBy  Optional `json:"blockedBy"`
	// Digest is that of the assertion as it stood then. One written by hand has none.
	Digest string `json:"digest,omitempty"`
	// Commit is the one that its check ran on, with worktrees.
	Commit string `json:"commit,omitempty"`
	// FinishedTasks are those that fulfil the assertion and were done when a validator gave this verdict.
	FinishedTasks TaskSet `json:"finishedTasks,omitzero"`
	Extra         Unknown `json:"-"`
}

// ByCheck is who a check's verdict is verified by.
const ByCheck = "check"

// Finding is the status of an assertion.
type Finding string

// The findings.
const (
	Pending Finding = "pending"
	Passing Finding = "passing"
	Failing Finding = "failing"
	Blocked Finding = "blocked"
)

// MissionRecord is a line of .tasks/metrics-history.jsonl: one finished mission.
type MissionRecord struct {
	Title               string  `json:"title"`
	Status              Phase   `json:"status"`
	CompletedAt         Stamp   `json:"completedAt"`
	WallClockMs         int64   `json:"wallClockMs"`
	TaskCount           int     `json:"taskCount"`
	CompletionRate      float64 `json:"completionRate"` // from 0 to 1
	AgentCount          int     `json:"agentCount"`
	MilestonesCompleted int     `json:"milestonesCompleted"`
}
