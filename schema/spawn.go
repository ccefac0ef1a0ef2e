package schema

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// AgentsWindow holds the spawned agents.
const AgentsWindow = "agents"

// spawnedPrefix starts the id of a spawned agent's pane. No declared id has a tab.
const spawnedPrefix = "spawned\t"

// Spawn is an agent that was added from the command line. It is desired state
// like a pane in ide.yml, but local to this machine.
type Spawn struct {
	Name      string    `json:"title"`
	Command   string    `json:"command"`
	Dir       string    `json:"dir,omitempty"`
	Agent     AgentKind `json:"agent,omitempty"`
	Ready     string    `json:"ready,omitempty"`
	Role      Role      `json:"role,omitempty"`
	Specialty string    `json:"specialty,omitempty"`
}

// Pane checks s by the rules of ide.yml, with c's profiles, and fills in its defaults.
func (s Spawn) Pane(c *Config) (Pane, error) {
	s.Role = cmp.Or(s.Role, RoleTeammate)
	declared, err := json.Marshal(s)
	if err != nil {
		return Pane{}, err
	}
	config, problems := parseConfig("spawn", slices.Concat([]byte(`{"rows": [{"panes": [`), declared, []byte(`]}]}`)), c.Profiles)
	if config == nil {
		problem := problems.Of(Error)[0]
		return Pane{}, Failf(CodeUsage, "%s; %s", problem.Message, problem.Hint)
	}
	pane := config.Windows[0].Rows[0].Panes[0]
	if pane.Title == "" || pane.Agent == AgentNone {
		return Pane{}, Failf(CodeUsage, "an agent needs a name, and a command that is not a plain shell")
	}
	pane.ID = spawnedPrefix + pane.Title
	return pane, nil
}

// Spawned reports whether a pane's id is that of a spawned agent.
func Spawned(id string) bool { return strings.HasPrefix(id, spawnedPrefix) }

// WithSpawned returns c with the agents tiled in AgentsWindow, after any panes
// that ide.yml declares there. It leaves out those that ide.yml has a name for.
func (c *Config) WithSpawned(spawns []Spawn) *Config {
	var panes []Pane
	for _, s := range spawns {
		if pane, err := s.Pane(c); err == nil && !c.Declares(pane.Title) {
			panes = append(panes, pane)
		}
	}
	if panes == nil {
		return c
	}
	with := *c
	with.Windows = slices.Clone(c.Windows)
	i := slices.IndexFunc(with.Windows, func(w Window) bool { return w.Name == AgentsWindow })
	if i < 0 {
		i, with.Windows = len(with.Windows), append(with.Windows, Window{Name: AgentsWindow})
	}
	with.Windows[i].Rows = tile(append(terminals(with.Windows[i].Rows), panes...))
	return &with
}

// Declares reports whether some pane has this title.
func (c *Config) Declares(title string) bool {
	return slices.ContainsFunc(c.Terminals(), func(p Pane) bool { return p.Title == title })
}

// Terminals lists the panes of every window. A nil Config has none.
func (c *Config) Terminals() []Pane {
	if c == nil {
		return nil
	}
	var panes []Pane
	for _, w := range c.Windows {
		panes = append(panes, terminals(w.Rows)...)
	}
	return panes
}

// terminals lists the panes in rows, without their sizes.
func terminals(rows []Row) []Pane {
	var panes []Pane
	for _, row := range rows {
		for _, pane := range row.Panes {
			if pane.Size = 0; len(pane.Rows) > 0 {
				panes = append(panes, terminals(pane.Rows)...)
			} else {
				panes = append(panes, pane)
			}
		}
	}
	return panes
}
