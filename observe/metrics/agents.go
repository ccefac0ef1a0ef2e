package metrics

import (
	"cmp"
	"slices"
	"time"

	"tmux-ide/schema"
)

// Agent is the record of an agent, or of a person who claimed tasks. It is active while
// it holds a task, and idle for the rest of its time in a session.
type Agent struct {
	Name         string      `json:"name"`
	TotalTimeMs  int64       `json:"totalTimeMs"`
	ActiveTimeMs int64       `json:"activeTimeMs"`
	IdleTimeMs   int64       `json:"idleTimeMs"`
	TaskCount    int         `json:"taskCount"`  // that it finished
	RetryCount   int         `json:"retryCount"` // its attempts that failed or were sent back
	Utilization  float64     `json:"utilization"`
	Specialties  []string    `json:"specialties"`
	Role         schema.Role `json:"role,omitempty"`
	Attempts     int         `json:"attempts"`
	Usage        Usage       `json:"usage"`
}

// member is all that is known under one name.
type member struct {
	name            string
	pane            *schema.Pane // nil unless it is declared
	attempts        []*attempt
	finished        []*schema.Task
	spells          []*spell
	unlogged        time.Duration
	active, present spans
}

// team lists the declared agents in their order, and then all others by name.
func (m *Metrics) team() []*member {
	var team []*member
	byName := map[string]*member{"": {}} // work that names nobody
	named := func(name string) *member {
		if name = m.names.of(name); byName[name] == nil {
			byName[name] = &member{name: name}
			team = append(team, byName[name])
		}
		return byName[name]
	}
	for i, pane := range m.config.Terminals() {
		if pane.Agent != schema.AgentNone {
			named(pane.NameAt(i)).pane = &pane
		}
	}
	declared := len(team)
	for _, a := range m.attempts {
		who := named(a.Agent.Name)
		who.attempts, who.active = append(who.attempts, a), append(who.active, a.worked...)
	}
	for _, t := range m.board.Tasks {
		if t.Status == schema.Done {
			who := named(m.finisher(t).Name)
			who.finished = append(who.finished, t)
		}
	}
	for i, sp := range m.spending.Spells {
		who := named(m.spending.Holdings[sp.Holding].Agent.Name)
		who.spells = append(who.spells, &m.spending.Spells[i])
	}
	for name, d := range m.unlogged {
		if d > 0 {
			named(name).unlogged += d
		}
	}
	slices.SortFunc(team[declared:], func(a, b *member) int { return cmp.Compare(a.name, b.name) })
	for _, who := range team {
		who.active = union(who.active)
		who.present = union(append(m.presence(who), who.active...))
	}
	return team
}

// presence is when an agent's pane was there. Where the journal does not tell, that is
// all of a session in which it worked, or which has no record of any pane.
func (m *Metrics) presence(who *member) (all []span) {
	worked := map[*session]bool{}
	for _, a := range who.attempts {
		if s := m.sessionAt(a.Started); s != nil && s.Span.holds(a.Started) && a.Dispatched {
			worked[s] = true
		}
	}
	for i := range m.uptime.Sessions {
		s, before := &m.uptime.Sessions[i], len(all)
		for _, st := range s.Stays {
			if m.names.of(st.Name) == who.name {
				all = append(all, span{st.Span.From, cmp.Or(st.Span.To, s.Span.To)})
			}
		}
		if len(all) == before && (worked[s] || len(s.Stays) == 0 && who.pane != nil) {
			all = append(all, s.Span)
		}
	}
	return all
}

// Agents lists the declared ones in their order, and then all others who have worked.
func (m *Metrics) Agents() []Agent { return agentsOf(m.team(), m.till()) }

func agentsOf(team []*member, till *till) []Agent {
	agents := make([]Agent, len(team))
	for i, who := range team {
		active, total := who.active.length()+who.unlogged, who.present.length()+who.unlogged
		a := Agent{
			Name: who.name, TotalTimeMs: total.Milliseconds(), ActiveTimeMs: active.Milliseconds(), Utilization: share(active, total),
			TaskCount: len(who.finished), RetryCount: setbacks(who.attempts), Attempts: len(who.attempts), Specialties: []string{},
			Usage: till.sum(who.spells, slices.ContainsFunc(who.attempts, till.unmeasured)),
		}
		if a.IdleTimeMs = a.TotalTimeMs - a.ActiveTimeMs; who.pane != nil {
			a.Role, a.Specialties = who.pane.Role, append(a.Specialties, who.pane.Specialty...)
		}
		agents[i] = a
	}
	return agents
}

// person reports whether nothing shows it to be an agent.
func (who *member) person() bool {
	return who.pane == nil && len(who.spells) == 0 && !slices.ContainsFunc(who.attempts, func(a *attempt) bool { return a.Dispatched })
}
