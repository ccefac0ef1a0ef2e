package tui

import (
	"slices"
	"strings"

	"tmux-ide/cmd/tmux-ide/internal/show"
	"tmux-ide/cmd/tmux-ide/internal/tui/draw"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/schema/progress"
	"tmux-ide/schema/redact"
)

// missionPage is one project: who does what, how far it has come and what holds it up.
type missionPage struct {
	m *model
	sheet
	board    *schema.Board // that progress is of, with config
	config   *schema.Config
	progress *progress.Progress
}

func (p *missionPage) draw(width, height int) []draw.Line {
	m := p.m
	s, read := m.project()
	if !read {
		return nil
	}
	if p.board != s.Board || p.config != s.Config() {
		p.board, p.config, p.progress = s.Board, s.Config(), progress.Of(s.Board, s.Config())
	}
	entries := roster(s)
	others := slices.DeleteFunc(slices.Clone(s.View.Waiting), func(w plan.Wait) bool { return w.Urgent })
	events := m.eventsSection(false, s)
	events.filler = true
	p.set(m.rosterSection(entries, false).or("No agents are running."), m.waitsSection(others),
		p.milestones().in(side(width)), p.assertions().in(side(width)), events)

	title, done, total := draw.Bold.Of(s.View.Session), s.View.Tasks.Counts[schema.Done], len(s.Board.Tasks)
	if mission := s.Board.Mission; mission != nil {
		title = draw.Join("  ", draw.Bold.Of(mission.Title), phaseStyles[mission.Status].Of(string(mission.Status)))
		done, total = p.progress.Count()
	}
	var meter draw.Line
	if total > 0 {
		meter = draw.Join(" ", draw.Meter(done, total, min(width/6, 20)), draw.Plain.Of(fraction(done, total)+" tasks"))
	}
	above := []draw.Line{draw.Spread(draw.Join("  ", title, condition(s)), meter, width)}
	if height >= 20 {
		above = append(above, nil)
	}
	return append(above, p.render(width, max(height-len(above), 1))...)
}

var phaseStyles = map[schema.Phase]draw.Style{
	schema.Planning: draw.Amber, schema.Locked: draw.Grey, schema.Active: draw.Blue, schema.Validating: draw.Purple, schema.Passed: draw.Green, schema.Complete: draw.Green,
}

var phaseMarks = map[schema.Phase]string{schema.Locked: "◌", schema.Active: "●", schema.Validating: "◆", schema.Passed: "✓"}

func (p *missionPage) milestones() *section {
	columns := []draw.Column{{}, {}, {}, {Optional: true}, {Right: true}}
	return sectionOf("Milestones", columns, p.progress.Milestones(), (*progress.Stage).Name, func(stage *progress.Stage) row {
		ms, done, total := stage.Milestone, len(stage.Tasks)-len(stage.Open), len(stage.Tasks)
		var open []string
		for _, t := range stage.Open[:min(len(stage.Open), 100)] {
			open = append(open, t.ID+" "+t.Title)
		}
		return row{
			[]draw.Line{
				phaseStyles[ms.Status].Of(phaseMarks[ms.Status] + " " + string(ms.Status)), draw.Grey.Of(ms.ID), draw.Plain.Of(ms.Title),
				draw.Meter(done, total, 10), draw.Plain.Of(fraction(done, total)),
			},
			[]binding{p.m.reading("Milestone "+ms.ID, ms.Title, ms.Description, when(open != nil, "Not finished:\n"+strings.Join(open, "\n")))},
		}
	})
}

// assertions puts first those that fail, and last those that pass.
func (p *missionPage) assertions() *section {
	order := []schema.Finding{schema.Failing, schema.Blocked, schema.Pending, schema.Passing}
	marks := []draw.Line{draw.Red.Bold().Of("✗ failing"), draw.Amber.Of("◐ blocked"), draw.Grey.Of("○ pending"), draw.Green.Of("✓ passing")}
	rank := func(s *progress.Standing) int { return max(slices.Index(order, s.Status), 0) }
	all := slices.SortedStableFunc(slices.Values(p.progress.Assertions), func(a, b *progress.Standing) int { return rank(a) - rank(b) })
	sec := sectionOf("Assertions", make([]draw.Column, 3), all, func(s *progress.Standing) string { return s.ID }, func(s *progress.Standing) row {
		claims := strings.Join(s.TaskIDs(), ", ")
		return row{
			[]draw.Line{marks[rank(s)], draw.Grey.Of(s.ID), draw.Plain.Of(s.Text)},
			[]binding{p.m.reading(s.ID, s.Text, s.String(), when(s.Check != "", "Check: "+redact.Command(s.Check)), when(claims != "", "Tasks: "+claims),
				when(s.Verdict.Evidence != "", "Evidence, from "+show.Time(s.Verdict.VerifiedAt.Time)+":\n"+string(s.Verdict.Evidence)))},
		}
	})
	sec.note = draw.Grey.Of(fraction(p.progress.Tally().Passing, len(all)) + " pass")
	return sec
}

func (p *missionPage) keys() []binding { return p.bindings(p.m, p.m.creating(p.m.Root, nil)) }
