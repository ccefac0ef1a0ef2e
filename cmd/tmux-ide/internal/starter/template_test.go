package starter

import (
	"slices"
	"strings"
	"testing"

	"tmux-ide/schema"
)

func TestEveryTemplateFits(t *testing.T) {
	for _, template := range Templates() {
		text, _, err := ReadTemplate(template.Name)
		if err != nil || template.Description == "" {
			t.Fatalf("%+v needs an opening comment; %v", template, err)
		}
		written := parseClean(t, text).Terminals()
		for installed, want := range map[string]string{"": "", "opencode": "opencode", "codex claude": "claude"} {
			stack := detectIn(t, nil, installed)
			stack.Name = `null: "$1" #`
			config := parseClean(t, stack.Fit(text))
			if config.Name != stack.Name && strings.Contains(text, "\nname:") {
				t.Errorf("%s is named %q", template.Name, config.Name)
			}
			for i, pane := range config.Terminals() {
				was := written[i].Command
				if was == "claude" && pane.Command != want || !slices.Contains(schema.BuiltInProfiles, schema.AgentKind(was)) && pane.Command != was {
					t.Errorf("%s with %q installed: %q became %q", template.Name, installed, was, pane.Command)
				}
			}
		}
	}
}

func TestFitReadsEitherStyle(t *testing.T) {
	const text = `rows:
  - panes:
      - {command: codex, title: A}
      - {title: B, command: codex}
      - command: codex # why
      - {command: codex exec, agent: exec}
`
	for installed, want := range map[string]string{"": ",,,codex exec", "gemini": "gemini,gemini,gemini,codex exec"} {
		var got []string
		for _, pane := range parseClean(t, detectIn(t, nil, installed).Fit(text)).Terminals() {
			got = append(got, pane.Command)
		}
		if strings.Join(got, ",") != want {
			t.Errorf("with %q installed: got %q, want %q", installed, got, want)
		}
	}
}
