package store

import (
	"os"
	"testing"

	"tmux-ide/schema"
)

func submitReport(by schema.AgentRef) Op {
	proof := &schema.Proof{Tests: &schema.ProofTests{Passed: 1, Total: 9}}
	return Op{Kind: OpDone, ID: "001", By: by, Fields: Fields{Proof: proof, Summary: new("Rejected idea")}}
}

func TestReportBelongsToItsAttempt(t *testing.T) {
	reject := Op{Kind: OpReject, ID: "001", By: bob, Reason: "tests fail"}
	update := Op{Kind: OpUpdate, ID: "001", Fields: submitReport(ann).Fields}
	for name, c := range map[string]struct {
		maxRetries int
		ops        []Op
	}{
		"rejected":             {5, []Op{submitReport(ann), reject, dispatch("001", ann)}},
		"rejected, no claim":   {5, []Op{submitReport(ann), reject}},
		"out of retries":       {0, []Op{submitReport(ann), reject}},
		"reopened":             {0, []Op{submitReport(ann), reject, {Kind: OpReopen, ID: "001"}}},
		"failed":               {5, []Op{update, {Kind: OpFail, ID: "001"}}},
		"released":             {5, []Op{update, {Kind: OpRelease, ID: "001"}}},
		"handed to a new name": {5, []Op{update, {Kind: OpUpdate, ID: "001", Fields: Fields{Assignee: new("Bob")}}}},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.do(Op{Kind: OpCreate, Fields: Fields{Title: new("T"), Review: new(schema.ReviewWork), MaxRetries: &c.maxRetries}})
			p.do(dispatch("001", ann))
			for _, op := range c.ops {
				p.do(op)
			}
			p.do(Op{Kind: OpDone, ID: "001", Fields: Fields{Proof: &schema.Proof{Notes: "Fixed"}}})
			task := p.do(Op{Kind: OpApprove, ID: "001", By: schema.AgentRef{Name: "Lead"}})
			equal(t, "proof", task.Proof.String(), "Fixed")
			equal(t, "summary", task.Summary, "")
			equal(t, "first proof", task.Attempts[0].Proof.String(), "1 of 9 tests passed")
			equal(t, "first summary", task.Attempts[0].Summary, "Rejected idea")
			_, err := os.Stat(p.abs(libraryDir + "/learnings.md"))
			equal(t, "learnings.md is absent", os.IsNotExist(err), true)
		})
	}
}

func TestRejectedReportInAnOlderFileIsArchived(t *testing.T) {
	p := newProject(t)
	p.write(tasksDir+"/1.json", `{"id": "001", "title": "T", "salientSummary": "Old", "proof": "Old",
		"attempts": [{"number": 1, "outcome": "done", "ruling": {"approved": false, "by": "Bob"}}]}`)
	task := p.do(dispatch("001", ann))
	equal(t, "report", task.Summary+task.Proof.String(), "")
	equal(t, "first summary", task.Attempts[0].Summary, "Old")
}

func TestApprovalAfterTheLastRetryKeepsTheReport(t *testing.T) {
	p := newProject(t)
	p.do(Op{Kind: OpCreate, Fields: Fields{Title: new("T"), Review: new(schema.ReviewWork), MaxRetries: new(0)}})
	p.do(dispatch("001", ann))
	p.do(submitReport(ann))
	p.do(Op{Kind: OpReject, ID: "001", By: bob, Reason: "no"})
	equal(t, "summary", p.do(Op{Kind: OpApprove, ID: "001"}).Summary, "Rejected idea")
}

func TestAbortKeepsTheErrorOfAnAttemptThatRan(t *testing.T) {
	p := newProject(t)
	p.create("T")
	endAttempt := func(kind OpKind, reason string) *schema.Task {
		number := p.do(Op{Kind: OpClaim, ID: "001", Agent: ann}).LastAttempt().Number
		return p.do(Op{Kind: kind, ID: "001", Attempt: number, Reason: reason})
	}
	endAttempt(OpAbort, "first hook error")
	equal(t, "error without a real attempt", endAttempt(OpAbort, "second hook error").LastError, "second hook error")
	endAttempt(OpFail, "tests fail")
	endAttempt(OpAbort, "third hook error")
	task := endAttempt(OpAbort, "fourth hook error")
	equal(t, "last error", task.LastError, "tests fail")
	equal(t, "cause of the delay", task.DelayCause(), "fourth hook error")
}

func TestRetryDelayFromAFastClockIsIgnored(t *testing.T) {
	p := newProject(t)
	p.write(tasksDir+"/1.json", `{"id": "001", "title": "T",
		"updated": "2999-01-01T00:00:00Z", "nextRetryAt": "2999-01-01T00:00:10Z"}`)
	p.do(dispatch("001", ann))
}
