package plan

import (
	"cmp"
	"fmt"
	"strings"

	"tmux-ide/observe/journal"
	"tmux-ide/reconcile/prompt"
	"tmux-ide/schema"
	"tmux-ide/schema/progress"
	"tmux-ide/schema/store"
)

// missionTarget is how steps and waits name the mission as a whole.
const missionTarget = "mission"

// orchestrating reports whether the loop may change the mission's files.
func (p *planner) orchestrating() bool {
	return p.Config.Orchestrator.Enabled && !p.Config.Orchestrator.DryRun && !p.Fleet.Deposed
}

// planMission keeps the statuses of the mission and its milestones true, and sees to
// whatever the current stage waits for.
func (p *planner) planMission() {
	mission := p.Board.Mission
	if p.Config.Orchestrator.DispatchMode != schema.DispatchMissions || mission == nil {
		return
	}
	p.progress = progress.Of(p.Board, p.Config)
	p.current = p.progress.Current()
	stage, last := p.progress.Stages[p.current], p.progress.Last()
	wait := Wait{Subject: SubjectMission, Target: stage.Name()}
	switch {
	case mission.Status == schema.Complete && (!mission.Verified || stage == last && last.Met()):
	case !p.orchestrating():
		off := p.switchedOff()
		p.wait(Wait{Subject: SubjectMission, Target: missionTarget, Reason: off.Reason, Remedy: off.Remedy})
	case mission.Status == schema.Planning:
		p.planPlanning()
	case len(p.Board.Unreadable) > 0:
		wait.Reason, wait.Remedy = strings.Join(p.Board.Unreadable, " and ")+" cannot be read", "fix what tmux-ide validate shows"
		p.wait(wait)
	case p.File.GitBusy:
		wait.Reason, wait.Remedy = "git is in mid-operation, so files may be missing", "finish or abort it"
		p.reached(p.now.Add(settleTime))
		p.retainIsolatedChecks()
		p.wait(wait)
	default:
		p.reportCoverage()
		p.advance(stage, p.judge(stage))
	}
}

func (p *planner) planPlanning() {
	d := duty{
		Duty: prompt.Duty{Kind: prompt.Planning}, round: p.missionKey(), event: journal.Event{Type: journal.Planning, Title: p.Board.Mission.Title},
		wait:  Wait{Subject: SubjectMission, Target: missionTarget, Reason: "it is being planned", Remedy: "create its milestones and tasks, then run tmux-ide mission plan-complete"},
		tiers: []func(*leaf) bool{p.isLead, hasRole(schema.RolePlanner)},
	}
	// Milestones that the lead has not been asked for mean that a person is planning.
	if len(p.Board.Mission.Milestones) > 0 && p.mark(d.markKey()) == "" && p.holderOf(d) == nil {
		p.wait(d.wait)
		return
	}
	p.duties = append(p.duties, d)
}

// missionKey tells one mission from the next.
func (p *planner) missionKey() string { return fmt.Sprint(p.Board.Mission.Created.UnixMilli()) }

// reportCoverage goes before the first dispatch, and holds up none: a gap is judged at the end.
func (p *planner) reportCoverage() {
	key, told := "coverage", p.missionKey()
	if _, total := p.progress.Count(); p.mark(key) == told && !p.Explain || total == 0 {
		return
	}
	gaps := p.progress.Coverage().Gaps()
	if gaps == nil {
		if p.mark(key) != told {
			p.keep(Note{Step: upkeep(missionTarget), Marks: marks(key, told)})
		}
		return
	}
	text := "Coverage gap: " + strings.Join(gaps, "; ")
	p.wait(Wait{Subject: SubjectMission, Target: "coverage", Reason: strings.Join(gaps, "; "), Remedy: "see tmux-ide validate coverage; an unclaimed assertion is validated at the end"})
	if p.mark(key) != told {
		p.First = append(p.First, Note{Step: upkeep(missionTarget), Marks: marks(key, told), Event: journal.Event{Type: journal.CoverageGap, Message: text}, Message: p.forLead(text)})
	}
}

// advance gives the current stage its phase, and what surrounds it the one that follows.
func (p *planner) advance(stage *progress.Stage, phase schema.Phase) {
	if stage.Milestone == nil {
		p.moveMission(phase)
		return
	}
	p.moveMission(schema.Active)
	for _, later := range p.progress.Stages[p.current+1 : len(p.progress.Stages)-1] {
		if !later.Behind() {
			p.moveMilestone(later, schema.Locked, "it follows "+stage.Name())
		}
	}
	reason := map[schema.Phase]string{
		schema.Active: "it is the first that is not done", schema.Validating: "its tasks are done", schema.Passed: "its tasks are done and its assertions pass",
	}[phase]
	if stage.Milestone.Status != schema.Locked && phase == schema.Active {
		reason = cmp.Or(stage.Obstacle(), reason)
	}
	p.moveMilestone(stage, phase, reason)
}

func (p *planner) moveMilestone(stage *progress.Stage, phase schema.Phase, reason string) {
	m := stage.Milestone
	if m.Status == phase {
		return
	}
	types := map[schema.Phase]journal.Type{schema.Active: journal.MilestoneActive, schema.Validating: journal.MilestoneValidating, schema.Passed: journal.MilestoneComplete}
	event := journal.Event{Type: types[phase], MilestoneID: m.ID, Title: m.Title, Message: fmt.Sprintf("Milestone %s (%s) is %s: %s", m.ID, m.Title, phase, reason)}
	op := store.MissionOp{Kind: store.OpUpdateMilestone, ID: m.ID, From: string(m.Status)}
	p.move(Step{KindMilestone, m.ID, fmt.Sprintf("it becomes %s: %s", phase, reason)}, op, phase, event)
}

func (p *planner) moveMission(phase schema.Phase) {
	m := p.Board.Mission
	if m.Status == phase {
		return
	}
	op, reason := store.MissionOp{Kind: store.OpUpdateMission, From: string(m.Status)}, "it has work to do"
	var event journal.Event
	switch phase {
	case schema.Validating:
		reason = "its tasks are done, and the whole contract is gone through"
	case schema.Complete:
		op.Record = p.missionRecord()
		reason = fmt.Sprintf("all its tasks (%d) are done and all its assertions (%d) pass", op.Record.TaskCount, len(p.progress.Assertions))
		event = journal.Event{Type: journal.MissionComplete, Title: m.Title, DurationMs: op.Record.WallClockMs, Message: "Mission " + m.Title + " is complete: " + reason}
	}
	p.move(Step{KindMission, missionTarget, fmt.Sprintf("it becomes %s: %s", phase, reason)}, op, phase, event)
}

func (p *planner) move(step Step, op store.MissionOp, phase schema.Phase, event journal.Event) {
	op.Created, op.Fields.Status = p.Board.Mission.Created, new(string(phase))
	action := ChangeMission{Step: step, Op: op, Then: Note{Event: event}}
	ends := phase == schema.Passed || phase == schema.Complete
	if ends {
		action.Then.Message, action.Checked = p.forLead(event.Message), p.Repo
	}
	if phase == schema.Complete && p.Config.Orchestrator.PullRequest && p.Board.Mission.Branch != "" {
		action.Then.Marks = marks(pullRequestMark, "1")
	}
	if p.act(action) && ends {
		p.keep(Alert{upkeep(step.Target), event.Message, p.humans(), true})
	}
}

func (p *planner) missionRecord() *schema.MissionRecord {
	m := p.Board.Mission
	done, total := p.progress.Count()
	began, agents := m.Created.Time, map[string]bool{}
	for _, stage := range p.progress.Stages {
		for _, t := range stage.Tasks {
			for _, attempt := range t.Attempts {
				// A mission that was written by hand has no date.
				if agents[attempt.Agent.Name] = true; m.Created.Unix() <= 0 && !attempt.Started.IsZero() && (began.Unix() <= 0 || attempt.Started.Before(began)) {
					began = attempt.Started
				}
			}
		}
	}
	delete(agents, "")
	record := &schema.MissionRecord{
		Title: m.Title, Status: schema.Complete, CompletedAt: schema.Stamp{Time: p.now}, TaskCount: done,
		CompletionRate: float64(done) / float64(max(total, 1)), AgentCount: len(agents), MilestonesCompleted: len(m.Milestones),
	}
	if began.Unix() > 0 {
		record.WallClockMs = p.now.Sub(began).Milliseconds()
	}
	return record
}
