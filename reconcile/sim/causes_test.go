package sim

import (
	"slices"
	"strings"
	"time"

	"tmux-ide/reconcile/job"
	"tmux-ide/reconcile/plan"
	"tmux-ide/reconcile/prompt"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// cause is a true reason to wait for a person.
type cause struct {
	kind string
	// The wait that names it has this target, if one is given, and says all of this.
	target string
	says   []string
	help   func() // what the wait tells the person to do
}

func (c cause) names(wait plan.Wait) bool {
	return (c.target == "" || c.target == wait.Target) && wait.Remedy != "" &&
		!slices.ContainsFunc(c.says, func(words string) bool { return !strings.Contains(wait.Reason, words) })
}

func (w *world) causes() (causes []cause) {
	add := func(kind, target string, help func(), says ...string) {
		causes = append(causes, cause{kind, target, says, help})
	}
	duty := func(d prompt.Duty, target string, nobody bool, byHand func()) {
		if nobody {
			add("no agent for "+string(d.Kind), target, byHand, "no agent is declared")
		} else if w.neglected(d.Name()) {
			add("neglected "+string(d.Kind), target, w.reconcile, "did not see to it")
		}
	}
	for _, p := range w.server.panes {
		if p.process.resume != nil && !p.process.gone {
			add("blocked agent", p.Identity.Name, p.process.resume, "it is blocked")
		}
	}
	if w.planning {
		duty(prompt.Duty{Kind: prompt.Planning}, "mission", w.role("Lead") == "", func() {
			for w.plan(schema.AgentRef{}) {
			}
		})
	}
	for _, t := range w.tasks {
		if t.stuck {
			add("out of retries", t.id, func() { w.must(w.run(store.Op{Kind: store.OpReopen, ID: t.id})) }, "out of retries")
		}
		if g := w.goal(t.goal); g != nil && g.done && g.byHand {
			add("goal closed early", t.id, func() {
				w.must(w.runMission(store.MissionOp{Kind: store.OpUpdateGoal, ID: g.id, Fields: store.MissionFields{Status: new(string(schema.Todo))}}))
			}, "was closed without it")
		}
		if t.submitted != "" {
			alone := !slices.ContainsFunc(w.config.Terminals(), func(p schema.Pane) bool { return p.Title != t.author && p.Role != schema.RoleResearcher })
			duty(prompt.Duty{Kind: prompt.Review, ID: t.id}, t.id, alone, func() { w.review(schema.AgentRef{}, t) })
		}
		if later := w.laterNeed(t, t.milestone); later != nil && t.finished == 0 {
			add("depends on a later milestone", t.milestone, func() {
				w.must(w.run(store.Op{Kind: store.OpUpdate, ID: t.id, Fields: store.Fields{DependsOn: []string{}}}))
			}, "task "+t.id, "depends on")
		}
	}
	for _, g := range w.goals {
		duty(prompt.Duty{Kind: prompt.Goal, ID: g.id}, g.id, false, nil)
	}
	for _, m := range w.milestones {
		if len(w.tasksOf(m.id)) == 0 {
			add("empty milestone", m.id, func() { w.closeMilestone(m) }, "it has no tasks")
		}
		duty(prompt.Duty{Kind: prompt.Validate, ID: m.id}, m.id, false, nil)
	}
	duty(prompt.Duty{Kind: prompt.Validate, ID: "mission"}, "mission", false, nil)
	if find(w.tasks, w.needed) == nil {
		add("empty mission", "mission", func() { w.addTask(w.anyMilestone()) }, "it has no tasks")
	}
	for _, a := range w.assertions {
		switch {
		case a.check != a.approved:
			add("changed check", "", func() { w.approveCheck(a) }, "the check of "+a.id)
		case a.word.status == schema.Blocked:
			add("blocked assertion", "", func() { w.mend(a) }, a.id+" is blocked")
		}
		if a.word.status == schema.Failing && len(w.remediations(a)) >= w.config.Orchestrator.MaxRemediations {
			add("out of remediations", "", func() { w.mend(a) }, a.id, "rounds of remediation")
		}
	}
	return causes
}

// neglected reports whether an agent that is still there has had the duty, or three have.
func (w *world) neglected(duty string) bool {
	return w.given[duty] >= 3 || find(w.server.panes, func(p *pane) bool { return !p.process.gone && slices.Contains(p.process.duties, duty) }) != nil
}

// reconcile is the command, after which no agent counts as asked for what it has dropped.
func (w *world) reconcile() {
	p, _ := w.think(plan.Intent{}, time.Now())
	for duty := range w.given {
		if slices.ContainsFunc(p.Agents, func(a plan.Agent) bool { return a.Duty == duty }) {
			continue
		}
		delete(w.given, duty)
		for _, pane := range w.server.panes {
			pane.process.duties = slices.DeleteFunc(pane.process.duties, func(had string) bool { return had == duty })
		}
	}
	w.loop.reset = true
	w.newEra()
}

// laterNeed is an unfinished task that t needs, and that follows the milestone.
func (w *world) laterNeed(t *task, milestone string) *task {
	for _, id := range t.dependsOn {
		switch need := w.task(id); {
		case need.finished > 0:
		case need.milestone != "" && w.rank(need.milestone) > w.rank(milestone):
			return need
		case w.laterNeed(need, milestone) != nil:
			return w.laterNeed(need, milestone)
		}
	}
	return nil
}

func (w *world) approveCheck(a *assertion) {
	w.log("person: approves the check of %s", a.id)
	a.approved = a.check
	w.newEra()
}

// mend is a person's own work on an assertion, and the command that asks for another look.
func (w *world) mend(a *assertion) {
	if a.defects = 0; a.check == "" {
		w.must(w.assert(schema.AgentRef{}, a, schema.Pending))
		return
	}
	contract, _, err := w.store.Contract()
	w.must(err)
	declared, _ := contract.Find(a.id)
	w.must(w.runMission(job.Result{}.Verdict(declared)))
	w.newEra()
}
