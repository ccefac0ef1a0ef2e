package tui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/show"
	"tmux-ide/cmd/tmux-ide/internal/tui/draw"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
)

// configPage is the layout as ide.yml declares it, and what is wrong with the file.
type configPage struct {
	m *model
	sheet
	source   *schema.Source // that the rest is of
	read     bool
	panes    []declared
	drawings []plan.Drawing
}

type declared struct {
	schema.Pane // with no secret in it
	key, window string
	name        string
}

func (p *configPage) declare(source *schema.Source) {
	if p.read && p.source == source {
		return
	}
	p.read, p.source, p.panes, p.drawings = true, source, nil, nil
	if source == nil || source.Config == nil {
		source = schema.ReadSource("ide.yml", reconcile.LastGood(p.m.Root))
	}
	if source.Config == nil {
		return
	}
	hidden, _ := schema.HideSecrets(source.Root)
	shown := schema.Interpret(hidden)
	for _, window := range source.Config.Windows {
		for _, pane := range show.PanesOf(window) {
			i := len(p.panes)
			if pane.Command = schema.Hidden; i < len(shown) {
				pane.Command = shown[i].Command
			}
			p.panes = append(p.panes, declared{pane, strconv.Itoa(i), window.Name, pane.NameAt(i)})
		}
	}
	desired := plan.Desired{Root: p.m.Root, Config: &schema.Config{Windows: source.Config.Windows}, Board: &schema.Board{}}
	p.drawings = plan.Make(desired, plan.Observed{}, plan.Intent{Explicit: true}, time.Now()).Drawings
}

func (p *configPage) draw(width, height int) []draw.Line {
	m := p.m
	s, read := m.project()
	if !read {
		return nil
	}
	p.declare(s.Source)
	problems := slices.DeleteFunc(slices.Clone(s.View.Problems), func(d schema.Diagnostic) bool { return !strings.HasPrefix(d.File, "ide.y") })
	if s.Source != nil {
		problems = s.Source.Problems
	}
	columns := []draw.Column{{Optional: true}, {}, {}, {}, {Optional: true}}
	panes := sectionOf("Panes", columns, p.panes, func(d declared) string { return d.key }, func(d declared) row { return p.paneRow(s.View, d) })
	if s.Config() == nil {
		panes.note = draw.Amber.Of("from the last good ide.yml")
	} else {
		panes.note = draw.Join(" · ", draw.Green.Of(when(s.View.Converged, "as declared")), condition(s))
	}
	drift := slices.DeleteFunc(slices.Clone(s.View.Waiting), func(w plan.Wait) bool { return !w.Drift })
	p.set(m.problemsSection(problems), m.waitsSection(drift), panes)
	if len(p.drawings) == 0 {
		return p.render(width, height)
	}

	drawing := p.drawings[0]
	if p.in != nil && p.in.name == panes.name {
		at, _ := strconv.Atoi(p.key)
		drawing = p.drawings[max(slices.IndexFunc(p.drawings, func(d plan.Drawing) bool { return d.Window == p.panes[at].window }), 0)]
	}
	across, room := width/(1+side(width))-5, height
	if width < wide {
		room -= len(p.render(width, height)) + 1
	}
	var lines []draw.Line
	for _, text := range show.Boxes(drawing.After, across, min(room-2, across/4)) {
		lines = append(lines, draw.Blue.Of(text))
	}
	if len(lines) >= room || lines[0].Width() > across+3 {
		return p.render(width, height)
	}
	return p.render(width, height, panel("Window "+drawing.Window, lines).in(side(width)))
}

func (p *configPage) paneRow(v *reconcile.View, d declared) row {
	kind := draw.Grey.Of(cmp.Or(when(d.Command == "", "shell"), "command"))
	if d.Type != "" {
		kind = draw.Purple.Of("widget")
	} else if d.Agent != schema.AgentNone {
		kind = draw.Blue.Of(cmp.Or(string(d.Role), "agent"))
	}
	what := draw.Join(" ", draw.Plain.Of(cmp.Or(d.Command, d.Type)), draw.Grey.Of(when(d.Target != "", "→ "+d.Target)))
	r := row{cells: []draw.Line{draw.Grey.Of(when(len(p.drawings) > 1, d.window)), draw.Bold.Of(d.name), kind, what, draw.Grey.Of(when(d.Dir != "", "in "+d.Dir))}}
	if i := slices.IndexFunc(v.Panes, func(pane reconcile.Pane) bool { return pane.Declared && pane.Title == d.name }); i >= 0 {
		r.keys = []binding{{"enter", "go to pane", "go to the pane", func() { p.m.jump(v.Root, v.Panes[i].ID) }}}
	}
	return r
}

func (p *configPage) keys() []binding {
	s, _ := p.m.project()
	return p.bindings(p.m, p.m.editing(cmp.Or(s.SourcePath, p.m.Root+"/ide.yml")))
}
