package store

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tmux-ide/schema"
)

// maxEvidence leaves room in the state file for over a hundred verdicts of that size.
const maxEvidence = 8 << 10

// Recording a verdict must not cost a parse of all the others.
var (
	contractShelf = newShelf(schema.ParseContract)
	verdictShelf  = newShelf(schema.ParseValidationState)
)

// Contract reads the contract and its state, each of which is nil if there is none. They
// are shared, and must not be changed.
func (s *Store) Contract() (*schema.Contract, *schema.ValidationState, error) {
	contract, err := contractShelf.load(s, ContractFile).record()
	if err != nil {
		return nil, nil, err
	}
	state, err := verdictShelf.load(s, ValidationFile).record()
	return contract, state, err
}

// ContractProblems reads the contract for its errors and warnings alone.
func (s *Store) ContractProblems() schema.Diagnostics {
	if f := contractShelf.load(s, ContractFile); f != nil {
		return f.problems
	}
	return nil
}

// NoAssertion is the failure for an id that the contract does not have.
func NoAssertion(id string) error {
	return schema.Failf(schema.CodeAssertionNotFound, "there is no assertion %s in %s; see tmux-ide validate show", id, ContractFile)
}

func (c *missionChange) assert() error { return c.assertAll([]MissionOp{c.MissionOp}) }

// assertAll keeps the verdicts that it can, and returns the first refusal.
func (c *missionChange) assertAll(ops []MissionOp) error {
	contract, old, err := c.store.Contract()
	if err != nil {
		return err
	}
	state := &schema.ValidationState{Assertions: map[string]schema.Verdict{}}
	if old != nil {
		state.Assertions, state.Extra = maps.Clone(old.Assertions), old.Extra
	}
	var refusal error
	for _, c.MissionOp = range ops {
		refusal = cmp.Or(refusal, c.addVerdict(contract, state))
	}
	if state.LastVerified.IsZero() {
		return refusal
	}
	data, err := fitted(state, c.Assertion)
	if err == nil {
		err = replaceFile(c.store.abs(ValidationFile), data)
	}
	if err != nil {
		return writeFailure(ValidationFile, err)
	}
	verdictShelf.put(c.store, &file[schema.ValidationState]{path: ValidationFile, data: data, value: state})
	c.wrote(ValidationFile)
	return refusal
}

func (c *missionChange) addVerdict(contract *schema.Contract, state *schema.ValidationState) error {
	a, found := contract.Find(c.ID)
	c.Assertion, c.Undeclared = cmp.Or(a.ID, strings.ToUpper(c.ID)), !found
	verdict := schema.Verdict{VerifiedBy: schema.Optional(c.By.Name), VerifiedAt: c.now, Digest: a.Digest(), Extra: state.Assertions[c.Assertion].Extra}
	setText(&verdict.Status, c.Fields.Status)
	setText(&verdict.Evidence, c.Fields.Evidence)
	if c.By.Name == "" { // an agent signs with its own name
		setText(&verdict.VerifiedBy, c.Fields.Assignee)
	}
	switch {
	case verdict.Status == "":
		return schema.Failf(schema.CodeUsage, "say with --status whether %s is passing, failing, blocked or pending", c.Assertion)
	case !found && len(contract.All()) > 0:
		return NoAssertion(c.ID)
	case c.Checked != "" && c.Checked != a.Digest():
		return schema.Failf(schema.CodeConflict, "%s was changed while its check ran", c.Assertion)
	case c.Checked != "":
		verdict.VerifiedBy, verdict.Commit = schema.ByCheck, c.Commit
	case a.Check != "" && !strings.EqualFold(string(verdict.Status), string(schema.Pending)):
		return schema.Failf(schema.CodeConflict, "%s has a check, which alone decides it; run tmux-ide validate run %[1]s", a.ID)
	case len(verdict.Evidence) > maxEvidence:
		return schema.Failf(schema.CodeUsage, "the evidence is over %d KiB; put it in a file, and give the file's name", maxEvidence>>10)
	}
	alone, err := checked(ValidationFile, &schema.ValidationState{Assertions: map[string]schema.Verdict{c.Assertion: verdict}}, schema.ParseValidationState)
	if err != nil {
		return err
	}
	if c.Verdict = alone.Assertions[c.Assertion]; c.Verdict.Status == schema.Blocked {
		c.Verdict.BlockedBy = c.Verdict.Evidence
	}
	if c.Checked == "" && c.Verdict.Status != schema.Pending {
		c.Verdict.FinishedTasks = c.findFinishedClaims()
	}
	state.Assertions[c.Assertion], state.LastVerified = c.Verdict, c.now
	return nil
}

// findFinishedClaims records the tasks that fulfil the assertion and are done.
func (c *missionChange) findFinishedClaims() schema.TaskSet {
	isAssertion := func(id string) bool { return strings.EqualFold(id, c.Assertion) }
	return schema.NewTaskSet(c.store.Load().Tasks, func(t *schema.Task) bool {
		return t.Status == schema.Done && slices.ContainsFunc(t.Fulfills, isAssertion)
	})
}

// fitted encodes verdicts that have been checked. To stay within the limit it drops the output
// of earlier checks, which can be run again: that of the passing ones, and then of the failing.
func fitted(state *schema.ValidationState, latest string) ([]byte, error) {
	for cuts := []schema.Finding{schema.Passing, schema.Failing}; ; cuts = cuts[1:] {
		if data, err := schema.Encode(state); err != nil || len(data) <= maxFileSize {
			return data, err
		}
		if len(cuts) == 0 {
			return nil, errTooLarge
		}
		for id, v := range state.Assertions {
			if id != latest && v.VerifiedBy == schema.ByCheck && v.Status == cuts[0] {
				outcome, _, _ := strings.Cut(string(v.Evidence), "\n")
				v.Evidence = schema.Optional(outcome)
				state.Assertions[id] = v
			}
		}
	}
}
