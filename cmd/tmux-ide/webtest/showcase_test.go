package webtest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe/journal"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
)

// newSandbox has the stand-ins for Claude Code and Codex first on its PATH.
func newSandbox(t testing.TB) *sandbox.Sandbox {
	s := sandbox.New(t)
	bin := filepath.Join(s.Base, "bin")
	copyFolder(s, "testdata/bin", bin)
	s.Setenv("PATH", strings.Join([]string{bin, filepath.Dir(sandbox.Program()), os.Getenv("PATH")}, ":"))
	return s
}

func stateDir(s *sandbox.Sandbox) string {
	return filepath.Join(s.Base, "state/tmux-ide/projects", state.Digest(s.Dir))
}

func copyFolder(s *sandbox.Sandbox, from, to string) {
	s.T.Helper()
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		s.T.Fatal(err)
	}
}

// writeTask is for many at once, as it does not wait for the disk.
func writeTask(s *sandbox.Sandbox, task *schema.Task) {
	s.T.Helper()
	data, err := json.Marshal(task)
	if err != nil {
		s.T.Fatal(err)
	}
	s.Write(".tasks/tasks/"+task.ID+".json", string(data))
}

// staged is a task of the showcase. Its attempts are pairs of minutes ago, with 0 for one that is open.
type staged struct {
	title, goal, agent, after, fulfils string
	status                             schema.Status
	minutes                            []int
}

var showcaseTasks = []staged{
	{"Product schema and seed data", "01", "Backend", "", "", schema.Done, []int{170, 151}},
	{"Design tokens and page shell", "01", "Frontend", "", "", schema.Done, []int{169, 143}},
	{"List products in pages", "01", "Backend", "001", "VAL-001", schema.Done, []int{150, 128}},
	{"Search that forgives typos", "01", "Backend", "001", "VAL-002", schema.Done, []int{127, 116, 114, 96}},
	{"Product grid", "01", "Frontend", "002 003", "", schema.Done, []int{127, 104}},
	{"Responsive product photos", "01", "Frontend", "002", "", schema.Done, []int{103, 88}},
	{"Cart store and its API", "02", "Backend", "003", "", schema.Done, []int{84, 66}},
	{"Cart totals in cents", "02", "Backend", "007", "VAL-003", schema.Done, []int{65, 51}},
	{"Coupon codes", "02", "Backend", "008", "VAL-005", schema.InProgress, []int{18, 0}},
	{"Cart drawer", "02", "Frontend", "005 008", "", schema.InProgress, []int{31, 0}},
	{"Tax by region", "02", "Backend", "008", "VAL-004", schema.Review, []int{50, 41, 39, 30, 27, 19}},
	{"Keep the cart for 30 days", "02", "Frontend", "007", "", schema.Review, []int{64, 34}},
	{"Address and delivery form", "03", "", "010", "", schema.Todo, nil},
	{"Charge a card, exactly once", "03", "", "009 011", "VAL-006", schema.Todo, nil},
	{"Order confirmation page", "03", "", "013 014", "", schema.Todo, nil},
	{"Email the receipt", "03", "", "014", "", schema.Todo, nil},
}

// showcase launches a project that is three hours into a mission. Its past is written here, its
// screens are canned, and the loop does the rest.
func showcase(machine *sandbox.Sandbox) *sandbox.Sandbox {
	s := machine.Project("storefront")
	copyFolder(s, "testdata/showcase", s.Dir)
	now := time.Now().Truncate(time.Second)
	ago := func(minutes int) time.Time { return now.Add(-time.Duration(minutes) * time.Minute) }
	transcripts, holdings := map[string]string{}, ""
	events := []journal.Event{{Timestamp: ago(172), Type: journal.SessionStart, Message: "Session storefront started"}}
	for i, staged := range showcaseTasks {
		task := staged.task(fmt.Sprintf("%03d", i+1), ago)
		writeTask(s, task)
		for n := range task.Attempts {
			transcripts[staged.agent] += reply(ago(staged.minutes[2*n]-1), staged.agent, staged.minutes[2*n]-staged.minutes[2*n+1])
		}
	}
	transcripts["Lead"] = reply(ago(171), "Lead", 30)
	for agent, replies := range transcripts {
		path := filepath.Join(s.Base, agent+".jsonl")
		s.Write(path, replies)
		holdings += fmt.Sprintf(`{"noted":%q,"since":%[1]q,"transcript":%q,"agent":{"name":%q}}`+"\n", ago(172).Format(time.RFC3339), path, agent)
	}
	s.Write(filepath.Join(stateDir(s), "transcripts.jsonl"), holdings)
	events = append(events, journal.Event{Timestamp: now, Type: journal.SessionEnd, Message: "Session storefront ended"})
	events[0].Seq, events[1].Seq = 1, 2
	if err := journal.Journal(filepath.Join(stateDir(s), "events.jsonl")).Append(events); err != nil {
		s.T.Fatal(err)
	}
	for id, evidence := range map[string]string{
		"VAL-001": "page 2 of 9 has 24 products, and the last has 8", "VAL-002": `"sencah" finds Sencha first`, "VAL-003": "10,000 random carts agree with the ledger",
	} {
		s.Setenv(state.EnvAgent, "Validator")
		s.IDE("validate", "assert", id, "--status", "passing", "--evidence", evidence)
	}
	s.IDE("validate", "assert", "VAL-004", "--status", "failing", "--evidence", "rate for DE: the sandbox said 401")
	s.Setenv(state.EnvAgent, "")
	s.IDE("--detach")
	s.Tmux("resize-window", "-t", s.Pane("Lead").ID, "-x", "149", "-y", "38")
	s.AwaitScreen(s.Pane("Validator").ID, "Reviewing")
	s.AwaitScreen(s.Pane("Frontend").ID, "Run this command?")
	return s
}

func (st staged) task(id string, ago func(int) time.Time) *schema.Task {
	task := &schema.Task{
		ID: id, Title: st.title, Goal: st.goal, Assignee: st.agent, Status: st.status, Priority: 2, MaxRetries: 2, Specialty: strings.ToLower(st.agent),
		DependsOn: strings.Fields(st.after), Fulfills: strings.Fields(st.fulfils), Created: ago(171), Updated: ago(171),
	}
	for n := 0; n < len(st.minutes); n += 2 {
		attempt := schema.Attempt{Number: n/2 + 1, Agent: schema.AgentRef{Name: st.agent}, Started: ago(st.minutes[n])}
		if end := st.minutes[n+1]; end > 0 {
			attempt.Dispatched, attempt.Ended, attempt.Outcome, task.Updated = true, ago(end), schema.OutcomeFailed, ago(end)
		}
		task.Attempts, task.RetryCount = append(task.Attempts, attempt), n/2
	}
	switch last := len(task.Attempts) - 1; {
	case st.status == schema.Done:
		task.Attempts[last].Outcome = schema.OutcomeDone
	case st.status == schema.Review && task.RetryCount == task.MaxRetries:
		task.WaitingFor, task.Priority, task.LastError = schema.GateHuman, 1, "the tax sandbox refuses our key"
		task.Description = "Look up the rate for the address of delivery, and show it as a line of its own in the cart."
	case st.status == schema.Review:
		task.WaitingFor, task.Review = schema.GateApproval, schema.ReviewWork
		task.Attempts[last].Outcome, task.Attempts[last].Submits = schema.OutcomeDone, schema.SubmitsWork
	}
	return task
}

// reply is a line of a transcript, with the tokens of so many minutes' work.
func reply(at time.Time, agent string, minutes int) string {
	model := "claude-sonnet"
	if agent == "Lead" {
		model = "claude-opus"
	}
	return fmt.Sprintf(`{"type":"assistant","uuid":"%s%d","timestamp":%q,"message":{"model":%q,"usage":`+
		`{"input_tokens":%d,"output_tokens":%d,"cache_creation_input_tokens":%d,"cache_read_input_tokens":%d}}}`+"\n",
		agent, at.Unix(), at.Format(time.RFC3339), model, 4100*minutes, 2300*minutes, 3200*minutes, 19000*minutes)
}
