package tui

import (
	"slices"
	"strconv"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/cmd/tmux-ide/internal/show"
	"tmux-ide/cmd/tmux-ide/internal/tui/draw"
	"tmux-ide/observe"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
)

// entry is an agent, or else something other than an agent that waits for a person.
type entry struct {
	live.Snapshot
	agent *live.Agent
	wait  plan.Wait
}

func (e entry) key() string {
	if e.agent != nil {
		return e.View.Root + "\x00" + e.agent.ID
	}
	return e.View.Root + "\x00\x00" + e.wait.Name()
}

// since is when a task began to wait, and zero for anything else.
func (e entry) since() time.Time {
	if t := e.Board.ByID[e.wait.Target]; t != nil && e.wait.Subject == plan.SubjectTask {
		return t.Updated
	}
	return time.Time{}
}

func (e entry) pressing() bool { return e.agent == nil || e.agent.Need == live.NeedsAnswer }

// roster lists blocked agents, then whatever else needs a person, and then the other agents.
func roster(projects ...live.Snapshot) (entries []entry) {
	var views []*reconcile.View
	var waits []entry
	for _, s := range projects {
		views = append(views, s.View)
		for _, w := range calls(s) {
			waits = append(waits, entry{Snapshot: s, wait: w})
		}
	}
	slices.SortStableFunc(waits, func(a, b entry) int { return a.since().Compare(b.since()) })
	blocked := 0
	for _, agent := range live.Rank(views...) {
		at := slices.IndexFunc(views, func(v *reconcile.View) bool { return v.Root == agent.Root })
		if entries = append(entries, entry{Snapshot: projects[at], agent: &agent}); agent.Need == live.NeedsAnswer {
			blocked++
		}
	}
	return slices.Insert(entries, blocked, waits...)
}

// calls lists the waits, other than those of agents, that only a person can end.
func calls(s live.Snapshot) []plan.Wait {
	waits := slices.DeleteFunc(slices.Clone(s.View.Waiting), func(w plan.Wait) bool {
		return !w.Urgent || w.Subject == plan.SubjectPane && slices.ContainsFunc(s.View.Agents, func(a plan.Agent) bool { return a.Name == w.Target })
	})
	// With dispatch off, no reviewer will be asked.
	if o := s.View.Orchestrator; s.View.Tasks.Counts[schema.Review] > 0 && (!o.Enabled || !o.AutoDispatch) {
		for _, t := range s.Board.Tasks {
			if t.Status == schema.Review && t.WaitingFor != schema.GateHuman && t.WaitingFor != schema.GateLanding {
				waits = append(waits, plan.Wait{Subject: plan.SubjectTask, Target: t.ID, Reason: "it waits for approval"})
			}
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(waits, func(w plan.Wait) bool {
		repeated := seen[w.Name()]
		seen[w.Name()] = true
		return repeated
	})
}

// needs is how many things wait for a person, in all projects.
func (m *model) needs() int {
	return len(slices.DeleteFunc(roster(m.running()...), func(e entry) bool { return !e.pressing() }))
}

func (m *model) rosterSection(entries []entry, named bool) *section {
	columns := []draw.Column{{Least: len("finished") + 2}, ageColumn, {}, {}, {}, {Optional: true}}
	s := sectionOf("Agents", columns, entries, entry.key, func(e entry) row {
		project := draw.Grey.Of(when(named, e.View.Session)).Cut(20)
		if e.agent == nil {
			return m.callRow(e, project)
		}
		a := e.agent
		var context draw.Line
		if a.ContextUsed > 0 {
			context = draw.Grey.Of(show.Percent(a.ContextUsed) + " of context")
		}
		keys := []binding{m.reaching(a.Root, a.Agent, "go to the agent's pane")}
		if a.Task != nil {
			keys = append(keys, binding{"t", "task", "show the agent's task", func() { m.openTask(a.Root, *a.Task) }})
		}
		return row{[]draw.Line{stateOf(*a), draw.Plain.Of(m.age(a.Since)), draw.Bold.Of(a.Name).Cut(24), project, doing(*a, e.Board), context}, keys}
	})
	s.note, s.leads = census(entries), true
	return s
}

func (m *model) callRow(e entry, project draw.Line) row {
	w, name := e.wait, draw.Bold.Of(e.wait.Name()).Cut(24)
	t := e.Board.ByID[w.Target]
	if w.Subject != plan.SubjectTask || t == nil {
		return row{[]draw.Line{draw.Red.Bold().Of("▲ stuck"), nil, name, project, draw.Plain.Of(w.Reason)}, []binding{m.reading(w.Name(), w.Reason, w.Remedy)}}
	}
	state, why := draw.Purple.Bold().Of("◆ review"), ""
	switch {
	case t.WaitingFor == schema.GateHuman:
		state, why = draw.Red.Bold().Of("✗ failed"), t.LastError
	case t.Status != schema.Review || t.WaitingFor == schema.GateLanding:
		state, why = draw.Red.Bold().Of("▲ stuck"), w.Reason
	}
	cells := []draw.Line{state, draw.Plain.Of(m.age(t.Updated)), name, project, draw.Join(" · ", draw.Plain.Of(t.Title), draw.Grey.Of(why))}
	return row{cells, append([]binding{m.opening(e.View.Root, t)}, m.rulings(e.Snapshot, t)...)}
}

// doing is an agent's work, and whatever else explains its state.
func doing(a live.Agent, board *schema.Board) draw.Line {
	work := draw.Plain.Of(a.Duty)
	if a.Task != nil {
		if work = draw.Grey.Of(*a.Task); board.ByID[*a.Task] != nil {
			work = draw.Join(" ", work, draw.Plain.Of(board.ByID[*a.Task].Title))
		}
	}
	usual := a.State == observe.Idle || a.State == observe.Working || a.State == observe.Starting
	return draw.Join(" · ", draw.Grey.Of(when(a.Host != "", a.Place())), work, draw.Grey.Of(when(!usual, a.Evidence)), draw.Amber.Of(when(a.Draft, "has a draft")),
		draw.Amber.Of(when(a.Queued > 0, strconv.Itoa(a.Queued)+" queued")))
}
