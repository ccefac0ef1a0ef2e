package schema

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"
)

// Task is one file in .tasks/tasks. Text fields that the file has as null are
// empty here, and so are times.
type Task struct {
	ID          string
	Title       string
	Description string
	Status      Status
	WaitingFor  Gate // set only in review
	Priority    int  // lower is more urgent
	Assignee    string
	Goal        string
	Milestone   string
	Specialty   string // comma-separated
	Tags        []string
	DependsOn   []string
	Fulfills    []string
	Review      ReviewPolicy // empty leaves it to the orchestrator

	Intake      Intake
	Attempts    []Attempt // oldest first
	RetryCount  int
	MaxRetries  int
	LastError   string
	NextRetryAt time.Time

	Proof            *Proof
	Summary          string
	DiscoveredIssues []string
	DiscoveredTasks  []string // the ids of the tasks made of those, in their order
	Created          time.Time
	Updated          time.Time

	// Extra holds the fields that we do not know, so that a write keeps them.
	Extra map[string]json.RawMessage
	// File is the path that the task was read from, relative to the project.
	File string
}

// Status is how far a task has come.
type Status string

// The statuses of a task.
const (
	Todo       Status = "todo"
	InProgress Status = "in-progress"
	Review     Status = "review"
	Done       Status = "done"
)

// Gate is what a task in review waits for.
type Gate string

// The gates.
const (
	GateApproval Gate = "approval"
	GateLanding  Gate = "landing"
	GateHuman    Gate = "human" // out of retries
)

// AgentRef identifies an agent. A claim made for a person, or by name alone,
// has only Name.
type AgentRef struct {
	Name        string `json:"name,omitempty"` // the title at the time
	Host        string `json:"host,omitempty"`
	ID          string `json:"id,omitempty"`          // survives a retitle
	Incarnation string `json:"incarnation,omitempty"` // new at each start, and unique everywhere
}

// Attempt is one agent's go at a task.
type Attempt struct {
	Number int      `json:"number"`
	Agent  AgentRef `json:"agent,omitzero"`
	// Dispatched means that the loop made the claim and owes the agent a prompt.
	Dispatched bool      `json:"dispatched,omitempty"`
	Started    time.Time `json:"started,omitzero"`
	Ended      time.Time `json:"ended,omitzero"`
	Outcome    Outcome   `json:"outcome,omitempty"` // empty while it runs
	// Submits is what the attempt hands in for approval, if anything.
	Submits Submission `json:"submits,omitempty"`
	Plan    string     `json:"plan,omitempty"`
	Ruling  Ruling     `json:"ruling,omitzero"`
	Git     GitWork    `json:"git,omitzero"`
	// Scope is the agent's last declared scope. It applies once the agent is removed from ide.yml.
	Scope Scope `json:"scope,omitempty"`
	// Error is why an aborted attempt could not be started.
	Error string `json:"error,omitempty"`
	// Proof and Summary move here from the Task when the attempt is superseded.
	Proof   *Proof  `json:"proof,omitempty"`
	Summary string  `json:"summary,omitempty"`
	Extra   Unknown `json:"-"`
}

// Closed is when the last thing happened to an attempt that has ended.
func (a Attempt) Closed() time.Time {
	return slices.MaxFunc([]time.Time{a.Ended, a.Ruling.At.Time, a.Git.Settled.Time}, time.Time.Compare)
}

// GitWork is where an attempt was made, if that was in a worktree, and what came of it.
type GitWork struct {
	Worktree string `json:"worktree,omitempty"`
	Branch   string `json:"branch,omitempty"`
	Base     string `json:"base,omitempty"`   // the branch that it lands on
	Commit   string `json:"commit,omitempty"` // that it has landed as
	Settled  Stamp  `json:"settled,omitzero"` // when the merge queue had done with it
}

// Outcome is how an attempt ended.
type Outcome string

// The outcomes.
const (
	OutcomeDone     Outcome = "done"
	OutcomeFailed   Outcome = "failed"
	OutcomeReleased Outcome = "released"
	OutcomeReturned Outcome = "returned" // by the merge queue
	OutcomeAborted  Outcome = "aborted"  // before its prompt was sent
)

// LastAttempt returns the latest attempt, or the zero Attempt if there is none.
func (t *Task) LastAttempt() Attempt {
	if len(t.Attempts) == 0 {
		return Attempt{}
	}
	return t.Attempts[len(t.Attempts)-1]
}

// DelayCause is the error that NextRetryAt follows from: that of an aborted last attempt, or else LastError.
func (t *Task) DelayCause() string { return cmp.Or(t.LastAttempt().Error, t.LastError) }

// RetryTime is NextRetryAt, or the zero time if the file was written by a clock that is ahead of now.
func (t *Task) RetryTime(now time.Time) time.Time {
	if t.Updated.After(now.Add(time.Second)) {
		return time.Time{}
	}
	return t.NextRetryAt
}

// Finished is when a task that is done became so, as far as its file tells.
func (t *Task) Finished() time.Time {
	if last := t.LastAttempt(); last.Outcome == OutcomeDone && !last.Closed().IsZero() {
		return last.Closed()
	}
	return t.Updated
}

// LastWork returns the latest attempt that got as far as working in a worktree.
func (t *Task) LastWork() (Attempt, bool) {
	for _, attempt := range slices.Backward(t.Attempts) {
		if attempt.Git.Worktree != "" && attempt.Outcome != OutcomeAborted {
			return attempt, true
		}
	}
	return Attempt{}, false
}
