package panelog

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func record(t *testing.T, log Log, output string) []string {
	t.Helper()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		_, _ = w.WriteString(output)
		_ = w.Close()
	}()
	start := time.Now().Add(-time.Microsecond)
	if err := log.Record(r, func() []string { return []string{"on the screen", "", "──"} }, nil); err != nil {
		t.Fatal(err)
	}
	lines, err := log.After(start)
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	for _, line := range lines {
		texts = append(texts, line.Text)
	}
	return texts
}

func TestOutputBecomesPlainLines(t *testing.T) {
	for output, want := range map[string][]string{
		"\x1b[31mred\x1b[0m 日本\r\n\x1b]0;title\x07next\r\n":       {"red 日本", "next"},
		"10%\r50%\r100%\r\nno newline":                            {"100%", "no newline"},
		"\x1b[H⠋ Thinking\x1b[H⠙ Thinking\x1b[2;1HAll\x1b[1Cdone": {"⠋ Thinking", "All done"},
		"before\r\n\x1b[?1049hon\x1b[1;8Hscr":                     {"before", "on the screen"},
		"TOKEN=\x1b[1mabc\x1b[0m set\r\n":                         {"TOKEN=*** set"},
		"same\r\nsame\r\n":                                        {"same", "same"},
	} {
		if got := record(t, Log(filepath.Join(t.TempDir(), "a.log")), output); !slices.Equal(got, want) {
			t.Errorf("%q was logged as %q, want %q", output, got, want)
		}
	}
}

func TestLogIsCappedAndPrivate(t *testing.T) {
	log := Log(filepath.Join(t.TempDir(), "logs", "a.log"))
	for range 4 {
		lines := record(t, log, strings.Repeat("y\r\n", 80_000)+"the end\r\n")
		if lines[len(lines)-1] != "the end" {
			t.Fatalf("a flood ended with %q", lines[len(lines)-1])
		}
	}
	for _, path := range []string{string(log), log.older()} {
		if info, err := os.Stat(path); err != nil || info.Size() > MaxSize || info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v", path, info, err)
		}
	}
}
