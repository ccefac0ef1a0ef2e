package plan

import (
	"time"

	"tmux-ide/observe"
	"tmux-ide/reconcile/fleet"
	"tmux-ide/reconcile/job"
	"tmux-ide/reconcile/notify"
	"tmux-ide/reconcile/repo"
	"tmux-ide/schema"
	"tmux-ide/tmux/suspend"
)

// Desired is what the project's files ask for.
type Desired struct {
	Root   string
	Home   string         // what ~ stands for
	Config *schema.Config // the last good ide.yml
	Board  *schema.Board
}

// Observed is everything else that a decision may rest on.
type Observed struct {
	Session *observe.Session // nil when the project has none
	Others  []*observe.Session
	// Taken is from TakeExported: the marks that Session shows, and tmux has yet to get.
	Taken  []Action
	File   File
	Memory Memory
	// MissingDirs holds the folders that panes are declared in and that do not exist.
	MissingDirs map[string]bool
	// Lost holds the ids of remembered conversations whose transcript is gone.
	Lost map[string]bool
	// Failures holds the actions that have failed lately, by Step.Key.
	Failures map[string]Failure
	Host     string
	// Suspensions is the time that counts toward no timeout.
	Suspensions suspend.History
	// Jobs holds the hooks and checks that the last plan wanted, by key.
	Jobs map[string]job.State
	// Outlets holds how deliveries have gone, by key.
	Outlets   map[string]notify.Health
	Approvals Approvals
	Fleet     fleet.State
	Repo      repo.State // zero where there are no worktrees
}

// File is what is known of ide.yml beyond its last good content.
type File struct {
	Problems schema.Diagnostics // of the file as it is now
	Changed  time.Time          // when its content last changed
	GitBusy  bool
}

// Failure is an action's recent history of errors.
type Failure struct {
	Error string
	Count int
	At    time.Time
}

// Memory is the little that neither the project's files nor tmux can tell.
type Memory struct {
	// Attempts holds, by task id, the attempt whose start is in the journal and
	// whose end is not.
	Attempts map[string]int `json:"attempts"`
	// Settled is the time up to which the ends of attempts have been dealt with.
	Settled  time.Time `json:"settled"`
	Messages []Message `json:"messages"` // oldest first
	// Conversations holds what each agent can resume, by its id or else its name.
	Conversations map[string]Conversation `json:"conversations"`
	// Marks holds what has been done once and must not be done again, such as the last
	// firing of a schedule. Each file of the planner has keys of its own.
	Marks   map[string]string `json:"marks"`
	Stalled time.Time         `json:"stalled,omitzero"` // when an agent was last nudged
}

// Conversation is one that an agent was last seen in.
type Conversation struct {
	observe.Conversation
	Profile string `json:"profile"`
	Dir     string `json:"dir"`
}

// Message is text for an agent. It waits until the agent is idle.
type Message struct {
	Seq  int64  `json:"seq"`
	Key  string `json:"key,omitempty"` // the sender's name for it
	To   string `json:"to"`            // a pane's UID
	Text string `json:"text"`
	// Notice marks news for the lead, of which several can go as one.
	Notice   bool   `json:"notice,omitempty"`
	Raw      bool   `json:"raw,omitempty"` // it is meant as one of the agent's own commands
	NoEnter  bool   `json:"noEnter,omitempty"`
	Schedule string `json:"schedule,omitempty"` // that it comes from
	// Receipt is empty while it is queued.
	Receipt observe.Receipt `json:"receipt,omitempty"`
}

// Dropped is the receipt of a message whose agent is no longer declared.
const Dropped observe.Receipt = "dropped"

// Open reports whether the message's outcome is yet to be known.
func (m Message) Open() bool { return m.Receipt == "" || m.Receipt == observe.ReceiptAwaited }

// Intent is what the user has asked of this one pass.
type Intent struct {
	// Explicit is a launch or `reconcile`: the file counts as settled.
	Explicit bool `json:"explicit,omitempty"`
	// DryRun means that the plan is only shown. With Explicit, everything counts as approved.
	DryRun bool `json:"-"`
	// Reset undoes changes made by hand, and goes on despite a pause.
	Reset bool `json:"reset,omitempty"`
	// Prune closes what is parked.
	Prune bool `json:"prune,omitempty"`
	// Explain has the plan say what each task that is to do waits for. With thousands
	// of tasks, that is most of the work of a pass.
	Explain bool `json:"-"`
	// Passing means that this process will not stay to see a job end, so none is started.
	Passing bool `json:"-"`
	// Restart names the pane of an agent to restart, in a new conversation if Fresh.
	Restart string `json:"-"`
	Fresh   bool   `json:"fresh,omitempty"`
	// Type is text for a pane that is not an agent's, named by its id in To.
	Type Message `json:"-"`
	// Width and Height are those of the user's terminal, for a new session.
	Width  int `json:"width,omitempty"`
	Height int `json:"height,omitempty"`
}
