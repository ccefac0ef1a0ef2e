package tui

import (
	"slices"
	"strconv"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"tmux-ide/cmd/tmux-ide/internal/tui/draw"
)

// flash is the outcome of the last thing that the user did.
type flash struct {
	text  string
	style draw.Style
	until time.Time
}

func (m *model) tell(text string) { m.flash = flash{text, draw.Green, m.now.Add(4 * time.Second)} }

func (m *model) refuse(text string) {
	m.flash = flash{text, draw.Red.Bold(), m.now.Add(20 * time.Second)}
}

func (m *model) report(err error) {
	if err != nil {
		m.refuse(err.Error())
	}
}

func (m *model) compose() []draw.Line {
	if m.width <= 0 || m.height <= 0 {
		return nil
	}
	var above, below []draw.Line
	if m.isTop() && m.height >= 6 {
		above = []draw.Line{m.tabLine(), nil}
	}
	flashing := m.flash.until.After(m.now)
	if flashing {
		below = m.flash.style.Wrap(m.flash.text, m.width)
		below = below[:min(len(below), 3)]
		m.redrawAt(m.flash.until)
	}
	last := m.prompt != nil || !flashing && m.height >= 4
	height := m.height - len(above) - len(below)
	if last {
		height--
	}
	lines := slices.Concat(above, draw.Pad(m.body(m.width, max(height, 1)), height), below)
	if m.prompt != nil {
		lines = append(lines, m.prompt.draw(m.width))
	} else if last {
		lines = append(lines, m.keyLine()) // after the page, whose keys depend on what it drew
	}
	for i, line := range lines {
		lines[i] = line.Cut(m.width)
	}
	return lines[max(len(lines)-m.height, 0):]
}

func (m *model) body(width, height int) []draw.Line {
	if m.isTop() && m.Root == "" {
		if !m.listed {
			return nil
		}
		return draw.Plain.Wrap("There are no projects yet.\n\nIn a project's folder, tmux-ide init writes an ide.yml and tmux-ide starts it. "+
			"tmux-ide demo shows a team at work. Whatever starts will appear here.", min(width, 76))
	}
	return m.page().draw(width, height)
}

func (m *model) tabLine() draw.Line {
	var tabs, short draw.Line
	for i, t := range m.tabs {
		name := draw.Join("", draw.Grey.Of(" "+strconv.Itoa(i+1)+" "), draw.Plain.Of(t.name+" "))
		number := draw.Grey.Of(" " + strconv.Itoa(i+1) + " ")
		if i == m.tab {
			name = draw.Bold.Of(name.Text()).Selected()
			number = name
		}
		click := func() { m.showTab(i) }
		tabs, short = append(tabs, name.OnClick(click)...), append(short, number.OnClick(click)...)
	}
	var project, needs draw.Line
	if s, ok := m.snapshots[m.Root]; ok && m.tab > 0 {
		project = draw.Blue.Bold().Of(s.View.Session).Cut(20)
	}
	if n := m.needs(); n > 0 {
		needs = draw.Red.Bold().Of("▲ " + strconv.Itoa(n) + when(m.width >= 100, " need"+when(n == 1, "s")+" you"))
	}
	right := draw.Join("  ", needs, project)
	if tabs.Width()+right.Width() >= m.width {
		tabs = short
	}
	return draw.Spread(tabs, right, m.width)
}

// keyLine has as many keys as fit, and always the one for the rest.
func (m *model) keyLine() draw.Line {
	hint := func(b binding) draw.Line {
		return draw.Join(" ", draw.Bold.Of(keyName(strings.Fields(b.keys)[0])), draw.Grey.Of(b.label)).OnClick(b.run)
	}
	var line, help draw.Line
	taken := map[string]bool{}
	for _, b := range m.bindings() {
		key := strings.Fields(b.keys)[0]
		switch longer := draw.Join("  ", line, hint(b)); {
		case b.label == "" || taken[key]:
		case key == "?":
			help = hint(b)
		case longer.Width()+len("  ? help") <= m.width:
			line = longer
		}
		for key := range strings.FieldsSeq(b.keys) {
			taken[key] = true
		}
	}
	return draw.Spread(line, help, m.width)
}

// bindings lists all that work now. Where two have a key, the first has it.
func (m *model) bindings() []binding {
	var all []binding
	if !m.isTop() || m.Root != "" {
		all = m.page().keys()
	}
	if len(m.opened) > 0 {
		all = append(all, binding{"esc q backspace", "back", "go back", m.back})
	}
	if m.isTop() {
		all = append(all,
			binding{"tab", "", "show the next view; 1 to 6 choose one", func() { m.showTab(m.tab + 1) }},
			binding{"shift+tab", "", "", func() { m.showTab(m.tab - 1) }},
			binding{"p", when(m.tab > 0 && len(m.projects) > 1, "project"), "turn to the next project; P to the one before", func() { m.nextProject(1) }},
			binding{"P", "", "", func() { m.nextProject(-1) }})
		for i := range m.tabs {
			all = append(all, binding{strconv.Itoa(i + 1), "", "", func() { m.showTab(i) }})
		}
	}
	if _, helping := m.page().(*helpPage); !helping {
		all = append(all, binding{"?", "help", "", func() { m.open(&helpPage{m: m, of: m.bindings()}) }})
	}
	if !m.Pinned {
		all = append(all, binding{"q", "quit", "quit", func() { m.do(tea.Quit) }})
	}
	return all
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
