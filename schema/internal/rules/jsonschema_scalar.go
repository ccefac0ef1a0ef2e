package rules

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"cuelang.org/go/cue"
)

// looseSpellings match, for a way of reading, the text that spell rewrites before
// the constraint sees it. No pattern can follow that, so such text is let through.
var looseSpellings = map[string]string{
	"colour":   `[A-Z ]|^color[0-9]+$|^[0-9]+$`,
	"duration": `^ *[0-9.]+ *[A-Za-z]`,
	"time":     `^ *[0-9]{4}-[0-9]{2}-[0-9]{2}`,
}

// scalarForms lists the ways to write a scalar, the usual one first.
func (r *rule) scalarForms() []*JSONSchema {
	t, read := r.terms(), r.attrs.text("read")
	switch {
	case r.kind == cue.BoolKind:
		return r.switchForms()
	case r.kind != cue.StringKind:
		number := &JSONSchema{Type: "number", Minimum: json.Number(t.least), Maximum: json.Number(t.most)}
		if r.kind == cue.IntKind {
			number.Type = "integer"
		}
		if read == "percent" {
			return []*JSONSchema{r.matching(percentPattern(t)), number}
		}
		return []*JSONSchema{number, r.matching(`^ *-?[0-9]+(\.[0-9]+)? *$`)}
	case read == "time":
		return []*JSONSchema{r.matching(looseSpellings[read])}
	case len(t.choices) > 0 && t.matches == "":
		words := append([]string{}, t.choices...)
		for synonym := range r.attrs.args("means") {
			words = append(words, synonym)
		}
		forms := []*JSONSchema{{Type: "string", Enum: t.choices}, r.matching(anyCase(words))}
		if read == "switch" {
			return append(forms, r.switchForms()...)
		}
		return forms
	}
	if read == "switch" {
		return append(r.textForms(), &JSONSchema{Type: "boolean"})
	}
	return r.textForms()
}

// textForms include what an editor takes for a number or a truth value, and we
// read as typed, where the pattern has room for it.
func (r *rule) textForms() []*JSONSchema {
	t, read := r.terms(), r.attrs.text("read")
	text := &JSONSchema{Type: "string"}
	if t.matches != "" {
		text = r.matching(t.matches)
		if loose := looseSpellings[read]; loose != "" {
			text.Pattern += "|" + loose
		}
	}
	if t.avoids != "" {
		text.Not = &JSONSchema{Pattern: t.avoids}
	}
	forms := []*JSONSchema{text}
	if r.allows("1") {
		forms = append(forms, &JSONSchema{Type: "number"})
	}
	if r.allows("true") {
		forms = append(forms, unsuggested(&JSONSchema{Type: "boolean"}))
	}
	return forms
}

func (r *rule) switchForms() []*JSONSchema {
	return []*JSONSchema{
		{Type: "boolean"},
		r.matching(anyCase(switchWords[:])),
		{Type: "integer", Minimum: "0", Maximum: "1"},
	}
}

func (r *rule) matching(pattern string) *JSONSchema {
	return &JSONSchema{Type: "string", Pattern: pattern, PatternErrorMessage: "Expected " + r.want() + "."}
}

// percentPattern spells out the whole numbers within the bounds, which JSON Schema
// cannot apply to text.
func percentPattern(t terms) string {
	least, _ := strconv.Atoi(t.least)
	most, _ := strconv.Atoi(t.most)
	var below []string
	for n := least; n < most; n++ {
		below = append(below, strconv.Itoa(n))
	}
	return `^ *((` + strings.Join(below, "|") + `)(\.[0-9]+)?|` + t.most + `(\.0+)?) *%? *$`
}

// anyCase matches the words however they are capitalised and joined. The patterns
// of JSON Schema have no flag for that.
func anyCase(words []string) string {
	var pattern strings.Builder
	for _, c := range strings.Join(words, "|") {
		switch {
		case c == '|':
			pattern.WriteRune(c)
		case c == '-' || c == '_':
			pattern.WriteString("[-_ ]?")
		case unicode.IsLower(c):
			pattern.WriteString("[" + string(unicode.ToUpper(c)) + string(c) + "]")
		default:
			pattern.WriteString(regexp.QuoteMeta(string(c)))
		}
	}
	return "^(" + pattern.String() + ")$"
}
