package plan

import (
	"strings"

	"tmux-ide/observe"
	"tmux-ide/tmux"
)

// Action is one change. Each type below is one, and package apply knows them all.
type Action interface{ Summary() Step }

// Step describes an action to people and scripts.
type Step struct {
	Kind   Kind   `json:"kind"`
	Target string `json:"target"`
	Reason string `json:"reason"`
}

// Summary implements Action for each type that embeds a Step.
func (s Step) Summary() Step { return s }

// Key is the same for a step in this plan and its repeat in a later one.
func (s Step) Key() string { return string(s.Kind) + " " + s.Target }

// Kind names what a step does.
type Kind string

// The kinds of step.
const (
	KindCreateSession Kind = "create-session"
	KindUpdateSession Kind = "update-session"
	KindCreateWindow  Kind = "create-window"
	KindUpdateWindow  Kind = "update-window"
	KindArrange       Kind = "arrange"
	KindCreate        Kind = "create-pane"
	KindUpdate        Kind = "update-pane"
	KindMove          Kind = "move-pane"
	KindFocus         Kind = "focus-pane"
	KindRestart       Kind = "restart-pane"
	KindPark          Kind = "park-pane"
	KindInterrupt     Kind = "interrupt-pane"
	KindClose         Kind = "close-pane"
	KindDispatch      Kind = "dispatch"
	KindNudge         Kind = "nudge"
	KindNotify        Kind = "notify"
	KindSend          Kind = "send"
	KindFresh         Kind = "fresh-conversation"
	KindComplete      Kind = "complete"
	KindRetry         Kind = "retry"
	KindRelease       Kind = "release"
	KindUpdateTask    Kind = "update-task"
	KindUpkeep        Kind = "upkeep"

	KindAssign    Kind = "assign" // a duty
	KindHook      Kind = "run-hook"
	KindCheck     Kind = "run-check"
	KindVerdict   Kind = "record-verdict"
	KindRemediate Kind = "remediate"
	KindGoal      Kind = "update-goal"
	KindMilestone Kind = "update-milestone"
	KindMission   Kind = "update-mission"
	KindResearch  Kind = "research"
	KindSchedule  Kind = "schedule"

	KindWorktree       Kind = "create-worktree"
	KindRemoveWorktree Kind = "remove-worktree"
	KindBranch         Kind = "create-branch"
	KindRemoveBranch   Kind = "remove-branch"
	KindLand           Kind = "land"
	KindFetch          Kind = "fetch"
	KindIntake         Kind = "intake"
	KindForward        Kind = "forward"
	KindPush           Kind = "push"
	KindPullRequest    Kind = "open-pull-request"
)

// CreateSession makes the session with one window, which holds a spare pane.
type CreateSession struct {
	Step
	Record        observe.SessionRecord
	Window        string
	Width, Height int
}

// UpdateSession applies a changed name, theme or team.
type UpdateSession struct {
	Step
	Record observe.SessionRecord
}

// CreateWindow makes a window that holds a spare pane.
type CreateWindow struct {
	Step
	Record observe.WindowRecord
}

// RenameWindow gives a window its declared name.
type RenameWindow struct {
	Step
	Window, Name string
}

// OrderWindows sorts our windows among the indexes that they hold.
type OrderWindows struct {
	Step
	Windows []string
}

// RecordWindow updates what we remember of a window.
type RecordWindow struct {
	Step
	Window string
	Record observe.WindowRecord
}

// Arrange sets a window's geometry and the order of its panes.
type Arrange struct {
	Step
	Window string
	Layout *tmux.Cell
	Record observe.WindowRecord
}

// Place is where a pane enters a window. It only has to be near: Arrange follows.
type Place struct {
	Window  string
	After   string // the pane to split; empty for any
	Stacked bool
	Size    int
}

// Launch is a process to start.
type Launch struct {
	Identity observe.Identity
	Start    observe.Start // without what is known only when it starts
	Command  string
	Declared string // the command as ide.yml has it, without a profile's or resume arguments
	Dir      string
	Env      map[string]string
}

// CreatePane starts a process in a new pane.
type CreatePane struct {
	Step
	Place  Place
	Launch Launch
}

// RespawnPane starts a process in a pane whose processes have exited.
type RespawnPane struct {
	Step
	Pane   string
	Launch Launch
}

// MovePane brings a pane, with its process, from another window.
type MovePane struct {
	Step
	Pane  string
	Place Place
}

// ParkPane moves a pane to the parked window.
type ParkPane struct {
	Step
	Pane string
	// Retire, when set, is a new name for a pane that is no longer ours.
	Retire string
}

// UpdatePane changes what a pane is known as.
type UpdatePane struct {
	Step
	Pane     string
	Identity observe.Identity
}

// FocusPane selects a pane and, if Raise is set, its window.
type FocusPane struct {
	Step
	Window, Pane string
	Raise        bool
}

// InterruptPane presses Ctrl-C.
type InterruptPane struct {
	Step
	Pane string
}

// ClosePane closes a pane whose processes have exited.
type ClosePane struct {
	Step
	Pane string
}

// SetOption sets one of our options on a pane or, with no pane, on the session.
type SetOption struct {
	Step
	Pane, Option, Value string
}

// Actions name windows and panes by their tmux ids, and those that the same
// plan creates by these.

// NewWindow refers to the window that a CreateWindow makes.
func NewWindow(name string) string { return "+" + name }

// NewPane refers to the pane that a CreatePane makes.
func NewPane(uid string) string { return "+" + uid }

// Reshapes reports whether steps of this kind change the workspace, as opposed
// to the tasks.
func (k Kind) Reshapes() bool {
	return k == KindArrange || strings.HasSuffix(string(k), "-session") || strings.HasSuffix(string(k), "-window") || strings.HasSuffix(string(k), "-pane")
}
