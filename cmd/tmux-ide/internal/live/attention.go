package live

import (
	"cmp"
	"slices"

	"tmux-ide/tmux"

	"tmux-ide/observe"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
)

// Need is how much an agent wants a person, the most first.
type Need int

// The needs.
const (
	NeedsAnswer Need = iota // it is blocked, or has hung
	Finished                // it is idle after some work
	Unused                  // it is idle, and has had nothing to do
	NeedsNobody
)

// Agent is one of any project.
type Agent struct {
	plan.Agent
	Root    string             `json:"dir"`
	Session string             `json:"session"`
	Need    Need               `json:"-"`
	Timed   bool               `json:"-"` // a loop keeps its Since
	Server  func() tmux.Server `json:"-"`
}

// Condition is the agent's state, or hung or finished where that says more.
func (a Agent) Condition() string {
	switch {
	case a.Need == NeedsAnswer && a.State != observe.Blocked:
		return "hung"
	case a.Need == Finished && a.Task == nil:
		return "finished"
	}
	return string(a.State)
}

// Rank lists the agents of some projects: those who want a person first, and of
// those alike, the one who has waited longest.
func Rank(views ...*reconcile.View) []Agent {
	agents := []Agent{}
	for _, view := range views {
		for _, agent := range view.Agents {
			agents = append(agents, Agent{agent, view.Root, view.Session, needOf(view, agent), view.Driver != 0, view.Server})
		}
	}
	slices.SortStableFunc(agents, func(a, b Agent) int {
		if a.Need == NeedsNobody && b.Need == NeedsNobody {
			return slices.Index(restOrder, a.State) - slices.Index(restOrder, b.State)
		}
		return cmp.Or(cmp.Compare(a.Need, b.Need), a.Since.Compare(b.Since))
	})
	return agents
}

var restOrder = []observe.AgentState{observe.Dead, observe.Limited, observe.Unknown, observe.Working, observe.Starting, observe.Idle}

func needOf(view *reconcile.View, agent plan.Agent) Need {
	urgent := func(w plan.Wait) bool { return w.Urgent && w.Subject == plan.SubjectPane && w.Target == agent.Name }
	parked := func(p reconcile.Pane) bool { return p.Parked && p.ID == agent.PaneID }
	switch {
	case agent.State == observe.Blocked || slices.ContainsFunc(view.Waiting, urgent):
		return NeedsAnswer
	case agent.State != observe.Idle || agent.Kind == schema.AgentExec || slices.ContainsFunc(view.Panes, parked):
		return NeedsNobody
	case !agent.Prompted.IsZero() || !agent.Told.IsZero() || agent.Task != nil:
		return Finished
	}
	return Unused
}
