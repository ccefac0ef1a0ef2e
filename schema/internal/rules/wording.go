package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cuelang.org/go/cue"

	"tmux-ide/schema/internal/document"
)

// terms is a constraint taken apart, so that messages never repeat the schema.
type terms struct {
	choices     []string // of an enumeration
	least, most string
	want        string

	matches, avoids string // patterns
}

func termsOf(value cue.Value) terms {
	var t terms
	t.add(value)
	return t
}

func (t *terms) add(value cue.Value) {
	t.want = cmp.Or(t.want, attributesOf(value).text("want"))
	if root, path := value.ReferencePath(); root.Exists() {
		t.add(root.LookupPath(path))
		return
	}
	switch op, args := value.Expr(); op {
	case cue.OrOp, cue.AndOp:
		for _, arg := range args {
			t.add(arg)
		}
	case cue.GreaterThanEqualOp:
		t.least = fmt.Sprint(args[0])
	case cue.LessThanEqualOp:
		t.most = fmt.Sprint(args[0])
	case cue.RegexMatchOp:
		t.matches, _ = args[0].String()
	case cue.NotRegexMatchOp:
		t.avoids, _ = args[0].String()
	case cue.NoOp:
		if len(args) != 1 {
			return
		}
		if _, defaulted := value.Default(); defaulted {
			t.add(args[0]) // Expr has dropped a default that the other branch covers
		} else if text, err := value.String(); err == nil {
			t.choices = append(t.choices, text)
		}
	}
}

// want describes what the rule allows, as a noun phrase.
func (r *rule) want() string {
	if want := r.attrs.text("want"); want != "" {
		return want
	}
	switch r.kind {
	case cue.ListKind:
		return "a list"
	case cue.StructKind:
		return "keys and values"
	case cue.BoolKind:
		return "true or false"
	}
	t := r.terms()
	switch {
	case t.want != "":
		return t.want
	case len(t.choices) > 0:
		return joinWith(t.choices, "or")
	case r.kind == cue.StringKind:
		return "text"
	}
	noun := "a whole number"
	if unit := r.attrs.text("unit"); unit != "" {
		noun = unit
	}
	switch {
	case t.least != "" && t.most != "":
		return fmt.Sprintf("%s from %s to %s", noun, t.least, t.most)
	case t.least != "":
		return fmt.Sprintf("%s, %s or more", noun, t.least)
	}
	return noun
}

// describe names a value as the object of a sentence.
func describe(n *document.Node) string {
	switch n.Kind {
	case document.List:
		return "a list"
	case document.Map:
		return "keys and values"
	case document.Null:
		return "empty"
	case document.String:
		return document.Quote(n.Scalar)
	}
	return fmt.Sprintf("%.60s", n.Scalar)
}

func joinWith(words []string, conjunction string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

// fold removes the differences between dependsOn, depends_on and "Depends on".
func fold(word string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(word))
}

// DidYouMean asks after the candidate that word is likely a slip for, and is ""
// when there is none.
func DidYouMean(word string, candidates []string) string {
	return suggest(word, candidates, min(3, (len(word)+1)/3))
}

func suggest(word string, candidates []string, slips int) string {
	best, typed := "", []rune(fold(word))
	for _, candidate := range candidates {
		known := []rune(fold(candidate))
		if max(len(known)-len(typed), len(typed)-len(known)) > slips || len(known) > 100 {
			continue
		}
		if d := distance(typed, known); d <= slips {
			best, slips = candidate, d-1
		}
	}
	if best == "" {
		return ""
	}
	return "did you mean " + document.Quote(best) + "?"
}

// distance counts the edits between two words. Swapping neighbours is one edit,
// being the commonest slip.
func distance(a, b []rune) int {
	var older, previous []int
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, previous, row = previous, row, slices.Clone(row)
		row[0] = i
		for j := 1; j <= len(b); j++ {
			row[j] = min(previous[j], row[j-1], previous[j-1]) + 1
			if a[i-1] == b[j-1] {
				row[j] = previous[j-1]
			} else if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
