package plan

import (
	"reflect"
	"slices"

	"tmux-ide/observe"
	"tmux-ide/tmux"
)

// arrange sets a window's geometry when its declaration or its size has changed.
// Any other difference is the user's doing, and is kept.
func (p *planner) arrange(w *window) {
	var was observe.WindowRecord
	if w.live != nil {
		was = w.live.Record
	}
	handMade, overdue := p.strays(w)
	if w.blocked || overdue {
		// Whatever becomes of the layout meanwhile is not to be taken for the user's wish.
		record := was
		record.Name, record.Order = w.name, w.order
		if w.blocked || len(w.entering) > 0 || p.losesPanes(w) {
			record.Width, record.Kept = 0, ""
		}
		p.remember(w, record)
		return
	}

	record := p.record(w)
	away := slices.ContainsFunc(w.leaves, func(l *leaf) bool {
		return l.pane != nil && l.pane.Window != w.live && !p.departing[l.pane]
	})
	byHand := !w.changed && (was.Kept != "" || len(handMade) > 0 || away)
	layout := w.tree.layout(record.Width, record.Height)
	reason := ""
	switch {
	case w.changed:
		layout, reason = p.evict(w, handMade, record), "it differs from the declared geometry"
	case byHand && len(w.entering) > 0:
		layout, reason = p.asKept(w), "a pane returns to the layout that was made by hand"
	case byHand && !sameLayout(w.live.Layout, layout):
		layout = nil
	case len(w.entering) > 0:
		reason = "a pane returns to it"
	case was.Width != record.Width || was.Height != record.Height:
		reason = "its size changed"
	default:
		if !sameLayout(w.live.Layout, layout) {
			layout = nil
		}
	}

	switch {
	case layout == nil:
		record.Kept = w.live.Layout.String()
		p.remember(w, record)
	case len(w.entering) == 0 && sameLayout(w.live.Layout, layout):
		p.remember(w, record)
	default:
		if byHand {
			record.Kept = was.Kept
		}
		if !p.act(Arrange{Step{KindArrange, w.name, reason}, w.ref(), layout, record}) {
			return
		}
		p.draw(w, layout)
	}
	p.focus(w, was.Focus, record.Focus)
}

func (p *planner) remember(w *window, record observe.WindowRecord) {
	if w.live != nil && !reflect.DeepEqual(record, w.live.Record) {
		p.keep(RecordWindow{upkeep(w.name), w.live.ID, record})
	}
}

func (p *planner) losesPanes(w *window) bool {
	return slices.ContainsFunc(w.live.Panes, func(pane *observe.Pane) bool { return p.departing[pane] })
}

// strays finds the panes that stay in the window and are not declared there.
// It is overdue if one of them is ours and has yet to be allowed to leave.
func (p *planner) strays(w *window) (handMade []*observe.Pane, overdue bool) {
	if w.live == nil {
		return nil, false
	}
	for _, pane := range w.live.Panes {
		l := p.leafOf[pane]
		switch {
		case p.departing[pane], pane.Spare && len(w.entering) > 0, l != nil && l.window == w:
		case pane.Spare, l == nil && pane.Ours() && pane.Parked.IsZero(), l != nil && w.changed:
			overdue = true
		default:
			handMade = append(handMade, pane)
		}
	}
	return handMade, overdue
}

// evict parks the hand-made panes and returns the layout without them. The one
// that a person is in stays, beside its neighbour: it may be where they are
// editing ide.yml.
func (p *planner) evict(w *window, handMade []*observe.Pane, record observe.WindowRecord) *tmux.Cell {
	tree := w.tree
	for _, pane := range handMade {
		if p.Session.Attended(pane) {
			host, stacked := p.neighbour(w, pane)
			if shared := tree.sharing(host, &leaf{pane: pane}, stacked); shared.fits(record.Width, record.Height) {
				tree = shared
				continue
			}
		}
		p.park(pane, "it was made by hand; it keeps running", "")
	}
	return tree.layout(record.Width, record.Height)
}

// neighbour is the declared pane that guest was most likely split from.
func (p *planner) neighbour(w *window, guest *observe.Pane) (host *leaf, stacked bool) {
	host, hostY := w.leaves[0], 0
	for _, cell := range w.live.Layout.Leaves() {
		if cell.Pane == guest.ID {
			return host, cell.Y != hostY
		}
		if i := slices.IndexFunc(w.leaves, func(l *leaf) bool { return l.ref() == cell.Pane }); i >= 0 {
			host, hostY = w.leaves[i], cell.Y
		}
	}
	return host, false
}

// asKept is the user's layout with the entering panes where the lost ones were,
// or nil if they do not correspond.
func (p *planner) asKept(w *window) *tmux.Cell {
	kept, err := tmux.ParseLayout(w.live.Record.Kept)
	if err != nil || kept.Rect != w.live.Layout.Rect {
		return nil
	}
	staying := slices.DeleteFunc(slices.Clone(w.live.Panes), func(pane *observe.Pane) bool { return p.departing[pane] })
	lost := slices.DeleteFunc(kept.Leaves(), func(cell *tmux.Cell) bool {
		return slices.ContainsFunc(staying, func(pane *observe.Pane) bool { return pane.ID == cell.Pane })
	})
	if len(lost) != len(w.entering) || len(kept.Leaves()) != len(staying)+len(lost) {
		return nil
	}
	for i, cell := range lost {
		cell.Pane = w.entering[i].ref()
	}
	return kept
}

// focus follows a change of the declared focus, and otherwise leaves it to the user.
func (p *planner) focus(w *window, was, want string) {
	if want == "" || want == was || hasFloatingFocus(w.live) {
		return
	}
	var focused, last *leaf
	for _, l := range p.leaves {
		if l.Focus {
			last = l
		}
		if l.uid == want {
			focused = l
		}
	}
	isViewingFloatingPane := slices.ContainsFunc(p.Session.Windows, func(live *observe.Window) bool {
		return live.Active && hasFloatingFocus(live)
	})
	raise := focused == last && (w.live == nil || !w.live.Active) && !isViewingFloatingPane
	inPlace := focused.pane != nil && focused.pane.Window == w.live
	if inPlace && focused.pane.Active && !raise || !inPlace && !slices.Contains(w.entering, focused) {
		return
	}
	p.act(FocusPane{Step{KindFocus, focused.name, "it has focus: true"}, w.ref(), focused.ref(), raise})
}
