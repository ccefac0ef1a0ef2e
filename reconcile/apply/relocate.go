package apply

import (
	"context"

	"tmux-ide/observe"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema/state"
	"tmux-ide/tmux"
)

// RelocateSession rewrites the options of session and its panes for the new root, so that their commands keep running.
// recreated means that the directory was copied and deleted, so agents in worktrees must restart in the copies.
func RelocateSession(ctx context.Context, runner tmux.Runner, session *observe.Session, relocation plan.Relocation, recreated bool) error {
	var lines []tmux.Line
	for pane := range session.Panes() {
		if !pane.Ours() {
			continue
		}
		identity, start := pane.Identity, pane.Run.Start
		identity.Project = state.Digest(relocation.To)
		start.Spool = relocation.TranslatePath(start.Spool)
		if identity.Widget == "" { // a widget shows the files of a fixed root, so it must restart
			start.Spec = relocation.TranslateDigest(start.Spec)
		}
		if recreated {
			start.Made = 0
		}
		lines = append(lines, tmux.Line{
			setOption(pane.ID, observe.OptionIdentity, observe.Encode(identity)),
			setOption(pane.ID, observe.OptionRun, observe.Encode(start)),
		})
	}
	record := session.Record
	record.Root = relocation.To
	lines = append(lines, tmux.Line{
		{"set-environment", "-t", session.ID, state.EnvRoot, record.Root},
		{"set-option", "-t", session.ID, observe.OptionSession, observe.Encode(record)},
	})
	results, err := runner.Run(ctx, lines...) // a pane's line fails only if the pane is gone
	if err != nil {
		return err
	}
	return results[len(results)-1].Err
}

// Relocate rewrites the directories of the conversations, so that they are resumed under the new root.
func (m *Memory) Relocate(relocation plan.Relocation) error {
	for agent, conversation := range m.Conversations {
		conversation.Dir = relocation.TranslatePath(conversation.Dir)
		m.Conversations[agent] = conversation
	}
	return m.save()
}
