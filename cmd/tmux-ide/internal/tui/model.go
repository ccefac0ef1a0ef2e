package tui

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/cmd/tmux-ide/internal/tui/draw"
)

// model is all that the pages share. Only the program's goroutine touches it.
type model struct {
	Options
	ctx    context.Context
	send   func(step)
	feed   live.Feed
	colour bool
	fleet

	tabs   []tab
	tab    int
	opened []page // over the tab's own, the last on top
	prompt *prompt
	flash  flash

	width, height int
	frame         []draw.Line
	now           time.Time
	stale         time.Time // when time alone will change the frame
	timer         *time.Timer
	commands      []tea.Cmd
}

type tab struct {
	name string
	page page
}

func newModel(ctx context.Context, options Options) *model {
	m := &model{Options: options, ctx: ctx, colour: os.Getenv("NO_COLOR") == "", now: time.Now()}
	switch options.Widget {
	case "":
		m.tabs = []tab{
			{"Agents", &agentsPage{m: m}}, {"Tasks", &tasksPage{m: m}}, {"Mission", &missionPage{m: m}},
			{"Plan", &planPage{m: m}}, {"Events", &eventsPage{m: m}}, {"Costs", &costsPage{m: m}},
		}
	default:
		m.tabs = []tab{{page: map[string]page{
			"mission-control": &missionPage{m: m}, "tasks": &tasksPage{m: m}, "costs": &costsPage{m: m}, "config": &configPage{m: m},
			"changes": &changesPage{m: m}, "explorer": &explorerPage{m: m}, "preview": &previewPage{m: m},
		}[options.Widget]}}
	}
	return m
}

func (m *model) isTop() bool { return m.Widget == "" }

func (m *model) page() page {
	if n := len(m.opened); n > 0 {
		return m.opened[n-1]
	}
	return m.tabs[m.tab].page
}

func (m *model) open(p page) { m.opened = append(m.opened, p) }

// closer is a page that has something to let go of.
type closer interface{ close() }

func (m *model) back() {
	if c, ok := m.page().(closer); ok {
		c.close()
	}
	m.opened = m.opened[:len(m.opened)-1]
}

func (m *model) showTab(i int) { m.tab, m.opened = (i+len(m.tabs))%len(m.tabs), nil }

func (m *model) do(command tea.Cmd) { m.commands = append(m.commands, command) }

// Init implements tea.Model.
func (m *model) Init() tea.Cmd {
	m.timer = time.AfterFunc(time.Hour, func() { m.send(func() {}) })
	m.start()
	return nil
}

// Update implements tea.Model.
func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.now, m.commands = time.Now(), nil
	switch msg := msg.(type) {
	case step:
		msg()
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.KeyPressMsg:
		m.press(msg)
	case tea.PasteMsg:
		if m.prompt != nil {
			m.prompt.insert(msg.Content)
		}
	case tea.MouseWheelMsg:
		if key := map[tea.MouseButton]string{tea.MouseWheelUp: "wheelup", tea.MouseWheelDown: "wheeldown"}[msg.Button]; m.prompt == nil {
			m.dispatch(key)
		}
	case tea.MouseClickMsg:
		if m.prompt == nil && msg.Button == tea.MouseLeft && msg.Y >= 0 && msg.Y < len(m.frame) {
			m.frame[msg.Y].Click(msg.X)
		}
	default:
		return m, nil
	}
	m.stale = m.now.Add(time.Hour)
	m.frame = m.compose()
	m.timer.Reset(m.stale.Sub(m.now))
	return m, tea.Batch(m.commands...)
}

// View implements tea.Model.
func (m *model) View() tea.View {
	view := tea.NewView(draw.Render(m.frame, m.colour))
	view.AltScreen, view.MouseMode = true, tea.MouseModeCellMotion
	if m.prompt != nil && len(m.frame) > 0 {
		view.Cursor = tea.NewCursor(m.prompt.column, len(m.frame)-1)
	}
	return view
}

func (m *model) press(key tea.KeyPressMsg) {
	m.flash = flash{}
	switch {
	case key.String() == "ctrl+c": // which is also how the loop closes a widget
		m.do(tea.Interrupt)
	case m.prompt != nil:
		m.prompt.press(m, key)
	default:
		m.dispatch(key.String())
	}
}

func (m *model) dispatch(key string) {
	for _, b := range m.bindings() {
		if slices.Contains(strings.Fields(b.keys), key) {
			b.run()
			return
		}
	}
}

// redrawAt asks for a new frame when some text will be out of date.
func (m *model) redrawAt(t time.Time) {
	if t.After(m.now) && t.Before(m.stale) {
		m.stale = t
	}
}
