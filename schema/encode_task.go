package schema

import (
	"fmt"
	"time"

	"tmux-ide/schema/internal/rules"
)

// TaskJSON is a task under the names, and in the order, that files and scripts see.
type TaskJSON struct {
	ID               string       `json:"id"`
	Title            string       `json:"title"`
	Description      string       `json:"description"`
	Status           Status       `json:"status"`
	WaitingFor       Gate         `json:"waitingFor,omitempty"`
	Priority         int          `json:"priority"`
	Assignee         *string      `json:"assignee"`
	Goal             *string      `json:"goal"`
	Milestone        *string      `json:"milestone"`
	Specialty        *string      `json:"specialty"`
	Tags             []string     `json:"tags"`
	DependsOn        []string     `json:"depends_on"`
	Fulfills         []string     `json:"fulfills"`
	Review           ReviewPolicy `json:"review,omitempty"`
	Intake           Intake       `json:"intake,omitzero"`
	RetryCount       int          `json:"retryCount"`
	MaxRetries       int          `json:"maxRetries"`
	LastError        *string      `json:"lastError"`
	NextRetryAt      *string      `json:"nextRetryAt"`
	Proof            *Proof       `json:"proof"`
	Summary          *string      `json:"salientSummary"`
	DiscoveredIssues []string     `json:"discoveredIssues"`
	DiscoveredTasks  []string     `json:"discoveredTasks,omitempty"`
	Created          *string      `json:"created"`
	Updated          *string      `json:"updated"`
	Attempts         []Attempt    `json:"attempts,omitempty"`
}

// MarshalJSON gives the task as commands print it: the known fields in a fixed
// order, then Extra in sorted order.
func (t *Task) MarshalJSON() ([]byte, error) {
	var extra []byte
	if len(t.Extra) > 0 {
		var err error
		if extra, err = marshal(t.Extra); err != nil {
			return nil, fmt.Errorf("task %s: %w", t.ID, err)
		}
	}
	return marshalWith(TaskJSON{
		ID:               t.ID,
		Title:            t.Title,
		Description:      t.Description,
		Status:           t.Status,
		WaitingFor:       t.WaitingFor,
		Priority:         t.Priority,
		Assignee:         nullable(t.Assignee),
		Goal:             nullable(t.Goal),
		Milestone:        nullable(t.Milestone),
		Specialty:        nullable(t.Specialty),
		Tags:             nonNil(t.Tags),
		DependsOn:        nonNil(t.DependsOn),
		Fulfills:         nonNil(t.Fulfills),
		Review:           t.Review,
		Intake:           t.Intake,
		RetryCount:       t.RetryCount,
		MaxRetries:       t.MaxRetries,
		LastError:        nullable(t.LastError),
		NextRetryAt:      stamp(t.NextRetryAt),
		Proof:            t.Proof,
		Summary:          nullable(t.Summary),
		DiscoveredIssues: nonNil(t.DiscoveredIssues),
		DiscoveredTasks:  t.DiscoveredTasks,
		Created:          stamp(t.Created),
		Updated:          stamp(t.Updated),
		Attempts:         t.Attempts,
	}, Unknown(extra))
}

// MarshalJSON writes times as the rest of the task has them, and keeps Extra.
func (a Attempt) MarshalJSON() ([]byte, error) {
	type plain Attempt
	return marshalWith(struct {
		plain
		Started *string `json:"started,omitempty"`
		Ended   *string `json:"ended,omitempty"`
	}{plain(a), stamp(a.Started), stamp(a.Ended)}, a.Extra)
}

// MarshalJSON keeps Extra.
func (p Proof) MarshalJSON() ([]byte, error) {
	type plain Proof
	return marshalWith(plain(p), p.Extra)
}

// MarshalJSON keeps Extra.
func (p ProofTests) MarshalJSON() ([]byte, error) {
	type plain ProofTests
	return marshalWith(plain(p), p.Extra)
}

// MarshalJSON keeps Extra.
func (p ProofPR) MarshalJSON() ([]byte, error) {
	type plain ProofPR
	return marshalWith(plain(p), p.Extra)
}

// MarshalJSON keeps Extra.
func (p ProofCI) MarshalJSON() ([]byte, error) {
	type plain ProofCI
	return marshalWith(plain(p), p.Extra)
}

func nullable(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func nonNil(list []string) []string {
	if list == nil {
		return []string{}
	}
	return list
}

func stamp(t time.Time) *string {
	if t.IsZero() {
		return nil
	}
	return new(t.UTC().Format(rules.TimeLayout))
}
