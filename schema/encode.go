package schema

import (
	"bytes"
	"encoding/json"
	"time"

	"tmux-ide/schema/internal/rules"
)

// Optional is text that files and scripts see as null when it is empty.
type Optional string

// MarshalJSON implements json.Marshaler.
func (o Optional) MarshalJSON() ([]byte, error) {
	if o == "" {
		return []byte("null"), nil
	}
	return marshal(string(o))
}

// Stamp is a time that files and scripts see in UTC with milliseconds, or as null.
type Stamp struct{ time.Time }

// MarshalJSON implements json.Marshaler.
func (s Stamp) MarshalJSON() ([]byte, error) {
	if s.IsZero() {
		return []byte("null"), nil
	}
	return append(s.UTC().AppendFormat([]byte{'"'}, rules.TimeLayout), '"'), nil
}

// Unknown holds the fields that we do not know in a record, as a JSON object or "".
// Being text, it leaves the record comparable.
type Unknown string

// Encode gives the content of a record's file. It checks nothing: parsing the result does.
func Encode(record json.Marshaler) ([]byte, error) {
	compact, err := record.MarshalJSON()
	if err != nil {
		return nil, err
	}
	switch record.(type) {
	case *Task, *Mission, *Goal:
		compact = append([]byte(`{"_version":1,`), compact[1:]...)
	}
	var file bytes.Buffer
	if err := json.Indent(&file, compact, "", "  "); err != nil {
		return nil, err
	}
	return append(file.Bytes(), '\n'), nil
}

// MarshalJSON keeps Extra.
func (m *Mission) MarshalJSON() ([]byte, error) {
	type plain Mission
	return marshalWith((*plain)(m), m.Extra)
}

// MarshalJSON keeps Extra.
func (m Milestone) MarshalJSON() ([]byte, error) {
	type plain Milestone
	return marshalWith(plain(m), m.Extra)
}

// MarshalJSON keeps Extra.
func (g *Goal) MarshalJSON() ([]byte, error) {
	type plain Goal
	return marshalWith((*plain)(g), g.Extra)
}

// MarshalJSON keeps Extra.
func (s *ValidationState) MarshalJSON() ([]byte, error) {
	type plain ValidationState
	return marshalWith((*plain)(s), s.Extra)
}

// MarshalJSON keeps Extra.
func (v Verdict) MarshalJSON() ([]byte, error) {
	type plain Verdict
	return marshalWith(plain(v), v.Extra)
}

// MarshalJSON keeps Extra.
func (s *ResearchState) MarshalJSON() ([]byte, error) {
	type plain ResearchState
	return marshalWith((*plain)(s), s.Extra)
}

// With gives a record's fields, and then some more, as one object.
func With[T any](record json.Marshaler, more map[string]T) (json.RawMessage, error) {
	extra, err := marshal(more)
	if err != nil {
		return nil, err
	}
	return marshalWith(record, Unknown(extra))
}

// marshalWith writes the fields of known and then those of extra as one object.
func marshalWith[T any](known T, extra Unknown) ([]byte, error) {
	object, err := marshal(known)
	switch {
	case err != nil || len(extra) <= len("{}"):
		return object, err
	case string(object) == "{}":
		return []byte(extra), nil
	}
	object[len(object)-1] = ','
	return append(object, extra[1:]...), nil
}

// marshal is json.Marshal without the escaping of <, > and &.
func marshal[T any](value T) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}
