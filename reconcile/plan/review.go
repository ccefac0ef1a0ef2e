package plan

import (
	"cmp"
	"slices"

	"tmux-ide/observe/journal"
	"tmux-ide/reconcile/prompt"
	"tmux-ide/schema"
)

// submitted reports whether a task waits for a reviewer. One that was put in review
// with no policy asking for it waits for a person.
func (p *planner) submitted(t *schema.Task) bool {
	return t.Status == schema.Review && t.WaitingFor != schema.GateHuman && t.WaitingFor != schema.GateLanding &&
		(t.LastAttempt().Submits != "" || t.Owes(p.Config.Orchestrator.Review) == schema.SubmitsWork)
}

// askReviewer finds anyone but the author: a validator, else an agent that is there to
// review, else a teammate or the lead.
func (p *planner) askReviewer(t *schema.Task) {
	attempt := t.LastAttempt()
	author := cmp.Or(attempt.Agent.Name, t.Assignee)
	other := func(fits func(*leaf) bool) func(*leaf) bool {
		return func(l *leaf) bool { return fits(l) && l.name != author && (l.uid == "" || l.uid != attempt.Agent.ID) }
	}
	reviews := func(l *leaf) bool {
		return l.Skill == "reviewer" || slices.Contains(l.Specialty, "review") || slices.Contains(l.Specialty, "reviewer")
	}
	reason := "it waits for approval"
	if attempt.Submits == schema.SubmitsPlan {
		reason = "its plan waits for approval"
	}
	p.duties = append(p.duties, duty{
		Duty: prompt.Duty{Kind: prompt.Review, ID: t.ID}, round: AttemptKey(t),
		event: journal.Event{Type: journal.ReviewDispatch, TaskID: t.ID, Attempt: attempt.Number},
		wait:  Wait{Subject: SubjectTask, Target: t.ID, Reason: reason, Remedy: reviewRemedy(t)},
		tiers: []func(*leaf) bool{other(hasRole(schema.RoleValidator)), other(reviews), other(p.takesTasks), other(p.isLead)},
	})
}

func reviewRemedy(t *schema.Task) string {
	return "run tmux-ide task approve " + t.ID + ", or tmux-ide task reject " + t.ID + " --reason"
}
