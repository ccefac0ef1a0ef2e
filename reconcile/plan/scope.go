package plan

import (
	"slices"

	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// declaredScope returns the agent's scope in ide.yml. declared is false for a nil agent, and for one that was removed
// from the file. A worker offers a removed agent without a scope, so there an empty scope is never trusted.
func (a *agent) declaredScope() (scope schema.Scope, declared bool) {
	if a == nil || a.leaf == nil {
		return nil, false
	}
	return a.leaf.Scope, a.offered == nil || len(a.leaf.Scope) > 0 || a.offered.Unfit == ""
}

// syncScope records an edit of the agent's scope in the open attempt of t.
func (p *planner) syncScope(t *schema.Task) {
	attempt := t.LastAttempt()
	if p.Fleet.Worker != "" || attempt.Outcome != "" || attempt.Agent.Incarnation == "" {
		return
	}
	scope, declared := p.agentFor(attempt.Agent).declaredScope()
	if declared && !slices.Equal(scope, attempt.Scope) {
		op := store.Op{Kind: store.OpSetScope, ID: t.ID, Attempt: attempt.Number, Scope: scope}
		p.First = append(p.First, ChangeTask{Step: upkeep(t.ID), Op: op})
	}
}

// mergeScope is the scope that the merge queue enforces for attempt: its agent's declared scope, or else the recorded one.
func (p *planner) mergeScope(attempt schema.Attempt) schema.Scope {
	owner := p.agentAt(attempt)
	scope, declared := owner.declaredScope()
	if declared && (owner.ID == attempt.Agent.ID || len(attempt.Scope) == 0) {
		return scope
	}
	if pane := p.Config.PaneOf(attempt.Agent.Name, attempt.Agent.ID); len(pane.Scope) > 0 {
		return pane.Scope
	}
	return attempt.Scope
}
