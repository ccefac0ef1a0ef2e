package rules

import (
	"iter"

	"cuelang.org/go/cue"
)

// attributes are a rule's CUE attributes, the field's before the definition's.
type attributes []cue.Attribute

func attributesOf(value cue.Value) attributes { return value.Attributes(cue.FieldAttr) }

// args yields the arguments of every attribute called name: key and value for
// key=value, and otherwise the argument and "".
func (as attributes) args(name string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for i := range as {
			if as[i].Name() != name {
				continue
			}
			for arg := range as[i].NumArgs() {
				if !yield(as[i].Arg(arg)) {
					return
				}
			}
		}
	}
}

// text returns the first argument of the attribute called name, or "".
func (as attributes) text(name string) string {
	for arg := range as.args(name) {
		return arg
	}
	return ""
}

// lookup returns the value for key in the attribute called name, or "".
func (as attributes) lookup(name, key string) string {
	for candidate, value := range as.args(name) {
		if fold(candidate) == fold(key) {
			return value
		}
	}
	return ""
}
