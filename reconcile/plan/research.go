package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"tmux-ide/observe"
	"tmux-ide/observe/journal"
	"tmux-ide/reconcile/prompt"
	"tmux-ide/schema"
	"tmux-ide/schema/progress"
	"tmux-ide/schema/store"
)

// planResearch creates the research task that a trigger calls for, one at a time.
func (p *planner) planResearch() {
	settings, mission := p.Config.Orchestrator.Research, p.Board.Mission
	if !settings.Enabled || p.progress == nil || !p.dispatching() || mission.Status == schema.Planning ||
		slices.ContainsFunc(p.Board.Tasks, func(t *schema.Task) bool {
			return t.Topic() != "" && (t.Status == schema.Todo || t.Status == schema.InProgress)
		}) {
		return
	}
	known := cmp.Or(p.Board.Research, &schema.ResearchState{})
	for _, topic := range append(slices.Clone(settings.Triggers), schema.MilestoneProgress, schema.Periodic) {
		last := known.LastAt[topic].Time
		why, counts := p.trigger(topic, last, known)
		if why == "" || !last.IsZero() && !p.reached(last.Add(settings.Cooldown(topic))) {
			continue
		}
		event := journal.Event{Type: journal.ResearchDispatch, Topic: string(topic), Message: fmt.Sprintf("Research on %s is called for: %s", topic, why)}
		op := store.Op{Kind: store.OpCreate, Fields: prompt.Research(topic, "It was called for because "+why+"."), Progress: counts}
		p.act(CreateTask{Step{KindResearch, string(topic), why}, op, Note{Event: event}})
		return
	}
}

// trigger says what has happened since the topic was last looked into, if anything has.
func (p *planner) trigger(topic schema.Topic, last time.Time, known *schema.ResearchState) (why string, counts map[string]int) {
	settings, stage := p.Config.Orchestrator.Research, p.progress.Stages[p.current]
	isNews := func(t time.Time) bool {
		return t.After(last) && t.After(p.Board.Mission.Created.Time) && !t.After(p.now)
	}
	if topic == schema.MilestoneComplete {
		for _, s := range p.progress.Stages[:p.current] {
			if isNews(s.Milestone.Updated.Time) {
				why = "milestone " + s.Name() + " has ended"
			}
		}
	}
	if p.Board.Mission.Status == schema.Complete {
		return why, nil
	}
	switch topic {
	case schema.MissionStart:
		if !known.MissionAnalysed {
			why = "the mission has begun"
		}
	case schema.MilestoneProgress:
		if done := len(stage.Tasks) - len(stage.Open); settings.Progress > 0 && done >= known.TaskCounts[stage.Name()]+settings.Progress {
			return fmt.Sprintf("%d tasks of %s are done", done, stage.Name()), map[string]int{stage.Name(): done}
		}
	case schema.Periodic:
		if settings.Period > 0 && (!last.IsZero() || p.reached(p.Session.Record.Created.Add(settings.Period))) {
			why = roughly(settings.Period) + " have passed"
		}
	case schema.RetryCluster:
		if failed := progress.RecentFailures(p.Board, p.now); len(failed) >= 3 && isNews(failed[len(failed)-1].At.Time) {
			why = fmt.Sprintf("%d attempts have failed within %s", len(failed), roughly(progress.RetryWindow))
		}
	case schema.StallDetected:
		if isNews(p.Memory.Stalled) {
			why = "an agent has had to be nudged"
		}
	case schema.DiscoveredIssue:
		for _, t := range p.Board.Tasks {
			if t.Tagged(schema.TagDiscovered) && isNews(t.Created) {
				why = "task " + t.ID + " was discovered"
			}
		}
	}
	return why, nil
}

// forResearcher reports whether a task is one for the researcher, and there is one.
func (p *planner) forResearcher(t *schema.Task) bool {
	return t.Specialty == string(schema.RoleResearcher) &&
		(slices.ContainsFunc(p.leaves, func(l *leaf) bool { return l.Role == schema.RoleResearcher && l.Agent != schema.AgentNone }) ||
			slices.ContainsFunc(p.remote, func(a *agent) bool { return a.leaf.Role == schema.RoleResearcher }))
}

// researchYields keeps research from taking the last slot, or the last idle teammate,
// while other work is going on.
func (p *planner) researchYields(t *schema.Task) Wait {
	if t.Topic() == "" {
		return Wait{}
	}
	idle := 0
	for _, a := range p.agents {
		if other := p.Board.ByID[a.task]; other != nil && other.Topic() != "" {
			return Wait{Reason: "research is done one task at a time, and " + a.Name + " has " + other.ID}
		}
		if !a.leaving() && p.takesTasks(a.leaf) && a.busy() == "" && a.pane.Agent.State == observe.Idle {
			idle++
		}
	}
	if busy := p.atWork(); busy > 0 && (busy+1 >= p.Config.Orchestrator.MaxConcurrentAgents || idle < 2 && !p.forResearcher(t)) {
		return Wait{Reason: "research leaves an agent free for the mission", Remedy: "wait, or declare a pane with role: researcher"}
	}
	return Wait{}
}
