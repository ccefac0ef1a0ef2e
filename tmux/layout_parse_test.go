package tmux

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestParseCapturedLayouts(t *testing.T) {
	for _, version := range []string{"3.7c", "3.8b"} {
		data, err := os.ReadFile("../testdata/layouts/tmux-" + version + ".tsv")
		if err != nil {
			t.Fatal(err)
		}
		for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
			fields := strings.Split(line, "\t")
			name, expected, text := fields[0], fields[1], fields[2]
			t.Run(version+" "+name, func(t *testing.T) {
				layout, err := ParseWindowLayout(text)
				if err != nil {
					t.Fatal(err)
				}
				var tiled []string
				if layout.Tiled != nil {
					for _, c := range layout.Tiled.Leaves() {
						tiled = append(tiled, fmt.Sprintf("%s:%dx%d+%d+%d", c.Pane, c.Width, c.Height, c.X, c.Y))
					}
				}
				if actual := strings.Join(tiled, " "); actual != expected {
					t.Errorf("tiled panes: got %q, expected %q", actual, expected)
				}
				listsFloatingPanes := strings.Contains(name, "floating") && (version == "3.7c" || strings.Contains(name, "ordinary"))
				if listsFloatingPanes && len(layout.Floating) == 0 {
					t.Error("no floating pane was returned")
				}
			})
		}
	}
}

func TestParseLayoutRejectsInvalidNewForms(t *testing.T) {
	for _, text := range []string{
		`{`, `{}`, `{"V":3,"L":{"t":"p","w":80,"h":24,"x":0,"y":0,"I":"%0"}}`, `{"V":2,"L":{"t":"p","w":80,"h":24}}`,
		`{"V":2,"L":{"t":"h","w":80,"h":24,"c":[]}}`, `{"V":2,"L":{"t":"q","w":80,"h":24,"I":"%0"}}`,
		`{"V":2,"L":{"t":"p","w":-1,"h":24,"I":"%0"}}`,
		"b25d,80x24,0,0,1<", "b25d,80x24,0,0,1<>", "b25d,80x24,0,0,1<9x9,1,1,2>x", "b25d,80x24,-1,0,1",
	} {
		if _, err := ParseWindowLayout(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
