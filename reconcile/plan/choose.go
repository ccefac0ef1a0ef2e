package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tmux-ide/observe"
	"tmux-ide/schema"
)

// choose picks the agent for a task: the one that it is assigned to; else a
// specialist, then an agent with no specialty; and any other only if the team
// has neither.
func (p *planner) choose(t *schema.Task) (*agent, Wait) {
	if w := p.researchYields(t); w.Reason != "" {
		return nil, w
	}
	var specialists, generalists, others []*agent
	takes := p.takers(t)
	for _, a := range slices.Concat(p.agents, p.remote) {
		switch {
		case a.leaving() || a.isExec() && !p.approved(a.leaf) || !takes(a.leaf):
		case suits(a.leaf, t):
			specialists = append(specialists, a)
		case len(a.leaf.Specialty) == 0:
			generalists = append(generalists, a)
		default:
			others = append(others, a)
		}
	}
	candidates := specialists
	// At a launch, the task is not to go to whoever happens to start first.
	if !slices.ContainsFunc(specialists, func(a *agent) bool { return a.pane.Agent.State == observe.Starting }) {
		candidates = append(candidates, generalists...)
	}
	if t.Specialty == "" || !slices.ContainsFunc(candidates, func(a *agent) bool { return a.pane.Agent.State != observe.Dead }) {
		candidates = append(candidates, others...)
	}

	if len(candidates) == 0 && !slices.ContainsFunc(p.leaves, takes) {
		return nil, nobodyFor(t)
	}
	return p.firstFree(afterLastAttempt(t, candidates), false)
}

// takers tells the declared panes that a task can go to.
func (p *planner) takers(t *schema.Task) func(*leaf) bool {
	research := p.forResearcher(t) && t.Assignee == ""
	return func(l *leaf) bool {
		researcher := l.Role == schema.RoleResearcher && l.Agent != schema.AgentNone
		if t.Assignee != "" {
			return t.Assignee == l.name && (p.takesTasks(l) || researcher)
		}
		return research && researcher || !research && p.takesTasks(l)
	}
}

// firstFree returns the first of the agents that can be given work now, or why none can.
// One whose own work is handed in can still review, or two might wait for each other.
func (p *planner) firstFree(agents []*agent, toReview bool) (*agent, Wait) {
	const most = 4
	var reasons []string
	for _, a := range agents {
		why := cmp.Or(a.busy(), a.deaf())
		if a.submitted != "" && !toReview {
			why = "waits for task " + a.submitted + " to land"
		}
		if limit := p.Config.Orchestrator.MaxConcurrentAgents; why == "" && p.atWork() >= limit {
			return nil, Wait{Reason: fmt.Sprintf("max_concurrent_agents is %d, and that many are at work", limit), Remedy: "wait, or raise the limit"}
		}
		if why == "" {
			return a, Wait{}
		}
		if len(reasons) < most {
			reasons = append(reasons, a.Name+" "+why)
		}
	}
	if len(agents) > most {
		reasons = append(reasons, fmt.Sprintf("%d more are not free", len(agents)-most))
	}
	return nil, Wait{Reason: "no agent is free for it: " + cmp.Or(strings.Join(reasons, "; "), "none has started yet"), Remedy: "wait for one to be idle, or add an agent"}
}

// afterLastAttempt sends a task back to an agent that was restarted in the middle
// of it or whose work was rejected, and away from one that failed it, where there is a choice.
func afterLastAttempt(t *schema.Task, candidates []*agent) []*agent {
	last := t.LastAttempt()
	i := slices.IndexFunc(candidates, func(a *agent) bool { return a.ID == last.Agent.ID })
	if i < 0 {
		return candidates
	}
	is := func(a *agent, states ...observe.AgentState) bool { return slices.Contains(states, a.pane.Agent.State) }
	a, rest := candidates[i], slices.Delete(slices.Clone(candidates), i, i+1)
	switch {
	case last.Outcome == schema.OutcomeReleased && (a.Incarnation != last.Agent.Incarnation || a.pane.Terminating()) && a.task == "" && is(a, observe.Starting, observe.Idle) && !a.pane.Agent.Draft:
		return []*agent{a}
	case last.Ruling.Rejected():
		return append([]*agent{a}, rest...)
	case last.Outcome == schema.OutcomeFailed && slices.ContainsFunc(rest, func(a *agent) bool { return is(a, observe.Idle, observe.Working) && !a.pane.Agent.Draft }):
		return rest
	}
	return candidates
}

func nobodyFor(t *schema.Task) Wait {
	if t.Assignee != "" {
		return Wait{Reason: "it is assigned to " + t.Assignee + ", who is not an agent that takes tasks", Remedy: "run tmux-ide task unassign " + t.ID}
	}
	return Wait{Reason: "no agent takes tasks", Remedy: "declare a pane with role: teammate and an agent's command"}
}

func suits(l *leaf, t *schema.Task) bool {
	for specialty := range strings.SplitSeq(strings.ToLower(t.Specialty), ",") {
		if slices.Contains(l.Specialty, strings.TrimSpace(specialty)) {
			return true
		}
	}
	return false
}
