package tui

import (
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
)

// reaching goes to an agent's pane or, as a worker's agent has none here, sends it a message.
func (m *model) reaching(root string, a plan.Agent, help string) binding {
	if a.Host == "" {
		return binding{"enter", "go to pane", help, func() { m.jump(root, a.PaneID) }}
	}
	type result struct {
		sent reconcile.Sent
		err  error
	}
	var ask func(text string)
	send := func(text string) {
		later(m, func() result {
			sent, err := reconcile.Send(m.ctx, root, a.ID, plan.Message{Text: text}, reconcile.ReceiptPatience, nil)
			return result{sent, err}
		}, func(r result) {
			switch m.report(r.err); {
			case r.err == nil:
				m.tell("The message to " + a.Name + " is " + r.sent.Status + ".")
			case m.prompt == nil && text != "":
				ask(text)
			}
		})
	}
	ask = func(text string) { m.ask("To "+a.Name+", on "+a.Host+":", text, send) }
	return binding{"enter", "message", "send the agent a message, as its pane is on another machine", func() { ask("") }}
}
