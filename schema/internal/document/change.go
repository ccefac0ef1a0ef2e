package document

import (
	"bytes"
	"iter"
	"slices"

	"encoding/json/jsontext"
)

// Put gives key a value. A new key goes before the first of the keys in before
// that n has, or else last.
func (n *Node) Put(key string, value *Node, before ...string) {
	if i := slices.IndexFunc(n.Fields, func(f Field) bool { return f.Key == key }); i >= 0 {
		n.Fields[i].Value = value
		return
	}
	i := slices.IndexFunc(n.Fields, func(f Field) bool { return slices.Contains(before, f.Key) })
	if i < 0 {
		i = len(n.Fields)
	}
	n.Fields = slices.Insert(n.Fields, i, Field{Key: key, Value: value})
}

// PutText is Put for text, and does nothing if there is none.
func (n *Node) PutText(key, text string) {
	if text != "" {
		n.Put(key, &Node{Kind: String, Scalar: text})
	}
}

// Remove takes key out, if it is there.
func (n *Node) Remove(key string) {
	n.Fields = slices.DeleteFunc(n.Fields, func(f Field) bool { return f.Key == key })
}

// Clone copies n and all that is in it.
func (n *Node) Clone() *Node {
	clone := *n
	clone.Items, clone.Fields = slices.Clone(n.Items), slices.Clone(n.Fields)
	for i, item := range n.Items {
		clone.Items[i] = item.Clone()
	}
	for i, field := range n.Fields {
		clone.Fields[i].Value = field.Value.Clone()
	}
	return &clone
}

// IsScalar reports whether n is neither a list nor a map.
func (n *Node) IsScalar() bool { return n.Kind != List && n.Kind != Map }

// Says reports whether there is a value, and it is not null or empty text.
func (n *Node) Says() bool {
	return n != nil && n.Kind != Null && (n.Kind != String || n.Scalar != "")
}

// Children lists the items of a list, or the values of a map.
func (n *Node) Children() []*Node {
	children := slices.Clone(n.Items)
	for _, field := range n.Fields {
		children = append(children, field.Value)
	}
	return children
}

// All yields n and every value in it, outside in.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for queue := []*Node{n}; len(queue) > 0 && yield(queue[0]); {
			queue = append(queue[1:], queue[0].Children()...)
		}
	}
}

// Equal reports whether two trees say the same, wherever and in whatever order
// their keys are written. Scalars are compared as text.
func (n *Node) Equal(other *Node) bool {
	if n == nil || other == nil {
		return n == other
	}
	if n.IsScalar() && other.IsScalar() {
		return n.Scalar == other.Scalar && (n.Kind == Null) == (other.Kind == Null)
	}
	return n.Kind == other.Kind && len(n.Fields) == len(other.Fields) && slices.EqualFunc(n.Items, other.Items, (*Node).Equal) &&
		!slices.ContainsFunc(n.Fields, func(f Field) bool { return !f.Value.Equal(other.Get(f.Key)) })
}

// MarshalJSON writes the tree with its keys in order.
func (n *Node) MarshalJSON() ([]byte, error) {
	var out bytes.Buffer
	n.writeJSON(&out)
	return out.Bytes(), nil
}

func (n *Node) writeJSON(out *bytes.Buffer) {
	quote := func(text string) {
		quoted, _ := jsontext.AppendQuote(nil, text) // it replaces what is not UTF-8
		out.Write(quoted)
	}
	switch {
	case !n.IsScalar():
		brackets := "[]"
		if n.Kind == Map {
			brackets = "{}"
		}
		out.WriteByte(brackets[0])
		for i, child := range n.Children() {
			if i > 0 {
				out.WriteByte(',')
			}
			if n.Kind == Map {
				quote(n.Fields[i].Key)
				out.WriteByte(':')
			}
			child.writeJSON(out)
		}
		out.WriteByte(brackets[1])
	case n.Raw != nil:
		out.Write(n.Raw)
	case n.Kind == Null:
		out.WriteString("null")
	case n.Kind == String:
		quote(n.Scalar)
	default:
		out.WriteString(n.Scalar)
	}
}
