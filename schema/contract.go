package schema

import (
	"strings"

	"tmux-ide/schema/internal/contract"
	"tmux-ide/schema/internal/document"
	"tmux-ide/schema/state"
)

// Contract is .tasks/validation-contract.md: what must hold for a mission to be complete.
type Contract struct {
	Source     []byte // as the file has it
	Text       string
	Assertions []Assertion
}

// Assertion is one claim in a Contract.
type Assertion struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Check is a shell command whose exit status decides it. Without one, a validator does.
	Check string `json:"check,omitempty"`
	Line  int    `json:"line"`
}

// Digest changes with what the assertion asks, and not with how its lines are wrapped.
func (a Assertion) Digest() string {
	return state.Digest(strings.Join(strings.Fields(a.Text), " "), a.Check)
}

// Find returns the assertion with this id, in any case. A nil Contract has none.
func (c *Contract) Find(id string) (Assertion, bool) {
	for _, a := range c.All() {
		if strings.EqualFold(a.ID, id) {
			return a, true
		}
	}
	return Assertion{}, false
}

// All returns the assertions. A nil Contract has none.
func (c *Contract) All() []Assertion {
	if c == nil {
		return nil
	}
	return c.Assertions
}

// ParseContract reads the contract. It is nil when any diagnostic is an Error: an exam
// that is half understood must not be passed.
func ParseContract(file string, data []byte) (*Contract, Diagnostics) {
	doc, lines := document.Text(data)
	c := &Contract{Source: data, Text: strings.Join(lines, "\n")}
	for _, a := range contract.Read(doc, lines) {
		c.Assertions = append(c.Assertions, Assertion(a))
	}
	if doc.Failed() {
		c = nil
	}
	return c, diagnose(file, doc)
}
