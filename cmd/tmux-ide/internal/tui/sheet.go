package tui

import (
	"slices"
)

// sheet is sections with one cursor and one filter. The cursor stays on its item when rows
// move. Until the user first moves it, it is on the first row, which is the most pressing.
type sheet struct {
	sections []*section
	filter   string

	in      *section // nil if there is no row
	at      int
	key     string
	moved   bool
	seek    string // a key to go to when it appears
	tops    map[string]int
	rows    int    // that the cursor's section last had room for
	printed bool   // so it has no cursor
	touched func() // called when the user moves the cursor
}

func (s *sheet) set(sections ...*section) {
	s.sections = nil
	for _, sec := range sections {
		if sec = sec.matching(s.filter); sec.count > 0 || sec.empty != "" {
			s.sections = append(s.sections, sec)
		}
	}
	stops, was := s.stops(), s.in
	if s.in = nil; len(stops) == 0 {
		return
	}
	for _, sec := range stops {
		if i := sec.find(s.seek); i >= 0 {
			s.seek, s.moved = "", true
			s.put(sec, i)
			return
		}
	}
	same := slices.IndexFunc(stops, func(sec *section) bool { return was != nil && sec.name == was.name })
	switch {
	case !s.moved || same < 0:
		s.put(stops[0], 0)
	case s.at < stops[same].count && stops[same].key(s.at) == s.key:
		s.put(stops[same], s.at)
	default:
		if i := stops[same].find(s.key); i >= 0 {
			s.at = i
		}
		s.put(stops[same], s.at)
	}
}

func (s *section) find(key string) int {
	for i := 0; i < s.count && key != ""; i++ {
		if s.key(i) == key {
			return i
		}
	}
	return -1
}

// stops lists the sections that the cursor can be in.
func (s *sheet) stops() []*section {
	return slices.DeleteFunc(slices.Clone(s.sections), func(sec *section) bool { return sec.inert || sec.count == 0 })
}

func (s *sheet) put(sec *section, at int) {
	s.in, s.at = sec, max(min(at, sec.count-1), 0)
	s.key = sec.key(s.at)
}

// goTo is put for the user.
func (s *sheet) goTo(sec *section, at int) {
	s.moved, s.seek = true, ""
	if s.put(sec, at); s.touched != nil {
		s.touched()
	}
}

// selected is the key of the row under the cursor, or empty.
func (s *sheet) selected() string { return when(s.in != nil, s.key) }

func (s *sheet) move(by int) func() {
	return func() {
		stops := s.stops()
		i, at := slices.Index(stops, s.in), s.at+by
		if i < 0 {
			return
		}
		for ; at < 0 && i > 0; i-- {
			at += stops[i-1].count
		}
		for ; at >= stops[i].count && i < len(stops)-1; i++ {
			at -= stops[i].count
		}
		s.goTo(stops[i], at)
	}
}

func (s *sheet) leap(by int) func() {
	return func() {
		stops := s.stops()
		if i := slices.Index(stops, s.in) + by; s.in != nil && i >= 0 && i < len(stops) {
			s.goTo(stops[i], s.tops[stops[i].name])
		}
	}
}

// bindings puts the row's keys first, then the page's, and then those that move the cursor.
func (s *sheet) bindings(m *model, page ...binding) (all []binding) {
	if s.in != nil {
		all = s.in.row(s.at).keys
	}
	all = slices.Concat(all, page)
	if s.filter != "" {
		all = append(all, binding{"esc", "clear filter", "clear the filter", func() { s.filter = "" }})
	}
	const far = 1 << 30
	return append(all,
		binding{"/", "filter", "show only the rows that have some words", func() {
			set := func(text string) { s.filter = text }
			m.ask("/", s.filter, set).change = set
		}},
		binding{"down j wheeldown", "", "down", s.move(1)}, binding{"up k wheelup", "", "up", s.move(-1)},
		binding{"right l", "", "to the next group", s.leap(1)}, binding{"left h", "", "to the group before", s.leap(-1)},
		binding{"pgdown ctrl+d", "", "a page down", s.move(s.rows)}, binding{"pgup ctrl+u", "", "a page up", s.move(-s.rows)},
		binding{"g home", "", "to the top; G to the end", s.move(-far)}, binding{"G end", "", "", s.move(far)})
}
