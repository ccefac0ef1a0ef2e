// Package redact replaces secrets in text with Mask. It finds them by the name that they are assigned to, by their
// format, and by the values of secret-like variables. It does no I/O and has no initialization cost.
package redact

import (
	"cmp"
	"slices"
	"strings"
)

// Mask replaces a secret.
const Mask = "***"

// Redactor holds known secret values. It is immutable. A nil Redactor knows none, and redacts by name and format.
type Redactor struct {
	values []string
}

// span is the byte range of a secret.
type span struct {
	start, end int
	// name is the variable, flag or key that identified the secret, if any.
	name string
}

// Text redacts program output or a report. Use [Command] for a shell command, and [Redactor.Message] for text that
// may quote one.
func (r *Redactor) Text(text string) string {
	return applyMask(text, append(findSecrets(text), r.findKnown(text)...))
}

// Message redacts text that may quote a shell command. It applies the limits of [Command], except to known values and
// tokens of a known format.
func (r *Redactor) Message(text string) string {
	return applyMask(text, slices.Concat(limitToData(text, findSecrets(text)), findTokens(text), r.findKnown(text)))
}

// Values masks only known values. It is for instructions, in which something like TOKEN=abc may be an example.
func (r *Redactor) Values(text string) string { return applyMask(text, r.findKnown(text)) }

// Text redacts by name and format only.
func Text(text string) string { return applyMask(text, findSecrets(text)) }

// Message is [Redactor.Message] without known values.
func Message(text string) string { return new(Redactor).Message(text) }

// findSecrets returns the secrets that a name or a format identifies, unordered and possibly overlapping.
func findSecrets(text string) []span {
	return slices.Concat(findNamed(text), findURLPasswords(text), findTokens(text), findPrivateKeys(text))
}

// applyMask replaces each run of overlapping or adjacent spans with one Mask.
func applyMask(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var masked strings.Builder
	offset := 0
	for i, secret := range spans {
		if i == 0 || secret.start > offset {
			masked.WriteString(text[offset:secret.start])
			masked.WriteString(Mask)
		}
		offset = max(offset, secret.end)
	}
	masked.WriteString(text[offset:])
	return masked.String()
}
