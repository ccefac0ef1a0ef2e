package tui

import (
	"os"
	"strconv"
	"strings"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/cmd/tmux-ide/internal/show"
	"tmux-ide/cmd/tmux-ide/internal/tui/draw"
	"tmux-ide/observe"
	"tmux-ide/schema"
)

// wide is the width from which pages put sections side by side.
const wide = 140

// side is the lane for what goes beside the rest, if there is room.
func side(width int) int {
	if width >= wide {
		return 1
	}
	return 0
}

var ageColumn = draw.Column{Least: 3, Right: true}

// age words the time since t in one unit, and asks for a frame when that changes.
func (m *model) age(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	const day = 24 * time.Hour
	d, unit, name := max(m.now.Sub(t), 0), time.Second, "s"
	switch {
	case d >= 2*day:
		unit, name = day, "d"
	case d >= 100*time.Minute:
		unit, name = time.Hour, "h"
	case d >= time.Minute:
		unit, name = time.Minute, "m"
	}
	// On the whole second, so that many rows share a frame.
	m.redrawAt(m.now.Add(unit - d%unit + time.Second - 1).Truncate(time.Second))
	return strconv.FormatInt(int64(d/unit), 10) + name
}

func stateOf(a live.Agent) draw.Line {
	style, mark := draw.Grey, "◌"
	switch {
	case a.Need == live.NeedsAnswer:
		style, mark = draw.Red.Bold(), "▲"
	case a.Need == live.Finished && a.Task == nil:
		style, mark = draw.Green, "✓"
	case a.State == observe.Idle:
		style, mark = draw.Plain, "○"
	case a.State == observe.Working:
		style, mark = draw.Blue, "●"
	case a.State == observe.Limited:
		style, mark = draw.Amber, "◐"
	case a.State == observe.Dead:
		style, mark = draw.Red, "✗"
	}
	return style.Of(mark + " " + a.Condition())
}

// condition says what is wrong with a project as a whole, if anything is.
func condition(s live.Snapshot) draw.Line {
	v := s.View
	switch {
	case s.Err != nil:
		return draw.Red.Of("out of date: " + s.Err.Error())
	case !v.Running():
		return draw.Grey.Of("not running")
	}
	errors := len(v.Problems.Of(schema.Error))
	return draw.Join(" · ",
		draw.Red.Of(when(errors > 0, show.Count(errors, "error"))), draw.Amber.Of(when(v.Paused, "paused")),
		draw.Amber.Of(when(v.Held, "waits for reconcile")), draw.Amber.Of(when(v.Driver == 0, "not watched")))
}

// short writes the home folder as a tilde.
func short(path string) string {
	if home, _ := os.UserHomeDir(); len(home) > 1 && strings.HasPrefix(path+"/", home+"/") {
		return "~" + path[len(home):]
	}
	return path
}

func fraction(done, total int) string { return strconv.Itoa(done) + "/" + strconv.Itoa(total) }
