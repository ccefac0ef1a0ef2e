package sim

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"slices"
	"time"

	"tmux-ide/observe"
	"tmux-ide/observe/screen"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/tmux"
)

// server stands for tmux, with one window.
type server struct {
	session *observe.Session // without its window; nil until it is made
	window  observe.Window   // without its panes
	panes   []*pane
}

type pane struct {
	observe.Pane
	process *process
}

// emptyInput is what capturing an idle agent's pane gives, and fullInput any other's.
var emptyInput, fullInput = []string{"0 0", ""}, []string{"1 0", "$"}

var idleScreen = screen.Parse(emptyInput)

// look is what package observe would find.
func (s *server) look() *observe.Session {
	if s.session == nil {
		return nil
	}
	session, window := *s.session, s.window
	session.Windows = []*observe.Window{&window}
	for _, p := range s.panes {
		seen, process := p.Pane, p.process
		seen.Window, seen.Screen, seen.Shell, seen.Run.Exit = &window, idleScreen, observe.ShellIdle, process.exit
		seen.Agent = observe.Agent{State: process.state, Evidence: "the model says so", Active: process.active, Received: true}
		if process.state == observe.Working {
			seen.Agent.Active = time.Now()
		}
		window.Panes = append(window.Panes, &seen)
	}
	return &session
}

// reshape carries out an action on the layout, and reports whether it was one.
func (w *world) reshape(action plan.Action) bool {
	s := &w.server
	switch a := action.(type) {
	case plan.CreateSession:
		s.session = &observe.Session{ID: "$0", Name: a.Record.Name, Record: a.Record}
		s.window = observe.Window{ID: plan.NewWindow(a.Window), Active: true, Record: observe.WindowRecord{Name: a.Window}}
		s.window.Layout = &tmux.Cell{Rect: tmux.Rect{Width: a.Width, Height: a.Height}}
	case plan.CreatePane:
		p := &pane{Pane: observe.Pane{ID: plan.NewPane(a.Launch.Identity.UID), Identity: a.Launch.Identity}}
		start := a.Launch.Start
		start.Incarnation, start.At = p.Identity.UID+time.Now().Format("-150405.000"), time.Now()
		s.panes = append(s.panes, p)
		w.start(p, start)
	case plan.Arrange:
		s.window.Layout, s.window.Record = a.Layout, a.Record
	case plan.RecordWindow:
		s.window.Record = a.Record
	default:
		return false
	}
	return true
}

// Run takes the commands of package apply. The loop may die before any line or after it.
func (w *world) Run(_ context.Context, lines ...tmux.Line) ([]tmux.Result, error) {
	results := make([]tmux.Result, len(lines))
	for i, line := range lines {
		w.mayDie()
		results[i] = w.runLine(line)
		if len(line) > 3 && w.trouble(0.02) { // between a prompt and the note of it
			panic(errDied)
		}
	}
	return results, nil
}

func (w *world) runLine(line tmux.Line) (result tmux.Result) {
	var buffer string
	for _, command := range line {
		last := command[len(command)-1]
		target := ""
		if i := slices.Index(command, "-t"); i >= 0 {
			target = command[i+1]
		}
		p := find(w.server.panes, func(p *pane) bool { return p.ID == target })
		switch {
		case command[0] == "set-buffer":
			buffer = last
		case target == w.server.session.ID:
			if slices.Contains(command, observe.OptionNotice) {
				w.server.session.Notice = last
			}
		case p == nil:
			return tmux.Result{Err: tmux.CommandError("can't find pane: " + target)}
		case command[0] == "capture-pane":
			if result.Output = fullInput; p.process.state == observe.Idle {
				result.Output = emptyInput
			}
		case command[0] == "paste-buffer":
			w.require(p.process.state == observe.Idle && p.Identity.Agent != schema.AgentExec, "%s is typed into, but takes no input: %s", p.Identity.Name, buffer)
			w.hear(p.process, buffer)
		case command[0] == "set-option":
			w.setOption(p, command[4], command[5:])
		}
	}
	return result
}

func (w *world) setOption(p *pane, name string, values []string) {
	value := ""
	if len(values) > 0 {
		value = values[0]
	}
	switch name {
	case observe.OptionLabel:
		p.Label = value
	case observe.OptionDelivery:
		p.Delivery = decode[observe.Delivery](w, value)
	case observe.OptionRun: // which goes with respawn-pane
		w.end(p.process)
		w.start(p, decode[observe.Start](w, value))
	}
}

func decode[R observe.Record](w *world, value string) (record R) {
	data, err := base64.RawURLEncoding.DecodeString(value)
	if w.must(err); value != "" {
		w.must(json.Unmarshal(data, &record))
	}
	return record
}
