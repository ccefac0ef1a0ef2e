package plan

import (
	"cmp"
	"slices"

	"tmux-ide/observe/journal"
	"tmux-ide/reconcile/prompt"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// goalWork sums up a goal's tasks.
type goalWork struct {
	goal      *schema.Goal
	any, open bool
	added     bool // an open task was added or reopened after the goal was closed
}

// planGoals closes the goals whose tasks are done and, in goals mode, hands out the rest.
func (p *planner) planGoals() {
	if len(p.Board.Goals) == 0 || p.Config.Orchestrator.DryRun {
		return
	}
	work := map[string]*goalWork{}
	for _, g := range p.Board.Goals {
		work[g.ID] = &goalWork{goal: g}
	}
	for _, t := range p.Board.Tasks {
		w := work[t.Goal]
		if w == nil {
			continue
		}
		if w.any = true; p.Board.Releases(t) {
			continue
		}
		w.open = true
		w.added = w.added || p.isAddedAfterClosing(t, w.goal)
	}
	sure := p.unknownTask() == "" && !p.File.GitBusy
	for _, g := range slices.SortedStableFunc(slices.Values(p.Board.Goals), func(a, b *schema.Goal) int { return cmp.Compare(a.Priority, b.Priority) }) {
		switch w := work[g.ID]; {
		case g.Status == schema.Done && (w.added || w.open && g.Verified):
			p.changeGoal(g, schema.Todo, nil, "it has a new task", journal.Event{})
		case g.Status == schema.Done:
		case w.any && !w.open && sure && !slices.ContainsFunc(p.settling, func(t *schema.Task) bool { return t.Goal == g.ID }):
			p.changeGoal(g, schema.Done, nil, "its tasks are done", journal.Event{Type: journal.GoalComplete, Target: g.ID, Title: g.Title, Message: "Goal " + g.ID + " is done: " + g.Title})
		case p.Config.Orchestrator.DispatchMode == schema.DispatchGoals:
			p.offerGoal(g)
		}
	}
}

// isAddedAfterClosing reports whether the open task t joined g, or was reopened, after a person closed g.
func (p *planner) isAddedAfterClosing(t *schema.Task, g *schema.Goal) bool {
	last := t.LastAttempt()
	reopened := t.Status == schema.Todo && last.Outcome == schema.OutcomeDone && !last.Ruling.Rejected() &&
		last.Submits != schema.SubmitsPlan
	if g.OpenTasks != nil {
		_, wasOpen := g.OpenTasks[t.ID]
		return !wasOpen || reopened && !g.OpenTasks.Contains(t)
	}
	// A goal that was closed in an editor has only its time.
	closed := g.Updated.Time
	return (t.Created.After(closed) || reopened && t.Updated.After(closed)) && !t.Updated.After(p.now) && closed.Unix() > 0
}

func (p *planner) changeGoal(g *schema.Goal, status schema.Status, assignee *string, reason string, event journal.Event) {
	op := store.MissionOp{Kind: store.OpUpdateGoal, ID: g.ID, From: string(g.Status), Fields: store.MissionFields{Status: new(string(status)), Assignee: assignee}}
	step := Step{Kind: KindGoal, Target: "goal " + g.ID, Reason: "it becomes " + string(status) + ": " + reason}
	p.act(ChangeMission{Step: step, Op: op, Then: Note{Event: event}})
}

func (p *planner) offerGoal(g *schema.Goal) {
	d := duty{
		Duty: prompt.Duty{Kind: prompt.Goal, ID: g.ID}, event: journal.Event{Type: journal.GoalDispatch, Title: g.Title},
		wait: Wait{Subject: SubjectGoal, Target: g.ID, Reason: "it is " + string(g.Status), Remedy: "run tmux-ide goal done " + g.ID + ", if it is"},
	}
	as := &schema.Task{Specialty: string(g.Specialty)}
	d.tiers = []func(*leaf) bool{
		func(l *leaf) bool { return p.takesTasks(l) && (g.Specialty == "" || suits(l, as)) },
		func(l *leaf) bool { return p.takesTasks(l) && len(l.Specialty) == 0 },
		p.takesTasks,
	}
	if owner := string(g.Assignee); owner != "" {
		d.wait.Reason = "it is assigned to " + owner
		if !slices.ContainsFunc(p.leaves, func(l *leaf) bool { return l.name == owner && l.Agent != schema.AgentNone }) {
			d.wait.Reason, d.wait.Remedy = d.wait.Reason+", who is no agent", `to free it, run tmux-ide goal update `+g.ID+` -a ""`
			p.wait(d.wait)
			return
		}
		d.tiers = []func(*leaf) bool{func(l *leaf) bool { return l.name == owner }}
		for _, a := range p.agents {
			if a.delivery.Duty == d.key() && a.Name != owner {
				a.delivery.Duty = "" // a person has given it to another
			}
		}
	}
	d.taken = func(a *agent) {
		if g.Status != schema.InProgress || g.Assignee == "" {
			p.changeGoal(g, schema.InProgress, &a.Name, a.Name+" has it", journal.Event{})
		}
	}
	p.duties = append(p.duties, d)
}
