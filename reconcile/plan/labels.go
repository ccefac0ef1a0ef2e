package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/mattn/go-runewidth"

	"tmux-ide/observe"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/tmux"
)

// Name is what people call a pane.
func Name(pane *observe.Pane) string { return cmp.Or(pane.Identity.Name, pane.ID) }

// identity is what a leaf's pane should be known as.
func (p *planner) identity(l *leaf) observe.Identity {
	identity := observe.Identity{
		Project: state.Digest(p.Root), UID: l.uid, ID: l.ID, Title: l.Title, Name: l.name, Slot: l.slot,
		Role: l.Role, Agent: l.Agent, Ready: l.Ready, Profile: l.Profile, Markers: l.Markers, Widget: l.Type, Target: l.Target,
	}
	if l.pane == nil || l.starting {
		return identity
	}
	// These describe the process, which is still the old one, or has a task to finish.
	was, a := l.pane.Identity, p.agentIn(l.pane)
	replaced := l.pane.Run.Spec != l.spec
	if replaced || !p.approved(l) || a != nil && a.task != "" && l.Agent == schema.AgentNone {
		identity.Agent, identity.Ready, identity.Profile = was.Agent, was.Ready, was.Profile
	}
	if replaced && l.pane.Run.Spec != "" {
		identity.Title, identity.Name, identity.Widget, identity.Target = was.Title, was.Name, was.Widget, was.Target
	}
	return identity
}

func (p *planner) planIdentities() {
	for _, l := range p.leaves {
		if l.pane == nil || l.starting {
			continue
		}
		was, want := l.pane.Identity, p.identity(l)
		step := Step{KindUpdate, l.name, "its id, its role or how it is read changed"}
		switch {
		case was == want:
			continue
		case was.Title != want.Title:
			step.Reason = fmt.Sprintf("it was titled %q", was.Title)
		default:
			if was.Slot, was.Name = want.Slot, want.Name; was == want {
				p.keep(UpdatePane{upkeep(l.name), l.pane.ID, want})
				continue
			}
		}
		p.act(UpdatePane{step, l.pane.ID, want})
	}
}

// planLabels keeps the borders and the status line true.
func (p *planner) planLabels() {
	for pane := range p.Session.Panes() {
		if label := p.label(pane); pane.Ours() && label != pane.Label {
			p.keep(SetOption{upkeep(pane.ID), pane.ID, observe.OptionLabel, label})
		}
	}
	if notice := drawn(p.notice()); notice != p.Session.Notice {
		p.keep(SetOption{upkeep(p.Session.Name), "", observe.OptionNotice, notice})
	}
}

func (p *planner) label(pane *observe.Pane) string {
	parts := []string{Name(pane)}
	if a := p.agentIn(pane); a != nil {
		parts = append(parts, string(pane.Agent.State))
		switch {
		case a.task != "":
			parts = append(parts, "task "+a.task)
		case a.duty != "":
			parts = append(parts, a.duty)
		case a.submitted != "":
			parts = append(parts, "task "+a.submitted+" handed in")
		}
	}
	if exit := pane.Run.Exit; exit != nil && exit.Failed() {
		parts = append(parts, fmt.Sprintf("exit %d", exit.Status))
	}
	return drawn(strings.Join(parts, " · "))
}

const warningTime = 10 * time.Second

// notice is the most pressing thing that the user should know.
func (p *planner) notice() string {
	var parts []string
	if p.Session.Paused {
		parts = append(parts, "paused")
	}
	var drift []Wait
	var urgent []string
	for _, w := range p.Waiting {
		if w.Remedy == approve && !w.Urgent {
			w.Reason = unapproved // the whole reason would be cut off before this
		}
		if w.Urgent && len(urgent) < 3 && !slices.Contains(urgent, w.Name()) {
			urgent = append(urgent, w.Name())
		}
		if w.Drift && !w.Brief && (w.Remedy != approve || !w.Urgent) {
			drift = append(drift, w)
		}
	}
	if urgent != nil {
		parts = append(parts, "needs you: "+strings.Join(urgent, ", "))
	}
	errors := append(p.File.Problems.Of(schema.Error), p.Board.Problems.Of(schema.Error)...)
	first, count := "", 0
	switch {
	case len(p.File.Problems.Of(schema.Error)) == 0 && len(drift) > 0:
		first, count = "drift: "+drift[0].Target+": "+drift[0].Reason, len(drift)+len(errors)
	case len(errors) > 0:
		first, count = errors[0].Position()+": "+errors[0].Message, len(drift)+len(errors)
	}
	// A misspelt key is worth a glance after a save, but some files have them for good.
	if warnings := p.File.Problems.Of(schema.Warning); count == 0 && len(warnings) > 0 && !p.reached(p.File.Changed.Add(warningTime)) {
		first, count = warnings[0].Position()+": "+warnings[0].Message, len(warnings)
	}
	const width = 90
	if first = runewidth.Truncate(first, width, "…"); count > 1 {
		first += fmt.Sprintf(" (+%d)", count-1)
	}
	if count > 0 {
		parts = append(parts, first)
	}
	return strings.Join(parts, " · ")
}

// drawn makes text safe for a border or the status line. It leaves out nothing
// that tmux would print back differently, or a label would never look current.
func drawn(text string) string {
	return tmux.Drawn(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text))
}
