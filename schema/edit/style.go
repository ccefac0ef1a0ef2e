package edit

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"

	"tmux-ide/schema/internal/document"
)

// style is how a file is written.
type style struct {
	mapIndent, listIndent int  // under a key
	padded                bool // { a: b }
	json                  bool // keys and text are in double quotes
	single                bool // it prefers single quotes
}

var house = style{mapIndent: 2, listIndent: 2}

// habits takes each from the outermost place that shows it.
func (f *file) habits() style {
	s := house
	s.json = isFlow(f.root) && len(f.root.Content) > 0 && f.root.Content[0].Style&yaml.DoubleQuotedStyle != 0
	for _, n := range slices.Backward(slices.Collect(descendants(f.root))) {
		if n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
			s.single = n.Style&yaml.SingleQuotedStyle != 0
		}
		if n.Kind != yaml.MappingNode || len(n.Content) == 0 {
			continue
		}
		s.padded = f.isPadded(n, s.padded)
		for i := len(n.Content) - 1; i > 0; i -= 2 {
			if value := n.Content[i]; isBlock(value) {
				at, _ := f.body(value)
				if indent := f.column(at) - f.column(f.entryStart(n, i)); value.Kind == yaml.MappingNode {
					s.mapIndent = indent
				} else {
					s.listIndent = indent
				}
			}
		}
	}
	return s
}

// isPadded reports whether n has spaces inside its braces, or returns otherwise if n cannot tell.
func (f *file) isPadded(n *yaml.Node, otherwise bool) bool {
	if n.Kind != yaml.MappingNode || !isFlow(n) || len(n.Content) == 0 || n.Line != n.Content[0].Line {
		return otherwise
	}
	at, _ := f.body(n)
	return f.has(at, "{ ")
}

func (s style) key(key string) string { return s.scalar(Text(key), nil, true) + ":" }

// scalar keeps the quotes of the value that it replaces, like, and otherwise uses them only if it must.
func (s style) scalar(n *Node, like *yaml.Node, inFlow bool) string {
	text, quotes := n.Scalar, yaml.Style(0)
	if like != nil {
		quotes = like.Style & (yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle)
	}
	switch {
	case n.Kind == document.Null:
		return text
	case !isPrintable(text):
	case n.Kind != document.String && text == strings.TrimSpace(text):
		return text
	case s.json || quotes == yaml.DoubleQuotedStyle:
	case quotes == 0 && isPlain(text, inFlow):
		return text
	case quotes == yaml.SingleQuotedStyle, !strings.Contains(text, "'") && (s.single || strings.ContainsAny(text, `"\`)):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return strconv.Quote(text) // each of Go's escapes is YAML's too
}

func isPrintable(text string) bool {
	const joiner = '\u200d' // within an emoji
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) && r != joiner })
}

// isPlain reports whether text without quotes is read as that text, by YAML 1.1 as well.
func isPlain(text string, inFlow bool) bool {
	if strings.IndexAny(text, "?-:") == 0 || strings.HasPrefix(text, "...") { // what these mean depends on the place
		return false
	}
	probe := "k: " + text
	if inFlow {
		probe = "{" + probe + "}"
	}
	var doc yaml.Node
	if yaml.Unmarshal([]byte(probe), &doc) != nil || len(doc.Content[0].Content) != 2 {
		return false
	}
	read := doc.Content[0].Content[1]
	return read.Value == text && read.ShortTag() == "!!str" && read.Style == 0 && strings.Trim(text, "0123456789:=") != "" &&
		!slices.Contains([]string{"y", "yes", "n", "no", "on", "off"}, strings.ToLower(text))
}
