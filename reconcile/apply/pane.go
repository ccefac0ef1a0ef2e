package apply

import (
	"cmp"
	"context"
	"slices"
	"time"

	"tmux-ide/observe"
	"tmux-ide/observe/panelog"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/tmux"
)

// createPane makes a pane and marks it in one line, so that no crash can leave
// a pane of ours that looks like the user's.
func (r *run) createPane(a plan.CreatePane) error {
	w, err := r.model.window(a.Place.Window)
	if err != nil {
		return err
	}
	p := w.spare()
	if p != nil {
		p.spare = false
		r.add(append(r.respawn(p.target(), a.Launch), setOption(p.target(), observe.OptionSpare, ""))...)
	} else {
		p = &pane{}
		split, target := w.split(p, r.model.panes[a.Place.After], a.Place.Stacked, a.Place.Size)
		start, args := r.launch(a.Launch)
		r.add(append(tmux.Line{append(split, args...)}, r.furnishPane(target, a.Launch.Identity, start)...)...)
	}
	r.model.panes[plan.NewPane(a.Launch.Identity.UID)] = p
	r.bare = append(r.bare, a.Launch.Identity)
	return nil
}

// decoratePanes finishes the panes that have just been made. It comes after the
// last of them, so that their processes start sooner.
func (r *run) decoratePanes() {
	r.current = -1
	for _, identity := range r.bare {
		target := r.model.panes[plan.NewPane(identity.UID)].target()
		r.add(decorate(target, identity)...)
	}
	r.bare = nil
}

func decorate(target string, identity observe.Identity) tmux.Line {
	return append(describe(target, identity), tmux.Command{"set-hook", "-p", "-t", target, "pane-died", announceDeath})
}

func (r *run) respawn(target string, launch plan.Launch) tmux.Line {
	start, args := r.launch(launch)
	return append(tmux.Line{append(tmux.Command{"respawn-pane", "-k", "-t", target}, args...)}, r.furnishPane(target, launch.Identity, start)...)
}

func (r *run) furnishPane(target string, identity observe.Identity, start observe.Start) tmux.Line {
	line := append(identify(target, identity), setOption(target, observe.OptionRun, observe.Encode(start)))
	line = append(line, tmux.Command{"set-option", "-pF", "-t", target, observe.OptionPID, "#{pane_pid}"})
	// A shell that ends leaves its pane, and its last words, to be respawned.
	if identity.Agent == schema.AgentNone {
		return append(line, setOption(target, "remain-on-exit", "on"))
	}
	return append(line,
		// But not in tmux 3.2, which would crash on the output that we take from agents.
		tmux.Command{"set-option", "-pF", "-t", target, "remain-on-exit", "#{?#{m:3.2*,#{version}},off,on}"},
		tmux.Command{"pipe-pane", "-t", target, "TMUX=#{q:socket_path} TMUX_PANE=#{pane_id} " + tmux.Timeless(r.logWriter(identity.UID))})
}

// logWriter is the shell command that keeps an agent's log.
func (r *run) logWriter(uid string) string {
	return "exec " + tmux.ShellWord(r.Tools.program()) + " logs --record " + tmux.ShellWord(string(panelog.Of(r.Store.Root(), uid)))
}

// restart is respawn for a pane that has had a process. Its output is paused
// first: the tmux server crashes if it still has some queued for a control client.
func (r *run) restart(ctx context.Context, pane string, launch plan.Launch) tmux.Line {
	r.Activity.Pause(pane)
	_, _ = r.ask(ctx, tmux.Command{"has-session", "-t", r.session.ID}) // any answer shows that the pause has taken effect
	return slices.Concat(r.respawn(pane, launch), describe(pane, launch.Identity), tmux.Line{
		setOption(pane, observe.OptionInterrupted, ""),
		setOption(pane, observe.OptionTermination, ""),
		setOption(pane, observe.OptionDelivery, ""),
		setOption(pane, observe.OptionAgentState, ""),
	})
}

// announceDeath renames the window to the name that it has, less the escapes that
// tmux adds each time: control clients hear of any rename, and not of a dead pane.
// What a hook does itself is never announced, so it leaves that to run-shell.
var announceDeath = tmux.Line{{"run-shell", "-b", "-C", tmux.Line{
	{"rename-window", "-t", "#{window_id}", "--", tmux.Literal(`#{s/\\([\\$])/\1/:window_name}`)},
}.String()}}.String()

func identify(target string, identity observe.Identity) tmux.Line {
	return tmux.Line{
		setOption(target, observe.OptionIdentity, observe.Encode(identity)),
		{"set-option", "-p", "-t", target, observe.OptionName, identity.Title},
	}
}

// describe sets what only people and their scripts read.
func describe(target string, identity observe.Identity) tmux.Line {
	role, kind := "shell", "shell"
	if identity.Widget != "" {
		role, kind = "widget", identity.Widget
	} else if identity.Agent != schema.AgentNone {
		kind = "agent"
	}
	return tmux.Line{
		setOption(target, observe.OptionRole, cmp.Or(string(identity.Role), role)),
		setOption(target, observe.OptionType, kind),
		{"select-pane", "-t", target, "-T", tmux.Literal(identity.Name)},
	}
}

func (r *run) movePane(a plan.MovePane) error {
	w, err := r.model.window(a.Place.Window)
	if err != nil {
		return err
	}
	r.add(append(r.join(r.model.panes[a.Pane], w, a.Place), setOption(a.Pane, observe.OptionParked, ""))...)
	return nil
}

// join returns the commands that move p into w.
func (r *run) join(p *pane, w *window, place plan.Place) tmux.Line {
	var line tmux.Line
	from := p.window
	r.model.touch(from)
	// join-pane must never empty a window, even one that is to close: the tmux
	// server crashes if it has yet to tell a control client of its active pane.
	var last *pane
	if len(from.tiledPanes()) == 1 {
		last = &pane{spare: true}
		split, target := from.split(last, nil, false, 0)
		line = append(line, append(split, spareProgram...), markSpare(target))
		last.width, last.height = max(last.width, p.width), max(last.height, p.height)
	}
	source := p.target()
	p.leave()
	spare := w.spare()
	near := cmp.Or(spare, r.model.panes[place.After])
	var whole pane
	if spare != nil {
		whole = *spare
	}
	line = append(line, append(tmux.Command{"join-pane", "-d", "-s", source}, w.insert(p, near, place.Stacked, place.Size)...))
	if spare != nil {
		line = append(line, tmux.Command{"kill-pane", "-t", spare.target()})
		spare.leave()
		if len(w.tiledPanes()) == 1 {
			p.width, p.height = whole.width, whole.height
		}
	}
	if last != nil && !from.awaited {
		line = append(line, tmux.Command{"kill-pane", "-t", last.target()})
		last.leave()
	}
	return line
}

func (r *run) parkPane(ctx context.Context, a plan.ParkPane) error {
	var line tmux.Line
	if p := r.model.panes[a.Pane]; !p.floating { // a floating pane is only marked
		w, err := r.parking(ctx)
		if err != nil {
			return err
		}
		line = r.join(p, w, plan.Place{})
		r.tidy = w
	}
	line = append(line, setOption(a.Pane, observe.OptionParked, observe.Encode(time.Now())))
	if a.Retire != "" {
		line = append(line,
			setOption(a.Pane, observe.OptionIdentity, ""),
			setOption(a.Pane, observe.OptionName, a.Retire),
			setOption(a.Pane, observe.OptionLabel, tmux.Drawn(a.Retire)),
			setOption(a.Pane, "remain-on-exit", ""))
	}
	r.add(line...)
	return nil
}

// parking returns the window for parked panes, and makes it if need be.
func (r *run) parking(ctx context.Context) (*window, error) {
	for _, live := range r.session.Windows {
		if w := r.model.windows[live.ID]; live.Record.Name == schema.ParkedWindow && len(w.tiledPanes()) > 0 {
			r.model.touch(w)
			return w, nil
		}
	}
	name := plan.NewWindow(schema.ParkedWindow)
	if r.model.windows[name] == nil {
		if err := r.createWindow(ctx, observe.WindowRecord{Name: schema.ParkedWindow}); err != nil {
			return nil, err
		}
	}
	return r.model.window(name)
}
