package reconcile

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"tmux-ide/schema/redact"
	"tmux-ide/tmux"

	"github.com/mattn/go-runewidth"

	"tmux-ide/observe"
	"tmux-ide/reconcile/plan"
	"tmux-ide/reconcile/prompt"
	"tmux-ide/schema"
)

// View is a project at one moment, as every front end shows it.
type View struct {
	Root      string `json:"root"`
	Session   string `json:"session"`
	SessionID string `json:"sessionId"` // empty when it is not running
	Socket    string `json:"socket"`    // of the tmux server, which need not be the caller's
	Paused    bool   `json:"paused"`
	// Driver is the process that keeps the project converged, or 0.
	Driver int `json:"driver"`
	// Polling means that it lacks some file events, and relies on poll_interval.
	Polling bool `json:"polling,omitempty"`
	// Held means that git changed ide.yml or .tasks, and part of that waits for approval.
	Held     bool `json:"held"`
	Approved bool `json:"approved"` // ide.yml, as it is now
	// Revision differs between any two views that a loop gives its followers.
	Revision string `json:"revision,omitempty"`

	Converged bool `json:"converged"`
	// Actions are those planned or, after a request that acts, those taken.
	Actions  []plan.Step        `json:"actions"`
	Waiting  []plan.Wait        `json:"waiting"`
	Drawings []plan.Drawing     `json:"drawings"`
	Problems schema.Diagnostics `json:"problems"`

	Panes        []Pane              `json:"panes"`
	Agents       []plan.Agent        `json:"agents"`
	Messages     []Message           `json:"messages"` // those that are queued, and the last outcomes
	Orchestrator schema.Orchestrator `json:"orchestrator"`
	Tasks        TaskSummary         `json:"tasks"`
}

// Pane is one pane of the session.
type Pane struct {
	Index   int         `json:"index"`
	Title   string      `json:"title"`
	Width   int         `json:"width"`
	Height  int         `json:"height"`
	Active  bool        `json:"active"`
	ID      string      `json:"id"`
	UID     string      `json:"uid,omitempty"`
	Role    schema.Role `json:"role,omitempty"`
	Host    string      `json:"host,omitempty"` // set only in what Find gives for a worker's agent
	Window  string      `json:"window"`
	PID     int         `json:"pid"`
	Command string      `json:"command"`
	Widget  string      `json:"widget,omitempty"`
	Target  string      `json:"target,omitempty"` // of the widget
	// Declared is false for a pane that was made by hand, or is parked.
	Declared bool `json:"declared"`
	Parked   bool `json:"parked"`
	// Unstarted means that a shell holds the place of an agent, whose folder is not ready.
	Unstarted  bool `json:"unstarted,omitempty"`
	ExitStatus *int `json:"exitStatus,omitempty"`
}

// Message is one for an agent.
type Message struct {
	Key     string          `json:"key,omitempty"`
	To      string          `json:"to"`                // the agent's id
	Start   string          `json:"start,omitempty"`   // of its text, while it is queued
	Receipt observe.Receipt `json:"receipt,omitempty"` // empty while it is queued
}

// AgentIn returns the agent in a pane, or nil.
func (v *View) AgentIn(pane Pane) *plan.Agent {
	if i := slices.IndexFunc(v.Agents, func(a plan.Agent) bool { return a.PaneID == pane.ID && (pane.Host == "" || a.ID == pane.UID) }); i >= 0 {
		return &v.Agents[i]
	}
	return nil
}

// TaskSummary is the state of the board in brief.
type TaskSummary struct {
	Counts     map[schema.Status]int `json:"counts"`
	InProgress []TaskRef             `json:"inProgress"`
	// RecentlyDone holds the last few, newest first.
	RecentlyDone []TaskRef `json:"recentlyDone"`
}

// TaskRef names a task and who has or had it.
type TaskRef struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Assignee string `json:"assignee"`
}

func summarise(board *schema.Board) TaskSummary {
	const recent = 5
	summary := TaskSummary{Counts: map[schema.Status]int{}, InProgress: []TaskRef{}, RecentlyDone: []TaskRef{}}
	var done []*schema.Task
	for _, t := range board.Tasks {
		summary.Counts[t.Status]++
		switch t.Status {
		case schema.InProgress:
			summary.InProgress = append(summary.InProgress, TaskRef{t.ID, t.Title, t.Assignee})
		case schema.Done:
			at, _ := slices.BinarySearchFunc(done, t, func(a, b *schema.Task) int { return b.Updated.Compare(a.Updated) })
			done = slices.Insert(done, at, t)
			done = done[:min(len(done), recent)]
		}
	}
	for _, t := range done {
		summary.RecentlyDone = append(summary.RecentlyDone, TaskRef{t.ID, t.Title, t.Assignee})
	}
	return summary
}

// Server is the only one on which the view's ids name the project's session and panes.
func (v *View) Server() tmux.Server { return tmux.NewServer(append(os.Environ(), "TMUX="+v.Socket)) }

// Running reports whether the project has a session.
func (v *View) Running() bool { return v.SessionID != "" }

func (l *Loop) name() string {
	if l.source.config == nil {
		return filepath.Base(l.root)
	}
	return l.source.desired(l.source.config).SessionName()
}

func (l *Loop) view(o outlook) *View {
	return l.plannedView(o).WithBoard(o.desired.Board)
}

// WithBoard completes a view from Next or Glance, and leaves v as it is.
func (v *View) WithBoard(board *schema.Board) *View {
	whole := *v
	whole.Tasks, whole.Problems = summarise(board), append(slices.Clip(v.Problems), board.Problems...)
	return &whole
}

// plannedView leaves out what the board alone can tell.
func (l *Loop) plannedView(o outlook) *View {
	v := l.briefView(o)
	v.Converged, v.Drawings = o.Converged(), o.Drawings
	v.Actions, v.Waiting = []plan.Step{}, append([]plan.Wait{}, o.Waiting...)
	v.Problems = append(schema.Diagnostics{}, o.observed.File.Problems...)
	for _, action := range o.Actions {
		v.Actions = append(v.Actions, action.Summary())
	}
	v.Approved = !o.observed.Approvals.ConfigPending && l.source.check() == nil
	v.Held = v.Running() && !o.observed.Approvals.Complete() && !v.Converged
	return v
}

// briefView leaves out all that grows with the number of tasks.
func (l *Loop) briefView(o outlook) *View {
	const shown = 60 // cells of a message
	v := &View{Root: l.root, Session: l.name(), Socket: l.server.Socket(), Panes: []Pane{}, Agents: append([]plan.Agent{}, o.Agents...), Messages: []Message{}}
	if l.staying {
		v.Driver, v.Polling = os.Getpid(), l.deaf || l.watcher == nil
	}
	if o.desired.Config != nil {
		v.Orchestrator = o.desired.Config.Orchestrator
	}
	for _, m := range l.memory.Messages {
		v.Messages = append(v.Messages, Message{m.Key, m.To, runewidth.Truncate(prompt.Notice(redact.Text(m.Text)), shown, "…"), m.Receipt})
	}
	if s := o.observed.Session; s != nil {
		v.Session, v.SessionID, v.Paused = s.Name, s.ID, s.Paused
		for p := range s.Panes() {
			if !p.Floating || p.Ours() {
				v.Panes = append(v.Panes, paneView(p))
			}
		}
	}
	return v
}

func paneView(p *observe.Pane) Pane {
	view := Pane{
		Index: p.Index, Title: cmp.Or(p.Identity.Name, p.Label, p.Title), Width: p.Width, Height: p.Height, Active: p.Active, ID: p.ID, UID: p.Identity.UID, Role: p.Identity.Role,
		Window: p.Window.Name, PID: p.PID, Command: p.Command, Widget: p.Identity.Widget, Target: p.Identity.Target, Parked: !p.Parked.IsZero(),
	}
	view.Declared = p.Ours() && !view.Parked
	view.Unstarted = view.Declared && p.Identity.Agent != schema.AgentNone && !p.IsAgent()
	if p.Run.Exit != nil {
		view.ExitStatus = &p.Run.Exit.Status
	}
	return view
}
