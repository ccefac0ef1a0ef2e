package plan

import (
	"time"

	"tmux-ide/observe"
	"tmux-ide/observe/journal"
	"tmux-ide/reconcile/job"
	"tmux-ide/reconcile/prompt"
	"tmux-ide/reconcile/repo"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// These actions concern agents and tasks, and leave the layout alone.

// Dispatch claims a task for an agent and sends it the prompt.
type Dispatch struct {
	Step
	Task string
	// Digest is the ContentDigest of the task as it was approved.
	Digest   string
	Agent    schema.AgentRef
	Pane     string
	Delivery observe.Delivery
	// Exec, for an exec agent, is the process to start for the task.
	Exec *Launch
	Git  schema.GitWork // where the attempt is to be made
	// Scope is the agent's, to be recorded in the attempt.
	Scope schema.Scope
	// ClaimOnly leaves the prompt for later, and Attempt is the one that was claimed so.
	ClaimOnly bool
	Attempt   int
}

// Assign gives an agent a duty.
type Assign struct {
	Step
	Duty     prompt.Duty
	Agent    schema.AgentRef
	Pane     string
	Delivery observe.Delivery
	Exec     *Launch
	Landed   string // the folder that shows the work, where there are worktrees
	Then     Note
}

// CreateTask creates a task, and then notes that, with its id in the event.
type CreateTask struct {
	Step
	Op   store.Op
	Then Note
}

// ChangeMission hands an operation to the store, and then notes that.
type ChangeMission struct {
	Step
	Op   store.MissionOp
	Then Note
	// Checked, if it has a TargetVersion, refuses the change once that branch has moved.
	Checked repo.State
}

// StartJob runs a command, or some work with git, beside the loop.
type StartJob struct {
	Step
	Job  string // its key
	Work job.Work
}

// Deliver types text into a pane, and presses Enter unless told not to. With no
// text it only presses Enter again.
type Deliver struct {
	Step
	Pane     string
	Text     string
	NoEnter  bool
	Delivery observe.Delivery
	Event    journal.Event
}

// ChangeTask hands an operation to the store.
type ChangeTask struct {
	Step
	Op store.Op
}

// Note records that something has happened, such as the end of an attempt, with all
// that follows from it, in one write.
type Note struct {
	Step
	Task    string
	Open    int // the attempt to remember as running, or 0
	Ended   time.Time
	Marks   map[string]string // to set or, if empty, to remove
	Event   journal.Event     // none if it has no Type
	Message Message           // none if it has no Text
}

// Settle gives the outcome of an agent's open messages up to Seq.
type Settle struct {
	Step
	To      string
	Seq     int64
	Receipt observe.Receipt
}

// Remember keeps an agent's conversation or, if that has no id, forgets it.
type Remember struct {
	Step
	Agent        string
	Conversation Conversation
	// By is who has the conversation, in a process that has run since Since.
	By    schema.AgentRef
	Since time.Time
}

// Alert tells whoever is at a terminal, and the journal unless that has it.
type Alert struct {
	Step
	Text      string
	Clients   []string
	Journaled bool
}
