package schema

import (
	"cmp"
	"slices"
)

// ReviewPolicy says what of a task needs approval.
type ReviewPolicy string

// The review policies.
const (
	ReviewOff  ReviewPolicy = "false"
	ReviewWork ReviewPolicy = "true"
	ReviewPlan ReviewPolicy = "plan"
)

// MarshalJSON gives true and false as people write them.
func (p ReviewPolicy) MarshalJSON() ([]byte, error) {
	if p == ReviewOff || p == ReviewWork {
		return []byte(p), nil
	}
	return marshal(string(p))
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (p *ReviewPolicy) UnmarshalJSON(data []byte) error {
	*p = ReviewPolicy(slices.DeleteFunc(slices.Clone(data), func(b byte) bool { return b == '"' }))
	return nil
}

// Submission is what an attempt hands in for approval.
type Submission string

// The submissions.
const (
	SubmitsWork Submission = "work"
	SubmitsPlan Submission = "plan"
)

// Ruling is a reviewer's answer to a submission.
type Ruling struct {
	Approved bool   `json:"approved"`
	By       string `json:"by,omitempty"`
	At       Stamp  `json:"at"`
	Reason   string `json:"reason,omitempty"`
}

// Rejected reports whether there is a ruling, and it is a no.
func (r Ruling) Rejected() bool { return r != Ruling{} && !r.Approved }

// Owes is what the task's next attempt must hand in, under the orchestrator's policy.
func (t *Task) Owes(policy ReviewPolicy) Submission {
	if t.Topic() != "" {
		policy = ReviewOff
	}
	switch _, planned := t.ApprovedPlan(); cmp.Or(t.Review, policy) {
	case ReviewWork:
		return SubmitsWork
	case ReviewPlan:
		if !planned {
			return SubmitsPlan
		}
	}
	return ""
}

// ApprovedPlan returns the attempt whose plan was approved, if there is one.
func (t *Task) ApprovedPlan() (Attempt, bool) {
	for _, attempt := range slices.Backward(t.Attempts) {
		if attempt.Submits == SubmitsPlan && attempt.Ruling.Approved {
			return attempt, true
		}
	}
	return Attempt{}, false
}
