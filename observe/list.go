package observe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"tmux-ide/schema/state"
	"tmux-ide/tmux"
)

// column is one tmux format variable and where its value goes.
type column[T any] struct {
	variable string
	set      func(into *T, value string)
}

// Text that other programs control comes last in each table, since it may hold
// tabs and newlines.
var (
	sessionColumns = []column[Session]{
		{"session_id", func(s *Session, v string) { s.ID = v }},
		{"session_created", func(s *Session, v string) { s.Created = time.Unix(int64(number(v)), 0) }},
		{"session_attached", func(s *Session, v string) { s.Attached = number(v) > 0 }},
		{"version", func(s *Session, v string) { s.TmuxVersion = v }},
		{OptionSession, func(s *Session, v string) { s.Record = decode[SessionRecord](v) }},
		{OptionPaused, func(s *Session, v string) { s.Paused = v != "" }},
		{OptionWatched, func(s *Session, v string) { s.Watched = v == Watchman() }},
		{OptionNotice, func(s *Session, v string) { s.Notice = v }},
		{"session_name", func(s *Session, v string) { s.Name = v }},
	}
	windowColumns = []column[listedWindow]{
		{"window_id", func(w *listedWindow, v string) { w.ID = v }},
		{"window_index", func(w *listedWindow, v string) { w.Index = number(v) }},
		{"window_width", func(w *listedWindow, v string) { w.Width = number(v) }},
		{"window_height", func(w *listedWindow, v string) { w.Height = number(v) }},
		{"window_active", func(w *listedWindow, v string) { w.Active = v == "1" }},
		{"window_zoomed_flag", func(w *listedWindow, v string) { w.Zoomed = v == "1" }},
		{"window_activity", func(w *listedWindow, v string) { w.activity = time.Unix(int64(number(v))+1, 0) }},
		{"window_width", func(w *listedWindow, v string) { w.size.Width = number(v) }},
		{"window_height", func(w *listedWindow, v string) { w.size.Height = number(v) }},
		{"window_layout", (*listedWindow).setLayout},
		{OptionWindow, func(w *listedWindow, v string) { w.Record = decode[WindowRecord](v) }},
		{"window_name", func(w *listedWindow, v string) { w.Name = v }},
	}
	paneColumns = []column[listedPane]{
		{"pane_id", func(p *listedPane, v string) { p.ID = v }},
		{"window_id", func(p *listedPane, v string) { p.window = v }},
		{"pane_index", func(p *listedPane, v string) { p.Index = number(v) }},
		{"?pane_pid,#{pane_pid},#{" + OptionPID + "}", func(p *listedPane, v string) { p.PID = number(v) }},
		{"pane_tty", func(p *listedPane, v string) { p.TTY = v }},
		{"pane_width", func(p *listedPane, v string) { p.Width = number(v) }},
		{"pane_height", func(p *listedPane, v string) { p.Height = number(v) }},
		{"pane_active", func(p *listedPane, v string) { p.Active = v == "1" }},
		{"pane_floating_flag", func(p *listedPane, v string) { p.Floating = v == "1" }},
		{"pane_zoomed_flag", func(p *listedPane, v string) { p.Zoomed = v == "1" }},
		{"pane_dead", func(p *listedPane, v string) { p.Dead = v == "1" }},
		{OptionSpare, func(p *listedPane, v string) { p.Spare = v != "" }},
		{OptionIdentity, func(p *listedPane, v string) { p.Identity = decode[Identity](v) }},
		{OptionRun, func(p *listedPane, v string) { p.Run.Start = decode[Start](v) }},
		{OptionDelivery, func(p *listedPane, v string) { p.Delivery = decode[Delivery](v) }},
		{OptionParked, func(p *listedPane, v string) { p.Parked = decode[time.Time](v) }},
		{OptionInterrupted, func(p *listedPane, v string) { p.Interrupted = decode[time.Time](v) }},
		{OptionTermination, func(p *listedPane, v string) { p.Termination = decode[Termination](v) }},
		{OptionLabel, func(p *listedPane, v string) { p.Label = v }},
		{OptionAgentState, func(p *listedPane, v string) { p.AgentOption = v }},
		{"pane_current_command", func(p *listedPane, v string) { p.Command = v }},
		{"pane_title", func(p *listedPane, v string) { p.Title = v }},
	}
)

type listedWindow struct {
	Window
	activity time.Time
	size     tmux.Rect
	tiledIDs map[string]bool
}

// setLayout parses a window_layout. It requires that size is set.
func (w *listedWindow) setLayout(text string) {
	layout, err := tmux.ParseWindowLayout(text)
	if err != nil {
		w.LayoutError = err.Error()
	}
	w.Layout = cmp.Or(layout.Tiled, &tmux.Cell{Rect: w.size})
	w.tiledIDs = map[string]bool{}
	for _, cell := range w.Layout.Leaves() {
		w.tiledIDs[cell.Pane] = true
	}
}

// addPane adds p to the tiled or the floating panes.
func (w *listedWindow) addPane(p *Pane) {
	if w.LayoutError == "" {
		p.Floating = !w.tiledIDs[p.ID] // pane_floating_flag is 0 while the window is zoomed
	}
	p.Zoomed = p.Zoomed || w.Zoomed && p.Active && !p.Floating // pane_zoomed_flag is new in tmux 3.7
	p.Window, p.LastOutput = &w.Window, w.activity
	if p.Floating {
		w.FloatingPanes = append(w.FloatingPanes, p)
	} else {
		w.Panes = append(w.Panes, p)
	}
}

type listedPane struct {
	Pane
	window string
}

func format[T any](columns []column[T]) string {
	variables := make([]string, len(columns))
	for i, c := range columns {
		variables[i] = "#{" + c.variable + "}"
	}
	return strings.Join(variables, "\t")
}

// scan reads the lines whose id starts with sigil.
func scan[T any](lines []string, sigil string, columns []column[T]) []*T {
	var rows []*T
	for _, line := range lines {
		if !strings.HasPrefix(line, sigil) {
			continue
		}
		values := strings.SplitN(line, "\t", len(columns))
		if len(values) < len(columns) {
			continue
		}
		row := new(T)
		for i, c := range columns {
			c.set(row, values[i])
		}
		rows = append(rows, row)
	}
	return rows
}

func number(text string) int {
	n, _ := strconv.Atoi(text) // tmux prints nothing for a value that it lacks
	return n
}

// Sessions lists every session on the server, without its windows.
func Sessions(ctx context.Context, runner tmux.Runner) ([]*Session, error) {
	lines, err := tmux.Do(ctx, runner, sessionCommands...)
	// A server with no sessions gives list-clients nothing to start from.
	if errors.Is(err, tmux.ErrNoServer) || errors.Is(err, tmux.CommandError("no current target")) {
		return nil, nil
	}
	return scanSessions(lines), err
}

var sessionCommands = tmux.Line{
	{"list-sessions", "-F", format(sessionColumns)},
	{"list-clients", "-F", "client #{client_control_mode} #{session_id} " + clientTouched + " " + tmux.Addressee},
}

// tmux 3.2 does not say whether a terminal has the focus.
const clientTouched = "#{?#{||:#{m:*focused*,#{client_flags}},#{m:3.2*,#{version}}},#{client_activity},0}"

func scanSessions(lines []string) []*Session {
	sessions := scan(lines, "$", sessionColumns)
	for _, s := range sessions {
		for _, line := range lines {
			if rest, ok := strings.CutPrefix(line, "client 0 "+s.ID+" "); ok {
				touched, client, _ := strings.Cut(rest, " ")
				s.Humans, s.Touched = append(s.Humans, client), time.Unix(max(s.Touched.Unix(), int64(number(touched))), 0)
			}
		}
	}
	return sessions
}

// list reads one session whole, and the names of all the others.
func list(ctx context.Context, runner tmux.Runner, id string) (ours *Session, others []*Session, err error) {
	lines, err := tmux.Do(ctx, runner, append(tmux.Line{
		{"list-windows", "-t", id, "-F", format(windowColumns)},
		{"list-panes", "-s", "-t", id, "-F", format(paneColumns)},
	}, sessionCommands...)...)
	if err != nil {
		return nil, nil, err
	}
	for _, s := range scanSessions(lines) {
		if s.ID == id {
			ours = s
		} else {
			others = append(others, s)
		}
	}
	if ours == nil {
		return nil, nil, fmt.Errorf("tmux did not list session %s", id)
	}
	windows := map[string]*listedWindow{}
	for _, w := range scan(lines, "@", windowColumns) {
		if windows[w.ID] == nil { // a window may be linked twice
			windows[w.ID] = w
			ours.Windows = append(ours.Windows, &w.Window)
		}
	}
	project, seen := state.Digest(ours.Record.Root), map[string]bool{}
	for _, p := range scan(lines, "%", paneColumns) {
		w := windows[p.window]
		if w == nil || seen[p.ID] {
			continue
		}
		if p.Identity.Project != project {
			p.Identity = Identity{}
		}
		seen[p.ID] = true
		w.addPane(&p.Pane)
	}
	return ours, others, nil
}
