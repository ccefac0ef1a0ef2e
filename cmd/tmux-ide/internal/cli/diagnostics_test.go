package cli

import (
	"strings"
	"testing"

	"tmux-ide/schema"
)

func TestPrintDiagnostics(t *testing.T) {
	x := func(n int) string { return strings.Repeat("x", n) }
	for _, test := range []struct {
		name, source string
		column       int
		shown        string
		caret        int
	}{
		{"plain", "size: big", 7, "size: big", 6},
		{"tab", "\tsize: big", 8, "    size: big", 10},
		{"wide", "日本🚀: big", 6, "日本🚀: big", 8},
		{"escape", "a: \x1b[2J", 4, "a: \ufffd[2J", 3},
		{"past the end", "abc", 9, "abc", 3},
		{"long", x(500) + "!" + x(500), 501, "..." + x(60) + "!" + x(39) + "...", 63},
	} {
		t.Run(test.name, func(t *testing.T) {
			var got strings.Builder
			printDiagnostics(&got, schema.Diagnostics{{
				Severity: schema.Error, File: "ide.yml", Line: 12, Column: test.column,
				Message: "wrong", Hint: "mend it", Source: test.source,
			}})
			_, body, _ := strings.Cut(got.String(), ": error: wrong\n")
			want := "  12 | " + test.shown + "\n     | " + strings.Repeat(" ", test.caret) + "^\n  hint: mend it\n"
			if body != want {
				t.Errorf("got\n%s\nwant\n%s", got.String(), want)
			}
		})
	}
}

func TestPrintDiagnosticsWithoutALine(t *testing.T) {
	var got strings.Builder
	printDiagnostics(&got, schema.Diagnostics{{Severity: schema.Warning, File: "a\x1b.json", Message: "odd"}})
	if want := "a\ufffd.json: warning: odd\n"; got.String() != want {
		t.Errorf("got %q, want %q", got.String(), want)
	}
}
