package progress

import (
	"cmp"
	"slices"
	"strings"

	"tmux-ide/schema"
)

// Standing is an assertion, with what is known of it.
type Standing struct {
	schema.Assertion
	Verdict schema.Verdict // as the file has it
	// Status is what counts. Where the verdict does not, it is pending, and Doubt says why.
	Status schema.Finding
	Doubt  string
	Claims []*schema.Task // that fulfil it

	stages []int
}

func (p *Progress) declare() map[string]*Standing {
	byID := map[string]*Standing{}
	for _, a := range p.board.Contract.All() {
		byID[a.ID] = &Standing{Assertion: a, Verdict: p.board.Verdict(a.ID)}
		p.Assertions = append(p.Assertions, byID[a.ID])
	}
	return byID
}

func (s *Standing) weigh(board *schema.Board, validators []schema.Pane) {
	v, by := s.Verdict, string(s.Verdict.VerifiedBy)
	switch {
	case v.Status == schema.Pending:
	case v.Digest != "" && v.Digest != s.Digest():
		s.Doubt = "it was changed after its last verdict"
	case s.Check != "" && (by != schema.ByCheck || v.Digest == ""):
		s.Doubt = "only its check can decide it"
	case v.Status == schema.Passing:
		if s.Check == "" && len(validators) > 0 && s.WrittenBy(by) && !slices.ContainsFunc(validators, func(pane schema.Pane) bool { return pane.Title == by }) {
			s.Doubt = by + " passed its own work, which is for the validator to do"
		}
		for _, t := range s.Claims {
			if _, judged := v.FinishedTasks[t.ID]; judged && board.Releases(t) && isFinishedAfter(t, v) {
				s.Doubt = "it was passing before task " + t.ID + " was done again"
			}
		}
	default:
		for _, t := range s.Claims {
			if board.Releases(t) && isFinishedAfter(t, v) {
				s.Doubt = "it was " + string(v.Status) + " before task " + t.ID + " was finished"
			}
		}
	}
	if s.Status = v.Status; s.Doubt != "" {
		s.Status = schema.Pending
	}
}

// isFinishedAfter reports whether t, which is done, was finished after the verdict v.
func isFinishedAfter(t *schema.Task, v schema.Verdict) bool {
	if v.FinishedTasks != nil {
		return !v.FinishedTasks.Contains(t)
	}
	// One that was written by hand has no time, so only a remediation can follow it.
	return t.Finished().After(v.VerifiedAt.Time) && (!v.VerifiedAt.IsZero() || t.Tagged(schema.TagRemediation))
}

// WrittenBy reports whether the agent was given a task that claims the assertion.
func (s *Standing) WrittenBy(agent string) bool {
	return slices.ContainsFunc(s.Claims, func(t *schema.Task) bool {
		return t.LastAttempt().Dispatched && t.LastAttempt().Agent.Name == agent
	})
}

// Rounds counts the remediation tasks that it has had.
func (s *Standing) Rounds() (n int) {
	for _, t := range s.Claims {
		if t.Tagged(schema.TagRemediation) {
			n++
		}
	}
	return n
}

// String names it with its status, as in "VAL-1 is blocked: no sandbox account".
func (s *Standing) String() string {
	text := s.ID + " is " + string(s.Status)
	evidence, _, _ := strings.Cut(strings.TrimSpace(string(cmp.Or(s.Verdict.BlockedBy, s.Verdict.Evidence))), "\n")
	switch {
	case s.Doubt != "":
		return text + " (" + s.Doubt + ")"
	case s.Status == schema.Pending && len(s.Claims) == 0:
		return text + " (no task claims it)"
	case s.Status == schema.Pending || evidence == "":
		return text
	}
	return text + " (" + evidence + ")"
}

// Tally counts assertions by what counts of them.
type Tally struct {
	Total   int `json:"total"`
	Passing int `json:"passing"`
	Failing int `json:"failing"`
	Pending int `json:"pending"`
	Blocked int `json:"blocked"`
}

// Tally counts the contract's assertions.
func (p *Progress) Tally() Tally {
	n := map[schema.Finding]int{}
	for _, s := range p.Assertions {
		n[s.Status]++
	}
	return Tally{len(p.Assertions), n[schema.Passing], n[schema.Failing], n[schema.Pending], n[schema.Blocked]}
}
