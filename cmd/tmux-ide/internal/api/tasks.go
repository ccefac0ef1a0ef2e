package api

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/danielgtaylor/huma/v2"

	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// taskFields have the names that a task's file has. What is left out stays as it is.
type taskFields struct {
	Title       *string        `json:"title,omitempty"`
	Description *string        `json:"description,omitempty"`
	Status      *schema.Status `json:"status,omitempty" enum:"todo,in-progress,review,done"`
	Priority    *int           `json:"priority,omitempty"`
	MaxRetries  *int           `json:"maxRetries,omitempty"`
	Assignee    clearable      `json:"assignee,omitempty"`
	Goal        clearable      `json:"goal,omitempty"`
	Milestone   clearable      `json:"milestone,omitempty"`
	Specialty   clearable      `json:"specialty,omitempty"`
	Tags        []string       `json:"tags,omitempty"`
	DependsOn   []string       `json:"depends_on,omitempty"`
	Fulfills    []string       `json:"fulfills,omitempty"`
	Summary     *string        `json:"salientSummary,omitempty"`
	Review      review         `json:"review,omitempty"`
}

func (f taskFields) op(kind store.OpKind, id string) store.Op {
	return store.Op{Kind: kind, ID: id, Agent: schema.AgentRef{Name: caller}, Fields: store.Fields{
		Title: f.Title, Description: f.Description, Status: f.Status, Priority: f.Priority, MaxRetries: f.MaxRetries, Assignee: f.Assignee.text,
		Goal: f.Goal.text, Milestone: f.Milestone.text, Specialty: f.Specialty.text, Tags: f.Tags, DependsOn: f.DependsOn, Fulfills: f.Fulfills,
		Summary: f.Summary, Review: f.Review.policy,
	}}
}

// caller is who a change through the API is put down to.
const caller = "dashboard"

type changedTask struct {
	OK
	Task *schema.Task `json:"task"`
}

type deleted struct {
	OK
	Deleted string `json:"deleted"`
}

// verdictOn is what goes with approving, rejecting or failing a task.
type verdictOn struct {
	Reason  string `json:"reason,omitempty"`
	Attempt int    `json:"attempt,omitempty" doc:"Refuse unless this is the attempt in hand"`
}

type taskList struct {
	Tasks []*schema.Task `json:"tasks"`
}

type oneTask struct {
	Mission *schema.Mission `json:"mission"`
	Goal    *schema.Goal    `json:"goal"`
	Task    *schema.Task    `json:"task"`
}

func changeTask(p *project, op store.Op) (changedTask, error) {
	task, err := p.apply(op)
	return changedTask{ok, task}, err
}

func (s *Server) taskRoutes() {
	reading(s, "/tasks", "List the tasks", func(f files) (taskList, error) { return taskList{orEmpty(f.board.Tasks)}, nil })
	projectRoute(s, "GET /task/{id}", "Show a task", func(_ context.Context, p *project, in *WithID) (oneTask, error) {
		board, task, err := p.Focus(in.ID)
		if err != nil {
			return oneTask{}, err
		}
		return oneTask{board.Mission, board.Goal(task.Goal), task}, nil
	})
	projectRoute(s, "POST /task 201", "Create a task", func(_ context.Context, p *project, in *posted[taskFields]) (changedTask, error) {
		return changeTask(p, in.Body.op(store.OpCreate, ""))
	})
	projectRoute(s, "POST /task/{id}", "Change a task; empty text clears a field", func(_ context.Context, p *project, in *postedTo[taskFields]) (changedTask, error) {
		return changeTask(p, in.Body.op(store.OpUpdate, in.ID))
	})
	projectRoute(s, "DELETE /task/{id}", "Remove a task", func(_ context.Context, p *project, in *WithID) (deleted, error) {
		task, err := p.apply(store.Op{Kind: store.OpDelete, ID: in.ID})
		return deleted{ok, cmp.Or(task, &schema.Task{}).ID}, err
	})
	for _, verb := range []struct {
		name, summary string
		kind          store.OpKind
	}{
		{"approve", "Accept a task, or its plan, that is in review", store.OpApprove},
		{"reject", "Send a task back, with a reason", store.OpReject},
		{"retry", "Start a task afresh, with all its retries", store.OpReopen},
		{"done", "Finish a task, or hand it in where it has a gate", store.OpDone},
		{"fail", "End a task's attempt, so that it is retried", store.OpFail},
	} {
		projectRoute(s, "POST /task/{id}/"+verb.name, verb.summary, func(_ context.Context, p *project, in *postedTo[*verdictOn]) (changedTask, error) {
			body := cmp.Or(in.Body, &verdictOn{})
			return changeTask(p, store.Op{Kind: verb.kind, ID: in.ID, Reason: body.Reason, Attempt: body.Attempt, Agent: schema.AgentRef{Name: caller}})
		})
	}
}

// clearable is text that null clears too, since null is how a task shows that it has none.
type clearable struct{ text *string }

func (c *clearable) UnmarshalJSON(data []byte) error {
	c.text = new(string)
	return json.Unmarshal(data, c.text)
}

func (clearable) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Nullable: true}
}

// review is a policy as a task's file has it: true, false or "plan".
type review struct{ policy *schema.ReviewPolicy }

func (r *review) UnmarshalJSON(data []byte) error {
	r.policy = new(schema.ReviewPolicy)
	return r.policy.UnmarshalJSON(data)
}

func (review) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Enum: []any{true, false, "plan", ""}, Description: "What needs approval; empty text leaves it to the orchestrator"}
}
