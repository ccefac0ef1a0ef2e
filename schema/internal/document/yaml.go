package document

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"
)

// YAML parses a file that holds one YAML document, and expands its aliases and
// merge keys. The Root of an empty file is Null.
func YAML(data []byte) *Document {
	d := &Document{}
	if !d.loadData(data) {
		return d
	}
	var content *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(d.text)); ; {
		var next yaml.Node
		err := decoder.Decode(&next)
		switch {
		case errors.Is(err, io.EOF) && content == nil:
			d.Root = &Node{}
			return d
		case errors.Is(err, io.EOF):
			r := yamlReader{Document: d, open: map[*yaml.Node]bool{}}
			d.Root = r.value(content, 0)
			return d
		case err != nil:
			d.reportYAMLSyntax(err)
			return d
		case len(next.Content) == 0 || isNull(next.Content[0]): // a stray ---
		case content != nil:
			d.Report(Error, posOf(&next), "a second YAML document starts here", "remove the --- line: the file holds one document")
			return d
		default:
			content = next.Content[0]
		}
	}
}

type yamlReader struct {
	*Document
	open  map[*yaml.Node]bool // the anchors that are being expanded
	bytes int                 // of the scalars so far, which aliases multiply
}

func posOf(y *yaml.Node) Pos { return Pos{y.Line, y.Column} }

func isNull(y *yaml.Node) bool { return y.Kind == yaml.ScalarNode && y.ShortTag() == "!!null" }

// value returns nil once it has reported something that ends the parse.
func (r *yamlReader) value(y *yaml.Node, depth int) *Node {
	anchored := y.Anchor != ""
	if y.Kind == yaml.AliasNode {
		if r.open[y.Alias] {
			r.Report(Error, posOf(y), "this alias is inside the value that it names", "a value cannot contain itself")
			return nil
		}
		y = y.Alias
	}
	n := &Node{Pos: posOf(y), Anchored: anchored}
	if !r.admit(n.Pos, depth) {
		return nil
	}
	if r.bytes += len(y.Value); r.bytes > 4*MaxBytes {
		r.Report(Error, n.Pos, "the aliases expand to too much text", "the limit is 4 MiB")
		return nil
	}
	if y.Anchor != "" {
		r.open[y] = true
		defer delete(r.open, y)
	}
	if strings.HasPrefix(y.Tag, "!") && !strings.HasPrefix(y.Tag, "!!") {
		r.Report(Error, n.Pos, "YAML reads a leading ! as a tag, not as text", "put the value in quotes")
	}
	if y.Style == 0 && inCurlyQuotes(y.Value) {
		r.reportTypeset(n.Pos, y.Value)
	}
	switch {
	case y.Kind == yaml.MappingNode:
		return r.mapping(n, y, depth)
	case y.Kind == yaml.SequenceNode:
		return r.sequence(n, y, depth)
	case y.Style == 0 && !strings.HasPrefix(y.Value, "\u00a0") && r.reportNoBreak(n.Pos, y.Value): // only a key is harmed by one in front
		return nil
	case !isNull(y):
		n.Kind = String
	}
	n.Scalar = y.Value
	return n
}

func (r *yamlReader) sequence(n *Node, y *yaml.Node, depth int) *Node {
	n.Kind = List
	for _, child := range y.Content {
		item := r.value(child, depth+1)
		if item == nil {
			return nil
		}
		n.Items = append(n.Items, item)
		n.Anchored = n.Anchored || item.Anchored
	}
	return n
}

func (r *yamlReader) mapping(n *Node, y *yaml.Node, depth int) *Node {
	n.Kind = Map
	var merged []*Node
	for i := 0; i+1 < len(y.Content); i += 2 {
		key := r.value(y.Content[i], depth+1)
		if key == nil || y.Content[i].Style == 0 && r.reportNoBreak(key.Pos, key.Scalar) {
			return nil
		}
		value := r.value(y.Content[i+1], depth+1)
		switch {
		case value == nil:
			return nil
		case key.Kind == List || key.Kind == Map:
			r.Report(Error, key.Pos, "a key must be plain text", "put quotes around a value that starts with { or [")
		case y.Content[i].ShortTag() != "!!merge":
			n.Fields = append(n.Fields, Field{Pos: key.Pos, Key: key.Scalar, Value: value})
			n.Anchored = n.Anchored || value.Anchored
		case value.Kind == List:
			merged = append(merged, value.Items...)
		default:
			merged = append(merged, value)
		}
	}
	n.Fields = r.dropDuplicates(n.Fields)
	if len(merged) > 0 {
		r.merge(n, merged)
	}
	return n
}

// merge adds the keys that n lacks. Of several sources, the first wins.
func (r *yamlReader) merge(n *Node, sources []*Node) {
	present := map[string]bool{}
	for _, field := range n.Fields {
		present[field.Key] = true
	}
	for _, source := range sources {
		if source.Kind != Map {
			r.Report(Error, source.Pos, "<< can only merge keys and values", "give it the alias of a mapping, as in <<: *defaults")
		}
		for _, field := range source.Fields {
			if !present[field.Key] {
				present[field.Key] = true
				n.Fields = append(n.Fields, field)
			}
		}
	}
}
