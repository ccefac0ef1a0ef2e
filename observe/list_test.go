package observe

import (
	"os"
	"strings"
	"testing"
)

// In every captured layout, pane %1 floats if it exists. Its pane_floating_flag is 0 under a zoom.
func TestFloatingPaneIsListedApart(t *testing.T) {
	for _, version := range []string{"3.7c", "3.8b"} {
		data, err := os.ReadFile("../testdata/layouts/tmux-" + version + ".tsv")
		if err != nil {
			t.Fatal(err)
		}
		for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
			fields := strings.Split(line, "\t")
			var w listedWindow
			w.setLayout(fields[2])
			tiled := strings.Fields(fields[1])
			for _, geometry := range tiled {
				id, _, _ := strings.Cut(geometry, ":")
				w.addPane(&Pane{ID: id})
			}
			w.addPane(&Pane{ID: "%1"})
			if w.LayoutError != "" || len(w.Panes) != len(tiled) || len(w.FloatingPanes) != 1 {
				t.Errorf("%s, %s: %d tiled and %d floating panes, error %q", version, fields[0], len(w.Panes), len(w.FloatingPanes), w.LayoutError)
			}
		}
	}
}
