package schema

import (
	"fmt"
	"strings"
)

// Proof is the evidence that a task is finished.
type Proof struct {
	Tests *ProofTests `json:"tests,omitempty"`
	PR    *ProofPR    `json:"pr,omitempty"`
	CI    *ProofCI    `json:"ci,omitempty"`
	Notes string      `json:"notes,omitempty"`
	Extra Unknown     `json:"-"`
}

// ProofTests counts tests.
type ProofTests struct {
	Passed int     `json:"passed"`
	Total  int     `json:"total"`
	Extra  Unknown `json:"-"`
}

// ProofPR names a pull request.
type ProofPR struct {
	Number int     `json:"number"`
	URL    string  `json:"url,omitempty"`
	Status string  `json:"status,omitempty"`
	Extra  Unknown `json:"-"`
}

// ProofCI is the result of a CI run.
type ProofCI struct {
	Status string  `json:"status"`
	URL    string  `json:"url,omitempty"`
	Extra  Unknown `json:"-"`
}

// String gives the proof on one line, but for its notes. A nil Proof is empty.
func (p *Proof) String() string {
	if p == nil {
		return ""
	}
	var parts []string
	if p.Tests != nil {
		parts = append(parts, fmt.Sprintf("%d of %d tests passed", p.Tests.Passed, p.Tests.Total))
	}
	if p.PR != nil {
		parts = append(parts, strings.TrimSpace(fmt.Sprintf("PR #%d %s", p.PR.Number, p.PR.URL)))
	}
	if p.CI != nil {
		parts = append(parts, "CI "+p.CI.Status)
	}
	if p.Notes != "" {
		parts = append(parts, p.Notes)
	}
	return strings.Join(parts, "; ")
}
