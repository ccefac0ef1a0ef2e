package metrics

import (
	"cmp"
	"time"

	"tmux-ide/schema"
)

// names gives an agent that was retitled its newer name, by each older one.
type names map[string]string

func (n names) of(name string) string { return cmp.Or(n[name], name) }

func (m *Metrics) nameAgents() {
	type identity struct{ host, id string }
	type title struct {
		name string
		at   time.Time
	}
	newest, ids := map[identity]title{}, map[string]identity{}
	see := func(agent schema.AgentRef, at time.Time) {
		if id := (identity{agent.Host, agent.ID}); agent.ID != "" && agent.Name != "" {
			if ids[agent.Name] = id; !at.Before(newest[id].at) {
				newest[id] = title{agent.Name, at}
			}
		}
	}
	for _, a := range m.attempts {
		see(a.Agent, a.Started)
	}
	for _, h := range m.spending.Holdings {
		see(h.Agent, h.Noted)
	}
	declared := map[string]string{} // by id
	for i, pane := range m.config.Terminals() {
		declared[pane.ID] = pane.NameAt(i)
		delete(ids, pane.NameAt(i)) // it is in use
	}
	m.names = names{}
	for name, id := range ids {
		m.names[name] = cmp.Or(declared[id.id], newest[id].name)
	}
}
