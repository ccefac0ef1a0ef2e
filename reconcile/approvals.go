package reconcile

import (
	"cmp"
	"path/filepath"

	"tmux-ide/reconcile/approval"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema/state"
)

// classify returns what may take effect. A dry run waits for the origin of every item, or it
// would show all that is new as pending.
func (l *Loop) classify(running bool, intent plan.Intent) plan.Approvals {
	if state.Adopted(l.root) {
		return plan.Approvals{}
	}
	return l.approvals.Classify(l.approvalInput(running), intent.DryRun)
}

func (l *Loop) approvalInput(running bool) approval.Input {
	in := approval.Input{
		Desired:      l.source.desired(l.source.config),
		ConfigPath:   cmp.Or(l.source.file.Path, filepath.Join(l.root, "ide.yml")),
		ConfigValid:  l.source.check() == nil,
		SkipWork:     !running,
		FromRevision: l.source.fromRevision,
	}
	if l.link.home == "" { // a worker's tasks are approved on the controller
		in.Desired.Board = l.board()
	}
	return in
}

// saveApprovals writes the last good ide.yml second: until the approvals are migrated, its file holds them.
func (l *Loop) saveApprovals() error {
	if err := l.approvals.Save(); err != nil {
		return err
	}
	return l.source.save()
}

// isAgent reports whether a request comes from a running agent, which approves nothing.
func (l *Loop) isAgent(incarnation string) bool {
	for pane := range l.session.Panes() {
		if pane.IsAgent() && pane.Running() && pane.Run.Incarnation == incarnation {
			return true
		}
	}
	return false
}
