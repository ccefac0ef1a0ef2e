package tui

import (
	"slices"
	"strings"

	"tmux-ide/cmd/tmux-ide/internal/tui/draw"
)

// section is a titled table. Only the rows in sight are ever made.
type section struct {
	name    string // stays the same while the title may not; the title, if empty
	title   string
	note    draw.Line
	columns []draw.Column
	empty   string // shown in place of rows; without it, a section with none is left out
	lane    int    // where sections are side by side
	leads   bool   // it gets up to half the height before the others share
	filler  bool   // it gets a few lines, and then what the others leave
	inert   bool   // the cursor passes it by, and so does the filter

	count int
	key   func(i int) string
	row   func(i int) row
	words func(i int) string // that the filter sees; by default those in the row
}

type row struct {
	cells []draw.Line
	keys  []binding
}

func sectionOf[T any](title string, columns []draw.Column, items []T, key func(T) string, rowOf func(T) row) *section {
	return &section{
		name: title, title: title, columns: columns, count: len(items),
		key: func(i int) string { return key(items[i]) }, row: func(i int) row { return rowOf(items[i]) },
	}
}

// panel is a section that only shows some lines.
func panel(title string, lines []draw.Line) *section {
	s := sectionOf(title, make([]draw.Column, 1), lines, draw.Line.Text, func(l draw.Line) row { return row{cells: []draw.Line{l}} })
	s.inert, s.filler = true, true
	return s
}

func (s *section) in(lane int) *section {
	s.lane = lane
	return s
}

func (s *section) or(empty string) *section {
	s.empty = empty
	return s
}

// matching leaves the rows that have every word of the filter, in any case.
func (s *section) matching(filter string) *section {
	terms := strings.Fields(strings.ToLower(filter))
	if len(terms) == 0 || s.inert {
		return s
	}
	words := s.words
	if words == nil {
		words = func(i int) string { return draw.Join(" ", s.row(i).cells...).Text() }
	}
	var kept []int
	for i := range s.count {
		text := strings.ToLower(words(i))
		if !slices.ContainsFunc(terms, func(term string) bool { return !strings.Contains(text, term) }) {
			kept = append(kept, i)
		}
	}
	few := *s
	few.count, few.empty = len(kept), when(s.empty != "", "Nothing matches.")
	few.key, few.row = func(i int) string { return s.key(kept[i]) }, func(i int) row { return s.row(kept[i]) }
	return &few
}

// overhead is the number of lines above its rows.
func (s *section) overhead() int {
	if s.count > 0 && slices.ContainsFunc(s.columns, func(c draw.Column) bool { return c.Title != "" }) {
		return 2
	}
	return 1
}

// need is the number of lines that would show all of it.
func (s *section) need(width int) int {
	if s.count == 0 {
		return 1 + len(draw.Grey.Wrap(s.empty, width-2))
	}
	return s.overhead() + s.count
}

// heights shares a height among sections, with a blank line between them if there is room.
func heights(sections []*section, width, height int) (shares []int, gap int) {
	const few = 5
	first, rest, total := make([]int, len(sections)), make([]int, len(sections)), 0
	for i, s := range sections {
		if first[i] = s.need(width); s.filler {
			first[i], rest[i] = min(first[i], few), max(first[i]-few, 0)
		}
		total += first[i] + 1
	}
	if total <= height+1 || height >= 7*len(sections) {
		gap = 1
	}
	height -= gap * (len(sections) - 1)
	lead := 0
	if sections[0].leads {
		lead = max(min(first[0], height/2, height-2*(len(sections)-1))-2, 0)
	}
	first[0] -= lead
	shares = draw.Share(height-lead, first)
	shares[0] += lead
	for _, share := range shares {
		height -= share
	}
	for i, more := range draw.Share(height, rest) {
		shares[i] += more
	}
	return shares, gap
}
