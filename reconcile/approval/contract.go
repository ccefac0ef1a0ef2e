package approval

import (
	"maps"
	"slices"
	"strings"

	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/schema/redact"
	"tmux-ide/schema/store"
)

// The gate and the contract decide whether an agent's work passes. An agent's edit is local too,
// so once work has begun, only a launch or reconcile changes them.

// reviewGate approves a changed gate where an edit may do so, and otherwise describes the change.
func (s *Store) reviewGate(gate string, board *schema.Board, a plan.Approvals) string {
	if gate == s.Gate {
		return ""
	}
	change := "removed the gate"
	if gate != "" {
		change = "changed the gate to " + redact.Command(gate)
	}
	switch {
	case a.RetainAll || a.Retained[plan.GateKey(s.Gate)] || gate != "" && !a.Allows(plan.GateKey(gate)):
		return "git has " + change
	case board.Mission != nil && board.Mission.Status != schema.Complete && workHasBegun(board):
		return "in mid-mission, someone has " + change
	}
	s.Gate, s.dirty = gate, true
	return ""
}

func (s *Store) approveContract(board *schema.Board) {
	if board != nil && !slices.Contains(board.Unreadable, store.ContractFile) {
		s.Checks, s.Assertions = collectChecks(board.Contract), nil
		s.reviewAssertions(board.Contract)
	}
}

// reviewContract approves a changed contract where an edit may do so, and otherwise describes the changes.
func (s *Store) reviewContract(board *schema.Board) []string {
	if slices.Contains(board.Unreadable, store.ContractFile) {
		return nil
	}
	weakened := s.reviewAssertions(board.Contract)
	if weakened != nil && !workHasBegun(board) {
		s.Assertions, s.dirty = nil, true
		weakened = s.reviewAssertions(board.Contract)
	}
	return append(s.reviewChecks(board), weakened...)
}

// reviewAssertions describes the assertions that are gone or reworded. A new one can only make
// the contract stricter, so it is approved.
func (s *Store) reviewAssertions(contract *schema.Contract) (changes []string) {
	if s.Assertions == nil {
		s.Assertions = map[string]string{}
	}
	texts := map[string]string{}
	for _, a := range contract.All() {
		texts[a.ID] = a.Text
		if _, known := s.Assertions[a.ID]; !known && a.Check == "" && s.Checks[a.ID] == "" {
			s.Assertions[a.ID], s.dirty = a.Text, true
		}
	}
	for id, approved := range s.Assertions {
		switch text, present := texts[id]; {
		case !present:
			changes = append(changes, id+" was removed from the contract")
		case text != approved && !slices.Equal(strings.Fields(text), strings.Fields(approved)):
			changes = append(changes, id+" was reworded")
		}
	}
	slices.Sort(changes)
	return changes
}

func (s *Store) reviewChecks(board *schema.Board) (changes []string) {
	checks := collectChecks(board.Contract)
	if maps.Equal(checks, s.Checks) {
		return nil
	}
	pending := slices.ContainsFunc(s.index.unapproved, func(item sourcedItem) bool { return item.kind == contractFile })
	if !pending && !workHasBegun(board) {
		s.Checks, s.dirty = checks, true
		return nil
	}
	for _, id := range slices.Sorted(maps.Keys(checks)) {
		switch approved, check := s.Checks[id], redact.Command(checks[id]); {
		case approved == "":
			changes = append(changes, id+" has a new check: "+check)
		case approved != checks[id]:
			changes = append(changes, "the check of "+id+" was changed from "+redact.Command(approved)+" to "+check)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(s.Checks)) {
		if checks[id] == "" {
			changes = append(changes, "the check of "+id+" was removed")
		}
	}
	return changes
}

// collectChecks returns the commands of a contract, by assertion id.
func collectChecks(contract *schema.Contract) map[string]string {
	checks := map[string]string{}
	for _, a := range contract.All() {
		if a.Check != "" {
			checks[a.ID] = a.Check
		}
	}
	return checks
}

// workHasBegun reports whether anyone has begun one of this mission's tasks.
func workHasBegun(board *schema.Board) bool {
	return slices.ContainsFunc(board.Tasks, func(t *schema.Task) bool {
		begun := t.Status != schema.Todo || len(t.Attempts) > 0
		earlier := board.Mission != nil && t.Status == schema.Done && t.Milestone == "" && len(t.Fulfills) == 0 && t.Finished().Before(board.Mission.Created.Time)
		return begun && !earlier && !board.Mission.Predates(t) && t.Topic() == "" && !t.Tagged(schema.TagScheduled)
	})
}
