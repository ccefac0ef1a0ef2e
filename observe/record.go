package observe

import (
	"encoding/base64"
	"time"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"tmux-ide/schema"
	"tmux-ide/schema/state"
)

// The tmux options in which we keep what we know of a session. They live
// exactly as long as what they describe, so a restart of the daemon forgets
// nothing, and nothing is trusted across tmux servers.
const (
	OptionSession = "@ide_session" // a SessionRecord
	OptionNotice  = "@ide_notice"
	OptionPaused  = "@ide_paused"
	OptionWatched = "@ide_watched"

	OptionWindow = "@ide_window" // a WindowRecord

	OptionIdentity    = "@ide_pane"     // an Identity
	OptionRun         = "@ide_run"      // a Start
	OptionDelivery    = "@ide_delivery" // a Delivery
	OptionParked      = "@ide_parked"   // a time
	OptionInterrupted = "@ide_interrupted"
	OptionTermination = "@ide_termination" // a Termination
	OptionPID         = "@ide_pid"         // tmux 3.8 prints no pane_pid for a dead pane
	OptionSpare       = "@ide_spare"
	OptionLabel       = "@ide_label" // what the border shows

	// OptionAgentState is for programs and users' hooks to set.
	OptionAgentState = "@agent_state"

	// These three are for users' scripts.
	OptionName = "@ide_name"
	OptionRole = "@ide_role"
	OptionType = "@ide_type"
)

// Watchman is the value of OptionWatched that names this state folder's daemon.
func Watchman() string { return state.Digest(state.Home()) }

// SessionRecord marks a session as a project's.
type SessionRecord struct {
	Root    string
	Created time.Time
	Shell   string // the user's
	Name    string // as last declared; the user may have renamed the session since
	Theme   schema.Theme
	Team    bool
}

// WindowRecord is what was last declared and applied in a window. Whatever
// differs from it later is the user's doing.
type WindowRecord struct {
	Name  string
	Order int
	Focus string // a UID

	Shape  string   // a digest of the rows, panes and sizes
	Panes  []string // UIDs, in order
	Width  int
	Height int
	// Kept is the layout that the user has made of it, if any.
	Kept string
}

// Identity ties a pane to its declaration.
type Identity struct {
	Project string // a digest of the root, as panes can be moved between sessions
	UID     string // unique in the session; survives a retitle
	ID      string // as declared
	Title   string // as declared
	Name    string // the title, or something to call an untitled pane
	Slot    string // the window and the path through its rows
	Role    schema.Role
	Agent   schema.AgentKind
	Ready   string
	Profile string
	Markers schema.Markers
	Widget  string
	Target  string // the pane that the widget acts on, as declared
}

// Start describes the process that we last started in a pane.
type Start struct {
	Incarnation string
	Spec        string // a digest of command, dir and env
	Command     string // a digest of the command alone; empty for a plain shell
	Shell       string // the shell's path
	At          time.Time
	Restarts    int    // how many starts just before this one ended early
	Resumed     string // the conversation that it was to go on with
	// Attempt is the one that an exec agent's process is for, and Stalled the one that
	// an agent was restarted for. Both are "id#number".
	Attempt, Stalled string
	// Worktree names the one that it works in, and Spool is its folder there.
	Worktree, Spool string
	Made            int64 // tells that worktree from one that takes its place
	// Job is the process group of a command that was running when its pane was taken over.
	Job int
}

// Termination marks a pane whose processes are being ended, and describes the restart that
// follows if the pane is declared.
type Termination struct {
	Reason         string `json:"reason"`
	RestartCount   int    `json:"restartCount"`   // for Start.Restarts
	StalledAttempt string `json:"stalledAttempt"` // for Start.Stalled
	Fresh          bool   `json:"fresh"`          // an agent starts a new conversation
}

// Delivery is the last thing typed into a pane, and what has led up to it. It is written by the same line
// of tmux commands that types, so there is never doubt whether that happened.
type Delivery struct {
	At      time.Time
	Attempt string // the last task prompt: "id#number"
	Duty    string // the one that it has, if any: "name#round"
	Message int64  // the sequence number of the last queued message

	Receipt Receipt
	Command bool // it was one of the agent's own commands, and no prompt
	// EnterPending means that the text is pasted, and its one Enter is deferred. Unsent is since
	// when that text has been seen in the input.
	EnterPending bool
	Unsent       time.Time

	// State is the one that the agent was last seen in, and Since when that was first seen.
	State   AgentState
	Since   time.Time
	Up      bool      // it has been idle, so its start-up is over
	Tasks   int       // given in this conversation
	Nudges  int       // given in a row
	Limited time.Time // when it met a usage limit that it has not gone on from
	// Excused means that it cannot be expected to send heartbeats. Listening is when
	// they were last expected anew.
	Excused   bool
	Listening time.Time
	Concern   string // what people were last told of it
	// Worked is how long it has been working since it last rested, and Held its task or duty then.
	Worked schema.Millis
	Held   string
	// Terminated means that the processes left by an exec agent's command have been ended.
	Terminated bool `json:"terminated"`
}

// Receipt is whether an agent has taken a delivery.
type Receipt string

// The receipts.
const (
	ReceiptAwaited     Receipt = "sent"
	ReceiptConfirmed   Receipt = "delivered"
	ReceiptUnconfirmed Receipt = "unconfirmed"
)

// Record is a value that is kept in a tmux option.
type Record interface {
	SessionRecord | WindowRecord | Identity | Start | Termination | Delivery | time.Time
}

// Encode writes a record in characters that every tmux version leaves alone.
func Encode[R Record](record R) string {
	data, _ := json.Marshal(record, json.OmitZeroStructFields(true), jsontext.AllowInvalidUTF8(true)) // these types always marshal
	return base64.RawURLEncoding.EncodeToString(data)
}

// decode returns the zero record for an option that is unset or not ours.
func decode[R Record](option string) R {
	var record, none R
	data, err := base64.RawURLEncoding.DecodeString(option)
	if err != nil || json.Unmarshal(data, &record) != nil {
		return none
	}
	return record
}
