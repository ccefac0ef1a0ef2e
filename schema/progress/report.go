package progress

import (
	"encoding/json"

	"tmux-ide/schema"
	"tmux-ide/schema/redact"
)

// These are Progress as commands and the API give it.

// Count is how many of some things are done.
type Count struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

// Summary is a mission in figures.
type Summary struct {
	Title      string       `json:"title"`
	Status     schema.Phase `json:"status"`
	Milestones Count        `json:"milestones"`
	Tasks      Count        `json:"tasks"`
	Validation Tally        `json:"validation"`
	// Current is the id of the milestone whose turn it is.
	Current schema.Optional `json:"current"`
	Unmet   []*Standing     `json:"unmet"`
}

// Summary needs a board with a mission.
func (p *Progress) Summary() Summary {
	m := p.board.Mission
	s := Summary{Title: m.Title, Status: m.Status, Milestones: Count{Total: len(m.Milestones)}, Validation: p.Tally(), Unmet: append([]*Standing{}, p.Last().Unmet()...)}
	s.Tasks.Done, s.Tasks.Total = p.Count()
	for _, milestone := range m.Milestones {
		if milestone.Status == schema.Passed {
			s.Milestones.Done++
		}
	}
	if current := p.Stages[p.Current()].Milestone; current != nil {
		s.Current = schema.Optional(current.ID)
	}
	return s
}

// Milestones lists the stages but the last.
func (p *Progress) Milestones() []*Stage { return p.Stages[:len(p.Stages)-1] }

// MarshalJSON gives the stage's milestone with its counts.
func (s *Stage) MarshalJSON() ([]byte, error) {
	return schema.With(s.Milestone, map[string]int{"taskCount": len(s.Tasks), "tasksDone": len(s.Tasks) - len(s.Open)})
}

// Validation is the contract and its state, as the files have them and as they count.
type Validation struct {
	Contract   schema.Optional         `json:"contract"`
	State      *schema.ValidationState `json:"state"`
	Assertions []*Standing             `json:"assertions"`
}

// Validation gives null for a file that is missing.
func (p *Progress) Validation() Validation {
	v := Validation{State: p.board.Validation, Assertions: append([]*Standing{}, p.Assertions...)}
	if c := p.board.Contract; c != nil {
		v.Contract = schema.Optional(redact.Message(c.Text))
	}
	return v
}

// TaskIDs names the tasks that claim it.
func (s *Standing) TaskIDs() []string {
	ids := []string{}
	for _, t := range s.Claims {
		ids = append(ids, t.ID)
	}
	return ids
}

// StandingJSON is a Standing as scripts see it.
type StandingJSON struct {
	schema.Assertion
	Status  schema.Finding `json:"status"`
	Doubt   string         `json:"doubt,omitempty"`
	Verdict schema.Verdict `json:"verdict"`
	Tasks   []string       `json:"tasks"`
}

// MarshalJSON implements json.Marshaler.
func (s *Standing) MarshalJSON() ([]byte, error) {
	assertion := s.Assertion
	assertion.Check = redact.Command(assertion.Check)
	return json.Marshal(StandingJSON{assertion, s.Status, s.Doubt, s.Verdict, s.TaskIDs()})
}
