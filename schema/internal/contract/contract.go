// Package contract finds assertions and their checks in Markdown, as people and models
// write it. What only looks like one of them is reported, and never silently passed over.
package contract

import (
	"fmt"
	"slices"
	"strings"

	"tmux-ide/schema/internal/document"
)

// MaxAssertions leaves room for the verdicts of all of them in one file.
const MaxAssertions = 2_000

// Assertion is what the contract says under one id.
type Assertion struct {
	ID, Text, Check string
	Line            int
}

// entry is an Assertion while it is being read.
type entry struct {
	id     string
	first  line
	text   []string
	checks []string
}

// scope is a declaration, which the lines under it add to.
type scope struct {
	*entry
	line
}

type reader struct {
	doc     *document.Document
	entries []*entry
	byID    map[string]*entry
	open    []scope // innermost last

	// label is the line of a check whose commands are on the next ones, and owed that none has come.
	label *line
	owed  bool
}

// Read returns the assertions in the order of their first lines, and reports problems to doc.
func Read(doc *document.Document, text []string) (all []Assertion) {
	r := reader{doc: doc, byID: map[string]*entry{}}
	lines := scan(doc, text)
	for _, l := range lines {
		if r.listed(l) {
			continue
		}
		depth := len(r.open)
		if r.leave(l); !r.declare(l, len(r.open) < depth) {
			r.add(l, l.text, strings.TrimSuffix(l.whole, l.text))
		}
		if len(r.entries) > MaxAssertions {
			doc.Report(document.Error, l.Pos, "there are too many assertions", fmt.Sprintf("the limit is %d", MaxAssertions))
			return nil
		}
	}
	r.listed(line{})
	r.reportMentions(lines)
	for _, e := range r.entries {
		if !r.isGroup(e) {
			all = append(all, Assertion{e.id, strings.Join(e.text, "\n"), together(e.checks), e.first.Line})
		}
	}
	return all
}

// leave closes the declarations that a line is not under.
func (r *reader) leave(l line) {
	for n := len(r.open) - 1; n >= 0; n-- {
		switch s := r.open[n]; {
		case s.heading > 0 && (l.heading == 0 || l.heading > s.heading):
			return
		case s.heading > 0 || l.heading > 0:
		case l.indent > s.indent:
			return
		case n > 0 && r.open[n-1].heading == 0 && l.indent > r.open[n-1].indent:
		case startsCheck(l.text) || !l.apart && !l.item && !declares(l):
			return
		}
		r.open = r.open[:n]
	}
}

// declare reads a line that starts with an id, and reports whether it is a declaration.
// A sibling is one that has ended the assertion before it.
func (r *reader) declare(l line, sibling bool) bool {
	d, ok := declarationOf(l)
	if !ok {
		return false
	}
	e := r.byID[d.id]
	if n := len(r.open) - 1; !d.punctuated && l.heading == 0 && !l.row {
		wrapped := !l.item && !l.apart && !sibling
		dependency := n >= 0 && !strings.HasPrefix(d.id, r.open[n].id) && (!d.bold || e != nil)
		if wrapped || dependency {
			return false
		}
	}
	if e == nil {
		e = &entry{id: d.id, first: l}
		r.entries, r.byID[d.id] = append(r.entries, e), e
	} else if d.punctuated && d.text != "" && l.heading == e.first.heading && l.row == e.first.row && len(r.open) == 0 {
		r.doc.Report(document.Warning, l.Pos, fmt.Sprintf("%s is also declared on line %d", d.id, e.first.Line), "both count as one assertion: give each an id of its own")
	}
	r.open = append(r.open, scope{e, l})
	r.add(l, d.text, "")
	return true
}

// add gives the open assertion more text, which follows lead and may end with a check.
func (r *reader) add(l line, text, lead string) {
	if !l.block && !l.literal {
		text = r.takeCheck(l, text)
	} else if l.block {
		text, lead = l.whole, ""
	}
	if n := len(r.open) - 1; n >= 0 && text != "" {
		r.open[n].entry.text = append(r.open[n].entry.text, lead+text)
	}
}

// isGroup tells a heading such as VAL-CART, over VAL-CART-01, from an assertion.
func (r *reader) isGroup(e *entry) bool {
	return e.first.heading > 0 && e.checks == nil && !strings.ContainsAny(e.id[len(e.id)-1:], digits) &&
		slices.ContainsFunc(r.entries, func(other *entry) bool { return strings.HasPrefix(other.id, e.id+"-") })
}

// reportMentions warns of the ids that may have been meant as assertions.
func (r *reader) reportMentions(lines []line) {
	told := map[string]bool{}
	for _, l := range lines {
		if l.block {
			if len(r.entries) == 0 && len(told) == 0 && mentions(l.text) != nil {
				r.doc.Report(document.Warning, l.Pos, "the only assertions are in a code block, where none counts", "remove the fences around them")
			}
			continue
		}
		for _, id := range mentions(l.text) {
			if r.byID[id] == nil && !told[id] {
				told[id] = true
				r.doc.Report(document.Warning, l.Pos, id+" is only mentioned, so it is not an assertion", "to make it one, start a line with - "+id+":")
			}
		}
	}
}
