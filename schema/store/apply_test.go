package store

import (
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"tmux-ide/schema"
)

func TestRetriesBackOffAndThenWaitForAPerson(t *testing.T) {
	p := newProject(t)
	p.do(Op{Kind: OpCreate, Fields: Fields{Title: new("Flaky"), MaxRetries: new(7)}})
	for i, seconds := range []time.Duration{10, 20, 40, 80, 160, 300, 300} {
		p.do(Op{Kind: OpClaim, ID: "001", Agent: ann})
		task := p.do(Op{Kind: OpFail, ID: "001", By: ann, Reason: "no"})
		equal(t, "delay", task.NextRetryAt.Sub(task.Updated), seconds*time.Second)
		equal(t, "retries", task.RetryCount, i+1)
		p.refuses(dispatch("001", bob), schema.CodeConflict)
	}
	task := p.do(Op{Kind: OpFail, ID: "001"})
	equal(t, "status", task.Status, schema.Review)
	equal(t, "gate", task.WaitingFor, schema.GateHuman)
	equal(t, "attempts", len(task.Attempts), 8)
}

func TestClaimOfATaskThatNamesAnAssignee(t *testing.T) {
	const (
		preset   = `"assignee": "Ann"`
		running  = `"assignee": "Ann", "status": "in-progress"`
		byName   = running + `, "attempts": [{"number": 3, "agent": {"name": "Ann"}}]`
		earlier  = running + `, "attempts": [{"number": 3, "agent": {"name": "Ann", "incarnation": "ann-0"}}]`
		leftOpen = `"attempts": [{"number": 3, "agent": {"name": "Ann"}}]`
	)
	for name, c := range map[string]struct {
		fields  string
		op      Op
		attempt int // 0 when refused
	}{
		"the loop overrides a preset":       {preset, dispatch("1", bob), 1},
		"others do not":                     {preset, Op{Kind: OpClaim, ID: "1", Agent: bob}, 0},
		"binds a task with no attempt":      {running, dispatch("1", ann), 1},
		"binds a claim by name":             {byName, dispatch("1", ann), 3},
		"does not bind another name":        {byName, dispatch("1", bob), 0},
		"does not bind a new incarnation":   {earlier, dispatch("1", ann), 0},
		"ends an attempt left open by hand": {leftOpen, dispatch("1", bob), 4},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.write(tasksDir+"/1.json", `{"id": 1, "title": "T", `+c.fields+`}`)
			if c.attempt == 0 {
				p.refuses(c.op, schema.CodeAlreadyAssigned)
				return
			}
			last := p.do(c.op).LastAttempt()
			equal(t, "attempt", last.Number, c.attempt)
			equal(t, "agent", last.Agent, c.op.Agent)
			equal(t, "dispatched", last.Dispatched, true)

			before := p.read(tasksDir + "/1.json")
			p.do(c.op)
			equal(t, "file after a repeat", p.read(tasksDir+"/1.json"), before)
		})
	}
}

func TestStaleResultsAreRefused(t *testing.T) {
	p := newProject(t)
	p.create("T")
	p.do(dispatch("001", ann))
	p.do(Op{Kind: OpRelease, ID: "001", Attempt: 1})
	p.refuses(Op{Kind: OpDone, ID: "001", By: ann}, schema.CodeStaleAttempt)

	restarted := ann
	restarted.Incarnation = "ann-2"
	p.do(dispatch("001", restarted))
	p.refuses(Op{Kind: OpFail, ID: "001", By: ann}, schema.CodeStaleAttempt)
	p.refuses(Op{Kind: OpUpdate, ID: "001", By: ann, Fields: Fields{Status: new(schema.Done)}}, schema.CodeStaleAttempt)
	p.refuses(Op{Kind: OpRelease, ID: "001", Attempt: 1}, schema.CodeStaleAttempt)

	finish := Op{Kind: OpDone, ID: "001", By: restarted, Attempt: 2}
	first := p.do(finish)
	equal(t, "updated after a repeat", p.do(finish).Updated, first.Updated)
	p.refuses(Op{Kind: OpDone, ID: "001", By: ann}, schema.CodeStaleAttempt)
	p.refuses(Op{Kind: OpRelease, ID: "001", Attempt: 2}, schema.CodeStaleAttempt)
}

func TestNewAssigneeOfARunningTask(t *testing.T) {
	p := newProject(t)
	p.create("T")
	p.do(dispatch("001", ann))
	retitled := ann
	retitled.Name = "Anna"
	task := p.do(Op{Kind: OpUpdate, ID: "001", Agent: retitled, Fields: Fields{Assignee: new("Anna")}})
	equal(t, "attempts after a retitle", len(task.Attempts), 1)
	equal(t, "holder", holderOf(task), retitled)

	task = p.do(Op{Kind: OpUpdate, ID: "001", Fields: Fields{Assignee: new("Bob")}})
	equal(t, "first outcome", task.Attempts[0].Outcome, schema.OutcomeReleased)
	equal(t, "holder", holderOf(task), schema.AgentRef{Name: "Bob"})
}

func TestWriteKeepsModeAndSymlink(t *testing.T) {
	p := newProject(t)
	must(t, p.Init())
	target := p.write("shared/t.json", `{"id": "001", "title": "T"}`)
	must(t, os.Chmod(target, 0o640))
	must(t, os.Symlink("../../shared/t.json", p.abs(tasksDir+"/001-t.json")))

	task := p.do(Op{Kind: OpUpdate, ID: "001", Fields: Fields{Title: new("New name")}})
	equal(t, "file", task.File, tasksDir+"/001-new-name.json")
	_, err := os.Readlink(p.abs(task.File))
	must(t, err)
	equal(t, "target rewritten", strings.Contains(p.read("shared/t.json"), "New name"), true)
	info, err := os.Stat(target)
	must(t, err)
	equal(t, "mode", info.Mode().Perm(), 0o640)
}

func TestRenameSparesAnotherTasksFile(t *testing.T) {
	p := newProject(t)
	p.create("Old")
	p.write(tasksDir+"/001-new.json", `{"id": "002", "title": "Misnamed"}`)
	p.do(Op{Kind: OpUpdate, ID: "001", Fields: Fields{Title: new("New")}})
	equal(t, "tasks", len(p.Load().Tasks), 2)
}

func TestTaskPath(t *testing.T) {
	for title, want := range map[string]string{
		"Product grid (café ☕ édition)": "003-product-grid-caf-dition.json",
		"日本語":                           "003-.json",
		"../../etc":                     "003-etc.json",
		strings.Repeat("a", 49) + " b":  "003-" + strings.Repeat("a", 49) + "-.json",
	} {
		equal(t, title, taskPath("003", title), tasksDir+"/"+want)
	}
}

func TestOpSurvivesJSON(t *testing.T) {
	op := Op{Kind: OpUpdate, ID: "1", By: ann, Attempt: 2, Fields: Fields{
		Priority: new(0), Goal: new(""), Tags: []string{}, Proof: &schema.Proof{Notes: "ok"},
	}}
	data, err := json.Marshal(op)
	must(t, err)
	var back Op
	must(t, json.Unmarshal(data, &back))
	if !reflect.DeepEqual(back, op) {
		t.Errorf("%s came back as %+v", data, back)
	}
}
