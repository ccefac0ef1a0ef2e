package rules

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"cuelang.org/go/cue"

	"tmux-ide/schema/internal/document"
)

// Check reports to doc every way in which it breaks a definition, and returns a
// clean copy of its tree: keys and scalars in their one spelling, defaults filled
// in, nulls left out, and Invalid in place of each wrong value. The unknown
// fields of an open struct are in its Unknown, untouched. The noun names the
// whole file in messages, as in "the task".
func (s *Schema) Check(doc *document.Document, definition, noun string) *document.Node {
	if doc.Root == nil {
		return nil
	}
	return checker{doc}.value(s.definitions[definition](), doc.Root, noun)
}

type checker struct{ doc *document.Document }

// value checks n, which messages call name.
func (c checker) value(r *rule, n *document.Node, name string) *document.Node {
	switch r.kind {
	case cue.TopKind:
		return n
	case cue.ListKind:
		return c.list(r, n, name)
	case cue.StructKind:
		if short := r.attrs.text("short"); short != "" && n.Kind != document.Map && n.Kind != document.List {
			n = &document.Node{Pos: n.Pos, Kind: document.Map, Fields: []document.Field{{Pos: n.Pos, Key: short, Value: n}}}
		}
		switch {
		case n.Kind != document.Map:
			return c.refuse(r, n, name)
		case r.key != nil:
			return c.dictionary(r, n, name)
		}
		return c.record(r, n, name)
	}
	return c.scalar(r, n, name)
}

func (c checker) scalar(r *rule, n *document.Node, name string) *document.Node {
	if n.Kind == document.List && r.attrs.text("read") == "joined" {
		parts := make([]string, 0, len(n.Items))
		for _, item := range n.Items {
			if item.Kind != document.Null {
				parts = append(parts, c.scalar(r, item, "an item of "+name).Scalar)
			}
		}
		return &document.Node{Pos: n.Pos, Kind: document.String, Scalar: strings.Join(parts, ",")}
	}
	kind, text, ok := r.spell(n)
	if !ok {
		return c.refuse(r, n, name)
	}
	if r.attrs.text("read") == "command" && !c.doc.AdmitCommand(n.Pos, text) {
		return &document.Node{Pos: n.Pos, Kind: document.Invalid}
	}
	if !r.allows(text) {
		if message := r.attrs.text("wrong"); message != "" {
			c.doc.Report(document.Error, n.Pos, message, r.attrs.text("remedy"))
			return &document.Node{Pos: n.Pos, Kind: document.Invalid}
		}
		if text = r.synonym(text); text == "" {
			return c.refuse(r, n, name)
		}
	}
	if kind == n.Kind && text == n.Scalar {
		return n
	}
	return &document.Node{Pos: n.Pos, Kind: kind, Scalar: text}
}

// refuse reports that n is not what r wants.
func (c checker) refuse(r *rule, n *document.Node, name string) *document.Node {
	hint := "expected " + r.want()
	if r.kind == cue.StringKind {
		if guess := DidYouMean(n.Scalar, r.terms().choices); guess != "" {
			hint = guess + " The choices are " + joinWith(r.terms().choices, "and")
		} else if n.Raw == nil && strings.IndexAny(c.doc.After(n.Pos), "[{") == 0 {
			hint += "; put quotes around a value that starts with a bracket"
		}
	}
	c.doc.Report(document.Error, n.Pos, name+" cannot be "+describe(n), hint)
	return &document.Node{Pos: n.Pos, Kind: document.Invalid}
}

func (c checker) list(r *rule, n *document.Node, name string) *document.Node {
	element, items := r.element(), n.Items
	switch {
	case n.Kind == document.List:
	case n.Kind == document.Map || element.kind == cue.StructKind:
		return c.refuse(r, n, name)
	case r.attrs.text("read") == "commas" && n.Kind == document.String && !strings.Contains(n.Scalar, "{"): // a glob's braces hold commas
		if strings.Count(n.Scalar, ",") > document.MaxValues {
			c.doc.Report(document.Error, n.Pos, name+" has too many values", fmt.Sprintf("the limit is %d", document.MaxValues))
			break
		}
		for part := range strings.SplitSeq(n.Scalar, ",") {
			if part = strings.TrimSpace(part); part != "" {
				items = append(items, &document.Node{Pos: n.Pos, Kind: document.String, Scalar: part})
			}
		}
	default:
		items = []*document.Node{n}
	}
	clean := &document.Node{Pos: n.Pos, Kind: document.List}
	for _, item := range items {
		if item.Kind != document.Null {
			clean.Items = append(clean.Items, c.value(element, item, cmp.Or(element.attrs.text("noun"), "an item of "+name)))
		}
	}
	if r.nonEmpty && len(clean.Items) == 0 {
		c.doc.Report(document.Error, n.Pos, name+" cannot be empty", "expected "+r.want())
		clean.Kind = document.Invalid
	}
	return clean
}

// dictionary checks a struct whose keys are the user's to choose.
func (c checker) dictionary(r *rule, n *document.Node, name string) *document.Node {
	clean := &document.Node{Pos: n.Pos, Kind: document.Map}
	for _, entry := range n.Fields {
		if !r.key.allows(entry.Key) {
			c.doc.Report(document.Error, entry.Pos, document.Quote(entry.Key)+" cannot be a name in "+name, "expected "+r.key.want())
		} else if !c.null(entry) {
			entry.Value = c.value(r.element(), entry.Value, document.Quote(entry.Key))
			clean.Fields = append(clean.Fields, entry)
		}
	}
	return clean
}

// null reports whether the entry has no value, and warns when that is because
// YAML took a colour for a comment.
func (c checker) null(entry document.Field) bool {
	if entry.Value.Kind != document.Null {
		return false
	}
	if entry.Value.Raw == nil && entry.Value.Scalar == "" {
		if found := unquotedColour().FindStringSubmatch(c.doc.After(entry.Pos)); found != nil {
			c.doc.Report(document.Warning, entry.Pos, entry.Key+" has no value, because # starts a comment",
				`put the colour in quotes: "`+found[1]+`"`)
		}
	}
	return true
}

var unquotedColour = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\w+:\s+(#[[:xdigit:]]{6})\b`)
})
