package spool

import (
	"tmux-ide/schema/redact"
)

// RedactReport redacts the text in r that reports on work, in place: a reason, a summary, issues, proof and evidence.
// It calls source only if there is such text.
func (r Request) RedactReport(source redact.Source) {
	var fields []*string
	if op := r.Task; op != nil {
		fields = append(fields, &op.Reason, op.Fields.Summary)
		for i := range op.Fields.Issues {
			fields = append(fields, &op.Fields.Issues[i])
		}
		if proof := op.Fields.Proof; proof != nil {
			fields = append(fields, &proof.Notes)
			if proof.PR != nil {
				fields = append(fields, &proof.PR.URL, &proof.PR.Status)
			}
			if proof.CI != nil {
				fields = append(fields, &proof.CI.URL, &proof.CI.Status)
			}
		}
	}
	if r.Mission != nil {
		fields = append(fields, r.Mission.Fields.Evidence)
	}
	for _, field := range fields {
		if field != nil && *field != "" {
			*field = source.Get().Text(*field)
		}
	}
}

// RedactInstructions masks known secret values in the titles, descriptions and acceptance criteria of r, in place, if an
// agent wrote them. What a person writes there is deliberate. It calls isAgent only if it finds such a value.
func (r Request) RedactInstructions(source redact.Source, isAgent func() bool) {
	var fields []*string
	if op := r.Task; op != nil {
		fields = append(fields, op.Fields.Title, op.Fields.Description)
	}
	if op := r.Mission; op != nil {
		fields = append(fields, op.Fields.Title, op.Fields.Description, op.Fields.Acceptance)
	}
	for _, field := range fields {
		if field == nil {
			continue
		}
		redacted := source.Get().Values(*field)
		if redacted != *field && isAgent() {
			*field = redacted
		}
	}
}
