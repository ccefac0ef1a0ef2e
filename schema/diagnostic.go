package schema

import (
	"fmt"

	"github.com/hashicorp/go-multierror"
)

// Severity ranks a Diagnostic.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning" // an error under validate --strict
	Note    Severity = "note"    // never an error
)

// Diagnostic is one problem in a file, worded for the person who wrote it.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	File     string   `json:"file"` // relative to the project
	Line     int      `json:"line"` // from 1; 0 when the whole file is meant
	Column   int      `json:"column"`
	Message  string   `json:"message"`          // what is wrong
	Hint     string   `json:"hint,omitempty"`   // what is allowed, or what was probably meant
	Source   string   `json:"source,omitempty"` // the line itself
}

// Position is file:line:column, or the file alone.
func (d Diagnostic) Position() string {
	if d.Line == 0 {
		return d.File
	}
	return fmt.Sprintf("%s:%d:%d", d.File, d.Line, d.Column)
}

// Error gives the diagnostic on one line.
func (d Diagnostic) Error() string {
	if d.Hint == "" {
		return d.Position() + ": " + d.Message
	}
	return d.Position() + ": " + d.Message + "; " + d.Hint
}

// Diagnostics lists problems in the order of their positions.
type Diagnostics []Diagnostic

// Of returns the diagnostics of one severity.
func (ds Diagnostics) Of(severity Severity) Diagnostics {
	var out Diagnostics
	for _, d := range ds {
		if d.Severity == severity {
			out = append(out, d)
		}
	}
	return out
}

// Err joins the errors among ds, and is nil when there are none.
func (ds Diagnostics) Err() error {
	var all *multierror.Error
	for _, d := range ds.Of(Error) {
		all = multierror.Append(all, d)
	}
	return all.ErrorOrNil()
}
