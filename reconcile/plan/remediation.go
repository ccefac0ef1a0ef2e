package plan

import (
	"fmt"
	"slices"

	"tmux-ide/observe/journal"
	"tmux-ide/reconcile/prompt"
	"tmux-ide/schema"
	"tmux-ide/schema/progress"
	"tmux-ide/schema/store"
)

// remediate makes a task for each failing assertion that has none, and reports whether it did.
func (p *planner) remediate(stage *progress.Stage, basis checkBasis) (made bool) {
	limit := p.Config.Orchestrator.MaxRemediations
	for _, a := range stage.Assertions {
		inHand := slices.ContainsFunc(a.Claims, func(t *schema.Task) bool { return slices.Contains(stage.Open, t) })
		if inHand || finding(a) != schema.Failing || a.Check != "" && !p.vouched(a, stage, basis.digest) || p.awaitRemediation(a, stage) {
			continue
		}
		if a.Rounds() >= limit {
			verb := "validate assert " + a.ID + " --status pending"
			if a.Check != "" {
				verb = "validate run " + a.ID
			}
			fix := "fix it"
			if basis.commit != "" {
				fix = "commit a fix to " + p.Repo.Target
			}
			p.needsPerson("rounds "+a.ID+" "+basis.digest, Wait{
				Subject: SubjectMission, Target: stage.Name(), Reason: fmt.Sprintf("%s, after %d rounds of remediation", a, a.Rounds()),
				Remedy: fix + " and run tmux-ide " + verb + ", or create a task that fulfils it",
			})
			continue
		}
		if basis.unconfirmed || !p.mayAssign(Wait{Subject: SubjectMission, Target: verdictTarget(a.ID)}) {
			continue
		}
		if a.Check == "" {
			p.First = append(p.First, p.failureNote(a, stage, basis.digest)...)
		}
		event := inStage(journal.Event{Type: journal.Remediation, AssertionID: a.ID, Message: "A task is to fix " + a.ID + ", which is failing"}, stage)
		op := store.Op{Kind: store.OpCreate, Fields: prompt.Remediation(a, event.MilestoneID, limit)}
		made = p.act(CreateTask{Step{KindRemediate, a.ID, a.String()}, op, Note{Event: event}}) || made
	}
	return made
}

// awaitRemediation waits for one that is open in another stage, and reports whether there
// is one. From a milestone that is locked, it is brought forward.
func (p *planner) awaitRemediation(a *progress.Standing, stage *progress.Stage) bool {
	i := slices.IndexFunc(a.Claims, func(t *schema.Task) bool { return t.Tagged(schema.TagRemediation) && t.Status != schema.Done })
	if i < 0 {
		return false
	}
	t := a.Claims[i]
	reason := fmt.Sprintf("%s, and task %s is to fix it", a, t.ID)
	if at, gated := p.progress.StageOf(t); gated && at > p.current {
		op := store.Op{Kind: store.OpUpdate, ID: t.ID, Fields: store.Fields{Milestone: &stage.Milestone.ID}}
		p.act(ChangeTask{Step{KindUpdateTask, t.ID, "it moves to " + stage.Name() + ": " + reason}, op})
	} else {
		p.wait(Wait{Subject: SubjectMission, Target: stage.Name(), Reason: reason})
	}
	return true
}

// failureNote journals a validator's verdict, as that of a check is when it comes.
func (p *planner) failureNote(a *progress.Standing, stage *progress.Stage, basis string) []Action {
	key := "failed " + a.ID
	if p.mark(key) == basis {
		return nil
	}
	event := inStage(journal.Event{Type: journal.ValidationFailed, AssertionID: a.ID, Agent: string(a.Verdict.VerifiedBy), Message: a.String()}, stage)
	return []Action{Note{Step: upkeep(a.ID), Marks: marks(key, basis), Event: event}}
}
