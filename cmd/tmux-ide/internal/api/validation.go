package api

import (
	"context"

	"tmux-ide/schema"
	"tmux-ide/schema/progress"
	"tmux-ide/schema/store"
)

type verdictFields struct {
	Status     string  `json:"status" enum:"passing,failing,blocked,pending"`
	Evidence   *string `json:"evidence,omitempty"`
	VerifiedBy *string `json:"verifiedBy,omitempty"`
}

type verdict struct {
	OK
	AssertionID string          `json:"assertionId"`
	Status      schema.Finding  `json:"status"`
	VerifiedBy  schema.Optional `json:"verifiedBy"`
	VerifiedAt  schema.Stamp    `json:"verifiedAt"`
	Evidence    schema.Optional `json:"evidence"`
	BlockedBy   schema.Optional `json:"blockedBy"`
}

// unreadable is the error of a contract or state that has one, which must not look empty.
func (f files) unreadable() (err error) {
	if len(f.board.Unreadable) > 0 {
		_, _, err = f.store.Contract()
	}
	return err
}

func (s *Server) validationRoutes() {
	reading(s, "/validation", "Show the contract, and each assertion's verdict", func(f files) (progress.Validation, error) { return f.Validation(), f.unreadable() })
	reading(s, "/validation/coverage", "Set the contract against the tasks", func(f files) (progress.Coverage, error) { return f.Coverage(), f.unreadable() })
	projectRoute(s, "POST /validation/assert/{id}", "Give an assertion its verdict", func(_ context.Context, p *project, in *postedTo[verdictFields]) (verdict, error) {
		if contract, _, err := p.Contract(); err == nil && len(contract.All()) == 0 {
			return verdict{}, store.NoAssertion(in.ID)
		}
		fields := store.MissionFields{Status: &in.Body.Status, Evidence: in.Body.Evidence, Assignee: in.Body.VerifiedBy}
		changed, err := p.applyMission(store.MissionOp{Kind: store.OpAssert, ID: in.ID, Fields: fields})
		v := changed.Verdict
		return verdict{ok, changed.Assertion, v.Status, v.VerifiedBy, v.VerifiedAt, v.Evidence, v.BlockedBy}, err
	})
}
