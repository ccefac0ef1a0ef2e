package schema

import (
	"bytes"
	"encoding/json"
	"time"
	"unique"

	"tmux-ide/schema/internal/document"
)

// ParseTask reads one task file. The Task is nil when any diagnostic is an Error.
// Like the other parsers, it may be called from several goroutines at once.
func ParseTask(file string, data []byte) (*Task, Diagnostics) {
	doc := document.JSON(data)
	n := taskRules().Check(doc, "#Task", "the task")
	if doc.Failed() {
		return nil, diagnose(file, doc)
	}
	t := &Task{
		ID:               n.Text("id"),
		Title:            n.Text("title"),
		Description:      n.Text("description"),
		Status:           Status(shared(n.Text("status"))),
		Priority:         n.Int("priority"),
		Assignee:         n.Text("assignee"),
		Goal:             shared(n.Text("goal")),
		Milestone:        shared(n.Text("milestone")),
		Specialty:        n.Text("specialty"),
		Tags:             n.Texts("tags"),
		DependsOn:        n.Texts("depends_on"),
		Fulfills:         n.Texts("fulfills"),
		Review:           ReviewPolicy(n.Text("review")),
		Intake:           Intake{n.Get("intake").Text("key"), n.Get("intake").Text("list"), n.Get("intake").Bool("forwarded")},
		RetryCount:       n.Int("retryCount"),
		MaxRetries:       n.Int("maxRetries"),
		LastError:        n.Text("lastError"),
		NextRetryAt:      timeOf(n, "nextRetryAt"),
		Proof:            proofOf(n.Get("proof")),
		Summary:          n.Text("salientSummary"),
		DiscoveredIssues: n.Texts("discoveredIssues"),
		DiscoveredTasks:  n.Texts("discoveredTasks"),
		Created:          timeOf(n, "created"),
		Updated:          timeOf(n, "updated"),
		Extra:            extraOf(n),
		File:             file,
	}
	for i, id := range t.Fulfills {
		t.Fulfills[i] = shared(id)
	}
	if t.Status == Review { // a person who edits the status tends to leave the gate behind
		t.WaitingFor = Gate(n.Text("waitingFor"))
	}
	for _, attempt := range n.List("attempts") {
		t.Attempts = append(t.Attempts, attemptOf(attempt))
	}
	return t, diagnose(file, doc)
}

// shared keeps one copy of a word that many tasks have. A pass over a large board
// then finds it in the processor's cache.
func shared(word string) string { return unique.Make(word).Value() }

// UnmarshalJSON reads what MarshalJSON wrote, with the checks of ParseTask.
func (t *Task) UnmarshalJSON(data []byte) error {
	parsed, ds := ParseTask("task", data)
	if parsed == nil {
		return ds.Err()
	}
	parsed.File = t.File
	*t = *parsed
	return nil
}

func attemptOf(n *document.Node) Attempt {
	agent, ruling, work := n.Get("agent"), n.Get("ruling"), n.Get("git")
	return Attempt{
		Number: n.Int("number"),
		Agent: AgentRef{
			Name: agent.Text("name"), Host: agent.Text("host"),
			ID: agent.Text("id"), Incarnation: agent.Text("incarnation"),
		},
		Dispatched: n.Bool("dispatched"),
		Started:    timeOf(n, "started"),
		Ended:      timeOf(n, "ended"),
		Outcome:    Outcome(n.Text("outcome")),
		Submits:    Submission(n.Text("submits")),
		Plan:       n.Text("plan"),
		Ruling:     Ruling{Approved: ruling.Bool("approved"), By: ruling.Text("by"), At: stampOf(ruling, "at"), Reason: ruling.Text("reason")},
		Git:        GitWork{work.Text("worktree"), work.Text("branch"), work.Text("base"), work.Text("commit"), stampOf(work, "settled")},
		Scope:      n.Texts("scope"),
		Error:      n.Text("error"),
		Proof:      proofOf(n.Get("proof")),
		Summary:    n.Text("summary"),
		Extra:      unknownOf(n),
	}
}

func proofOf(n *document.Node) *Proof {
	if n == nil {
		return nil
	}
	proof := &Proof{Notes: n.Text("notes"), Extra: unknownOf(n)}
	if tests := n.Get("tests"); tests != nil {
		proof.Tests = &ProofTests{Passed: tests.Int("passed"), Total: tests.Int("total"), Extra: unknownOf(tests)}
	}
	if pr := n.Get("pr"); pr != nil {
		proof.PR = &ProofPR{Number: pr.Int("number"), URL: pr.Text("url"), Status: pr.Text("status"), Extra: unknownOf(pr)}
	}
	if ci := n.Get("ci"); ci != nil {
		proof.CI = &ProofCI{Status: ci.Text("status"), URL: ci.Text("url"), Extra: unknownOf(ci)}
	}
	return proof
}

func timeOf(n *document.Node, key string) time.Time {
	if !n.Has(key) {
		return time.Time{}
	}
	t, _ := time.Parse(time.RFC3339, n.Text(key)) // the schema has checked it
	return t
}

func extraOf(n *document.Node) map[string]json.RawMessage {
	if len(n.Unknown) == 0 {
		return nil
	}
	extra := make(map[string]json.RawMessage, len(n.Unknown))
	for _, field := range n.Unknown {
		var compact bytes.Buffer
		_ = json.Compact(&compact, field.Value.Raw) // it has just been parsed
		extra[field.Key] = compact.Bytes()
	}
	return extra
}

func unknownOf(n *document.Node) Unknown {
	if len(n.Unknown) == 0 {
		return ""
	}
	object, _ := marshal(extraOf(n)) // its values are valid JSON
	return Unknown(object)
}
