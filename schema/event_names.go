package schema

import "slices"

// EventTypes lists the types in the journal, so that filters can be checked.
var EventTypes = []string{
	"session_start", "session_end", "reconcile", "dispatch", "task.claimed", "completion", "retry", "task.released", "task.failed",
	"stall", "notify", "send", "attention", "error", "agent.blocked", "agent.finished", "webhook.test",
	"task.submitted", "task.plan_approved", "task.rejected", "task.returned", "work_kept", "push", "discovered_issue", "schedule",
	"planning", "goal_dispatch", "review_dispatch", "validation_dispatch",
	"coverage_gap", "goal_complete", "milestone_active", "milestone_validating", "milestone_complete", "check_passed",
	"validation_failed", "remediation", "mission_complete", "research_dispatch", "research_finding", "intake",
}

// notableEvents are those that are worth interrupting a person for.
var notableEvents = []string{"agent.blocked", "agent.finished", "attention", "task.failed", "milestone_complete", "mission_complete"}

// eventAliases holds the original's second names for events, of which it raised both.
var eventAliases = map[string]string{
	"task.dispatched": "dispatch", "task.claimed": "dispatch", "task.completed": "completion", "task.retried": "retry",
	"agent.stalled": "stall", "orchestrator.reconciled": "reconcile",
}

// retiredEvents are the original's, and have no counterpart.
var retiredEvents = []string{"agent_heartbeat", "task_created", "status_change", "agent.recovered"}

// Takes reports whether an outlet wants events of a type, and the name that it knows them by.
func (o Outlet) Takes(eventType string) (name string, wanted bool) {
	if len(o.Events) == 0 || slices.Contains(o.Events, eventType) {
		return eventType, true
	}
	if i := slices.IndexFunc(o.Events, func(name string) bool { return eventAliases[name] == eventType }); i >= 0 {
		return o.Events[i], true
	}
	return "", false
}
