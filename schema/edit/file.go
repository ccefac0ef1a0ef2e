package edit

import (
	"bytes"
	"iter"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// decode returns the text of a file with LF line endings, if it has one kind
// throughout, and the way back to the form in which it was saved.
func decode(data []byte) (text string, encode func(string) []byte) {
	saved := encoding.Nop
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		saved = unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		saved = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		saved = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	text, _ = saved.NewDecoder().String(string(data)) // damage shows when the result is read back
	ending := "\n"
	if lines := strings.Count(text, "\n"); lines == 0 && strings.Contains(text, "\r") {
		ending = "\r"
	} else if lines > 0 && lines == strings.Count(text, "\r\n") {
		ending = "\r\n"
	}
	return strings.ReplaceAll(text, ending, "\n"), func(text string) []byte {
		text, _ = saved.NewEncoder().String(strings.ReplaceAll(text, "\n", ending))
		return []byte(text)
	}
}

// file is YAML text, and the parser's view of it.
type file struct {
	text  string
	root  *yaml.Node
	lines []int // the offset of each, as the parser counts them
	style style
}

// parse returns nil if the text has no map in it.
func parse(text string) *file {
	f := &file{text: text, lines: []int{0}}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); f.root == nil; {
		var doc yaml.Node
		if decoder.Decode(&doc) != nil {
			return nil
		}
		if len(doc.Content) > 0 && doc.Content[0].Kind == yaml.MappingNode {
			f.root = doc.Content[0]
		}
	}
	for i, r := range text {
		if strings.ContainsRune("\r\n\u0085\u2028\u2029", r) && !strings.HasPrefix(text[i:], "\r\n") {
			f.lines = append(f.lines, i+len(string(r)))
		}
	}
	f.style = f.habits()
	return f
}

func descendants(n *yaml.Node) iter.Seq[*yaml.Node] {
	return func(yield func(*yaml.Node) bool) {
		for queue := []*yaml.Node{n}; len(queue) > 0 && yield(queue[0]); {
			queue = append(queue[1:], queue[0].Content...)
		}
	}
}

// aliasOf returns a use of n's anchor, or nil.
func (f *file) aliasOf(n *yaml.Node) *yaml.Node {
	if n.Anchor != "" {
		for use := range descendants(f.root) {
			if use.Alias == n {
				return use
			}
		}
	}
	return nil
}

// indexOf finds the value for a key or list index in n's Content, or returns -1.
func indexOf(n *yaml.Node, key string) int {
	if i, err := strconv.Atoi(key); n.Kind == yaml.SequenceNode && err == nil && i < len(n.Content) {
		return i
	}
	for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
		if n.Content[i].Value == key {
			return i + 1
		}
	}
	return -1
}

// stride is how much of n's Content one entry takes.
func stride(n *yaml.Node) int {
	if n.Kind == yaml.MappingNode {
		return 2
	}
	return 1
}

func isFlow(n *yaml.Node) bool { return n != nil && n.Style&yaml.FlowStyle != 0 }

// isBlock reports whether n is a map or a list that is laid out by indentation.
func isBlock(n *yaml.Node) bool { return n != nil && len(n.Content) > 0 && !isFlow(n) }

func isBlockText(n *yaml.Node) bool { return n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 }

// isMissing reports whether nothing at all is written for n, as after "key:".
func isMissing(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Value == "" && n.Style == 0 && n.Anchor == ""
}
