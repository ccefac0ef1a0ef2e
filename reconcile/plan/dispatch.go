package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"tmux-ide/observe"
	"tmux-ide/schema"
)

func (p *planner) dispatching() bool { return p.switchedOff().Reason == "" }

// switchedOff says which setting stops all dispatch, if one does.
func (p *planner) switchedOff() Wait {
	switch o := p.Config.Orchestrator; {
	case !o.Enabled:
		return Wait{Reason: "the orchestrator is off", Remedy: "set orchestrator.enabled: true in ide.yml"}
	case !o.AutoDispatch:
		return Wait{Reason: "auto_dispatch is off", Remedy: "set orchestrator.auto_dispatch: true, or claim it by hand"}
	case p.Fleet.Deposed:
		return Wait{Reason: p.Fleet.Trouble, Remedy: "stop this session, and run tmux-ide join"}
	case o.DryRun:
		return Wait{Reason: "orchestrator.dry_run is on", Remedy: "remove it from ide.yml"}
	}
	return Wait{}
}

// planDispatch gives the most urgent tasks that are ready to the agents that are
// free, and says of every other open task what it waits for.
func (p *planner) planDispatch() {
	var ready []*schema.Task
	off := p.switchedOff()
	waitFor := func(id string, w Wait) {
		if w.Subject, w.Target = SubjectTask, id; p.Explain || w.Urgent {
			p.wait(w)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(p.Board.Held)) {
		held := p.Board.Held[id]
		waitFor(id, Wait{Reason: held.Reason, Remedy: held.Remedy})
	}
	for _, t := range p.Board.Tasks {
		if _, held := p.Board.Held[t.ID]; held || t.Status == schema.Done || t.Status == schema.InProgress || p.submitted(t) || handedIn(t) && t.WaitingFor == schema.GateLanding {
			continue
		}
		if w := cmp.Or(p.obstacle(t), off); w.Reason != "" {
			waitFor(t.ID, w)
		} else {
			ready = append(ready, t)
		}
	}
	slices.SortStableFunc(ready, func(a, b *schema.Task) int { return cmp.Compare(a.Priority, b.Priority) })
	// Work that was sent back goes first, before its worktree is put to another use.
	ready = slices.DeleteFunc(ready, func(t *schema.Task) bool {
		home := p.sentBackTo(t)
		if home == nil {
			return false
		}
		if a, w := p.firstFree([]*agent{home}, false); a != nil {
			p.dispatch(t, a, "it was sent back, and its work is in "+a.Name+"'s worktree")
		} else {
			home.submitted = cmp.Or(home.submitted, t.ID)
			waitFor(t.ID, w)
		}
		return true
	})

	// Tasks that want the same agents wait for the same reason.
	type want struct {
		assignee, specialty, lastAgent string
		lastOutcome                    schema.Outcome
		research                       bool
	}
	refused := map[want]Wait{}
	for _, t := range ready {
		key := want{t.Assignee, t.Specialty, t.LastAttempt().Agent.ID, t.LastAttempt().Outcome, t.Topic() != ""}
		w, known := refused[key]
		if !known {
			var a *agent
			if a, w = p.choose(t); a != nil {
				p.dispatch(t, a, fmt.Sprintf("%s is idle, and this is the most urgent task for it: %s", a.Name, t.Title))
				continue
			}
			refused[key] = w
		}
		waitFor(t.ID, w)
	}
}

// dispatch gives the agent the task, unless it needs a new conversation first.
func (p *planner) dispatch(t *schema.Task, a *agent, reason string) bool {
	if a.pane.Run.Worktree != "" && !p.mayUseGit(Wait{Subject: SubjectTask, Target: t.ID}) {
		return true
	}
	if p.freshen(a) {
		p.wait(Wait{Subject: SubjectTask, Target: t.ID, Reason: a.Name + " is starting a new conversation for it"})
		return true
	}
	action := Dispatch{Step: Step{KindDispatch, t.ID, reason}, Task: t.ID, Git: p.branchFor(t, a)}
	if action.ClaimOnly = p.Config.Orchestrator.BeforeRun != "" || action.Git.Branch != "" || a.offered != nil; action.Git.Branch != "" {
		action.Reason += "; on the branch " + action.Git.Branch
	}
	return p.send(a, action)
}

// send completes a Dispatch with what it needs of the agent.
func (p *planner) send(a *agent, action Dispatch) bool {
	action.Agent, action.Pane, action.Delivery = a.AgentRef, a.pane.ID, a.withTask()
	action.Digest = p.Board.ByID[action.Task].ContentDigest()
	action.Scope, _ = a.declaredScope()
	if a.isExec() && !action.ClaimOnly {
		if a.leaf == nil {
			return false
		}
		action.Exec = new(p.process(a.leaf))
	}
	if !p.act(action) {
		return false
	}
	a.task, a.spokenTo = action.Task, true
	return true
}

// withTask is the record of giving the agent a task.
func (a *agent) withTask() observe.Delivery {
	delivery := a.next()
	delivery.Tasks, delivery.Nudges, delivery.Duty = delivery.Tasks+1, 0, ""
	return delivery
}

// obstacle is what keeps a task from any agent.
func (p *planner) obstacle(t *schema.Task) Wait {
	if t.WaitingFor == schema.GateHuman {
		return Wait{Reason: "it " + forPerson(t), Remedy: "run tmux-ide task reopen " + t.ID + ", or tmux-ide task approve " + t.ID, Urgent: true}
	}
	if t.Status == schema.Review {
		return Wait{Reason: "it is in review", Remedy: reviewRemedy(t)}
	}
	if w := p.gate(t); w.Reason != "" {
		return w
	}
	if !p.Explain && slices.ContainsFunc(t.DependsOn, func(id string) bool { return !p.Board.Finished(id) }) {
		return Wait{Reason: "it depends on other tasks"}
	}
	if unmet := p.Board.Unmet(t); unmet != nil {
		described := make([]string, len(unmet))
		for i, id := range unmet {
			described[i] = id + " (" + p.standing(id) + ")"
		}
		remedy := "finish " + strings.Join(unmet, ", ")
		if slices.ContainsFunc(unmet, func(id string) bool { return p.Board.ByID[id] == nil }) {
			remedy = "restore what is missing, or run tmux-ide task edit " + t.ID + " --depends"
		}
		return Wait{Reason: "it depends on " + strings.Join(described, ", "), Remedy: remedy}
	}
	if !p.reached(t.RetryTime(p.now)) {
		due := t.NextRetryAt.In(p.now.Location()).Format(time.TimeOnly)
		reason := fmt.Sprintf("retry %d of %d is due at %s, after: %s", t.RetryCount, t.MaxRetries, due, t.LastError)
		if t.LastAttempt().Outcome == schema.OutcomeAborted {
			reason = fmt.Sprintf("it is tried again at %s, after: %s", due, t.DelayCause())
		}
		return Wait{Reason: reason, Remedy: "wait, or run tmux-ide task reopen " + t.ID}
	}
	return Wait{}
}

func (p *planner) standing(id string) string {
	if held, ok := p.Board.Held[id]; ok {
		return string(held.Kind)
	}
	if t := p.Board.ByID[id]; t != nil {
		return string(t.Status)
	}
	return "no such task"
}
