package tui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/cmd/tmux-ide/internal/show"
	"tmux-ide/cmd/tmux-ide/internal/tui/draw"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
)

// tasksPage is the board: a list by status or, where it is wide, lanes.
type tasksPage struct {
	m *model
	sheet
	board    *schema.Board // that byStatus is of
	byStatus map[schema.Status][]*schema.Task
}

// lanesFrom is the width at which four lanes can each show a title.
const lanesFrom = 170

var statusTitles = map[schema.Status]string{schema.Todo: "To do", schema.InProgress: "In progress", schema.Review: "Review", schema.Done: "Done"}

func (p *tasksPage) draw(width, height int) []draw.Line {
	s, read := p.m.project()
	if !read {
		return nil
	}
	p.sort(s.Board)
	lanes := width >= lanesFrom && len(s.Board.Tasks) > 0
	var sections []*section
	for _, status := range []schema.Status{schema.Review, schema.InProgress, schema.Todo, schema.Done} {
		sec := p.group(s, status)
		if lanes {
			sec.or("None.").in(slices.Index([]schema.Status{schema.Todo, schema.InProgress, schema.Review, schema.Done}, status))
		}
		sections = append(sections, sec)
	}
	if len(s.Board.Tasks) == 0 {
		sections = []*section{{title: "Tasks", empty: cmp.Or(when(state.Adopted(s.View.Root), "An adopted session has none."), "There are none yet. n creates one.")}}
	}
	p.set(append(sections, p.m.problemsSection(s.Board.Problems.Of(schema.Error)))...)
	t := s.Board.ByID[p.selected()]
	if t == nil || height < 30 || !p.m.live() {
		return p.render(width, height)
	}
	// The details have a place of their own, so that the board does not move with the cursor.
	room := height * 2 / 5
	details := new(pager).show("Task "+t.ID, draw.Plain.Of(t.Title), p.m.details(s, t, s.View.Waiting, width), width, room)
	return slices.Concat(draw.Pad(p.render(width, height-room-1), height-room), details)
}

// sort puts first what has waited longest or is next to start, and of those done, the latest.
func (p *tasksPage) sort(board *schema.Board) {
	if p.board == board {
		return
	}
	p.board, p.byStatus = board, map[schema.Status][]*schema.Task{}
	var blocked []*schema.Task
	for _, t := range board.Tasks {
		if t.Status == schema.Todo && board.Unmet(t) != nil {
			blocked = append(blocked, t)
		} else {
			p.byStatus[t.Status] = append(p.byStatus[t.Status], t)
		}
	}
	byPriority := func(a, b *schema.Task) int { return cmp.Compare(a.Priority, b.Priority) }
	slices.SortStableFunc(p.byStatus[schema.Todo], byPriority)
	p.byStatus[schema.Todo] = append(p.byStatus[schema.Todo], blocked...)
	slices.SortStableFunc(p.byStatus[schema.Review], func(a, b *schema.Task) int { return a.Updated.Compare(b.Updated) })
	slices.SortFunc(p.byStatus[schema.Done], func(a, b *schema.Task) int { return cmp.Or(b.Updated.Compare(a.Updated), cmp.Compare(b.ID, a.ID)) })
}

func (p *tasksPage) group(s live.Snapshot, status schema.Status) *section {
	m, tasks := p.m, p.byStatus[status]
	columns := []draw.Column{{}, {Fill: true}, {Right: true}, {Right: true, Optional: true}, {Least: 3, Right: true, Optional: true}}
	sec := sectionOf(statusTitles[status], columns, tasks, func(t *schema.Task) string { return t.ID }, func(t *schema.Task) row {
		mark, note := standing(s, t)
		age := ""
		if t.Status != schema.Todo {
			age = m.age(t.Updated)
		}
		cells := []draw.Line{draw.Join(" ", mark, draw.Grey.Of(t.ID)), draw.Plain.Of(t.Title), note, draw.Blue.Of(t.Assignee), draw.Grey.Of(age)}
		return row{cells, append([]binding{m.opening(s.View.Root, t)}, m.rulings(s, t)...)}
	})
	sec.words = func(i int) string {
		t := tasks[i]
		return strings.Join(append([]string{t.ID, t.Title, t.Assignee, string(t.Status), t.Milestone, t.Specialty}, t.Tags...), " ")
	}
	sec.filler, sec.note = status == schema.Done, draw.Grey.Of(strconv.Itoa(len(tasks)))
	if status == schema.Todo && len(tasks) > 0 {
		off := when(s.View.Running() && !s.View.Orchestrator.Enabled, "the orchestrator is off")
		sec.note = draw.Join(" · ", sec.note, condition(s), draw.Amber.Of(off))
	}
	return sec
}

// standing is a task's mark, and a word on what is unusual about it.
func standing(s live.Snapshot, t *schema.Task) (mark, note draw.Line) {
	switch status, why := show.Status(s.Board, t); {
	case status == "held":
		return draw.Amber.Of("◐"), draw.Amber.Of("held")
	case status == "blocked":
		return draw.Grey.Of("◌"), draw.Grey.Of(why)
	case t.WaitingFor == schema.GateHuman:
		return draw.Red.Bold().Of("✗"), draw.Red.Of(why)
	case t.WaitingFor == schema.GateLanding:
		return draw.Purple.Of("◇"), draw.Grey.Of("landing")
	case t.Status == schema.Review:
		return draw.Purple.Of("◆"), draw.Purple.Of(when(t.LastAttempt().Submits == schema.SubmitsPlan, "a plan"))
	case t.Status == schema.Done:
		return draw.Green.Of("✓"), nil
	}
	note = draw.Amber.Of(when(t.RetryCount > 0, "retry "+fraction(t.RetryCount, t.MaxRetries)))
	if t.Status == schema.InProgress {
		return draw.Blue.Of("●"), note
	}
	return draw.Plain.Of("○"), draw.Join(" · ", draw.Amber.Of(when(t.Priority < 2, "P"+strconv.Itoa(t.Priority))), note)
}

func (p *tasksPage) keys() []binding {
	keys := []binding{p.m.creating(p.m.Root, func(t *schema.Task) { p.seek = t.ID })}
	if p.m.width >= lanesFrom {
		keys = append(keys, binding{"right l", "", "to the lane on the right", p.cross(1)}, binding{"left h", "", "to the lane on the left", p.cross(-1)})
	}
	return p.bindings(p.m, keys...)
}

// cross goes to the nearest lane on one side that has a task.
func (p *tasksPage) cross(by int) func() {
	return func() {
		for step := by; p.in != nil && step*by < len(statusTitles); step += by {
			if i := slices.IndexFunc(p.stops(), func(s *section) bool { return s.lane == p.in.lane+step }); i >= 0 {
				to := p.stops()[i]
				p.goTo(to, p.tops[to.name]+p.at-p.tops[p.in.name])
				return
			}
		}
	}
}
