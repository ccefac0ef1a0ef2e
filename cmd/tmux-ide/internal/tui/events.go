package tui

import (
	"slices"
	"strconv"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/cmd/tmux-ide/internal/show"
	"tmux-ide/cmd/tmux-ide/internal/tui/draw"
	"tmux-ide/observe/journal"
)

// eventsPage is the end of one project's journal, newest first.
type eventsPage struct {
	m *model
	sheet
}

func (p *eventsPage) draw(width, height int) []draw.Line {
	s, read := p.m.project()
	if !read {
		return nil
	}
	p.set(p.m.eventsSection(false, s).or("Nothing has happened yet."))
	return p.render(width, height)
}

func (p *eventsPage) keys() []binding { return p.bindings(p.m) }

func (m *model) eventsSection(named bool, projects ...live.Snapshot) *section {
	type event struct {
		*journal.Event
		session string
	}
	var events []event
	for _, s := range projects {
		for i := range slices.Backward(s.Events) {
			events = append(events, event{&s.Events[i], s.View.Session})
		}
	}
	if len(projects) > 1 {
		slices.SortStableFunc(events, func(a, b event) int { return b.Timestamp.Compare(a.Timestamp) })
	}
	key := func(e event) string { return e.session + strconv.FormatInt(e.Seq, 10) }
	sec := sectionOf("Events", make([]draw.Column, 3), events, key, func(e event) row {
		at, layout := e.Timestamp.Local(), time.TimeOnly
		if m.now.Sub(at) > 20*time.Hour {
			layout = "Jan _2"
		}
		return row{
			[]draw.Line{draw.Grey.Of(at.Format(layout)), draw.Grey.Of(when(named, e.session)).Cut(20), eventStyle(e.Type).Of(e.Message)},
			[]binding{m.reading(string(e.Type), show.Time(at), e.Message)},
		}
	})
	sec.words = func(i int) string { return string(events[i].Type) + " " + events[i].Message }
	return sec
}

func eventStyle(kind journal.Type) draw.Style {
	switch kind {
	case journal.Error, journal.Failure, journal.Attention, journal.AgentBlocked, journal.ValidationFailed:
		return draw.Red
	case journal.Retry, journal.Stall, journal.Rejected, journal.CoverageGap:
		return draw.Amber
	case journal.Completion, journal.CheckPassed, journal.GoalComplete, journal.MilestoneComplete, journal.MissionComplete:
		return draw.Green
	case journal.Reconcile, journal.SessionStart, journal.SessionEnd:
		return draw.Grey
	}
	return draw.Plain
}
