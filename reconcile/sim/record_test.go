package sim

import (
	"slices"

	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// record follows an operation that the store has accepted.
func (w *world) record(op store.Op) {
	t := w.task(op.ID)
	switch op.Kind {
	case store.OpDone:
		if t.finished == 0 && t.submitted == "" {
			w.require(t.holder == nil || op.By.Name == "" || t.holder.Incarnation == op.By.Incarnation, "%s has reported task %s, which is another's", op.By.Name, t.id)
			w.handIn(t, op.By.Name)
		}
	case store.OpApprove:
		w.require(op.By.Name != t.author, "%s has approved its own task %s", t.author, t.id)
		if t.submitted == schema.SubmitsWork {
			w.finish(t)
		}
		t.submitted, t.planned = "", true
	case store.OpReject, store.OpFail:
		t.holder, t.submitted, t.failures = nil, "", t.failures+1
		t.stuck = t.failures > t.maxRetries
	case store.OpRelease, store.OpAbort:
		t.holder = nil
	case store.OpReopen:
		t.holder, t.submitted, t.failures, t.stuck, t.finished = nil, "", 0, false, 0
		w.newEra()
	case store.OpUpdate:
		if op.Fields.Milestone != nil {
			t.milestone = *op.Fields.Milestone
			w.newEra()
		}
		if op.Fields.DependsOn != nil {
			t.dependsOn = op.Fields.DependsOn
		}
	}
}

// handIn has no author where the loop reports for an exec agent.
func (w *world) handIn(t *task, author string) {
	if t.holder, t.stuck = nil, false; author != "" {
		t.author = author
	}
	switch {
	case t.review == schema.ReviewWork:
		t.submitted = schema.SubmitsWork
	case t.review == schema.ReviewPlan && !t.planned:
		t.submitted = schema.SubmitsPlan
	default:
		w.finish(t)
	}
}

// finish is when work takes effect: it mends what it was to, and may break something else.
func (w *world) finish(t *task) {
	if t.finished, t.tidied = w.era+1, w.config.Orchestrator.AfterRun == ""; !w.needed(t) {
		return
	}
	w.newEra()
	for _, a := range w.assertions {
		switch {
		case t.remediation && slices.Contains(t.fulfills, a.id):
			a.defects = max(a.defects-1, 0)
		case w.trouble(0.04):
			a.defects++
			w.log("task %s breaks %s", t.id, a.id)
		}
	}
}

func (w *world) recordMission(op store.MissionOp) {
	byLoop := op.From != ""
	switch op.Kind {
	case store.OpCompletePlan:
		w.planning = false
	case store.OpUpdateMission:
		w.complete = *op.Fields.Status == string(schema.Complete)
	case store.OpUpdateGoal:
		g := w.goal(op.ID)
		g.done, g.byHand = *op.Fields.Status == string(schema.Done), !byLoop
	case store.OpUpdateMilestone:
		m, done := w.milestones[w.rank(op.ID)], *op.Fields.Status == string(schema.Passed)
		if m.closed, m.overridden = done && byLoop, done && !byLoop; !byLoop {
			w.newEra()
		}
	case store.OpAssert:
		a := w.assertion(op.ID)
		if a.word = (word{schema.Finding(*op.Fields.Status), op.By.Name, a.check, w.era}); op.Checked == "" || a.word.status != schema.Passing {
			w.newEra()
		}
	}
}
