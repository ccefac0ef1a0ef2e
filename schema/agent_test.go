package schema

import (
	"strconv"
	"strings"
	"testing"
)

func onePane(t *testing.T, profiles, pane string) (*Config, *Pane) {
	t.Helper()
	config, problems := ParseConfig("ide.yml", []byte("profiles: {"+profiles+"}\nrows: [{panes: [{"+pane+"}]}]"))
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return config, &config.Windows[0].Rows[0].Panes[0]
}

func TestCommandLineResumes(t *testing.T) {
	for command, want := range map[string]string{
		"claude":                                     "claude --resume ID",
		"cd web && FOO=1 claude -x 2>log":            "cd web && FOO=1 claude -x --resume ID 2>log",
		"claude || echo failed # note":               "claude --resume ID || echo failed # note",
		"npx @openai/codex@1 -m big":                 "npx @openai/codex@1 -c 'allow_login_shell=false' -m big resume ID",
		"claude --model big 'Run it all'":            "claude --model big --resume ID",
		`codex "Run it all" >log`:                    "codex -c 'allow_login_shell=false' resume ID >log",
		"claude --append-system-prompt 'Be brief'":   "claude --append-system-prompt 'Be brief' --resume ID",
		"claude --disallowedTools Edit 'Bash(rm *)'": "claude --disallowedTools Edit 'Bash(rm *)' --resume ID",
		"sh -c 'claude'":                             "",
	} {
		config, pane := onePane(t, "", "command: "+strconv.Quote(command))
		if got, resumes := config.CommandLine(pane, "ID"); resumes != (want != "") || resumes && got != want || !resumes && got != command {
			t.Errorf("%q resumes as %q (%v), want %q", command, got, resumes, want)
		}
	}
	config, wrapper := onePane(t, "", "command: ./start.sh, agent: codex")
	if got, _ := config.CommandLine(wrapper, "a b"); got != "./start.sh -c 'allow_login_shell=false' resume 'a b'" {
		t.Errorf("a wrapper resumes as %q", got)
	}
}

func TestProfilesAreAddedAndOverridden(t *testing.T) {
	config, pane := onePane(t, `aider: {empty: '> ‸$', resume: [--restore]}`, "command: aider --yes")
	if pane.Agent != AgentGeneric || config.Profile(pane.Profile).Empty != "> ‸$" {
		t.Errorf("the pane is %+v", pane)
	}

	config, pane = onePane(t, `claude: {clear: /new, rules: [{state: blocked, screen: Sign in}]}`, "command: claude")
	got, original := config.Profile(pane.Profile), builtIn["claude"]()
	if got.Clear != "/new" || got.Empty != original.Empty || got.Rules[0].Screen != "Sign in" || len(got.Rules) != len(original.Rules)+1 {
		t.Errorf("the profile is %+v", got)
	}
}

func TestBadProfiles(t *testing.T) {
	for text, want := range map[string]string{
		"profiles: {a: {empty: '('}}":                                    "ide.yml:1:23: empty is not a valid pattern",
		"profiles: {a: {rules: [{state: idle, screen: x}]}}":             "ide.yml:1:32: ",
		"profiles: {a: {rules: [{state: working}]}}":                     "this rule would always hold",
		"windows: [{name: w, panes: [{profile: claud}], layout: tiled}]": `did you mean "claude"`,
	} {
		_, problems := ParseConfig("ide.yml", []byte(text+"\nrows: [{panes: [{}]}]"))
		if err := problems.Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", text, err, want)
		}
	}
}
