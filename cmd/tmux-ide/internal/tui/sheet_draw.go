package tui

import (
	"slices"

	"tmux-ide/cmd/tmux-ide/internal/tui/draw"
)

// render draws the sections, and after them any panels, in lanes of one width.
func (s *sheet) render(width, height int, panels ...*section) (lines []draw.Line) {
	var above []draw.Line
	s.printed = height > printHeight/2
	if s.filter != "" && height > 2 {
		above = []draw.Line{draw.Join(" ", draw.Amber.Of("Only rows with"), draw.Amber.Bold().Of(s.filter))}
	}
	var lanes [][]*section
	for _, sec := range slices.Concat(s.sections, panels) {
		for len(lanes) <= sec.lane {
			lanes = append(lanes, nil)
		}
		if sec.count > 0 || sec.empty != "" {
			lanes[sec.lane] = append(lanes[sec.lane], sec)
		}
	}
	lanes = slices.DeleteFunc(lanes, func(lane []*section) bool { return len(lane) == 0 })
	for i, lane := range slices.Backward(lanes) {
		each := (width+draw.Gap)/len(lanes) - draw.Gap
		if drawn := s.stack(lane, each, height-len(above)); i == len(lanes)-1 {
			lines = drawn
		} else {
			lines = draw.Beside(drawn, each, lines)
		}
	}
	return append(above, lines...)
}

// stack leaves sections out, the last first, where each cannot have a row. The cursor's stays.
func (s *sheet) stack(sections []*section, width, height int) (lines []draw.Line) {
	for len(sections) > max(height/2, 1) {
		if last := len(sections) - 1; sections[last] == s.in {
			sections = sections[1:]
		} else {
			sections = sections[:last]
		}
	}
	shares, gap := heights(sections, width, height)
	for i, sec := range sections {
		if i > 0 {
			lines = append(lines, make([]draw.Line, gap)...)
		}
		lines = append(lines, s.table(sec, width, shares[i])...)
	}
	return lines
}

func (s *sheet) table(sec *section, width, height int) []draw.Line {
	if sec.count == 0 {
		lines := append([]draw.Line{draw.Heading(sec.title, sec.note, nil, width)}, draw.Hang(draw.Space(2), draw.Grey.Wrap(sec.empty, width-2))...)
		return draw.Pad(lines, height)
	}
	if s.tops == nil {
		s.tops = map[string]int{}
	}
	above := min(sec.overhead(), height-1)
	room, top := height-above, s.tops[sec.name]
	if sec == s.in {
		top, s.rows = min(max(top, s.at-room+1), s.at), room
	}
	top = max(min(top, sec.count-room), 0)
	s.tops[sec.name] = top
	var cells [][]draw.Line
	for i := top; i < min(top+room, sec.count); i++ {
		cells = append(cells, sec.row(i).cells)
	}
	titles, rows := draw.Table(sec.columns, cells, width-2)
	lines := []draw.Line{draw.Heading(sec.title, sec.note, position(top, top+len(rows), sec.count), width), draw.Join("", draw.Space(2), titles)}[:max(above, 0)]
	for i, line := range rows {
		if sec == s.in && top+i == s.at && !s.printed {
			line = draw.Join("", draw.Bold.Of("› "), line).Bar(width)
		} else {
			line = draw.Join("", draw.Space(2), line).Fit(width)
		}
		if !sec.inert {
			line = line.OnClick(func() { s.goTo(sec, top+i) })
		}
		lines = append(lines, line)
	}
	return lines
}
