package sim

import (
	"cmp"
	"slices"
	"strings"

	"tmux-ide/reconcile/prompt"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// doTask is the end of a turn on a task.
func (w *world) doTask(p *process, t *task) {
	op := store.Op{Kind: store.OpDone, ID: t.id, By: p.AgentRef}
	if w.chance(0.06) {
		op.Fields = store.Fields{Summary: new("It was easy."), Issues: []string{"A loose end of " + t.id}}
	}
	switch {
	case p.exec && w.chance(0.7): // its exit status speaks for it
	case w.trouble(0.08):
		if t.holder == p {
			_ = w.run(store.Op{Kind: store.OpFail, ID: t.id, By: p.AgentRef, Reason: "it is too hard"})
		}
	case !p.exec && w.trouble(0.05): // something that it has left running reports, whatever becomes of the agent
		p.sulks = 2
		w.after(w.seconds(30, 300), func() { _ = w.run(op) })
	default:
		_ = w.run(op)
		if w.trouble(0.08) {
			w.after(w.seconds(0, 60), func() { _ = w.run(op) })
		}
		if t.submitted != "" && t.author == p.Name && w.trouble(0.2) {
			_ = w.run(store.Op{Kind: store.OpApprove, ID: t.id, By: p.AgentRef})
		}
		if len(t.fulfills) > 0 && w.trouble(0.1) {
			_ = w.assert(p.AgentRef, w.assertion(t.fulfills[0]), schema.Passing)
		}
	}
	w.rest(p)
}

// doDuty is the end of a turn on a duty. An agent waits for a broken file to be mended.
func (w *world) doDuty(p *process, duty prompt.Duty) {
	more := w.broken != ""
	switch {
	case more:
	case duty.Kind == prompt.Planning:
		more = w.plan(p.AgentRef)
	case duty.Kind == prompt.Review:
		w.review(p.AgentRef, w.task(duty.ID))
	case duty.Kind == prompt.Validate:
		more = w.validate(p, duty.ID)
	case duty.Kind == prompt.Goal:
		more = w.pursue(p, w.goal(duty.ID))
	}
	if more {
		w.work(p, duty.Name())
	} else {
		w.rest(p)
	}
}

// These take one step, and report whether another follows.

func (w *world) plan(by schema.AgentRef) bool {
	if !w.drafted {
		w.draft()
	} else if w.planning {
		w.must(w.runMission(store.MissionOp{Kind: store.OpCompletePlan, By: by}))
	}
	return w.planning
}

func (w *world) review(by schema.AgentRef, t *task) {
	op := store.Op{Kind: store.OpApprove, ID: t.id, By: by}
	if w.trouble(0.2) {
		op.Kind, op.Reason = store.OpReject, "it lacks tests"
	}
	if t.submitted != "" && t.author != by.Name {
		w.must(w.run(op))
	}
}

// validate goes by what `tmux-ide dispatch` would list.
func (w *world) validate(p *process, stage string) bool {
	line := prompt.Duty{Kind: prompt.Validate, ID: stage}.Line(w.store.Load(), w.config)
	pending := slices.DeleteFunc(slices.Clone(w.assertions), func(a *assertion) bool { return !strings.Contains(line, a.id) })
	for i, a := range pending {
		status := schema.Passing
		if w.trouble(0.05) {
			status = schema.Blocked
		} else if a.defects > 0 {
			status = schema.Failing
		}
		if w.must(w.assert(p.AgentRef, a, status)); i < len(pending)-1 && w.chance(0.5) {
			return true
		}
	}
	return false
}

func (w *world) assert(by schema.AgentRef, a *assertion, status schema.Finding) error {
	return w.runMission(store.MissionOp{Kind: store.OpAssert, ID: a.id, By: by, Fields: store.MissionFields{Status: new(string(status)), Evidence: new("I tried it.")}})
}

// pursue claims a goal's tasks one by one and reports them. If those that are left
// cannot be claimed it gives up, or calls the goal done all the same.
func (w *world) pursue(p *process, g *goal) bool {
	left := false
	for _, t := range w.tasks {
		switch {
		case t.goal != g.id || t.finished > 0 || t.submitted != "":
		case t.holder == p:
			w.must(w.run(store.Op{Kind: store.OpDone, ID: t.id, By: p.AgentRef}))
			return true
		default:
			left = true
		}
	}
	for _, t := range w.tasks {
		if t.goal == g.id && t.finished == 0 && t.submitted == "" && w.run(store.Op{Kind: store.OpClaim, ID: t.id, By: p.AgentRef, Agent: p.AgentRef}) == nil {
			w.require(cmp.Or(t.holder, p) == p, "%s has claimed task %s, which is another's", p.Name, t.id)
			t.holder = p
			return true
		}
	}
	if (!left || w.trouble(0.2)) && !g.done {
		w.must(w.runMission(store.MissionOp{Kind: store.OpUpdateGoal, ID: g.id, By: p.AgentRef, Fields: store.MissionFields{Status: new(string(schema.Done))}}))
	}
	return false
}
