package api

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tmux-ide/tmux"
)

// layout is every window of a session, and which of them is shown.
type layout struct {
	Windows []window `json:"windows"`
	Shown   string   `json:"shown"`
}

// window is as it is without a zoom.
type window struct {
	ID     string      `json:"id"`
	Name   string      `json:"name"`
	Width  int         `json:"width"`
	Height int         `json:"height"`
	Panes  []placement `json:"panes"`
}

type placement struct {
	ID string `json:"id"`
	tmux.Rect
}

type cursor struct {
	X int `json:"x"`
	Y int `json:"y"`
}

// screen is what a pane shows. One that has not changed stays the same pointer.
type screen struct {
	width    int
	cursor   *cursor // nil while it is hidden
	rows     [][]run
	captured string
}

// picture is a window at one moment.
type picture struct {
	layout
	screens map[string]*screen
}

func (p picture) same(q picture) bool {
	return sameJSON(p.layout, q.layout) && !slices.ContainsFunc(p.panes(), func(id string) bool { return p.screens[id] != q.screens[id] })
}

// panes lists those of the window that is shown.
func (l layout) panes() (ids []string) {
	for _, w := range l.Windows {
		for _, pane := range w.Panes {
			if w.ID == l.Shown {
				ids = append(ids, pane.ID)
			}
		}
	}
	return ids
}

// takePicture shows the window that is or holds target, or else the first. It costs one
// call of tmux while that has the same panes as in the last picture.
func takePicture(ctx context.Context, runner tmux.Runner, session, target string, last picture) (picture, error) {
	now, err := capture(ctx, runner, session, target, last)
	if _, refused := errors.AsType[tmux.CommandError](err); refused { // a pane has gone
		now, err = capture(ctx, runner, session, target, picture{})
	}
	if err == nil && slices.ContainsFunc(now.panes(), func(id string) bool { return now.screens[id] == nil }) {
		return capture(ctx, runner, session, target, now)
	}
	return now, err
}

// capture lists the windows, and reads the panes that last showed.
func capture(ctx context.Context, runner tmux.Runner, session, target string, last picture) (picture, error) {
	mark, panes := rand.Text(), last.panes() // which no pane can know
	commands := tmux.Line{{"list-windows", "-t", session, "-F", "#{window_id} #{window_layout} #{window_name}"}}
	for _, pane := range panes {
		commands = append(commands,
			tmux.Command{"display-message", "-p", "-t", pane, mark + " #{pane_width} #{cursor_x} #{cursor_y} #{cursor_flag}"},
			tmux.Command{"capture-pane", "-p", "-e", "-N", "-t", pane})
	}
	lines, err := tmux.Do(ctx, runner, commands...)
	if err != nil {
		return picture{}, err
	}
	parts := strings.Split(strings.Join(lines, "\n"), "\n"+mark+" ")
	now := picture{layoutOf(parts[0], target), map[string]*screen{}}
	for i, part := range parts[1:] {
		now.screens[panes[i]] = screenOf(part, last.screens[panes[i]])
	}
	return now, nil
}

func layoutOf(listing, target string) layout {
	l := layout{Windows: []window{}}
	for line := range strings.SplitSeq(listing, "\n") {
		id, rest, _ := strings.Cut(line, " ")
		shape, name, _ := strings.Cut(rest, " ")
		parsed, err := tmux.ParseWindowLayout(shape)
		if err != nil {
			continue // the rest of a name with a newline, or a layout that the plan reports
		}
		root := parsed.Tiled
		// A floating pane is shown only on request, alone.
		if i := slices.IndexFunc(parsed.Floating, func(cell *tmux.Cell) bool { return cell.Pane == target }); i >= 0 {
			root = parsed.Floating[i]
			root.X, root.Y = 0, 0
		}
		if root == nil {
			continue
		}
		w := window{ID: id, Name: name, Width: root.Width, Height: root.Height}
		for _, cell := range root.Leaves() {
			if w.Panes = append(w.Panes, placement{cell.Pane, cell.Rect}); l.Shown == "" || target == id || target == cell.Pane {
				l.Shown = id
			}
		}
		l.Windows = append(l.Windows, w)
	}
	return l
}

func screenOf(captured string, last *screen) *screen {
	if last != nil && last.captured == captured {
		return last
	}
	lines := strings.Split(captured, "\n")
	s, at, visible := &screen{rows: runsOf(lines[1:]), captured: captured}, cursor{}, false
	if _, _ = fmt.Sscan(lines[0], &s.width, &at.X, &at.Y, &visible); visible { // a failure leaves it hidden
		s.cursor = &at
	}
	return s
}
