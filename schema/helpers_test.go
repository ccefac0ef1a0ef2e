package schema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// listed gives each diagnostic as "line:column severity: message; hint".
func listed(ds Diagnostics) []string {
	var lines []string
	for _, d := range ds {
		line := fmt.Sprintf("%d:%d %s: %s; %s", d.Line, d.Column, d.Severity, d.Message, d.Hint)
		lines = append(lines, strings.TrimSuffix(line, "; "))
	}
	return lines
}

// says checks that ds is one diagnostic for each of the prefixes, in order.
func says(t *testing.T, ds Diagnostics, prefixes ...string) {
	t.Helper()
	got := listed(ds)
	for i, prefix := range prefixes {
		if i < len(got) && strings.HasPrefix(got[i], prefix) {
			got[i] = prefix
		}
	}
	equal(t, got, prefixes)
}

func cleanConfig(t *testing.T, yml string) *Config {
	t.Helper()
	config, ds := ParseConfig("ide.yml", []byte(yml))
	if len(ds) > 0 {
		t.Fatalf("unexpected problems: %q", listed(ds))
	}
	return config
}

func cleanTask(t *testing.T, text string) *Task {
	t.Helper()
	task, ds := ParseTask("task.json", []byte(text))
	if len(ds) > 0 {
		t.Fatalf("unexpected problems: %q", listed(ds))
	}
	return task
}

// oneRow is a file with the given panes, each on its own line from line 3, column 5.
func oneRow(panes ...string) string {
	return "rows:\n- panes:\n  - " + strings.Join(panes, "\n  - ") + "\n"
}
