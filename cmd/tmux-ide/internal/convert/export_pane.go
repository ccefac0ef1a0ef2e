package convert

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"tmux-ide/observe"
	"tmux-ide/schema"
	"tmux-ide/schema/edit"
)

// pane writes a pane as it is declared, or else as it is.
func (e *exporter) pane(pane *observe.Pane) *edit.Node {
	if i, ok := e.declared[pane]; ok {
		t := e.source.Terminals[i]
		n := t.Node.Clone()
		if n.Has("replicas") {
			n.Remove("replicas")
			n.PutText("title", t.Title)
			n.PutText("id", t.ID)
		}
		return n
	}
	detail, was := e.Details[pane.ID], pane.Identity
	n := edit.Map("id", was.ID, "title", cmp.Or(was.Title, e.title(pane)), "command", commandLine(detail.Job),
		"dir", e.dir(detail.Dir), "role", string(was.Role))
	if detail.Reports && n.Has("command") && schema.AgentAmong(detail.Job) == "" {
		n.PutText("agent", string(schema.AgentGeneric))
	}
	if e.declared != nil {
		e.warn(fmt.Sprintf("pane %s in window %s", cmp.Or(n.Text("title"), pane.ID), pane.Window.Name),
			"ide.yml does not declare it, so it is written as it runs now", "")
	}
	return n
}

// focus marks the pane in view. In the windows before it, it marks each active pane
// that is not the first; the last mark decides which window is shown.
func (e *exporter) focus() {
	inView := slices.IndexFunc(e.Windows, func(w *observe.Window) bool { return w.Active })
	markable := inView >= 0 && slices.ContainsFunc(e.Windows[inView].Panes, func(p *observe.Pane) bool { return p.Active && e.written[p] != nil })
	for i, w := range e.Windows {
		for place, pane := range w.Panes {
			n := e.written[pane]
			if n == nil {
				continue
			}
			focus := pane.Active && (needsFocus(i, inView, place) || i <= inView && n.Bool("focus"))
			if !markable {
				focus = pane.Ours() && pane.Identity.UID == w.Record.Focus
			}
			switch {
			case focus && !n.Bool("focus"):
				n.Put("focus", edit.True())
			case !focus && n.Bool("focus"):
				n.Remove("focus")
			}
		}
	}
}

// warnOfAbsent names the declared panes that the session lacks.
func (e *exporter) warnOfAbsent() {
	present := slices.Collect(maps.Values(e.declared))
	for i, t := range e.source.Terminals {
		if !slices.Contains(present, i) {
			e.warn(fmt.Sprintf("ide.yml:%d:%d", t.Node.Line, t.Node.Column), "this pane is not in the session, so it is left out", "")
		}
	}
}
