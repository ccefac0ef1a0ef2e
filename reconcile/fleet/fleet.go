// Package fleet links the loops of several machines through Redis.
//
// The controller holds .tasks. A worker offers its agents, is sent the tasks that they
// have been given, and hands their operations back. Redis only carries these: each side
// keeps on disk what it cannot afford to lose, says what it has, and is sent again what it
// lacks. So Redis may be down, restarted or emptied at any moment.
package fleet

import (
	"strconv"
	"time"

	"tmux-ide/observe"
	"tmux-ide/reconcile/spool"
	"tmux-ide/schema"
)

// Term is one controller's time in charge. Each has a higher Epoch than the one before.
type Term struct {
	ID    string `json:"id"`
	Host  string `json:"host"`
	Epoch int64  `json:"epoch"`
}

// Offer is a worker's word on itself.
type Offer struct {
	Worker  string  `json:"worker"`
	Token   string  `json:"token"` // tells two workers of one name apart
	Seq     int64   `json:"seq"`   // grows with each change
	Follows Term    `json:"follows"`
	Leaving bool    `json:"leaving,omitempty"`
	Agents  []Agent `json:"agents"`
	// Holding is by the id of the task, and Receipts by the key of the message.
	Holding  map[string]Holding         `json:"holding"`
	Receipts map[string]observe.Receipt `json:"receipts"`
}

// Agent is one on any machine, as the others know it.
type Agent struct {
	ID          string             `json:"id"`   // on its own machine
	Name        string             `json:"name"` // unique in the fleet, once it is offered
	Incarnation string             `json:"incarnation"`
	State       observe.AgentState `json:"state"`
	Since       time.Time          `json:"since"`
	Evidence    string             `json:"evidence"`
	Draft       bool               `json:"draft,omitempty"`
	// Unfit says why it can take no task now although it is idle.
	Unfit        string `json:"unfit,omitempty"`
	Work         string `json:"work,omitempty"` // its task, on one line
	Worktree     string `json:"worktree,omitempty"`
	Conversation string `json:"conversation,omitempty"`
	// Pane is its declaration, less all that could be run or be secret.
	Pane schema.Pane `json:"pane"`
}

// Holding is a task that a worker has been sent.
type Holding struct {
	Stage string `json:"stage"` // see StageOf
	// Once its work is handed in, Pushed says that it is on the remote, or Fault why not.
	Pushed bool   `json:"pushed,omitempty"`
	Fault  string `json:"fault,omitempty"`
}

// Order is what a controller sends a worker. It has one of the fields after Term, and never a command.
type Order struct {
	Term    Term        `json:"term"`
	Assign  *Assignment `json:"assign,omitempty"`
	Drop    string      `json:"drop,omitempty"` // the id of a task
	Message *Message    `json:"message,omitempty"`
	Answer  *Answer     `json:"answer,omitempty"`
}

// Assignment is a task, whose last attempt is one of the worker's agents', with its prompt.
type Assignment struct {
	Task   *schema.Task `json:"task"`
	Prompt string       `json:"prompt"`
}

// Message is text for an agent.
type Message struct {
	Key     string `json:"key"`
	To      string `json:"to"`
	Text    string `json:"text"`
	NoEnter bool   `json:"noEnter,omitempty"`
}

// Petition is a request that a worker hands to the controller.
type Petition struct {
	ID      string        `json:"id"` // the same each time that it is sent
	Worker  string        `json:"worker"`
	To      string        `json:"to"` // the id of the controller
	Request spool.Request `json:"request"`
}

// Answer is the controller's to a Petition.
type Answer struct {
	ID    string      `json:"id"`
	Reply spool.Reply `json:"reply"`
}

// Item is one that has been taken from a queue, and is kept aside in Redis until it is a task.
type Item struct {
	Key, List, Text string
}

// State is what the planner knows of the fleet.
type State struct {
	// Worker is this machine's name, if it is one.
	Worker string
	// Trouble says why the link is not up, and Deposed that another controller is in charge.
	Trouble string
	Deposed bool
	// Settled is when a worker that has not been heard from may be taken for lost: every
	// one that lives has had time to notice that Redis is back.
	Settled time.Time
	TTL     time.Duration // the length of the wait that ends at Settled
	Term    Term
	// Led tells a worker that the controller which it follows holds the lease.
	Led     bool
	Workers map[string]Worker
	Sent    map[string]time.Time // the orders that are on their way, by key
	Items   []Item
	NoList  string // a queue's key that holds something else
	// Link is only for making jobs. It is nil where no loop stays.
	Link *Link
}

// Up reports whether this machine is in touch with the rest.
func (s State) Up() bool { return s.Link != nil && s.Trouble == "" }

// Worker is one that the controller has heard of.
type Worker struct {
	*Offer
	Present bool // its heartbeat has not expired
}

// Held is what the worker says of the task as it now is. A worker that is not known holds nothing.
func (w Worker) Held(t *schema.Task) Holding {
	if w.Offer == nil || w.Holding[t.ID].Stage != StageOf(t) {
		return Holding{}
	}
	return w.Holding[t.ID]
}

// StageOf changes whenever a worker needs a new copy of a task.
func StageOf(t *schema.Task) string {
	return t.ID + "#" + strconv.Itoa(t.LastAttempt().Number) + " " + string(t.Status) + " " + t.LastAttempt().Started.Format(time.RFC3339Nano)
}

// BaseBranch is where the controller puts the commit that a task's branch starts from.
func BaseBranch(work schema.GitWork) string { return work.Branch + "-base" }

// WorkBranch is where a worker puts what it has made. A late push cannot spoil another attempt's.
func WorkBranch(attempt schema.Attempt) string {
	return attempt.Git.Branch + "-a" + strconv.Itoa(attempt.Number)
}
