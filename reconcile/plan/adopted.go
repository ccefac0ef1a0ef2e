package plan

import "tmux-ide/observe"

// LabelBorders has the borders of a window that is not ours show our labels.
type LabelBorders struct {
	Step
	Window string
}

// planAdopted only watches: no pane of such a session is made, moved or restarted, and
// nothing is typed into one but what someone sends.
func (p *planner) planAdopted() {
	if p.Session == nil {
		return
	}
	for _, w := range p.Session.Windows {
		if w.Record.Name == "" {
			p.keep(LabelBorders{upkeep(w.Name), w.ID})
		}
	}
	p.findAgents()
	p.planHealth()
	p.planMessages()
	p.planRecords()
	for pane := range p.Session.Panes() {
		label := ""
		if pane.Ours() {
			label = p.label(pane)
		}
		if label != pane.Label && (pane.Window.Record.Name == "" || pane.Window.Record.Name == p.Root) {
			p.keep(SetOption{upkeep(pane.ID), pane.ID, observe.OptionLabel, label})
		}
	}
}
