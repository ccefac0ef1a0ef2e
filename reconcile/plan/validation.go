package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"tmux-ide/observe/journal"
	"tmux-ide/reconcile/prompt"
	"tmux-ide/schema"
	"tmux-ide/schema/progress"
	"tmux-ide/schema/redact"
	"tmux-ide/schema/state"
)

// judge does what the current stage needs next, and returns the phase that it is in:
// its tasks first, then its checks, then the validator.
func (p *planner) judge(stage *progress.Stage) schema.Phase {
	wait := Wait{Subject: SubjectMission, Target: stage.Name(), Reason: stage.Obstacle()}
	p.readCheckMarks()
	if p.Approvals.ContractChanges != nil {
		wait := Wait{Subject: SubjectMission, Target: stage.Name(), Reason: strings.Join(p.Approvals.ContractChanges, "; "), Remedy: "if that is right, run tmux-ide reconcile"}
		p.needsPerson("exam "+state.Digest(p.Approvals.ContractChanges...), wait)
	}
	if id, reason, remedy := p.progress.Deadlock(p.current); id != "" {
		wait.Reason, wait.Remedy = reason, remedy
		p.needsPerson("deadlock "+id, wait)
		return schema.Active
	}
	_, total := p.progress.Count()
	switch unknown, settling := p.unknownTask(), slices.IndexFunc(p.settling, p.progress.Counts); {
	case slices.ContainsFunc(stage.Open, func(t *schema.Task) bool { return !t.Tagged(schema.TagRemediation) }):
	case stage.Milestone != nil && len(stage.Tasks) == 0 || total == 0 && stage.Milestone == nil:
		wait.Reason, wait.Remedy = "it has no tasks", "create some"
		if stage.Milestone != nil {
			wait.Remedy += " with --milestone " + stage.Name() + ", or run tmux-ide milestone update " + stage.Name() + " -s done"
		}
	case unknown != "":
		wait.Reason, wait.Remedy = "task "+unknown+" may be part of it, and "+p.Board.Held[unknown].Reason, p.Board.Held[unknown].Remedy
	case settling >= 0:
		wait.Reason = "task " + p.settling[settling].ID + " has just been finished"
	case len(stage.Open) == 0:
		return p.validate(stage)
	default:
		if basis, known := p.resolveBasis(stage); known {
			p.remediate(stage, basis) // the validator may find more while the first is being fixed
		}
	}
	p.wait(wait)
	return schema.Active
}

// unknownTask is one whose file does not tell which milestone it belongs to.
func (p *planner) unknownTask() string {
	for _, id := range slices.Sorted(maps.Keys(p.Board.Held)) {
		if p.Board.Held[id].Kind == schema.HoldUnreadable {
			return id
		}
	}
	return ""
}

// validate judges a stage whose tasks are done.
func (p *planner) validate(stage *progress.Stage) schema.Phase {
	if p.Approvals.ContractChanges != nil {
		return schema.Validating
	}
	basis, known := p.resolveBasis(stage)
	if !known || !p.runChecks(stage, basis) {
		return schema.Validating
	}
	if p.remediate(stage, basis) {
		return schema.Active
	}
	for _, a := range stage.Unmet() {
		if a.Status == schema.Blocked {
			remedy := "clear the way, then run tmux-ide validate assert " + a.ID + " --status pending"
			p.needsPerson("blocked "+a.ID, Wait{Subject: SubjectMission, Target: stage.Name(), Reason: a.String(), Remedy: remedy})
		}
	}
	if pending := stage.ToVerify(); len(pending) > 0 && p.checkOutForValidator(stage, basis) {
		p.askValidator(stage, pending, basis.digest)
	}
	switch {
	case basis.unconfirmed:
		return schema.Validating
	case slices.ContainsFunc(stage.Assertions, func(a *progress.Standing) bool { return finding(a) != schema.Passing }):
		return schema.Validating
	case stage.Milestone == nil:
		return schema.Complete
	}
	return schema.Passed
}

// finding is what counts of an assertion, given that a check's verdict is vouched for.
func finding(a *progress.Standing) schema.Finding {
	if a.Check != "" {
		return a.Verdict.Status
	}
	return a.Status
}

// A check's verdict counts only while a mark vouches for it, since any agent can write
// the state file. So a verdict that was edited, or came from elsewhere, is checked again.
func checkMark(a *progress.Standing) string { return "check " + a.ID }

func (p *planner) readCheckMarks() {
	for _, a := range p.progress.Assertions {
		p.mark(checkMark(a))
	}
}

// voucher lets a pass count for one stage, so that the last runs every check again. A
// failure counts for all, so that the stage which it reopens does not give it a second try.
func voucher(a *progress.Standing, stage *progress.Stage, basis, status, evidence string) string {
	if status != string(schema.Passing) {
		return state.Digest(a.Digest(), basis, status, evidence)
	}
	return state.Digest(a.Digest(), basis, status, evidence, stage.Name())
}

func (p *planner) vouched(a *progress.Standing, stage *progress.Stage, basis string) bool {
	v := a.Verdict
	return v.VerifiedBy == schema.ByCheck && v.Digest == a.Digest() && p.mark(checkMark(a)) == voucher(a, stage, basis, string(v.Status), string(v.Evidence))
}

// runChecks runs them one at a time, as they may share a port or a database, and reports
// whether all have their verdicts.
func (p *planner) runChecks(stage *progress.Stage, basis checkBasis) bool {
	isDue := func(a *progress.Standing) bool { return a.Check != "" && !p.vouched(a, stage, basis.digest) }
	i := slices.IndexFunc(stage.Assertions, isDue)
	if i < 0 {
		return true
	}
	a := stage.Assertions[i]
	start := StartJob{
		Step: Step{KindCheck, stage.Name(), "the check of " + a.ID + ": " + redact.Command(a.Check)},
		Job:  checkJobPrefix + state.Digest(a.ID, a.Digest(), basis.digest, stage.Name()),
		Work: p.newCheckJob(a.Assertion, basis),
	}
	result, done := p.insist(start, checkoutWait(stage), time.Minute)
	if !done || basis.unconfirmed {
		return false
	}
	op := result.Verdict(a.Assertion)
	outcome, _, _ := strings.Cut(result.String(), "\n")
	event := journal.Event{Type: journal.CheckPassed, AssertionID: a.ID, DurationMs: result.Took.Milliseconds(), Message: fmt.Sprintf("%s is %s: its check ended with %s", a.ID, *op.Fields.Status, outcome)}
	if result.Failure != "" {
		event.Type = journal.ValidationFailed
	}
	event.Commit = result.Commit
	digest := voucher(a, stage, basis.digest, *op.Fields.Status, *op.Fields.Evidence)
	note := Note{Event: inStage(event, stage), Marks: marks(checkMark(a), digest)}
	p.act(ChangeMission{Step: Step{KindVerdict, a.ID, event.Message}, Op: op, Then: note})
	return false
}

func inStage(event journal.Event, stage *progress.Stage) journal.Event {
	if m := stage.Milestone; m != nil {
		event.MilestoneID, event.Title = m.ID, m.Title
	}
	return event
}

func (p *planner) askValidator(stage *progress.Stage, pending []*progress.Standing, basis string) {
	var described, verdicts []string
	for _, a := range stage.Assertions {
		if a.Verdict.Status == schema.Pending && !a.Verdict.VerifiedAt.IsZero() {
			verdicts = append(verdicts, a.Verdict.VerifiedAt.String()) // someone asks for another look
		}
	}
	for _, a := range pending {
		described = append(described, a.String())
	}
	impartial := func(l *leaf) bool {
		return p.takesTasks(l) && !slices.ContainsFunc(pending, func(a *progress.Standing) bool { return a.WrittenBy(l.name) })
	}
	p.duties = append(p.duties, duty{
		Duty: prompt.Duty{Kind: prompt.Validate, ID: stage.Name()}, round: state.Digest(append(verdicts, basis)...),
		event: inStage(journal.Event{Type: journal.ValidationDispatch}, stage),
		wait:  Wait{Subject: SubjectMission, Target: stage.Name(), Reason: progress.Some(described), Remedy: "run tmux-ide validate assert " + pending[0].ID + " --status passing, if it is"},
		tiers: []func(*leaf) bool{hasRole(schema.RoleValidator), impartial, p.takesTasks},
	})
}
