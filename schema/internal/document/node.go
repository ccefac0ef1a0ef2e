// Package document reads YAML and JSON into one kind of tree, in which every
// value knows where it was written and keeps the spelling it was given.
package document

import (
	"encoding/json"
	"strconv"
)

// Kind is the type of a Node.
type Kind uint8

// The kinds of node. YAML gives no Number or Bool: what a scalar means is for
// the schema to say.
const (
	Null Kind = iota
	String
	Number
	Bool
	List
	Map
	Invalid // stands in for a value that has been reported as wrong
)

// Pos is a line and a column in characters, both from 1. The zero Pos means the
// whole file, or a default that was never written.
type Pos struct{ Line, Column int }

// Node is a value. Its methods accept nil, which reads as an absent value.
type Node struct {
	Pos
	Kind     Kind
	Anchored bool   // it is, or contains, a YAML anchor
	Scalar   string // as typed, without quotes
	Items    []*Node
	Fields   []Field
	Unknown  []Field         // set aside by a schema that does not name them
	Raw      json.RawMessage // the source, in a JSON document
}

// Field is one entry of a Map.
type Field struct {
	Pos   // of the key
	Key   string
	Value *Node
}

// Field returns the entry for key, whose Value is nil when there is none.
func (n *Node) Field(key string) Field {
	if n != nil {
		for i := range n.Fields {
			if n.Fields[i].Key == key {
				return n.Fields[i]
			}
		}
	}
	return Field{}
}

// Get returns the value under key, or nil.
func (n *Node) Get(key string) *Node { return n.Field(key).Value }

// Has reports whether key is present, even with a wrong value.
func (n *Node) Has(key string) bool { return n.Get(key) != nil }

// Text returns the scalar under key.
func (n *Node) Text(key string) string {
	if value := n.Get(key); value != nil {
		return value.Scalar
	}
	return ""
}

// Float returns the number under key, or 0.
func (n *Node) Float(key string) float64 {
	value := n.Get(key)
	if value == nil {
		return 0
	}
	number, _ := strconv.ParseFloat(value.Scalar, 64)
	return number
}

// Int returns the whole number under key, or 0.
func (n *Node) Int(key string) int { return int(n.Float(key)) }

// Bool reports whether the value under key is true.
func (n *Node) Bool(key string) bool { return n.Text(key) == "true" }

// List returns the items under key.
func (n *Node) List(key string) []*Node {
	if value := n.Get(key); value != nil {
		return value.Items
	}
	return nil
}

// Entries returns the fields of the map under key.
func (n *Node) Entries(key string) []Field {
	if value := n.Get(key); value != nil {
		return value.Fields
	}
	return nil
}

// Texts returns the scalars in the list under key, or nil when there are none.
func (n *Node) Texts(key string) []string {
	var texts []string
	for _, item := range n.List(key) {
		texts = append(texts, item.Scalar)
	}
	return texts
}

// Nearest follows keys and list indexes for as long as they lead to something
// that is written in the file.
func (n *Node) Nearest(path ...string) *Node {
	for _, step := range path {
		next := n.Get(step)
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(n.Items) {
			next = n.Items[i]
		}
		if next == nil || next.Line == 0 {
			break
		}
		n = next
	}
	return n
}
