package chat

import (
	"strings"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
)

// Node is a part of a message that a page can make an element of without further care. It has
// text or children, never both.
type Node struct {
	Tag      string `json:"tag" enum:"text,p,h1,h2,h3,h4,h5,h6,blockquote,ul,ol,li,pre,code,em,strong,del,a,br,hr,table,thead,tbody,tr,th,td"`
	Text     string `json:"text,omitempty"`
	Href     string `json:"href,omitempty" doc:"Of a link: http, https or mailto"`
	Start    int    `json:"start,omitempty" doc:"The first number of an ordered list"`
	Children []Node `json:"children,omitempty"`
}

// Parse reads GitHub's Markdown. HTML stays text, and an image becomes a link to it. A text whose
// tree would be out of all proportion to it is given as it is.
func Parse(text string) []Node {
	if !costly(text) {
		t := tree{source: []byte(text), room: 2 * maxReply}
		document := parser.New(parser.WithExtensions(extension.NewGFMParser())).Parse(t.source)
		if nodes := t.children(document); t.room >= 0 {
			return append([]Node{}, nodes...)
		}
	}
	return []Node{{Tag: "pre", Text: text}}
}

// costly looks for what the parser takes quadratic time over: a huge line, and a wide table, each
// of whose rows it fills up.
func costly(text string) bool {
	const maxLine, maxCells = 16 << 10, 50_000
	cells, columns := 0, 0
	for line := range strings.Lines(text) {
		if columns = max(columns, strings.Count(line, "|")); strings.Trim(line, " \t\r\n") == "" {
			columns = 0
		}
		if cells += columns; len(line) > maxLine || cells > maxCells {
			return true
		}
	}
	return false
}
