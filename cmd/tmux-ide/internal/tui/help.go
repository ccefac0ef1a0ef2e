package tui

import (
	"cmp"
	"strings"

	"tmux-ide/cmd/tmux-ide/internal/tui/draw"
)

// helpPage lists the keys of the page beneath it.
type helpPage struct {
	m  *model
	of []binding
	pager
}

func keyName(key string) string {
	return cmp.Or(map[string]string{"up": "↑", "down": "↓", "left": "←", "right": "→", "pgdown": "pgdn"}[key], key)
}

func (p *helpPage) draw(width, height int) []draw.Line {
	const column = 18
	var lines []draw.Line
	taken := map[string]bool{"wheelup": true, "wheeldown": true}
	for _, b := range append(p.of, binding{keys: "ctrl+c", help: "quit, from anywhere"}) {
		var names []string
		for key := range strings.FieldsSeq(b.keys) {
			if !taken[key] {
				names, taken[key] = append(names, keyName(key)), true
			}
		}
		if b.help != "" && len(names) > 0 {
			label := draw.Blue.Bold().Of(" " + strings.Join(names, " ")).Fit(min(column, width/3))
			lines = append(lines, draw.Hang(draw.Join("", label, draw.Space(1)), draw.Plain.Wrap(b.help, width-label.Width()-1))...)
		}
	}
	return p.show("Keys", nil, lines, width, height)
}

func (p *helpPage) keys() []binding {
	return append(p.scrolling(), binding{"?", "", "", p.m.back})
}
