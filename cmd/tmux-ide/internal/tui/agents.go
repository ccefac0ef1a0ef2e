package tui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/cmd/tmux-ide/internal/tui/draw"
	"tmux-ide/observe"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/tmux"
)

// agentsPage is every project at once.
type agentsPage struct {
	m *model
	sheet
	screen fetched[sight, []string]
}

// sight changes when a waiting agent's screen is likely to have.
type sight struct {
	pane, evidence string
	since          int64
}

func (p *agentsPage) draw(width, height int) []draw.Line {
	m, running := p.m, p.m.running()
	entries := roster(running...)
	p.touched = func() {
		root, _, _ := strings.Cut(p.key, "\x00")
		m.choose(root)
	}
	p.set(
		m.rosterSection(entries, true).or("No agents are running."),
		sectionOf("Projects", []draw.Column{{}, {}, {Optional: true}, {}, {Optional: true}, {Optional: true}}, m.projects,
			func(project live.Project) string { return project.Root }, p.projectRow))
	events := m.eventsSection(len(running) > 1, running...)
	events.inert, events.filler = true, true
	if !m.live() {
		events.count = min(events.count, 10)
		return p.render(width, height, events)
	}
	at := slices.IndexFunc(entries, func(e entry) bool { return e.key() == p.selected() })
	if at < 0 || entries[at].agent == nil || entries[at].agent.Need > live.Finished || entries[at].agent.Host != "" {
		return p.render(width, height, events)
	}
	above := p.render(width, height)
	if room := height - len(above) - 1; room >= 4 && width < wide {
		return slices.Concat(above, []draw.Line{nil}, p.peek(entries[at].agent, width, room))
	} else if room >= 4 {
		half := (width - draw.Gap) / 2
		return slices.Concat(above, []draw.Line{nil}, draw.Beside(p.peek(entries[at].agent, half, room), half, p.table(events, half, room)))
	}
	return above
}

// peek shows the end of a waiting agent's screen, which is where its question is.
func (p *agentsPage) peek(a *live.Agent, width, height int) []draw.Line {
	p.screen.want(p.m, sight{a.PaneID, a.Evidence, a.Since.UnixMilli()}, func() []string {
		lines, _ := tmux.Do(p.m.ctx, a.Server(), tmux.Command{"capture-pane", "-p", "-t", a.PaneID}) // it may have just gone
		return slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" })
	})
	lines := []draw.Line{draw.Heading(a.Name+"'s screen", nil, nil, width)}
	if screen := p.screen.value; p.screen.key.pane == a.PaneID {
		for _, text := range screen[max(len(screen)-height+1, 0):] {
			lines = append(lines, draw.Join("", draw.Grey.Of("│ "), draw.Plain.Of(text)).Cut(width))
		}
	}
	return lines
}

func (p *agentsPage) projectRow(project live.Project) row {
	m := p.m
	name, dir := draw.Bold.Of(project.Name), draw.Grey.Of(cmp.Or(when(state.Adopted(project.Root), "adopted"), short(project.Root)))
	s, read := m.snapshots[project.Root]
	if !project.Running || !read {
		return row{
			[]draw.Line{draw.Plain.Of(project.Name), draw.Grey.Of(when(!project.Running, "stopped")), nil, nil, nil, dir},
			[]binding{{"enter", "tasks", "show its tasks", func() { m.choose(project.Root); m.showTab(1) }}},
		}
	}
	var meter, tasks, mission draw.Line
	if done, total := s.View.Tasks.Counts[schema.Done], len(s.Board.Tasks); total > 0 {
		meter, tasks = draw.Meter(done, total, 10), draw.Plain.Of(fraction(done, total)+" tasks")
	}
	if s.Board.Mission != nil {
		mission = draw.Plain.Of(s.Board.Mission.Title)
	}
	status := condition(s)
	if status == nil {
		status = draw.Green.Of("running")
	}
	return row{
		[]draw.Line{name, status, meter, tasks, mission, dir},
		[]binding{{"enter", "go to session", "go to its session", func() { m.jump(project.Root, s.View.SessionID) }}},
	}
}

func (p *agentsPage) keys() []binding { return p.bindings(p.m, p.m.creating(p.m.Root, nil)) }

// census counts agents by what they are doing.
func census(entries []entry) draw.Line {
	var needs, working, idle int
	for _, e := range entries {
		switch {
		case e.pressing():
			needs++
		case e.agent.State == observe.Working:
			working++
		case e.agent.State == observe.Idle:
			idle++
		}
	}
	count := func(n int, what string) string { return when(n > 0, strconv.Itoa(n)+" "+what) }
	return draw.Join(" · ", draw.Red.Bold().Of(count(needs, "need"+when(needs == 1, "s")+" you")), draw.Blue.Of(count(working, "working")), draw.Grey.Of(count(idle, "idle")))
}
