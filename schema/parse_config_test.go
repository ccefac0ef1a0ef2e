package schema

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const tidyConfig = `name: "2024"
team: {name: shop}
rows:
  - size: 70%
    panes:
      - title: Lead
        command: claude
        role: lead
        focus: true
        specialty: api,db
        env: {PORT: "3000", DEBUG: "true"}
      - {title: Café 日本語 🚀, command: claude, size: 33.3%}
  - panes:
      - {}
`

func TestConfigValuesAndDefaults(t *testing.T) {
	equal(t, cleanConfig(t, tidyConfig), &Config{
		Name:  "2024",
		Team:  &Team{Name: "shop"},
		Theme: Theme{Accent: "colour75", Border: "colour238", Bg: "colour235", Fg: "colour248"},
		Windows: []Window{{Name: FirstWindow, Rows: []Row{
			{Size: 70, Panes: []Pane{
				{
					Title: "Lead", Command: "claude", Role: RoleLead, Focus: true, Specialty: []string{"api", "db"},
					Env: map[string]string{"PORT": "3000", "DEBUG": "true"}, Agent: AgentClaude, Profile: "claude", Restart: RestartOnFailure,
				},
				{Size: 33.3, Title: "Café 日本語 🚀", Command: "claude", Agent: AgentClaude, Profile: "claude", Restart: RestartOnFailure},
			}},
			{Panes: []Pane{{Agent: AgentNone, Restart: RestartNever}}},
		}}},
		Orchestrator: Orchestrator{
			AutoDispatch: true, DispatchMode: DispatchTasks, PollInterval: 5000, StallTimeout: 300000, HeartbeatTimeout: 120000, LimitTimeout: 900000, MaxConcurrentAgents: 10, Isolation: IsolateNone, HookTimeout: 60000, CheckTimeout: 600000, MaxRemediations: 3,
		},
		Notifications: Notifications{Tmux: true, FinishedAfter: 10000, Outlets: []Outlet{
			{Name: "desktop", Key: "desktop", Format: FormatDesktop, Events: notableEvents, Optional: true},
		}},
	})
}

func TestOrchestratorSettings(t *testing.T) {
	config := cleanConfig(t, oneRow("{id: boss, title: Lead}")+`orchestrator:
  {enabled: on, auto_dispatch: no, dispatch_mode: Missions, poll_interval: "250", stall_timeout: 60_000,
   max_concurrent_agents: 3, master_pane: boss, dry_run: true}`)
	equal(t, config.Orchestrator, Orchestrator{
		Enabled: true, DispatchMode: DispatchMissions, PollInterval: 250, StallTimeout: 60000, HeartbeatTimeout: 120000, LimitTimeout: 900000,
		MaxConcurrentAgents: 3, Isolation: IsolateNone, HookTimeout: 60000, CheckTimeout: 600000, MaxRemediations: 3, MasterPane: "Lead", DryRun: true,
	})
}

func TestLooseFormsEqualTheTidyOne(t *testing.T) {
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(tidyConfig) }
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(tidyConfig)
	if err != nil {
		t.Fatal(err)
	}
	for name, yml := range map[string]string{
		"BOM":              "\ufeff" + tidyConfig,
		"CRLF":             with("\n", "\r\n"),
		"UTF-16":           utf16,
		"document markers": "---\n" + tidyConfig + "---\n",
		"bare scalars":     with(`"`, ""),
		"bare sizes":       with("%", ""),
		"spaced sizes":     with("%", " %"),
		"yes":              with("focus: true", "focus: yes"),
		"capital role":     with("role: lead", "role: Lead"),
		"specialty list":   with("api,db", "[API, ' db']"),
		"nulls":            with("- {}", "- {title: ~, command: null, env: , size: ''}") + "theme:\norchestrator:\n",
		"extension key":    "x-note: anything\n" + tidyConfig,
		"alias":            "agent: &run claude\n" + with("command: claude", "command: *run"),
		"merge":            "shared:\n  a: &a {command: claude, title: Other}\n" + with("command: claude", "<<: *a"),
		"merge list":       "row: [&a {command: claude}, &b {command: vim}]\n" + with("command: claude", "<<: [*a, *b]"),
	} {
		t.Run(name, func(t *testing.T) {
			if yml == tidyConfig {
				t.Fatal("the form is not a variant")
			}
			equal(t, cleanConfig(t, yml), cleanConfig(t, tidyConfig))
		})
	}
}

func TestTextStaysAsTyped(t *testing.T) {
	config := cleanConfig(t, oneRow(
		`{title: 1.10, command: false, dir: ~, env: {PORT: 010, EMPTY: "", GONE: null, DAY: 2026-01-01, X: "$(touch x)"}}`))
	equal(t, config.Windows[0].Rows[0].Panes[0], Pane{
		Title: "1.10", Command: "false", Dir: "~/", Agent: AgentNone, Restart: RestartNever,
		Env: map[string]string{"PORT": "010", "EMPTY": "", "DAY": "2026-01-01", "X": "$(touch x)"},
	})
}

func TestColours(t *testing.T) {
	for typed, want := range map[string]string{
		"red": "red", "BrightBlue": "brightblue", "colour255": "colour255", "color75": "colour75", "75": "colour75",
		"4": "4", "#FF8800": "#ff8800", "default": "default", "terminal": "terminal",
		"dark slate gray": "darkslategray", "SeaGreen4": "seagreen4", "grey50": "grey50",
		"colour256": "", "256": "", "-1": "", "#f80": "", "reddish": "", "navy2": "", "red,bold": "", "#(touch x)": "",
	} {
		config, _ := ParseConfig("ide.yml", fmt.Appendf(nil, "%stheme: {accent: %q}", oneRow("{}"), typed))
		got := ""
		if config != nil {
			got = config.Theme.Accent
		}
		if got != want {
			t.Errorf("%q is read as %q, want %q", typed, got, want)
		}
	}
}

func TestAgentKind(t *testing.T) {
	for pane, want := range map[string]AgentKind{
		`command: claude`:                                         AgentClaude,
		`command: /usr/bin/codex`:                                 AgentCodex,
		`command: FOO=1 claude --x`:                               AgentClaude,
		`command: cd x && claude`:                                 AgentClaude,
		`command: npx -y @anthropic-ai/claude-code`:               AgentClaude,
		`command: pnpm dlx @google/gemini-cli@latest`:             AgentGemini,
		`command: env -u A B=1 opencode`:                          AgentOpencode,
		`command: bash -lc 'nvm use; exec codex'`:                 AgentCodex,
		`command: '"$HOME/my bin/claude" --resume'`:               AgentClaude,
		`command: claude --model (cat model)`:                     AgentClaude,
		`command: vim claude.md`:                                  AgentNone,
		`command: echo claude`:                                    AgentNone,
		`command: echo $(claude --version)`:                       AgentNone,
		`command: command -v claude`:                              AgentNone,
		`command: claude-monitor`:                                 AgentNone,
		`command: aider, role: teammate`:                          AgentGeneric,
		`command: python3 -i, ready: '>>> $'`:                     AgentGeneric,
		`command: sh agent.sh, role: teammate`:                    AgentGeneric,
		`command: "sh -c 'while read l; do :; done'", role: lead`: AgentGeneric,
		`role: lead`:                                    AgentNone,
		`command: bash, role: teammate`:                 AgentNone,
		`command: cd api && exec zsh -l, role: planner`: AgentNone,
		`command: claude, agent: none`:                  AgentNone,
		`command: ./wrapper, agent: codex`:              AgentCodex,
	} {
		if got := cleanConfig(t, oneRow("{"+pane+"}")).Windows[0].Rows[0].Panes[0].Agent; got != want {
			t.Errorf("{%s} is %s, want %s", pane, got, want)
		}
	}
}

// sketch draws rows as "size[pane pane] size[pane]", and a pane as title#id:size.
func sketch(rows []Row) string {
	size := func(format string, p Percent) string {
		if p == 0 {
			return ""
		}
		return fmt.Sprintf(format, p)
	}
	var drawn []string
	for _, row := range rows {
		var panes []string
		for _, p := range row.Panes {
			panes = append(panes, strings.TrimSuffix(p.Title+"#"+p.ID, "#")+sketch(p.Rows)+size(":%g", p.Size))
		}
		drawn = append(drawn, size("%g", row.Size)+"["+strings.Join(panes, " ")+"]")
	}
	return strings.Join(drawn, " ")
}

func TestShorthandsAreExpanded(t *testing.T) {
	tiled := func(count int) string {
		return fmt.Sprintf("windows: [{name: w, layout: tiled, panes: [{title: a, replicas: %d}]}]", count)
	}
	for _, test := range []struct{ name, yml, want string }{
		{"replicas", oneRow("{title: W, id: w, size: 60, replicas: 3}", "{title: b}"), "main [W-1#w-1:20 W-2#w-2:20 W-3#w-3:20 b]"},
		{"one replica", oneRow("{title: W, replicas: 1}"), "main [W-1]"},
		{"no replica", oneRow("{title: W, replicas: 0}", "{title: b}"), "main [b]"},
		{"nested", oneRow("{title: a}", "{size: 30, rows: [{size: 25, panes: [{title: b}]}, {panes: [{title: c}]}]}"), "main [a 25[b] [c]:30]"},
		{"two tiles", tiled(2), "w [a-1] [a-2]"},
		{"three tiles", tiled(3), "w [a-1 a-2] [a-3]"},
		{"five tiles", tiled(5), "w [a-1 a-2] [a-3 a-4] [a-5]"},
		{"seven tiles", tiled(7), "w [a-1 a-2 a-3] [a-4 a-5 a-6] [a-7]"},
		{"rows come first", "windows: [{name: w, rows: [{panes: [{title: b}]}]}]\n" + oneRow("{title: a}"), "main [a], w [b]"},
		{"scaled", oneRow("{title: a, size: 75}", "{title: b, size: 25}", "{title: c}", "{title: d}"), "main [a:37.5 b:12.5 c d]"},
		{"thirds", oneRow("{title: a, size: 33.4}", "{title: b, size: 33.3}", "{title: c, size: 33.3}"), "main [a:33.4 b:33.3 c:33.3]"},
		{"no widgets", "orchestrator: {widgets: false}\nrows: [{panes: [{type: tasks}]}, {panes: [{title: a}, {rows: [{panes: [{type: costs}]}]}]}]", "main [a]"},
	} {
		t.Run(test.name, func(t *testing.T) {
			config, ds := ParseConfig("ide.yml", []byte(test.yml))
			if config == nil {
				t.Fatal(listed(ds))
			}
			var windows []string
			for _, w := range config.Windows {
				windows = append(windows, w.Name+" "+sketch(w.Rows))
			}
			equal(t, strings.Join(windows, ", "), test.want)
		})
	}
}
