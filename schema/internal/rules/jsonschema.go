package rules

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue"

	"tmux-ide/schema/internal/document"
)

// JSONSchema is the part of JSON Schema, draft 7, that the rules need.
type JSONSchema struct {
	Draft       string          `json:"$schema,omitempty"`
	Ref         string          `json:"$ref,omitempty"`
	Description string          `json:"description,omitempty"`
	Default     json.RawMessage `json:"default,omitempty"`
	AnyOf       []*JSONSchema   `json:"anyOf,omitempty"`
	Not         *JSONSchema     `json:"not,omitempty"`

	Type      string      `json:"type,omitempty"`
	Enum      []string    `json:"enum,omitempty"`
	Pattern   string      `json:"pattern,omitempty"`
	MaxLength *int        `json:"maxLength,omitempty"`
	Minimum   json.Number `json:"minimum,omitempty"`
	Maximum   json.Number `json:"maximum,omitempty"`

	Items    *JSONSchema `json:"items,omitempty"`
	MinItems int         `json:"minItems,omitempty"`

	Required             []string               `json:"required,omitempty"`
	Properties           map[string]*JSONSchema `json:"properties,omitempty"`
	PatternProperties    map[string]*JSONSchema `json:"patternProperties,omitempty"`
	AdditionalProperties *bool                  `json:"additionalProperties,omitempty"`

	// Editors know these three, and validators pass over them.
	PatternErrorMessage string `json:"patternErrorMessage,omitempty"`
	DeprecationMessage  string `json:"deprecationMessage,omitempty"`
	DoNotSuggest        bool   `json:"doNotSuggest,omitempty"`

	Definitions map[string]*JSONSchema `json:"definitions,omitempty"`
}

// JSONSchema translates a definition, with the spellings that Check reads.
//
// CUE's own translator cannot serve: it knows nothing of the attributes, and drops
// the bounds of a field with a default, the values of a map and trailing comments.
func (s *Schema) JSONSchema(definition string) *JSONSchema {
	t := translator{s, map[string]*JSONSchema{
		"blank": {AnyOf: []*JSONSchema{unsuggested(&JSONSchema{Type: "null"}), {Type: "string", MaxLength: new(0)}}},
	}}
	root := t.object(s.definitions[definition]())
	root.Draft, root.Definitions = "http://json-schema.org/draft-07/schema#", t.definitions
	return root
}

type translator struct {
	schema      *Schema
	definitions map[string]*JSONSchema // those that are referred to so far
}

func ref(name string) *JSONSchema { return &JSONSchema{Ref: "#/definitions/" + name} }

func anyOf(forms []*JSONSchema) *JSONSchema {
	if len(forms) == 1 {
		return forms[0]
	}
	return &JSONSchema{AnyOf: forms}
}

// unsuggested hides a form in a double negation. Editors then accept it, but do
// not offer null, true and false for every title.
func unsuggested(form *JSONSchema) *JSONSchema { return &JSONSchema{Not: &JSONSchema{Not: form}} }

// forms lists the ways to write a value, the usual one first.
func (t translator) forms(r *rule) []*JSONSchema {
	_, path := r.written.ReferencePath()
	named := t.schema.definitions[path.String()]
	if named == nil || named().attrs.text("read") != r.attrs.text("read") {
		return t.inline(r)
	}
	name := strings.TrimPrefix(path.String(), "#")
	if _, begun := t.definitions[name]; !begun {
		t.definitions[name] = nil // it may contain itself
		t.definitions[name] = anyOf(t.inline(named()))
	}
	return []*JSONSchema{ref(name)}
}

func (t translator) inline(r *rule) []*JSONSchema {
	switch r.kind {
	case cue.TopKind:
		return []*JSONSchema{{}}
	case cue.ListKind:
		return t.list(r)
	case cue.StructKind:
		forms := []*JSONSchema{t.object(r)}
		if short := r.byName[r.attrs.text("short")]; short != nil {
			forms = append(forms, t.forms(short.rule())...)
		}
		return forms
	}
	forms := r.scalarForms()
	if r.attrs.text("read") == "joined" {
		return append(forms, &JSONSchema{Type: "array", Items: anyOf(r.scalarForms())})
	}
	return forms
}

func (t translator) list(r *rule) []*JSONSchema {
	list := &JSONSchema{Type: "array", Items: anyOf(t.forms(r.element()))}
	if r.nonEmpty {
		list.MinItems = 1
	}
	forms := []*JSONSchema{list}
	if r.element().kind != cue.StructKind {
		forms = append(forms, list.Items) // one item alone
	}
	if r.attrs.text("read") == "commas" {
		forms = append(forms, &JSONSchema{Type: "string", Pattern: ","})
	}
	return forms
}

func (t translator) object(r *rule) *JSONSchema {
	object := &JSONSchema{Type: "object", Properties: map[string]*JSONSchema{}}
	switch {
	case r.key != nil:
		value := anyOf(append(t.forms(r.element()), unsuggested(&JSONSchema{Type: "null"})))
		object.PatternProperties, object.AdditionalProperties = map[string]*JSONSchema{r.key.terms().matches: value}, new(false)
	case !r.open:
		object.PatternProperties, object.AdditionalProperties = map[string]*JSONSchema{"^x-": {}}, new(false)
	}
	for _, f := range r.fields {
		if object.Properties[f.name] = t.property(f); f.required {
			object.Required = append(object.Required, f.name)
		}
	}
	return object
}

func (t translator) property(f *field) *JSONSchema {
	r := f.rule()
	property := &JSONSchema{AnyOf: t.forms(r), Description: r.description()}
	if !f.required {
		property.AnyOf = slices.Concat(property.AnyOf, []*JSONSchema{ref("blank")})
	}
	if warning := r.attrs.text("warn"); warning != "" {
		property.DeprecationMessage, property.DoNotSuggest = f.name+" "+warning, true
	}
	if !f.required && !f.optional {
		switch fallback := f.fallback(); fallback.Kind {
		case document.String:
			property.Default = json.RawMessage(strconv.Quote(fallback.Scalar))
		case document.Number, document.Bool:
			property.Default = json.RawMessage(fallback.Scalar)
		}
	}
	return property
}
