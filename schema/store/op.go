package store

import (
	"cmp"
	"slices"

	"tmux-ide/schema"
)

// Op is one change to one task. It is a plain value, so that a process which
// cannot write the files can hand it, as JSON, to one that can.
type Op struct {
	Kind OpKind `json:"kind"`
	// ID names the task, except in a create. Leading zeros may be left out.
	ID string `json:"id,omitempty"`
	// By is the caller. It is zero for a person outside any pane, and for the loop.
	By schema.AgentRef `json:"by,omitzero"`
	// Agent is who gets a claim. In an update that sets Assignee, giving the
	// holder here means that it was retitled, and keeps its attempt.
	Agent schema.AgentRef `json:"agent,omitzero"`
	// Dispatched marks the loop's claim.
	Dispatched bool `json:"dispatched,omitempty"`
	// Attempt, when not zero, must be the open attempt, or the op is stale.
	Attempt int `json:"attempt,omitempty"`
	// Reason says why an attempt failed, or goes with a ruling.
	Reason string `json:"reason,omitempty"`
	// Blocked makes a failure one that waits for a person at once, with no retry spent.
	Blocked bool `json:"blocked,omitempty"`
	// Policy is the orchestrator's, from a caller that has read ide.yml already.
	Policy schema.ReviewPolicy `json:"policy,omitempty"`
	// Git is where the loop's claim is to be worked on, or what has landed. From an agent it
	// names only its worktree.
	Git schema.GitWork `json:"git,omitzero"`
	// Scope is the agent's, for the loop's claim and for OpSetScope.
	Scope schema.Scope `json:"scope,omitempty"`
	// Intake is kept by a task that is created.
	Intake schema.Intake `json:"intake,omitzero"`
	// Progress, when a research task is created, is how many tasks of a milestone are done.
	Progress map[string]int `json:"progress,omitempty"`
	// Fields are set by a create or an update. Done takes Proof, Summary and Issues.
	Fields Fields `json:"fields,omitzero"`
}

// OpKind says what an Op does.
type OpKind string

// The kinds of operation.
const (
	OpCreate    OpKind = "create"
	OpUpdate    OpKind = "update"
	OpClaim     OpKind = "claim"
	OpRelease   OpKind = "release" // back to todo, with no retry spent
	OpDone      OpKind = "done"
	OpFail      OpKind = "fail"
	OpAbort     OpKind = "abort" // it could not be started: back to todo for a while, with no retry spent
	OpApprove   OpKind = "approve"
	OpReject    OpKind = "reject"
	OpHarvest   OpKind = "harvest"   // take the issues and the lesson from one that is done
	OpLand      OpKind = "land"      // the merge queue has taken it
	OpReturn    OpKind = "return"    // or has sent it back
	OpForwarded OpKind = "forwarded" // its result has gone to its queue's next
	OpSetScope  OpKind = "setScope"  // its agent's declared scope has changed
	OpReopen    OpKind = "reopen"
	OpRestore   OpKind = "restore" // bring a rewound or missing file up to the ledger
	OpDelete    OpKind = "delete"
)

// OfLoop reports whether only the loop makes operations of this kind.
func (k OpKind) OfLoop() bool {
	return k == OpAbort || k == OpHarvest || k == OpLand || k == OpReturn || k == OpForwarded || k == OpSetScope
}

// Fields are new values for a task. Nil leaves a field as it is, and an empty
// string or list clears it.
type Fields struct {
	Title       *string              `json:"title,omitzero"`
	Description *string              `json:"description,omitzero"`
	Status      *schema.Status       `json:"status,omitzero"`
	Priority    *int                 `json:"priority,omitzero"`
	MaxRetries  *int                 `json:"maxRetries,omitzero"`
	Assignee    *string              `json:"assignee,omitzero"`
	Goal        *string              `json:"goal,omitzero"`
	Milestone   *string              `json:"milestone,omitzero"`
	Specialty   *string              `json:"specialty,omitzero"`
	Tags        []string             `json:"tags,omitzero"`
	DependsOn   []string             `json:"dependsOn,omitzero"`
	Fulfills    []string             `json:"fulfills,omitzero"`
	Summary     *string              `json:"summary,omitzero"`
	Review      *schema.ReviewPolicy `json:"review,omitzero"`
	// Issues are added to those that the task has discovered.
	Issues []string `json:"issues,omitzero"`
	// Proof is merged into the task's own, part by part.
	Proof *schema.Proof `json:"proof,omitzero"`
}

// describe sets the fields that need no checks against attempts or other tasks.
func (f Fields) describe(t *schema.Task) {
	set(&t.Title, f.Title)
	set(&t.Description, f.Description)
	set(&t.Priority, f.Priority)
	set(&t.MaxRetries, f.MaxRetries)
	set(&t.Goal, f.Goal)
	set(&t.Milestone, f.Milestone)
	set(&t.Specialty, f.Specialty)
	if set(&t.Review, f.Review); t.Review != "" {
		delete(t.Extra, "review")
	}
	if f.Tags != nil {
		t.Tags = slices.Clone(f.Tags)
	}
	if f.Fulfills != nil {
		t.Fulfills = slices.Clone(f.Fulfills)
	}
	f.report(t)
}

// report sets the fields that tell how the work went.
func (f Fields) report(t *schema.Task) {
	set(&t.Summary, f.Summary)
	for _, issue := range f.Issues {
		if !slices.Contains(t.DiscoveredIssues, issue) {
			t.DiscoveredIssues = append(t.DiscoveredIssues, issue)
		}
	}
	if f.Proof == nil {
		return
	}
	if t.Proof == nil {
		t.Proof = &schema.Proof{}
	}
	t.Proof.Tests = cmp.Or(f.Proof.Tests, t.Proof.Tests)
	t.Proof.PR = cmp.Or(f.Proof.PR, t.Proof.PR)
	t.Proof.CI = cmp.Or(f.Proof.CI, t.Proof.CI)
	t.Proof.Notes = cmp.Or(f.Proof.Notes, t.Proof.Notes)
}

func set[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}
