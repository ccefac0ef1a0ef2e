package agentrig

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// dummyKey has 20 characters, the number that Claude Code keeps of an approved key.
const dummyKey = "dummy-key-for-a-mock"

const claudeSettings = `{
  "hasCompletedOnboarding": true,
  "customApiKeyResponses": {"approved": [%q]},
  "projects": {%s}
}
`

// The migration notice marks the offer of a newer model as seen.
const codexSettings = `model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false

[model_providers.mock]
name = "mock"
base_url = "%s/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"

[notice.model_migrations]
"gpt-5.5" = "gpt-6-sol"

[analytics]
enabled = false

[features]
plugins = false
`

// Seed writes the settings with which both programs skip their first-run dialogs,
// trust the given folders, which must exist, and use the model. It returns the
// variables that they need besides HOME and PATH, as NAME=VALUE.
func Seed(t testing.TB, home string, trustedDirs []string, m *Model) []string {
	t.Helper()
	var claudeProjects []string
	codex := fmt.Sprintf(codexSettings, m.URL)
	for _, dir := range trustedDirs {
		// Trust goes by the real path, and macOS reaches its temporary folder through a link.
		dir, err := filepath.EvalSymlinks(dir)
		if err != nil {
			t.Fatal(err)
		}
		claudeProjects = append(claudeProjects, quote(dir)+`: {"hasTrustDialogAccepted": true}`)
		codex += "\n[projects." + quote(dir) + "]\ntrust_level = \"trusted\"\n"
	}
	write(t, filepath.Join(home, ".claude.json"), fmt.Sprintf(claudeSettings, dummyKey, strings.Join(claudeProjects, ", ")))
	write(t, filepath.Join(home, ".codex", "config.toml"), codex)
	return []string{
		"ANTHROPIC_BASE_URL=" + m.URL,
		"ANTHROPIC_API_KEY=" + dummyKey,
		"MOCK_API_KEY=" + dummyKey,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"DISABLE_TELEMETRY=1",
		"DISABLE_AUTOUPDATER=1",
	}
}

func write(t testing.TB, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}
