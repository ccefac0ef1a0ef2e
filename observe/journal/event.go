package journal

import "time"

// Event is one thing that happened.
type Event struct {
	Seq        int64     `json:"seq"` // grows by one with each event
	Timestamp  time.Time `json:"timestamp"`
	Type       Type      `json:"type"`
	Message    string    `json:"message"`
	TaskID     string    `json:"taskId,omitempty"`
	Attempt    int       `json:"attempt,omitempty"`
	Agent      string    `json:"agent,omitempty"`
	Target     string    `json:"target,omitempty"`
	DurationMs int64     `json:"durationMs,omitempty"`

	Commit      string `json:"commit,omitempty"` // that a task has landed as
	MilestoneID string `json:"milestoneId,omitempty"`
	AssertionID string `json:"assertionId,omitempty"`
	Title       string `json:"title,omitempty"` // of the mission, milestone or goal
	Topic       string `json:"researchType,omitempty"`
}

// Type classifies an Event.
type Type string

// The types of event.
const (
	SessionStart Type = "session_start"
	SessionEnd   Type = "session_end"
	Reconcile    Type = "reconcile" // a change to the workspace
	Dispatch     Type = "dispatch"
	Claim        Type = "task.claimed" // by hand
	Completion   Type = "completion"
	Retry        Type = "retry"
	Release      Type = "task.released"
	Failure      Type = "task.failed" // out of retries
	Stall        Type = "stall"
	Notify       Type = "notify"
	Send         Type = "send"
	Attention    Type = "attention" // something needs a person
	Error        Type = "error"

	AgentBlocked  Type = "agent.blocked"
	AgentFinished Type = "agent.finished"
	Test          Type = "webhook.test" // only sent, and never in the journal

	Submitted    Type = "task.submitted" // for approval
	PlanApproved Type = "task.plan_approved"
	Rejected     Type = "task.rejected"
	Returned     Type = "task.returned" // by the merge queue
	Kept         Type = "work_kept"     // on a branch that has not landed
	Pushed       Type = "push"
	Discovered   Type = "discovered_issue"
	Intake       Type = "intake" // from a queue
	Scheduled    Type = "schedule"

	// These four give an agent work that is no task.
	Planning           Type = "planning"
	GoalDispatch       Type = "goal_dispatch"
	ReviewDispatch     Type = "review_dispatch"
	ValidationDispatch Type = "validation_dispatch"

	CoverageGap         Type = "coverage_gap"
	GoalComplete        Type = "goal_complete"
	MilestoneActive     Type = "milestone_active"
	MilestoneValidating Type = "milestone_validating"
	MilestoneComplete   Type = "milestone_complete"
	CheckPassed         Type = "check_passed"
	ValidationFailed    Type = "validation_failed"
	Remediation         Type = "remediation"
	MissionComplete     Type = "mission_complete"
	ResearchDispatch    Type = "research_dispatch"
	ResearchFinding     Type = "research_finding"
)
