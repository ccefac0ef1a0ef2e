package store

import (
	"regexp"
	"testing"

	"tmux-ide/schema"
	"tmux-ide/schema/progress"
)

func (p project) applyMission(op MissionOp) Changed {
	p.tb.Helper()
	changed, err := p.ApplyMission(op)
	must(p.tb, err)
	return changed
}

// setYear rewrites every time in a file, as if a wrong clock had written it.
func (p project) setYear(path, year string) {
	p.tb.Helper()
	p.write(path, regexp.MustCompile(`"\d{4}(-\d\d-\d\dT)`).ReplaceAllString(p.read(path), `"`+year+`$1`))
}

func TestMissionMembershipIgnoresClocks(t *testing.T) {
	for _, year := range []string{"2000", "2996"} {
		p := newProject(t)
		setMission := MissionOp{Kind: OpSetMission, Fields: MissionFields{Title: new("M")}}
		p.applyMission(setMission)
		for _, title := range []string{"Earlier", "Reopened", "Open"} {
			p.create(title)
		}
		p.do(Op{Kind: OpDone, ID: "001"})
		p.do(Op{Kind: OpDone, ID: "002"})
		p.applyMission(setMission)
		p.setYear(MissionFile, year)
		p.do(Op{Kind: OpReopen, ID: "002"})
		p.do(Op{Kind: OpDone, ID: "002"})
		p.do(Op{Kind: OpDone, ID: "003"})
		board := p.Load()
		for _, task := range board.Tasks {
			equal(t, task.Title+" predates the mission of "+year, board.Mission.Predates(task), task.ID == "001")
		}
	}
}

func TestMissionWithOnlySinceKeepsItsMembers(t *testing.T) {
	p := newProject(t)
	p.write(MissionFile, `{"title": "M", "since": "2020-01-01T00:00:00Z"}`)
	p.write(tasksDir+"/1.json", `{"id": 1, "title": "Before", "status": "done", "updated": "2019-01-01T00:00:00Z"}`)
	p.write(tasksDir+"/2.json", `{"id": 2, "title": "After", "status": "done", "updated": "2021-01-01T00:00:00Z"}`)
	p.applyMission(MissionOp{Kind: OpUpdateMission, Fields: MissionFields{Title: new("Renamed")}})
	board := p.Load()
	equal(t, "task 1 predates it", board.Mission.Predates(board.ByID["1"]), true)
	equal(t, "task 2 predates it", board.Mission.Predates(board.ByID["2"]), false)
}

func TestFailingVerdictExpiresWithoutClocks(t *testing.T) {
	for _, year := range []string{"2000", "2996"} {
		p := newProject(t)
		p.write(ContractFile, "- VAL-1: it works\n")
		finishTask := func() {
			task := p.do(Op{Kind: OpCreate, Fields: Fields{Title: new("T"), Fulfills: []string{"VAL-1"}}})
			p.do(Op{Kind: OpDone, ID: task.ID})
		}
		finishTask()
		p.applyMission(MissionOp{Kind: OpAssert, ID: "VAL-1", Fields: MissionFields{Status: new("failing")}})
		p.setYear(ValidationFile, year)
		equal(t, "status in "+year, progress.Of(p.Load(), nil).Assertions[0].Status, schema.Failing)
		finishTask()
		equal(t, "status after a fix in "+year, progress.Of(p.Load(), nil).Assertions[0].Status, schema.Pending)
	}
}

func TestRepeatedRequestCreatesOnce(t *testing.T) {
	p := newProject(t)
	for range 2 {
		for _, kind := range []MissionOpKind{OpSetMission, OpCreateMilestone, OpCreateGoal} {
			op := MissionOp{Kind: kind, Intake: schema.Intake{Key: string(kind)}, Fields: MissionFields{Title: new("T")}}
			changed := p.applyMission(op)
			equal(t, "archive", changed.Archive, "")
			equal(t, "has a milestone", changed.Milestone != nil, kind == OpCreateMilestone)
			equal(t, "has a goal", changed.Goal != nil, kind == OpCreateGoal)
		}
	}
	board := p.Load()
	equal(t, "milestones", len(board.Mission.Milestones), 1)
	equal(t, "goals", len(board.Goals), 1)
}

func TestPassExpiresWhenItsTaskIsDoneAgain(t *testing.T) {
	p := newProject(t)
	p.write(ContractFile, "- VAL-1: it works\n")
	p.do(Op{Kind: OpCreate, Fields: Fields{Title: new("T"), Fulfills: []string{"VAL-1"}}})
	p.do(Op{Kind: OpDone, ID: "001"})
	p.applyMission(MissionOp{Kind: OpAssert, ID: "VAL-1", Fields: MissionFields{Status: new("passing")}})
	equal(t, "status", progress.Of(p.Load(), nil).Assertions[0].Status, schema.Passing)
	p.do(Op{Kind: OpReopen, ID: "001"})
	p.do(Op{Kind: OpDone, ID: "001"})
	equal(t, "status after the rework", progress.Of(p.Load(), nil).Assertions[0].Status, schema.Pending)
}
