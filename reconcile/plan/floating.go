package plan

import (
	"slices"

	"tmux-ide/observe"
)

// reportLayoutErrors adds a wait for each window whose layout cannot be parsed.
func (p *planner) reportLayoutErrors() {
	for _, live := range p.Session.Windows {
		if live.LayoutError == "" {
			continue
		}
		isDeclared := slices.ContainsFunc(p.windows, func(w *window) bool { return w.live == live })
		p.wait(Wait{
			Subject: SubjectWindow, Target: live.Name, Reason: "it is not arranged: " + live.LayoutError,
			Remedy: "run tmux select-layout -t " + live.ID + " tiled, or upgrade tmux-ide", Drift: isDeclared, Urgent: isDeclared,
		})
	}
}

// releaseFloatingWindows hands the user each window of this name that has only floating
// panes left. tmux cannot split a tiled pane from those, so a new window takes its place.
func (p *planner) releaseFloatingWindows(name string) {
	for _, live := range p.Session.Windows {
		if live.Record.Name == name && len(live.Panes) == 0 {
			p.keep(RecordWindow{Step: upkeep(name), Window: live.ID})
		}
	}
}

// unparkFloatingPane clears the parked time of a floating pane that is declared again. It is not moved.
func (p *planner) unparkFloatingPane(pane *observe.Pane) {
	if !pane.Parked.IsZero() {
		p.keep(SetOption{Step: upkeep(pane.ID), Pane: pane.ID, Option: observe.OptionParked})
	}
}

// hasFloatingFocus reports whether the active pane of live, which may be nil, floats.
func hasFloatingFocus(live *observe.Window) bool {
	return live != nil && slices.ContainsFunc(live.FloatingPanes, func(pane *observe.Pane) bool { return pane.Active })
}
