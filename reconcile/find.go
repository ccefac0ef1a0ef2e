package reconcile

import (
	"slices"
	"strings"

	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
)

// Lead is the target that means the lead, or else the first agent.
const Lead = "\x00lead"

// Find returns the pane that a person means: by pane id, title, id, role, or a
// part of one title.
func (v *View) Find(target string) (Pane, error) {
	// A parked pane is meant only if no other fits as well.
	panes := slices.Clone(v.Panes)
	for _, a := range v.Agents {
		if a.Host != "" {
			panes = append(panes, Pane{Title: a.Name, UID: a.ID, Role: a.Role, Host: a.Host, Declared: true})
		}
	}
	slices.SortStableFunc(panes, func(a, b Pane) int { return rank(a) - rank(b) })
	tests := []func(Pane) bool{
		func(p Pane) bool { return p.ID == target },
		func(p Pane) bool { return p.Title == target },
		func(p Pane) bool { return p.UID == target },
		func(p Pane) bool { return strings.EqualFold(p.Title, target) },
		func(p Pane) bool { return strings.EqualFold(string(p.Role), target) },
	}
	if target == Lead {
		target, tests = "lead", []func(Pane) bool{
			func(p Pane) bool { return p.Title == v.Orchestrator.MasterPane },
			func(p Pane) bool { return p.Role == schema.RoleLead },
			func(p Pane) bool { return v.AgentIn(p) != nil },
		}
	}
	for _, test := range tests {
		if i := slices.IndexFunc(panes, test); i >= 0 && target != "" {
			return panes[i], nil
		}
	}
	partial := slices.DeleteFunc(slices.Clone(panes), func(p Pane) bool {
		return target == "" || !strings.Contains(strings.ToLower(p.Title), strings.ToLower(target))
	})
	switch {
	case len(partial) == 1:
		return partial[0], nil
	case len(partial) > 1:
		return Pane{}, schema.Failf(schema.CodePaneNotFound, "%q could be any of %s", target, titles(partial))
	case !v.Running():
		return Pane{}, notRunning(v.Session)
	}
	return Pane{}, schema.Failf(schema.CodePaneNotFound, "no pane is named %q; there are %s", target, titles(panes))
}

// Here refuses a worker's agent, whose screen and log are on its own machine.
func (p Pane) Here() error {
	if p.Host != "" {
		return schema.Failf(schema.CodeUsage, "%s is on %s, and so is all that it prints; do that there", p.Title, p.Host)
	}
	return nil
}

func rank(p Pane) int {
	if p.Declared {
		return 0
	}
	return 1
}

func titles(panes []Pane) string {
	var names []string
	for _, p := range panes {
		names = append(names, p.Title)
	}
	return strings.Join(names, ", ")
}

func notRunning(name string) error {
	return schema.Failf(schema.CodeNotRunning, "%s is not running; tmux-ide starts it", name)
}

// FindAgent is Find for a pane that must be an agent's.
func (v *View) FindAgent(name string) (*plan.Agent, error) {
	pane, err := v.Find(name)
	if err != nil {
		return nil, err
	}
	if agent := v.AgentIn(pane); agent != nil {
		return agent, nil
	}
	return nil, schema.Failf(schema.CodePaneNotFound, "%s is not an agent", pane.Title)
}
