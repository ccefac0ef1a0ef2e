package observe

import (
	"iter"
	"time"

	"tmux-ide/observe/proc"
	"tmux-ide/observe/screen"
	"tmux-ide/tmux"
)

// Session is a project's tmux session at one moment.
type Session struct {
	ID          string
	Name        string
	TmuxVersion string // the server's
	Created     time.Time
	Record      SessionRecord
	Notice      string // what the status line shows
	Paused      bool
	Watched     bool // a daemon should keep it converged
	// Attached means that it has a client of any kind.
	Attached bool
	Humans   []string // each attached client that is no control client, as a tmux.Addressee
	// Touched is when one of them last pressed a key, in a terminal that has the focus.
	Touched time.Time
	Windows []*Window
}

// Window is one window, ours or the user's.
type Window struct {
	// Width and Height are the window's own, which in tmux 3.7 can differ from those of its Layout.
	Width, Height int

	ID     string
	Index  int
	Name   string
	Active bool
	Zoomed bool
	// Layout is that of the tiled panes, without a zoom. If there are none, or LayoutError
	// is set, it is one cell of the window's size with no pane.
	Layout      *tmux.Cell
	LayoutError string       // why window_layout cannot be parsed
	Record      WindowRecord // zero in a window that we did not make
	Panes       []*Pane      // the tiled ones, in tmux's order
	// FloatingPanes (tmux 3.7 and later) are the user's to position, and part of no layout.
	FloatingPanes []*Pane
}

// Pane is one pane, ours or the user's.
type Pane struct {
	ID       string
	Index    int
	Window   *Window
	PID      int
	TTY      string
	Width    int
	Height   int
	Active   bool // within its window
	Floating bool
	Zoomed   bool
	Title    string
	// Command is the name of the foreground program.
	Command string
	// Dead means that the pane's shell has ended and tmux still shows it.
	Dead bool
	// Spare marks a placeholder that keeps a window open until it has a pane.
	Spare bool

	Identity    Identity // zero in a pane that we did not make
	Run         Run
	Delivery    Delivery
	Label       string
	AgentOption string // the value of OptionAgentState
	Parked      time.Time
	Interrupted time.Time
	Termination Termination

	LastOutput time.Time
	// Unheard is the last time at which it may have printed without our hearing.
	Unheard time.Time
	Screen  *screen.Screen // only of agents and inspected panes
	Agent   Agent          // zero unless the pane is an agent's
	Shell   ShellState
	// HasProcesses means that proc.Terminate has something to end. ReadsKeys means that the
	// terminal is in raw mode, as under an editor. Both are set only in inspected panes.
	HasProcesses, ReadsKeys bool
}

// Ours reports whether the pane was made for a declaration in ide.yml.
func (p *Pane) Ours() bool { return p.Identity.UID != "" }

// Running reports whether the pane's declared command has begun and not ended.
func (p *Pane) Running() bool { return p.Run.Begun && p.Run.Exit == nil && !p.Dead }

// Terminating reports whether the pane's processes are being ended.
func (p *Pane) Terminating() bool { return p.Termination.Reason != "" }

// ProcessTarget names the pane's processes for proc.Terminate.
func (p *Pane) ProcessTarget() proc.Target {
	return proc.Target{Leader: p.PID, TTY: p.TTY, LeaderExited: p.Dead}
}

// Panes yields the tiled and floating panes of every window. A nil session has none.
func (s *Session) Panes() iter.Seq[*Pane] {
	return func(yield func(*Pane) bool) {
		if s == nil {
			return
		}
		for _, w := range s.Windows {
			for _, p := range w.Panes {
				if !yield(p) {
					return
				}
			}
			for _, p := range w.FloatingPanes {
				if !yield(p) {
					return
				}
			}
		}
	}
}

// Pane returns the one with this id or, if it is gone, one that has nothing else.
func (s *Session) Pane(id string) *Pane {
	for p := range s.Panes() {
		if p.ID == id {
			return p
		}
	}
	return &Pane{ID: id}
}

// Attended reports whether a person is in this pane now.
func (s *Session) Attended(p *Pane) bool {
	return len(s.Humans) > 0 && p.Active && p.Window.Active
}
