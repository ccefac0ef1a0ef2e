package rules

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"cuelang.org/go/cue"

	"tmux-ide/schema/internal/document"
)

// TimeLayout is the one spelling of a time in a checked document, always in UTC.
const TimeLayout = "2006-01-02T15:04:05.000Z"

// spell returns the kind and the one spelling of a scalar under r, or false when
// it cannot be read as r's type.
func (r *rule) spell(n *document.Node) (document.Kind, string, bool) {
	text := n.Scalar
	switch {
	case n.Kind == document.List || n.Kind == document.Map:
		return 0, "", false
	case r.kind == cue.BoolKind:
		text = spellSwitch(text)
		return document.Bool, text, text == "true" || text == "false"
	case r.kind != cue.StringKind:
		text = strings.TrimSpace(text)
		if r.attrs.text("read") == "percent" {
			text = strings.TrimSpace(strings.TrimSuffix(text, "%"))
		}
		number, err := strconv.ParseFloat(text, 64)
		exact := err == nil && math.Abs(number) < 1<<53 // also false for NaN
		return document.Number, formatNumber(number), exact
	}
	switch r.attrs.text("read") {
	case "time":
		text = spellTime(text)
	case "switch": // true, false or a word
		if text = spellSwitch(text); text == "true" || text == "false" {
			return document.Bool, text, true
		}
		return document.String, text, true
	case "duration":
		text = spellDuration(text)
	case "colour":
		text = spellColour(text)
	case "trimmed":
		text = strings.TrimSpace(text)
	}
	return document.String, text, n.Kind != document.Bool
}

func formatNumber(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

// switchWords are the ways to say true, each followed by its opposite.
var switchWords = [...]string{"true", "false", "yes", "no", "y", "n", "on", "off", "1", "0"}

func spellSwitch(text string) string {
	if i := slices.Index(switchWords[:], strings.ToLower(strings.TrimSpace(text))); i >= 0 {
		return switchWords[i%2]
	}
	return text
}

// spellDuration reads "5 minutes" and "1d" too, which Go does not.
func spellDuration(text string) string {
	text = strings.NewReplacer(" ", "", "seconds", "s", "second", "s", "sec", "s", "minutes", "m", "minute", "m", "mins", "m", "min", "m",
		"hours", "h", "hour", "h", "hr", "h", "days", "d", "day", "d").Replace(strings.ToLower(text))
	if number, rest, ok := strings.Cut(text, "d"); ok {
		if days, err := strconv.ParseFloat(number, 64); err == nil {
			return formatNumber(24*days) + "h" + rest
		}
	}
	return text
}

// spellTime reads the forms of ISO 8601. With no zone a time is in UTC, as every
// time in these files is.
func spellTime(text string) string {
	iso := strings.Replace(strings.TrimSpace(text), " ", "T", 1)
	for _, layout := range []string{
		time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05",
		"2006-01-02T15:04Z07:00", "2006-01-02T15:04", time.DateOnly,
	} {
		if t, err := time.Parse(layout, iso); err == nil {
			return t.UTC().Format(TimeLayout)
		}
	}
	return text
}

// spellColour gives the form that every tmux takes in a style. Of the bare
// numbers, tmux itself knows only the ANSI codes.
func spellColour(text string) string {
	text = strings.ReplaceAll(strings.ToLower(text), " ", "")
	if number, err := strconv.Atoi(text); err == nil {
		if ansi := number >= 0 && number <= 7 || number >= 90 && number <= 97; ansi {
			return strconv.Itoa(number)
		}
		return "colour" + text
	}
	return strings.Replace(text, "color", "colour", 1)
}

// allows asks CUE whether a scalar, as spell gave it, meets the constraint.
func (r *rule) allows(text string) bool {
	if r.accepted.has(text) {
		return true
	}
	var value cue.Value
	switch context := cueContext(); r.kind {
	case cue.StringKind:
		value = context.Encode(text)
	case cue.BoolKind:
		value = context.Encode(text == "true")
	default:
		if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
			value = context.Encode(whole)
		} else {
			fraction, _ := strconv.ParseFloat(text, 64)
			value = context.Encode(fraction)
		}
	}
	// Subsume is four times as fast, but also says no when it cannot tell.
	if r.value.Subsume(value, cue.Raw()) != nil && r.value.Unify(value).Err() != nil {
		return false
	}
	r.accepted.add(text)
	return true
}

// synonym returns the choice that text plainly stands for, or "".
func (r *rule) synonym(text string) string {
	for _, choice := range r.terms().choices {
		if fold(choice) == fold(text) {
			return choice
		}
	}
	return r.attrs.lookup("means", text)
}

// memo remembers a rule's first few short values. A status is the same in file
// after file, and a colour from save to save.
type memo struct {
	values sync.Map
	count  atomic.Int32
}

func (m *memo) has(text string) bool {
	_, ok := m.values.Load(text)
	return ok
}

func (m *memo) add(text string) {
	const mostValues, mostBytes = 32, 32
	if len(text) <= mostBytes && m.count.Load() < mostValues {
		m.count.Add(1)
		m.values.Store(strings.Clone(text), struct{}{})
	}
}
