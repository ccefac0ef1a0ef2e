package apply

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tmux-ide/observe"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/tmux"
)

// spareProgram holds a pane open and does nothing. With an argument, tmux starts
// it without a shell.
var spareProgram = []string{"cat", "-"}

func markSpare(target string) tmux.Command { return setOption(target, observe.OptionSpare, "1") }

func recordWindow(target string, record observe.WindowRecord) tmux.Command {
	return tmux.Command{"set-option", "-w", "-t", target, observe.OptionWindow, observe.Encode(record)}
}

// createWindow adds a window after all the others.
func (r *run) createWindow(ctx context.Context, record observe.WindowRecord) error {
	w, err := r.openWindow(ctx, record)
	if err == nil {
		r.model.windows[plan.NewWindow(record.Name)] = w
	}
	return err
}

// openWindow creates a window that holds one spare pane.
func (r *run) openWindow(ctx context.Context, record observe.WindowRecord) (*window, error) {
	last := r.session.ID + ":$"
	create := tmux.Command{"new-window", "-d", "-a", "-t", last, "-n", "new"}
	output, err := r.ask(ctx, slices.Concat(
		tmux.Line{append(create, spareProgram...)},
		furnishWindow(last, record, r.session.Record.Theme),
		tmux.Line{{"display-message", "-p", "-t", last, "#{window_id} #{window_index} #{pane_id} #{pane_index} #{pane_width} #{pane_height}"}},
	)...)
	if err != nil {
		return nil, err
	}
	p := &pane{spare: true}
	w := &window{panes: []*pane{p}, active: p, awaited: true}
	p.window = w
	if _, err := fmt.Sscan(output[0], &w.id, &w.index, &p.id, &w.firstIndex, &p.width, &p.height); err != nil {
		return nil, fmt.Errorf("reading %q from tmux: %w", output[0], err)
	}
	r.model.panes[p.id] = p
	return w, nil
}

// furnishWindow makes a new window, which holds a spare pane, one of ours.
func furnishWindow(target string, record observe.WindowRecord, theme schema.Theme) tmux.Line {
	return append(tmux.Line{
		markSpare(target),
		// tmux 3.2 makes it 80x24 for a control client. This gives it the size of the
		// terminal or else the session's, and leaves it free to follow a terminal.
		{"resize-window", "-A", "-t", target},
		{"set-option", "-wu", "-t", target, "window-size"},
	}, claimWindow(target, record, theme)...)
}

func claimWindow(target string, record observe.WindowRecord, theme schema.Theme) tmux.Line {
	return append(tmux.Line{
		recordWindow(target, record),
		// Unlike -n, this treats formats alike in every version.
		{"rename-window", "-t", target, "--", tmux.Literal(record.Name)},
	}, windowTheme(target, theme)...)
}

func (r *run) orderWindows(names []string) error {
	var want []*window
	for _, name := range names {
		w := r.model.windows[name]
		if w == nil {
			return fmt.Errorf("window %s is not there", name)
		}
		want = append(want, w)
	}
	have := slices.SortedFunc(slices.Values(want), func(a, b *window) int { return a.index - b.index })
	var line tmux.Line
	sortBySwaps(have, want, func(a, b *window) {
		line = append(line, tmux.Command{"swap-window", "-d", "-s", a.id, "-t", b.id})
	})
	r.add(line...)
	for _, w := range r.session.Windows {
		if w.Active && len(r.model.windows[w.ID].panes) > 0 {
			r.add(tmux.Command{"select-window", "-t", r.session.ID + ":" + w.ID})
		}
	}
	return nil
}

// sortBySwaps puts have in the order of want, and calls swap before each exchange.
func sortBySwaps[T comparable](have, want []T, swap func(a, b T)) {
	for i := range have {
		if j := slices.Index(have, want[i]); j != i {
			swap(have[i], have[j])
			have[i], have[j] = have[j], have[i]
		}
	}
}

// arrange records the layout in the line that sets it, so that it is recorded
// only if it holds.
func (r *run) arrange(ctx context.Context, a plan.Arrange) error {
	w, err := r.model.window(a.Window)
	if err != nil {
		return err
	}
	var want []*pane
	for _, cell := range a.Layout.Leaves() {
		if p := r.model.panes[cell.Pane]; p != nil && p.window == w {
			want = append(want, p)
		}
	}
	if len(want) != len(w.tiledPanes()) || len(want) != len(a.Layout.Leaves()) {
		return fmt.Errorf("the window does not hold the panes of its layout")
	}
	var line tmux.Line
	if r.canSelectLayout(w) {
		sortBySwaps(w.tiledPanes(), want, func(a, b *pane) { line = append(line, w.swapPanes(a, b)) })
		line = append(line, tmux.Command{"select-layout", "-t", w.id, a.Layout.String()})
	} else {
		line, err = r.rebuildLayout(ctx, w, a.Layout, want)
		if err != nil {
			return err
		}
	}
	r.add(append(line, recordWindow(w.id, a.Record))...)
	return nil
}

// canSelectLayout reports whether select-layout leaves w's floating panes as they are.
func (r *run) canSelectLayout(w *window) bool {
	return !w.hasFloatingPanes() || !strings.Contains(r.session.TmuxVersion, "3.7")
}

func (r *run) focus(a plan.FocusPane) error {
	w, p := r.model.windows[a.Window], r.model.panes[a.Pane]
	if w == nil || p == nil || p.window != w {
		return fmt.Errorf("the pane is not in its window")
	}
	if w.active != p {
		r.model.touch(w)
		w.active, w.zoomed = p, nil
	}
	if a.Raise {
		r.add(tmux.Command{"select-window", "-t", r.session.ID + ":" + w.id})
	}
	return nil
}

// restoreViews gives back the focus and the zoom, which reshaping takes away.
func (r *run) restoreViews() {
	r.current = -1
	if r.tidy != nil && r.canSelectLayout(r.tidy) {
		r.add(tmux.Command{"select-layout", "-t", r.tidy.id, "tiled"})
	}
	for _, w := range r.model.touched {
		if w.active == nil {
			continue
		}
		r.add(tmux.Command{"select-pane", "-t", w.active.target()})
		if w.zoomed != nil {
			r.add(tmux.Command{"resize-pane", "-Z", "-t", w.zoomed.target()})
		}
	}
}
