package sim

import (
	"slices"

	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// These are the gates as the manual gives them, on the truth. A stage is a milestone or,
// under any other name, the mission as a whole.

func (w *world) tasksOf(stage string) []*task {
	return slices.DeleteFunc(slices.Clone(w.tasks), func(t *task) bool { return !w.needed(t) || w.rank(t.milestone) != w.rank(stage) })
}

func (w *world) assertionsOf(stage string) []*assertion {
	tasks := w.tasksOf(stage)
	return slices.DeleteFunc(slices.Clone(w.assertions), func(a *assertion) bool {
		return w.rank(stage) < len(w.milestones) && find(tasks, func(t *task) bool { return slices.Contains(t.fulfills, a.id) }) == nil
	})
}

// vouchedFor reports whether the last verdict is a pass that counts.
func (w *world) vouchedFor(a *assertion) bool {
	own := find(w.tasks, func(t *task) bool {
		return t.finished > 0 && t.author == a.word.by && slices.Contains(t.fulfills, a.id)
	})
	return a.word.status == schema.Passing && a.word.check == a.check && (a.check != "" || own == nil || !w.hasValidator())
}

// checkBehind requires that the first so many milestones are done, and have cause to be.
func (w *world) checkBehind(count int, what string) {
	for _, m := range w.milestones[:count] {
		if m.overridden {
			continue
		}
		w.require(m.closed && find(w.tasksOf(m.id), unfinished) == nil, "%s before %s is done", what, m.id)
		for _, a := range w.assertionsOf(m.id) {
			w.require(w.vouchedFor(a), "%s while %s of %s does not pass", what, a.id, m.id)
		}
	}
}

// checkJudgeable requires that a stage's turn has come, and that its work is over.
func (w *world) checkJudgeable(stage, what string) {
	w.require(w.mode(schema.DispatchMissions) && !w.planning && w.exam() == nil && w.broken == "", "%s, though nothing is to be judged", what)
	w.checkBehind(w.rank(stage), what)
	for _, t := range w.tasksOf(stage) {
		w.require(t.finished > 0 && t.tidied, "%s before task %s and its after_run are done", what, t.id)
	}
}

// checkEnd requires all that ending a stage rests on.
func (w *world) checkEnd(stage string) {
	what, last := stage+" ends", w.rank(stage) == len(w.milestones)
	w.checkJudgeable(stage, what)
	w.require(last || len(w.tasksOf(stage)) > 0, "%s with no tasks", what)
	for _, a := range w.assertionsOf(stage) {
		if w.require(w.vouchedFor(a), "%s while %s does not pass", what, a.id); a.check == "" {
			continue
		}
		later := find(w.tasks, func(t *task) bool { return w.needed(t) && t.finished > a.run.era })
		w.require(a.run.passed && later == nil, "%s, but the check of %s has not passed on the work as it is", what, a.id)
		w.require(a.run.final || !last, "%s without the check of %s being run again", what, a.id)
		w.require(a.defects == 0, "%s while %s is broken", what, a.id)
	}
}

func (w *world) judgeMove(op store.MissionOp) {
	switch status := *op.Fields.Status; {
	case op.Kind == store.OpUpdateMission && status == string(schema.Complete):
		w.checkEnd("mission")
	case op.Kind == store.OpUpdateMilestone:
		w.require(w.mode(schema.DispatchMissions) && !w.milestones[w.rank(op.ID)].overridden, "%s is not the loop's to change", op.ID)
		if status == string(schema.Passed) {
			w.checkEnd(op.ID)
		}
	case op.Kind == store.OpUpdateGoal && status == string(schema.Done):
		w.require(!w.hasWork(op.ID), "goal %s ends before its tasks", op.ID)
	}
}

func (w *world) hasWork(goal string) bool {
	return find(w.tasks, func(t *task) bool { return t.goal == goal && t.finished == 0 }) != nil
}
