package foreign

import "testing"

// Any file gives windows that each have a pane in focus, or else an error.
func FuzzRead(f *testing.F) {
	f.Add("name: <%= a %>\npre_window: [sudo -i]\nstartup_pane: 1\nwindows:\n- a: vim\n- b: {pre: x, panes: [c, {d: [e]}]}\n")
	f.Add("session_name: a\nenvironment: {A: $B}\nwindows:\n- {window_index: 2, panes: [a, {shell_command: [{cmd: b, enter: no}], focus: 1}]}\n")
	f.Fuzz(func(t *testing.T, text string) {
		p := Read("a.yml", "/a.yml", []byte(text))
		if err := p.Problems().Err(); (err == nil) != (p.InView < len(p.Windows)) {
			t.Fatalf("window %d of %d is in view, and the error is %v", p.InView, len(p.Windows), err)
		}
		for _, w := range p.Windows {
			if w.Active >= len(w.Panes) {
				t.Errorf("pane %d of %d has the focus", w.Active, len(w.Panes))
			}
		}
	})
}
