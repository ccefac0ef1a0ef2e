package plan

import (
	"fmt"
	"slices"
	"strings"

	"tmux-ide/observe"
	"tmux-ide/schema/redact"
	"tmux-ide/schema/state"
	"tmux-ide/tmux"
)

// planLayout brings each declared pane into its window, and then sets the geometry.
func (p *planner) planLayout() {
	p.reportLayoutErrors()
	for _, w := range p.windows {
		p.survey(w)
	}
	for _, w := range p.windows {
		p.admit(w)
	}
	for _, w := range p.windows {
		p.fill(w)
	}
	p.planWindows()
	for _, w := range p.windows {
		if w.live != nil || len(w.entering) > 0 {
			p.arrange(w)
		}
	}
	p.closeSpares()
}

// size is the window's, or for a new one that of the window in view.
func (p *planner) size(w *window) (width, height int) {
	live := w.live
	if live == nil {
		i := slices.IndexFunc(p.Session.Windows, func(w *observe.Window) bool { return w.Active })
		live = p.Session.Windows[max(i, 0)]
	}
	if w.tree.fits(live.Width, live.Height) {
		return live.Width, live.Height
	}
	return live.Layout.Width, live.Layout.Height
}

// survey leaves out the panes that cannot be had, and sees whether the rest is
// what was last applied.
func (p *planner) survey(w *window) {
	for _, l := range w.leaves {
		switch {
		case l.pane == nil:
			l.absent = !p.mayStart(l) || p.backingOff(Step{Kind: KindCreate, Target: l.name})
		case l.pane.Floating:
			l.absent = true
			p.unparkFloatingPane(l.pane)
		case l.pane.Window != w.live:
			l.absent = p.backingOff(Step{Kind: KindMove, Target: l.name})
		}
	}
	absent := func(l *leaf) bool { return l.absent }
	w.tree, w.leaves = w.tree.without(absent), slices.DeleteFunc(w.leaves, absent)
	isUnreadable := w.live != nil && w.live.LayoutError != ""
	if w.tree == nil || isUnreadable || w.live == nil && p.backingOff(Step{Kind: KindCreateWindow, Target: w.name}) {
		w.blocked = true
		return
	}
	record := p.record(w)
	w.changed = p.Reset || w.live == nil || w.live.Record.Shape != record.Shape || !slices.Equal(w.live.Record.Panes, record.Panes)
	if width, height := p.size(w); !w.tree.fits(width, height) {
		needWidth, needHeight := w.tree.needs()
		reason := fmt.Sprintf("too small: it is %dx%d, and its panes need %dx%d", width, height, needWidth, needHeight)
		p.wait(Wait{Subject: SubjectWindow, Target: w.name, Reason: reason, Remedy: "enlarge the terminal, or declare fewer panes", Drift: true})
		w.blocked = true
	}
}

// record is what to remember of a window that is as declared.
func (p *planner) record(w *window) observe.WindowRecord {
	var shape strings.Builder
	w.tree.shape(&shape)
	record := observe.WindowRecord{Name: w.name, Order: w.order, Shape: state.Digest(shape.String())}
	record.Width, record.Height = p.size(w)
	for _, l := range w.leaves {
		record.Panes = append(record.Panes, l.uid)
		if l.Focus {
			record.Focus = l.uid
		}
	}
	return record
}

// admit decides which panes enter the window. One that the user has moved out
// stays there until either window's declaration changes.
func (p *planner) admit(w *window) {
	for _, l := range w.leaves {
		switch {
		case w.blocked:
		case l.pane == nil:
			w.entering = append(w.entering, l)
		case l.pane.Window == w.live:
		case w.changed || !l.pane.Parked.IsZero() || p.changing(l.pane.Window):
			w.entering, p.departing[l.pane] = append(w.entering, l), true
		}
	}
}

func (p *planner) changing(live *observe.Window) bool {
	return slices.ContainsFunc(p.windows, func(w *window) bool { return w.live == live && w.changed })
}

// fill creates and moves the panes that enter the window.
func (p *planner) fill(w *window) {
	if len(w.entering) == 0 {
		return
	}
	if w.live == nil {
		p.releaseFloatingWindows(w.name)
		p.act(CreateWindow{Step{KindCreateWindow, w.name, "it is declared"}, observe.WindowRecord{Name: w.name, Order: w.order}})
	}
	index, present := map[string]int{}, make([]bool, len(w.leaves))
	for i, l := range w.leaves {
		index[l.ref()], present[i] = i, l.pane != nil && l.pane.Window == w.live
	}
	layout := w.tree.layout(p.size(w))
	for _, step := range append([]split{{pane: w.leaves[0].ref()}}, splits(layout)...) {
		i := index[step.pane]
		l := w.leaves[i]
		if !slices.Contains(w.entering, l) {
			continue
		}
		place := Place{Window: w.ref(), Stacked: step.stacked, Size: step.size}
		for before := range i {
			if present[before] {
				place.After = w.leaves[before].ref()
			}
		}
		present[i] = true
		p.enter(l, place)
	}
}

func (p *planner) enter(l *leaf, place Place) {
	switch {
	case l.pane == nil:
		reason := "it is declared in window " + l.window.name
		if !l.window.changed {
			reason = "its pane is gone"
		}
		if l.Command != "" {
			reason += "; runs " + redact.Command(l.Command)
		}
		p.act(CreatePane{Step{KindCreate, l.name, reason}, place, p.launch(l, 0, false)})
	case l.pane.Parked.IsZero():
		p.act(MovePane{Step{KindMove, l.name, "it is declared in window " + l.window.name}, l.pane.ID, place})
	default:
		p.act(MovePane{Step{KindMove, l.name, "it is declared again, and returns with its process"}, l.pane.ID, place})
	}
}

// closeSpares closes the placeholders that no pane takes the place of.
func (p *planner) closeSpares() {
	for pane := range p.Session.Panes() {
		i := slices.IndexFunc(p.windows, func(w *window) bool { return w.live == pane.Window })
		if pane.Spare && (i < 0 || len(p.windows[i].entering) == 0 && len(pane.Window.Panes) > 1) {
			p.keep(ClosePane{upkeep(pane.ID), pane.ID})
		}
	}
}

// Drawing is a window's layout before and after a plan, with panes named for people.
type Drawing struct {
	Window string `json:"window"`
	Before []Box  `json:"before"`
	After  []Box  `json:"after"`
}

// Box is one pane of a Drawing.
type Box struct {
	tmux.Rect
	Name string `json:"name"`
}

func (p *planner) draw(w *window, after *tmux.Cell) {
	drawing := Drawing{Window: w.name}
	names := map[string]string{}
	boxes := func(layout *tmux.Cell) (boxes []Box) {
		for _, cell := range layout.Leaves() {
			boxes = append(boxes, Box{cell.Rect, names[cell.Pane]})
		}
		return boxes
	}
	if w.live != nil && !w.live.Panes[0].Spare {
		for _, pane := range w.live.Panes {
			names[pane.ID] = Name(pane)
		}
		drawing.Before = boxes(w.live.Layout)
	}
	for _, l := range w.leaves {
		names[l.ref()] = l.name
	}
	drawing.After = boxes(after)
	p.Drawings = append(p.Drawings, drawing)
}
