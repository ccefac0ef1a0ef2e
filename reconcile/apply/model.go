package apply

import (
	"fmt"
	"slices"
	"strconv"

	"tmux-ide/observe"
	"tmux-ide/reconcile/plan"
	"tmux-ide/tmux"
)

// model follows the session through the commands that are queued for it, so
// that a whole reshape can go to tmux in one write. Terminals are then resized
// once, and nobody sees the steps in between.
type model struct {
	windows map[string]*window // by the names that actions use
	panes   map[string]*pane
	touched []*window
}

type window struct {
	id         string
	index      int
	firstIndex int     // the user's pane-base-index
	panes      []*pane // tiled and floating, by index
	active     *pane
	zoomed     *pane // nil without a zoom
	awaited    bool  // panes are to enter it, so it must not close
}

// pane has a size that is never more than the real one.
type pane struct {
	id            string // empty if it is yet to be made
	window        *window
	width, height int
	spare         bool
	floating      bool
}

func newModel(session *observe.Session, actions []plan.Action) *model {
	m := &model{windows: map[string]*window{}, panes: map[string]*pane{}}
	byIndex := func(a, b *observe.Pane) int { return a.Index - b.Index }
	for _, p := range slices.SortedStableFunc(session.Panes(), byIndex) {
		live := p.Window
		w := m.windows[live.ID]
		if w == nil {
			w = &window{id: live.ID, index: live.Index, firstIndex: p.Index}
			m.windows[live.ID] = w
		}
		m.panes[p.ID] = &pane{id: p.ID, window: w, spare: p.Spare, floating: p.Floating}
		w.panes = append(w.panes, m.panes[p.ID])
		if p.Active {
			w.active = m.panes[p.ID]
		}
		if p.Zoomed {
			w.zoomed = m.panes[p.ID]
		}
	}
	for _, live := range session.Windows {
		for _, cell := range live.Layout.Leaves() {
			if p := m.panes[cell.Pane]; p != nil {
				p.width, p.height = cell.Width, cell.Height
			}
		}
	}
	for _, action := range actions {
		var place plan.Place
		switch a := action.(type) {
		case plan.CreatePane:
			place = a.Place
		case plan.MovePane:
			place = a.Place
		}
		if w := m.windows[place.Window]; w != nil {
			w.awaited = true
		}
	}
	return m
}

// window returns a window that is about to be changed.
func (m *model) window(name string) (*window, error) {
	w := m.windows[name]
	if w == nil || len(w.tiledPanes()) == 0 {
		return nil, fmt.Errorf("window %s is not there", name)
	}
	m.touch(w)
	return w, nil
}

func (m *model) touch(w *window) {
	if !slices.Contains(m.touched, w) {
		m.touched = append(m.touched, w)
	}
}

// target names a pane to tmux: by its place, while it has no id.
func (p *pane) target() string {
	if p.id != "" {
		return p.id
	}
	return p.window.id + "." + strconv.Itoa(p.window.firstIndex+slices.Index(p.window.panes, p))
}

func (m *model) remove(name string) {
	p := m.panes[name]
	if p == nil {
		return
	}
	m.touch(p.window)
	p.leave()
	delete(m.panes, name)
}

func (p *pane) leave() {
	w := p.window
	w.panes = slices.DeleteFunc(w.panes, func(other *pane) bool { return other == p })
	if w.active == p {
		w.active = nil
	}
	if w.zoomed == p {
		w.zoomed = nil
	}
}

func (w *window) tiledPanes() []*pane {
	return slices.DeleteFunc(slices.Clone(w.panes), func(p *pane) bool { return p.floating })
}

func (w *window) hasFloatingPanes() bool {
	return slices.ContainsFunc(w.panes, func(p *pane) bool { return p.floating })
}

// swapPanes exchanges two of w's panes, and returns the command that tells tmux to do the same.
func (w *window) swapPanes(a, b *pane) tmux.Command {
	command := tmux.Command{"swap-pane", "-d", "-s", a.target(), "-t", b.target()}
	i, j := slices.Index(w.panes, a), slices.Index(w.panes, b)
	w.panes[i], w.panes[j] = b, a
	return command
}

// split puts p into w as insert does. It returns the split-window command, less the program,
// and the target that names p in the commands that follow.
func (w *window) split(p, near *pane, stacked bool, size int) (command tmux.Command, target string) {
	args := w.insert(p, near, stacked, size)
	if w.hasFloatingPanes() { // one may have the focus, and a modal one cannot lose it
		return append(tmux.Command{"split-window", "-d"}, args...), p.target()
	}
	// The new pane is the active one, so the window's id names it.
	return append(tmux.Command{"split-window"}, args...), w.id
}

func (w *window) spare() *pane {
	if i := slices.IndexFunc(w.panes, func(p *pane) bool { return p.spare }); i >= 0 {
		return w.panes[i]
	}
	return nil
}

// minPane is the least that a split leaves of either part, with its title line.
const minPane = 2

func (p *pane) extent(stacked bool) *int {
	if stacked {
		return &p.height
	}
	return &p.width
}

func (p *pane) splittable(stacked bool) bool { return *p.extent(stacked) > 2*minPane }

// insert puts p into w by splitting near or, if that has no room, the largest
// pane. It returns the arguments that tell tmux to do the same.
func (w *window) insert(p, near *pane, stacked bool, size int) []string {
	host := near
	if host == nil || host.window != w || host.floating || !host.splittable(stacked) {
		host = slices.MaxFunc(w.tiledPanes(), func(a, b *pane) int { return a.room() - b.room() })
		stacked, size = host.height*2 > host.width && host.splittable(true) || !host.splittable(false), 0
	}
	extent := *host.extent(stacked)
	if size < minPane || size > extent-1-minPane {
		size = max((extent-1)/2, 1)
	}
	direction := "-h"
	if stacked {
		direction = "-v"
	}
	args := []string{direction, "-l", strconv.Itoa(size), "-t", host.target()}
	p.window, p.width, p.height = w, host.width, host.height
	*p.extent(stacked), *host.extent(stacked) = size, extent-1-size
	w.panes = slices.Insert(w.panes, slices.Index(w.panes, host)+1, p)
	return args
}

// room is how many of the smallest panes would fit in p.
func (p *pane) room() int { return (p.width + 1) / (minPane + 1) * ((p.height + 1) / (minPane + 1)) }
