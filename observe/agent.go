package observe

import (
	"time"

	"tmux-ide/schema"
)

// AgentState is what an agent is doing.
type AgentState string

// The states of an agent. Text is typed only into one that is idle.
const (
	Starting AgentState = "starting"
	Idle     AgentState = "idle"
	Working  AgentState = "working"
	Blocked  AgentState = "blocked" // it waits for a person
	Limited  AgentState = "limited" // it waits for a usage limit to pass
	Dead     AgentState = "dead"
	Unknown  AgentState = "unknown"
)

// AgentStates lists them all.
var AgentStates = []AgentState{Starting, Idle, Working, Blocked, Limited, Dead, Unknown}

// Agent is the judgement on an agent's pane.
type Agent struct {
	State    AgentState
	Draft    bool   // someone has typed into its input
	Evidence string // the clue that decided, as a clause
	Clues    []Clue // all that were weighed, in order
	// Until, when set, is when the judgement may change with no new evidence.
	Until time.Time

	// Received means that it has taken the last delivery. Unsent means that the text
	// stands in its input, and nothing else does.
	Received, Unsent bool
	// AcceptsEnter means that a deferred Enter is safe: the agent is idle, has read all its
	// input, and shows our text or nothing.
	AcceptsEnter bool
	// Finished means that it has printed its done marker since the last delivery,
	// and GaveUp holds the line with its blocked marker.
	Finished bool
	GaveUp   string

	// Prompted is when it last took a prompt, by its own record.
	Prompted time.Time
	// Background means that it has left commands running, and may be waiting for them.
	Background bool
	// Active is when it last showed signs of work.
	Active time.Time

	Conversation Conversation
	ContextUsed  float64 // as a share of the window; 0 if it is not known
}

// Clue is what one source says of an agent.
type Clue struct {
	Source string     `json:"source"`
	State  AgentState `json:"state,omitempty"` // empty if it points to none
	Says   string     `json:"says"`
}

// Conversation is what an agent can resume.
type Conversation struct {
	ID         string `json:"id"`
	Transcript string `json:"transcript"` // empty while there is nothing to resume
}

// IsAgent reports whether the pane was started as an agent.
func (p *Pane) IsAgent() bool {
	return p.Ours() && p.Identity.Agent != schema.AgentNone && p.Run.Command != ""
}
