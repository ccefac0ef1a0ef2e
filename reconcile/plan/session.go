package plan

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tmux-ide/observe"
	"tmux-ide/schema"
	"tmux-ide/tmux"
)

// The size of a session that is launched without a terminal.
const (
	detachedWidth  = 200
	detachedHeight = 50
)

// SessionName is the name that the project's session should have.
func (d Desired) SessionName() string {
	return tmux.SessionName(cmp.Or(d.Config.Name, filepath.Base(d.Root)))
}

// Clash returns an error if one of the other sessions has the name.
func Clash(name string, others []*observe.Session) error {
	for _, other := range others {
		if other.Name != name {
			continue
		}
		owner, remedy := "was not started by tmux-ide", "rename that session"
		if other.Record.Root != "" {
			owner, remedy = "belongs to "+other.Record.Root, fmt.Sprintf("end that session with tmux-ide stop %q", other.Record.Root)
		}
		return schema.Failf(schema.CodeConflict, "a tmux session named %q exists and %s; set another name in ide.yml, or %s", name, owner, remedy)
	}
	return nil
}

func (d Desired) record(created time.Time) observe.SessionRecord {
	return observe.SessionRecord{Root: d.Root, Created: created, Name: d.SessionName(), Theme: d.Config.Theme, Team: d.Config.Team != nil}
}

func (p *planner) planSession() {
	if p.Session == nil {
		p.assumeSession(Start(p.Desired, p.Intent, p.now))
		return
	}
	have := p.Session.Record
	want := p.Desired.record(have.Created)
	want.Shell = have.Shell
	var changes []string
	if want.Name != have.Name {
		if err := Clash(want.Name, p.Others); err != nil {
			p.wait(Wait{Subject: SubjectSession, Target: p.Session.Name, Reason: err.Error(), Drift: true})
			want.Name = have.Name
		} else {
			changes = append(changes, fmt.Sprintf("name is now %q", want.Name))
		}
	}
	if want.Theme != have.Theme {
		changes = append(changes, "theme changed")
	}
	if want.Team != have.Team {
		changes = append(changes, "team changed, for panes that start from now on")
	}
	if changes != nil {
		p.act(UpdateSession{Step{KindUpdateSession, p.Session.Name, strings.Join(changes, "; ")}, want})
	}
}

// Start is the first action for a project that has no session. The session is
// large enough for every pane, even if the terminal is not.
func Start(desired Desired, intent Intent, now time.Time) CreateSession {
	p := planner{Desired: desired}
	p.declare()
	width, height := cmp.Or(intent.Width, detachedWidth), cmp.Or(intent.Height, detachedHeight)
	for _, w := range p.windows {
		needWidth, needHeight := w.tree.needs()
		width, height = max(width, needWidth), max(height, needHeight)
	}
	record := desired.record(now)
	return CreateSession{Step{KindCreateSession, record.Name, "it is not running"}, record, p.windows[0].name, width, height}
}

// assumeSession goes on to plan for the session as it will be once it is made.
func (p *planner) assumeSession(a CreateSession) {
	p.Actions = append(p.Actions, a)
	w := &observe.Window{ID: NewWindow(a.Window), Name: a.Window, Active: true, Record: observe.WindowRecord{Name: a.Window}}
	w.Layout = &tmux.Cell{Rect: tmux.Rect{Width: a.Width, Height: a.Height}}
	w.Panes = []*observe.Pane{{Window: w, Spare: true}}
	p.Session = &observe.Session{Name: a.Record.Name, Record: a.Record, Windows: []*observe.Window{w}}
}

// planWindows names and orders the windows, when their declaration has changed.
func (p *planner) planWindows() {
	var order []string
	var indexes []int
	reordered := p.Reset
	for _, w := range p.windows {
		switch {
		case w.live != nil:
			indexes = append(indexes, w.live.Index)
			reordered = reordered || w.live.Record.Order != w.order
			if w.live.Record.Name != w.name {
				p.act(RenameWindow{Step{KindUpdateWindow, w.name, fmt.Sprintf("it is named %q", w.live.Name)}, w.live.ID, w.name})
			}
		case len(w.entering) > 0:
			indexes, reordered = append(indexes, lastIndex+w.order), true
		default:
			continue
		}
		order = append(order, w.ref())
	}
	if reordered && !slices.IsSorted(indexes) {
		p.act(OrderWindows{Step{KindUpdateWindow, p.Session.Name, "its windows are declared in another order"}, order})
	}
}

// lastIndex stands for the index of a new window, which goes after the others.
const lastIndex = 1 << 30
