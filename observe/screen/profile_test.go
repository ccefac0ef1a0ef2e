package screen

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"tmux-ide/schema"
)

// TestRealScreens reads captures of the real programs, in wide and narrow panes.
// A file is named after what the program was doing.
func TestRealScreens(t *testing.T) {
	want := map[string]string{
		"idle-empty": "idle", "idle-after-turn": "idle", "interrupted": "idle",
		"draft": "draft", "draft-pasted": "pasted",
		"loading":         "starting",
		"working-waiting": "working", "working-streaming": "working", "working-tool": "working",
		"working-waiting-draft": "working|draft", "working-streaming-draft": "working|draft",
		"permission": "blocked", "menu": "blocked", "trust": "blocked",
		"rate-limit": "limited", "usage-limit": `limited 3:4\d\sPM`,
	}
	files, _ := filepath.Glob("../testdata/screens/*/*.ansi")
	if len(files) < 100 {
		t.Fatalf("found only %d captures", len(files))
	}
	for _, file := range files {
		agent, name := filepath.Base(filepath.Dir(file)), filepath.Base(file)
		t.Run(agent+"/"+name, func(t *testing.T) {
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			lines := strings.Split(string(data), "\n")
			_, title, _ := strings.Cut(lines[0], "\t")
			s := Parse(lines)
			got := describe(s.Read((*schema.Config)(nil).Profile(agent), strings.TrimPrefix(title, "host")))
			if expected := want[name[:strings.LastIndex(name, "-")]]; !regexp.MustCompile("^(" + expected + ")$").MatchString(got) {
				t.Errorf("read as %q, want %q:\n%s", got, expected, s.Text)
			}
		})
	}
}

func describe(r Reading) string {
	switch {
	case r.Rule != nil:
		return strings.TrimSpace(r.Rule.State + " " + r.Until)
	case r.Empty:
		return "idle"
	case r.Pasted:
		return "pasted"
	case r.Input:
		return "draft"
	}
	return "unknown"
}
