package sim

import (
	"slices"

	"tmux-ide/observe"
	"tmux-ide/reconcile/job"
	"tmux-ide/reconcile/plan"
	"tmux-ide/reconcile/prompt"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// judge holds a plan against the truth, at the moment that it is made.
func (w *world) judge(p *plan.Plan, board *schema.Board) {
	for _, file := range board.Tasks {
		w.require((file.Status == schema.Done) == (w.task(file.ID).finished > 0), "task %s is %s in its file, which is not the truth", file.ID, file.Status)
	}
	for _, wait := range p.Waiting {
		w.require(wait.Reason != "", "%s waits for no reason", wait.Name())
		if wait.Urgent {
			w.require(slices.ContainsFunc(w.causes(), func(c cause) bool { return c.names(wait) }), "false alarm: %s: %s", wait.Name(), wait.Reason)
		}
	}
	for _, action := range p.Actions {
		switch a := action.(type) {
		case plan.Dispatch:
			w.judgeDispatch(a)
		case plan.Assign:
			w.judgeAssign(a)
		case plan.StartJob:
			w.judgeJob(a)
		case plan.ChangeTask:
			w.judgeChange(a.Op)
		case plan.CreateTask:
			w.judgeCreate(a)
		case plan.ChangeMission:
			w.judgeMove(a.Op)
		}
	}
}

// accept is the moment that an agent is told of new work.
func (w *world) accept(p *process, work string) {
	w.log("%s gets %s", p.Name, work)
	other := find(w.tasks, func(t *task) bool { return t.holder == p })
	w.require(other == nil, "%s gets %s while it has a task", p.Name, work)
	if duty, ok := prompt.ParseDuty(work); ok {
		p.duties, w.seen[string(duty.Kind)] = append(p.duties, work), true
		w.given[work]++
		return
	}
	t := w.task(work)
	w.require(t.holder == nil, "task %s is held by two agents", t.id)
	w.require(t.prepared || w.config.Orchestrator.BeforeRun == "", "task %s is sent before its before_run has passed", t.id)
	w.require(p.role == schema.RoleTeammate || p.role == schema.RoleResearcher && t.aside, "task %s goes to the %s", t.id, p.role)
	t.holder, t.author = p, p.Name
}

func (w *world) judgeDispatch(a plan.Dispatch) {
	t := w.task(a.Task)
	w.require(t.finished == 0 && t.submitted == "" && !t.stuck, "task %s is dispatched, but is not to do", t.id)
	if a.Attempt > 0 || t.aside {
		return // it has passed the gates before, or has none
	}
	w.require(!w.mode(schema.DispatchGoals) && !w.planning, "task %s is dispatched, though none is to be", t.id)
	for _, id := range t.dependsOn {
		w.require(w.task(id).finished > 0, "task %s is dispatched before %s, which it depends on", t.id, id)
	}
	if w.mode(schema.DispatchMissions) && t.milestone != "" {
		w.checkBehind(w.rank(t.milestone), "task "+t.id+" is dispatched")
	}
}

func (w *world) judgeAssign(a plan.Assign) {
	const most = 3
	name := a.Duty.Name()
	switch a.Duty.Kind {
	case prompt.Review:
		t := w.task(a.Duty.ID)
		w.require(t.submitted != "" && t.author != a.Agent.Name, "%s is to review task %s, which is its own or not handed in", a.Agent.Name, t.id)
	case prompt.Validate:
		w.require(a.Agent.Name == "Val" || !w.hasValidator(), "%s is to validate in the validator's place", a.Agent.Name)
		w.checkJudgeable(a.Duty.ID, name+" is given")
		w.asked[name]++
		w.require(w.asked[name] <= most, "%s is given again and again", name)
	case prompt.Goal:
		w.require(w.role(a.Agent.Name) == schema.RoleTeammate, "%s goes to %s", name, a.Agent.Name)
	}
}

func (w *world) role(name string) schema.Role {
	for _, pane := range w.config.Terminals() {
		if pane.Title == name {
			return pane.Role
		}
	}
	return ""
}

func (w *world) hasValidator() bool { return w.role("Val") != "" }

func (w *world) judgeJob(start plan.StartJob) {
	shell := start.Work.(job.Shell)
	a := w.assertion(shell.Env["TMUX_IDE_ASSERTION"])
	if a == nil {
		return
	}
	what := "the check of " + a.id + " is run for " + start.Target
	w.require(shell.Command == a.approved, "%s, but is not approved", what)
	w.checkJudgeable(start.Target, what)
	w.asked[what]++
	w.require(w.asked[what] == 1, "%s again, though nothing has changed", what)
}

// judgeChange sees that no task is taken from an agent that is at work on it.
func (w *world) judgeChange(op store.Op) {
	if p := w.task(op.ID).holder; p != nil && op.Kind != store.OpUpdate {
		w.require(p.state == observe.Idle && op.Kind != store.OpDone, "task %s is taken from %s, who is %s", op.ID, p.Name, p.state)
	}
}

func (w *world) judgeCreate(create plan.CreateTask) {
	if create.Kind != plan.KindRemediate {
		return
	}
	a := w.assertion(create.Target)
	w.require(a.word.status == schema.Failing && (a.check == "" || a.run.era > 0 && !a.run.passed), "%s is remediated, but has not failed", a.id)
	rounds := w.remediations(a)
	w.require(find(rounds, func(t *task) bool { return t.finished > a.word.era }) == nil, "%s is remediated again before it is judged again", a.id)
	w.require(len(rounds) < w.config.Orchestrator.MaxRemediations, "%s is remediated more often than max_remediations", a.id)
	w.require(find(rounds, unfinished) == nil, "%s gets a second open remediation", a.id)
}

func (w *world) remediations(a *assertion) []*task {
	return slices.DeleteFunc(slices.Clone(w.tasks), func(t *task) bool { return !t.remediation || !slices.Contains(t.fulfills, a.id) })
}

func unfinished(t *task) bool { return t.finished == 0 }
