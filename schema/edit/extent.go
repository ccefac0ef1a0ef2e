package edit

import (
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// The parser says only where a node begins. These find the rest, as byte offsets.

const blanks = " \t\r\n"

// start is where n begins, with its anchor and tag.
func (f *file) start(n *yaml.Node) int {
	if n.Line > len(f.lines) {
		return len(f.text)
	}
	at := f.lines[n.Line-1]
	for range n.Column - 1 {
		_, size := utf8.DecodeRuneInString(f.text[at:])
		at += size
	}
	return at
}

// body is where n begins after its own anchor and tag. It also returns where they end.
func (f *file) body(n *yaml.Node) (at, properties int) {
	at = f.start(n)
	properties = at
	for _, has := range []bool{n.Anchor != "", n.Style&yaml.TaggedStyle != 0} {
		if has {
			properties = f.until(at, blanks+",]}")
			at = f.skip(properties)
		}
	}
	return at, properties
}

// until is the offset of the next of some characters, or the end of the text.
func (f *file) until(at int, chars string) int {
	if i := strings.IndexAny(f.text[at:], chars); i >= 0 {
		return at + i
	}
	return len(f.text)
}

// skip passes over white space and comments.
func (f *file) skip(at int) int {
	for {
		if at = len(f.text) - len(strings.TrimLeft(f.text[at:], blanks)); !f.has(at, "#") {
			return at
		}
		at = f.lineEnd(at)
	}
}

func (f *file) has(at int, prefix string) bool { return strings.HasPrefix(f.text[at:], prefix) }

func (f *file) lineStart(at int) int { return strings.LastIndexByte(f.text[:at], '\n') + 1 }

// lineEnd is the offset of the line's LF, or the end of the text.
func (f *file) lineEnd(at int) int { return f.until(at, "\n") }

func (f *file) column(at int) int { return utf8.RuneCountInString(f.text[f.lineStart(at):at]) }

// leads reports whether only indentation is before at on its line.
func (f *file) leads(at int) bool { return isBlank(f.text[f.lineStart(at):at]) }

func isBlank(text string) bool { return strings.Trim(text, blanks) == "" }

// end is the offset after n, which is not missing.
func (f *file) end(n *yaml.Node) int {
	at, properties := f.body(n)
	switch {
	case n.Kind == yaml.AliasNode:
		return at + 1 + len(n.Value)
	case n.Kind != yaml.ScalarNode:
		return f.collectionEnd(n, at)
	case n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		return f.quoteEnd(at)
	case isBlockText(n):
		return f.lineEnd(f.textEnd(f.lineEnd(at), n.Value))
	case n.Value == "":
		return properties
	}
	return f.textEnd(at, n.Value)
}

func (f *file) collectionEnd(n *yaml.Node, body int) int {
	at := body + 1
	if len(n.Content) > 0 {
		at = f.entryEnd(n, len(n.Content)-1)
	}
	if !isFlow(n) || !f.has(body, "{") && !f.has(body, "[") { // the a: b in [a: b] has no brackets
		return at
	}
	if at = f.skip(at); f.has(at, ",") {
		at = f.skip(at + 1)
	}
	return min(at+1, len(f.text))
}

func (f *file) quoteEnd(at int) int {
	quote := f.text[at]
	for at++; at < len(f.text); at++ {
		switch c := f.text[at]; {
		case quote == '"' && c == '\\', quote == '\'' && f.has(at, "''"):
			at++
		case c == quote:
			return at + 1
		}
	}
	return len(f.text)
}

// textEnd finds the end of unquoted text, which YAML changes only in its white space.
func (f *file) textEnd(at int, value string) int {
	for word := range strings.FieldsSeq(value) {
		at += max(strings.Index(f.text[at:], word), 0) + len(word)
	}
	return min(at, len(f.text))
}

// entryStart is where the key, the dash or the bare item of the value at index begins.
func (f *file) entryStart(parent *yaml.Node, index int) int {
	switch {
	case parent.Kind == yaml.MappingNode:
		return f.start(parent.Content[index-1])
	case isFlow(parent):
		return f.start(parent.Content[index])
	case index == 0:
		at, _ := f.body(parent)
		return at
	}
	return f.skip(f.entryEnd(parent, index-1))
}

// lead is the offset after the colon or the dash that the value at index follows.
func (f *file) lead(parent *yaml.Node, index int) int {
	if parent.Kind != yaml.MappingNode {
		return f.entryStart(parent, index) + 1
	}
	at := f.end(parent.Content[index-1])
	if colon := f.skip(at); f.has(colon, ":") {
		return colon + 1
	}
	return at
}

func (f *file) entryEnd(parent *yaml.Node, index int) int {
	if isMissing(parent.Content[index]) {
		return f.lead(parent, index)
	}
	return f.end(parent.Content[index])
}
