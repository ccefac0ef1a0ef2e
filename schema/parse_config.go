package schema

import (
	"tmux-ide/schema/internal/document"
)

// ParseConfig reads ide.yml. The Config is nil when any diagnostic is an Error. The problems
// show no secret.
func ParseConfig(file string, data []byte) (*Config, Diagnostics) {
	return parseConfig(file, data, nil)
}

// parseConfig takes the profiles for a file that has none.
func parseConfig(file string, data []byte, profiles map[string]*Profile) (*Config, Diagnostics) {
	doc := document.YAML(data)
	if doc.Root != nil && doc.Root.Kind == document.Null {
		doc.Report(document.Error, document.Pos{}, "the file is empty", smallestLayout)
		return nil, diagnose(file, doc)
	}
	n := configRules().Check(doc, "#Config", "the file")
	if n == nil || n.Kind == document.Invalid {
		return nil, Diagnose(file, doc, doc.Root)
	}
	config := configOf(doc, n, profiles)
	if doc.Failed() {
		config = nil
	}
	return config, Diagnose(file, doc, doc.Root)
}

const smallestLayout = "the smallest layout is rows: [{panes: [{title: Shell}]}]"

// configOf runs even when the schema has found errors, so that one run reports
// the problems between values as well.
func configOf(doc *document.Document, n *document.Node, profiles map[string]*Profile) *Config {
	theme, orchestrator := n.Get("theme"), n.Get("orchestrator")
	layout := layoutReader{doc: doc, dropWidgets: orchestrator.Text("widgets") == "false", profiles: profiles}
	layout.readProfiles(n.Get("profiles"))
	config := &Config{
		Profiles: layout.profiles,
		Name:     n.Text("name"),
		Before:   n.Text("before"),
		Theme:    Theme{Accent: theme.Text("accent"), Border: theme.Text("border"), Bg: theme.Text("bg"), Fg: theme.Text("fg")},
		Windows:  layout.windows(n),

		Orchestrator: orchestratorOf(orchestrator),
	}
	if n.Has("team") {
		config.Team = &Team{Name: n.Get("team").Text("name")}
	}
	for _, block := range []string{"command_center", "orchestrator", "dashboard"} {
		if n.Get(block).Has("port") {
			config.Port = new(n.Get(block).Int("port"))
		}
	}
	layout.checkNames()
	layout.checkIsolation(orchestrator, config.Orchestrator)
	config.Orchestrator.MasterPane = layout.resolve(orchestrator.Field("master_pane"))
	config.Notifications = layout.notifications(n.Get("notifications"), orchestrator.List("webhooks"))
	config.Fleet = layout.fleet(n)
	config.Schedules = layout.schedules(n.List("schedules"))
	return config
}
