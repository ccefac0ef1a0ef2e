package store

import (
	"cmp"
	"slices"

	"tmux-ide/schema"
	"tmux-ide/schema/edit"
)

// enableTeam makes the first Claude Code pane the lead, unless there is one, and
// the others teammates. Other roles stay, and a pane with replicas does not lead.
func (c *configChange) enableTeam() {
	if len(c.Root.Entries("team")) == 0 {
		c.Root.Put("team", edit.Map(), layoutKeys...)
	}
	c.value = c.Root.Get("team")
	c.value.PutText("name", cmp.Or(c.Name, c.value.Text("name"), c.Root.Text("name"), c.folder))

	led := slices.ContainsFunc(c.Terminals, func(t schema.Declaration) bool { return t.Role == schema.RoleLead })
	for _, t := range c.Terminals {
		switch {
		case t.Agent != schema.AgentClaude:
		case !led && t.Node.Int("replicas") <= 1 && (t.Role == "" || t.Role == schema.RoleTeammate):
			t.Node.PutText("role", string(schema.RoleLead))
			led = true
		case t.Role == "":
			t.Node.PutText("role", string(schema.RoleTeammate))
		}
	}
	if !led {
		c.warnings = append(c.warnings, schema.Diagnostic{
			Severity: schema.Warning, Message: "the team has no lead",
			Hint: "add a pane that runs claude, and enable the team again",
		})
	}
}

// disableTeam undoes enableTeam. Without a team the roles are the orchestrator's, and stay.
func (c *configChange) disableTeam() {
	if c.value = c.Root.Get("team"); !c.value.Says() {
		return
	}
	c.Root.Remove("team")
	for _, t := range c.Terminals {
		if t.Agent == schema.AgentClaude && (t.Role == schema.RoleLead || t.Role == schema.RoleTeammate) {
			t.Node.Remove("role")
		}
	}
}
