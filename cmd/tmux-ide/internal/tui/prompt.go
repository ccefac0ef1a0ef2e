package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"tmux-ide/cmd/tmux-ide/internal/show"
	"tmux-ide/cmd/tmux-ide/internal/tui/draw"
)

// prompt is a question on the bottom line. The input in Bubbles is not used, as importing
// it searches the PATH for clipboard programs at the start of every command.
type prompt struct {
	label string
	// yes, if set, makes it a question that y answers and any other key dismisses.
	yes func()
	// submit gets the text on Enter. change, if set, gets it after every key, and nothing on Esc.
	submit, change func(text string)

	text   []rune
	at     int
	column int // of the cursor, as last drawn
}

func (m *model) ask(label, text string, submit func(string)) *prompt {
	m.prompt = &prompt{label: label + " ", submit: submit}
	m.prompt.insert(text)
	return m.prompt
}

func (m *model) confirm(question string, yes func()) { m.prompt = &prompt{label: question, yes: yes} }

func (p *prompt) press(m *model, key tea.KeyPressMsg) {
	if p.yes != nil {
		if m.prompt = nil; strings.EqualFold(key.Text, "y") {
			p.yes()
		}
		return
	}
	switch key.String() {
	case "enter":
		m.prompt = nil
		p.submit(strings.TrimSpace(string(p.text)))
	case "esc":
		m.prompt = nil
		p.remove(0, len(p.text))
	case "left", "ctrl+b":
		p.at = max(p.at-1, 0)
	case "right", "ctrl+f":
		p.at = min(p.at+1, len(p.text))
	case "home", "ctrl+a":
		p.at = 0
	case "end", "ctrl+e":
		p.at = len(p.text)
	case "backspace", "ctrl+h":
		p.remove(max(p.at-1, 0), p.at)
	case "delete", "ctrl+d":
		p.remove(p.at, min(p.at+1, len(p.text)))
	case "ctrl+u":
		p.remove(0, p.at)
	case "ctrl+k":
		p.remove(p.at, len(p.text))
	case "ctrl+w", "alt+backspace":
		before := strings.TrimRight(string(p.text[:p.at]), " ")
		p.remove(len([]rune(before[:strings.LastIndex(before, " ")+1])), p.at)
	case "up", "down":
		if p.change != nil {
			m.dispatch(key.String())
		}
	default:
		p.insert(key.Text)
	}
}

func (p *prompt) insert(text string) {
	if p.yes == nil {
		runes := []rune(show.Plain(strings.ReplaceAll(text, "\r\n", "\n")))
		p.text, p.at = slices.Insert(p.text, p.at, runes...), p.at+len(runes)
		p.changed()
	}
}

func (p *prompt) remove(from, to int) {
	p.text, p.at = slices.Delete(p.text, from, to), from
	p.changed()
}

func (p *prompt) changed() {
	if p.change != nil {
		p.change(string(p.text))
	}
}

// draw shows as much as fits before the cursor.
func (p *prompt) draw(width int) draw.Line {
	if p.yes != nil {
		const answers = " y/n "
		line := draw.Join("", draw.Amber.Bold().Of(p.label).Cut(width-len(answers)-1), draw.Bold.Of(answers))
		p.column = min(line.Width(), width-1)
		return line
	}
	label, from := draw.Blue.Bold().Of(p.label).Cut(width/2), max(p.at-width, 0)
	before := func() draw.Line { return draw.Join("", label, draw.Plain.Of(string(p.text[from:p.at]))) }
	for from < p.at && before().Width() >= width-1 {
		from++
	}
	p.column = before().Width()
	return draw.Join("", label, draw.Plain.Of(string(p.text[from:])))
}
