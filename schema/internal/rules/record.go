package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cuelang.org/go/cue"

	"tmux-ide/schema/internal/document"
)

// record checks a struct whose keys the schema names.
func (c checker) record(r *rule, n *document.Node, name string) *document.Node {
	given := make([]document.Field, len(r.fields))
	var unknown []document.Field
	for _, entry := range n.Fields {
		f := r.byName[entry.Key]
		if f == nil && r.open && !private(entry.Key) {
			f = r.byName[fold(entry.Key)]
		}
		switch {
		case f == nil:
			c.unknownKey(r, n, entry, name)
			unknown = append(unknown, entry)
		case c.absent(f, &entry):
		case c.foreign(f.rule(), entry):
			unknown = append(unknown, entry)
		default:
			entry.Value = c.value(f.rule(), entry.Value, entry.Key)
			c.remark(f.rule(), entry)
			given[f.index] = c.choose(given[f.index], entry)
		}
	}
	clean := &document.Node{Pos: n.Pos, Kind: document.Map, Fields: given[:0]}
	for _, f := range r.fields {
		entry := given[f.index]
		switch {
		case entry.Value != nil:
		case f.required:
			c.doc.Report(document.Error, n.Pos, name+" has no "+f.name, "add "+f.name+", as "+f.rule().want())
			entry.Value = &document.Node{Pos: n.Pos, Kind: document.Invalid}
		case f.optional:
			continue
		default:
			entry.Value = f.fallback()
		}
		entry.Key = f.name
		clean.Fields = append(clean.Fields, entry)
	}
	if r.open {
		clean.Unknown = unknown
	}
	return clean
}

// absent reports whether the entry says nothing: null, or empty text.
func (c checker) absent(f *field, entry *document.Field) bool {
	value := entry.Value
	if value.Kind == document.Null && value.Scalar == "~" && f.rule().attrs.text("read") == "path" {
		entry.Value = &document.Node{Pos: value.Pos, Kind: document.String, Scalar: "~/"} // home, though YAML calls it null
		return false
	}
	return c.null(*entry) || value.Kind == document.String && value.Scalar == ""
}

// foreign reports whether an entry, under a name that other tools use too, holds
// something of theirs.
func (c checker) foreign(r *rule, entry document.Field) bool {
	instead := r.attrs.text("foreign")
	if instead == "" || (checker{&document.Document{}}).value(r, entry.Value, "").Kind != document.Invalid {
		return false
	}
	c.doc.Report(document.Warning, entry.Value.Pos, "this "+entry.Key+" is kept but not used", "expected "+instead)
	return true
}

// choose settles between two spellings of one key, which must not disagree.
func (c checker) choose(first, second document.Field) document.Field {
	switch a, b := first.Value, second.Value; {
	case a == nil || a.Kind == document.List && len(a.Items) == 0:
		return second
	case b.Kind == document.List && len(b.Items) == 0, a.Kind == document.Invalid, b.Kind == document.Invalid:
	case !same(a, b):
		c.doc.Report(document.Error, second.Pos,
			fmt.Sprintf("%s and %s name the same field but differ", document.Quote(second.Key), document.Quote(first.Key)),
			fmt.Sprintf("keep this one or the one on line %d", first.Line))
	}
	return first
}

func same(a, b *document.Node) bool {
	return a.Scalar == b.Scalar && slices.EqualFunc(a.Items, b.Items, same) &&
		slices.EqualFunc(a.Fields, b.Fields, func(a, b document.Field) bool { return a.Key == b.Key && same(a.Value, b.Value) })
}

// remark passes on what the schema has to say about using a field at all.
func (c checker) remark(r *rule, entry document.Field) {
	if entry.Value.Kind == document.Invalid {
		return
	}
	if text := r.attrs.text("note"); text != "" {
		c.doc.Report(document.Note, entry.Pos, entry.Key+" "+text, "")
	}
	if text := r.attrs.text("warn"); text != "" {
		c.doc.Report(document.Warning, entry.Pos, entry.Key+" "+text, "it is ignored, so you can remove it")
	}
}

func (c checker) unknownKey(r *rule, n *document.Node, entry document.Field, name string) {
	if strings.HasPrefix(entry.Key, "x-") || r.open && private(entry.Key) || r.holdsAnchors(n, entry) {
		return
	}
	if r.open {
		// Other tools' fields are welcome here, so only a very near miss is a slip.
		if guess := suggest(entry.Key, r.names(), min(2, (len(entry.Key)+5)/8)); guess != "" {
			c.doc.Report(document.Warning, entry.Pos, "unknown field "+document.Quote(entry.Key)+" is kept but not used", guess)
		}
		return
	}
	hint := cmp.Or(r.attrs.lookup("unknown", entry.Key), DidYouMean(entry.Key, r.names()), r.misplaced(entry.Key),
		"the keys here are "+joinWith(r.names(), "and"))
	if key, _, joined := strings.Cut(entry.Key, ":"); joined && r.byName[key] != nil {
		hint = "put a space after the colon"
	}
	c.doc.Report(document.Warning, entry.Pos, "unknown key "+document.Quote(entry.Key)+" in "+name, hint)
}

// holdsAnchors reports whether an unknown entry of n is a place to keep anchors,
// and not a slip for a key that n lacks.
func (r *rule) holdsAnchors(n *document.Node, entry document.Field) bool {
	return entry.Value.Anchored && DidYouMean(entry.Key, slices.DeleteFunc(r.names(), n.Has)) == ""
}

func (r *rule) names() []string {
	names := make([]string, 0, len(r.fields))
	for _, f := range r.fields {
		if !private(f.name) {
			names = append(names, f.name)
		}
	}
	return names
}

// misplaced recognises a key that is indented one level too little.
func (r *rule) misplaced(key string) string {
	for _, f := range r.fields {
		inner := f.rule()
		if inner.kind == cue.ListKind {
			inner = inner.element()
		}
		if inner.byName[key] != nil {
			return "it belongs under " + f.name + ": check its indentation"
		}
	}
	return ""
}
