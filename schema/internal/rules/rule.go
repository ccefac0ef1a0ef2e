// Package rules checks a document against a CUE definition.
//
// It walks the two together and has CUE judge each scalar by its own constraint.
// Unifying whole documents is several times slower, lets one error hide the
// next, and makes CUE keep every key that it has ever seen.
//
// Attributes in the schema, on a field or on the definition it refers to, say
// how to read and word things:
//
//	@want("...")      what is allowed, where the constraint is no help to a person
//	@unit("...")      what a number counts
//	@noun("...")      what to call an item of a list
//	@wrong("...")     the whole message for a value out of bounds; @remedy is its hint
//	@read(how)        percent, time, duration, switch, path, colour, command, trimmed,
//	                  commas (text for a list), joined (a list for text)
//	@means(a=b)       the value a is read as b
//	@alias(a, b)      other names for the field; open structs only
//	@short(field)     a scalar in place of the struct is this field
//	@unknown(k="...") the hint for the unknown key k
//	@foreign("...")   what is expected; any other value is another tool's, and is kept
//	@note("...")      said whenever the field is used; @warn likewise
//
// A closed struct warns of unknown keys. An open one keeps them, and accepts its
// own keys in any case and with any separators.
package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"cuelang.org/go/cue"
	_ "cuelang.org/go/pkg/time" // the one package that the schemas import

	"tmux-ide/schema/internal/document"
)

// Schema is a compiled CUE file. It is safe for concurrent use.
type Schema struct {
	definitions map[string]func() *rule
}

// cueContext does without package cuecontext, which links all of CUE's standard
// library: a third of the program's size, and a sixth of every command's start-up.
//
//nolint:staticcheck // the only other way to a context is deprecated
var cueContext = sync.OnceValue(func() *cue.Context {
	empty, _ := new(cue.Runtime).Compile("", "") // it cannot fail
	return empty.Value().Context()
})

// Compile reads source, which is part of the program: a mistake in it is a panic.
func Compile(source string) *Schema {
	all, err := cueContext().CompileString(source).Fields(cue.Definitions(true))
	if err != nil {
		panic(fmt.Sprintf("embedded schema: %v", err))
	}
	s := &Schema{definitions: map[string]func() *rule{}}
	for all.Next() {
		s.definitions[all.Selector().String()] = lazyRule(all.Value())
	}
	return s
}

// Defaults returns the value of a definition that needs no input.
func (s *Schema) Defaults(definition string) *document.Node {
	return s.definitions[definition]().fallback()
}

// Choices lists what a field of a definition may be. It is nil when there is no
// such field, or the field is no enumeration.
func (s *Schema) Choices(definition, field string) []string {
	if r := s.definitions[definition]; r != nil && r().byName[field] != nil {
		return slices.Clone(r().byName[field].rule().terms().choices)
	}
	return nil
}

// rule is what the schema says about one value.
type rule struct {
	value cue.Value
	kind  cue.Kind
	attrs attributes
	// written is the value where it is used, which may only name the definition in value.
	written cue.Value

	fields   []*field // of a struct, in the schema's order
	byName   map[string]*field
	open     bool
	key      *rule        // of a struct that is a map
	element  func() *rule // of a list or a map
	nonEmpty bool         // of a list

	terms    func() terms
	accepted memo
}

// field is a named part of a struct. Its rule is made when a file first uses it,
// which keeps start-up short and lets definitions be recursive.
type field struct {
	name     string
	index    int
	required bool
	optional bool
	rule     func() *rule
	fallback func() *document.Node // for a field that is neither
}

func lazyRule(value cue.Value) func() *rule {
	return sync.OnceValue(func() *rule { return newRule(value) })
}

func newRule(value cue.Value) *rule {
	r := &rule{attrs: attributesOf(value), written: value}
	if root, path := value.ReferencePath(); root.Exists() {
		value = root.LookupPath(path)
		r.attrs = append(r.attrs, attributesOf(value)...)
	}
	r.value, r.kind = value, value.IncompleteKind()
	r.terms = sync.OnceValue(func() terms { return termsOf(value) })
	switch r.kind {
	case cue.ListKind:
		r.element = lazyRule(value.LookupPath(cue.MakePath(cue.AnyIndex)))
		r.nonEmpty = value.LookupPath(cue.MakePath(cue.Index(0))).Exists()
	case cue.StructKind:
		r.readFields()
	}
	return r
}

func (r *rule) readFields() {
	r.byName = map[string]*field{}
	r.open = r.value.Allows(cue.AnyString)
	all, _ := r.value.Fields(cue.Optional(true), cue.Patterns(true)) // it is a struct
	for all.Next() {
		selector, value := all.Selector(), all.Value()
		if selector.ConstraintType() == cue.PatternConstraint {
			r.key, r.element = newRule(selector.Pattern()), lazyRule(value)
			continue
		}
		f := &field{
			name:     selector.Unquoted(),
			index:    len(r.fields),
			required: selector.ConstraintType() == cue.RequiredConstraint,
			optional: selector.ConstraintType() == cue.OptionalConstraint,
			rule:     lazyRule(value),
		}
		f.fallback = sync.OnceValue(func() *document.Node { return f.rule().fallback() })
		r.fields = append(r.fields, f)
		r.byName[f.name] = f
		if r.open && !private(f.name) {
			r.byName[fold(f.name)] = f
			for alias := range attributesOf(value).args("alias") {
				r.byName[fold(alias)] = f
			}
		}
	}
}

// private reports whether a key is a tool's own, like _version. Such a key is
// never another spelling of a plain one.
func private(key string) bool { return strings.HasPrefix(key, "_") }

// fallback builds the rule's default.
func (r *rule) fallback() *document.Node {
	value, _ := r.value.Default()
	switch r.kind {
	case cue.ListKind:
		return &document.Node{Kind: document.List}
	case cue.StructKind:
		n := &document.Node{Kind: document.Map}
		for _, f := range r.fields {
			if !f.optional {
				n.Fields = append(n.Fields, document.Field{Key: f.name, Value: f.fallback()})
			}
		}
		return n
	case cue.StringKind:
		text, _ := value.String()
		return &document.Node{Kind: document.String, Scalar: text}
	case cue.BoolKind:
		on, _ := value.Bool()
		return &document.Node{Kind: document.Bool, Scalar: strconv.FormatBool(on)}
	default:
		number, _ := value.Float64()
		return &document.Node{Kind: document.Number, Scalar: formatNumber(number)}
	}
}
