package edit

import (
	"strings"

	"go.yaml.in/yaml/v4"
)

// apply returns the text with one step made.
func (f *file) apply(s step, at place) string {
	switch {
	case at.merged != "":
		return f.insert(at.node, s.value, at.merged, "")
	case s.kind == insert:
		return f.insert(at.node, s.value, s.key, s.next)
	case at.parent == nil:
		return f.text
	case s.kind == replace:
		return f.replace(at, s.value)
	case isFlow(at.parent):
		return f.removeFlow(at.parent, at.index)
	}
	return f.removeBlock(at.parent, at.index)
}

func (f *file) splice(from, to int, text string) string { return f.text[:from] + text + f.text[to:] }

func (f *file) replace(at place, value *Node) string {
	old, parent, style := at.node, at.parent, f.style
	end := f.entryEnd(parent, at.index)
	if !isFlow(parent) && (isBlock(old) || isBlockText(old) || isMissing(old) || !value.IsScalar() && !isFlow(old)) {
		return f.replaceBlock(at, value, end)
	}
	text := style.inline(value, old, isFlow(parent))
	if isMissing(old) {
		return f.splice(end, end, " "+text)
	}
	body, _ := f.body(old)
	if old.Style&yaml.TaggedStyle != 0 || old.Value == "" && old.Kind == yaml.ScalarNode {
		body, text = f.start(old), strings.TrimPrefix(anchorOf(old)+" "+text, " ")
	}
	return f.splice(body, end, text)
}

func anchorOf(n *yaml.Node) string {
	if n.Anchor == "" {
		return ""
	}
	return " &" + n.Anchor
}

// replaceBlock writes all that follows a key or a dash anew. A comment on that line stays there.
func (f *file) replaceBlock(at place, value *Node, end int) string {
	lead := f.lead(at.parent, at.index)
	column := f.column(f.entryStart(at.parent, at.index))
	style, item := f.style, at.parent.Kind == yaml.SequenceNode
	text := style.after(value, at.node, item, column)
	if item && at.node.Anchor != "" { // no block can follow it on the line
		text = " " + style.inline(value, at.node, false)
	}
	first, rest, _ := strings.Cut(text, "\n")
	if rest != "" {
		rest = "\n" + rest
	}
	comment := f.text[end:f.lineEnd(end)]
	if head := f.text[lead:f.lineEnd(lead)]; end > f.lineEnd(lead) {
		comment = ""
		if i := strings.Index(head, " #"); i >= 0 && (isBlockText(at.node) || f.skip(lead) > f.lineEnd(lead)) {
			comment = head[len(strings.TrimRight(head[:i], " ")):]
		}
	}
	return f.splice(lead, f.lineEnd(end), anchorOf(at.node)+first+comment+rest)
}

// insert adds an entry to a map or a list that has some, before the key next or else last.
func (f *file) insert(parent *yaml.Node, value *Node, key, next string) string {
	style, index := f.style, len(parent.Content)-1 // of the value that it follows
	if i := indexOf(parent, next); next != "" && i >= 0 {
		index = i - 2
	}
	var like *yaml.Node
	if parent.Kind == yaml.SequenceNode {
		like = parent.Content[index]
		style.padded = f.isPadded(like, style.padded)
	}
	neighbour := f.entryStart(parent, max(index, stride(parent)-1))
	column := f.column(neighbour)
	newline := "\n" + strings.Repeat(" ", column)

	if isFlow(parent) {
		entry, gap := style.inline(value, like, true), " "
		if parent.Kind == yaml.MappingNode {
			entry = style.key(key) + " " + entry
		}
		if f.leads(neighbour) {
			gap = "\n" + f.text[f.lineStart(neighbour):neighbour]
		}
		if index < 0 {
			return f.splice(neighbour, neighbour, entry+","+gap)
		}
		return f.insertFlow(f.entryEnd(parent, index), gap, entry)
	}

	entry := "-" + style.after(value, like, true, column)
	if parent.Kind == yaml.MappingNode {
		entry = style.key(key) + style.after(value, nil, false, column)
	}
	if index < 0 {
		return f.splice(neighbour, neighbour, entry+newline)
	}
	if f.spaced(parent) && !value.IsScalar() {
		newline = "\n" + newline
	}
	at := f.blockEnd(f.entryEnd(parent, index), column)
	text := f.splice(at, at, newline+entry)
	if at == len(f.text) {
		text = f.stripLastText(text)
	}
	return text
}

// insertFlow adds an entry after the one that ends at end, and after its comment.
func (f *file) insertFlow(end int, gap, entry string) string {
	rest := f.text[end:f.lineEnd(end)]
	after, comma := strings.CutPrefix(strings.TrimLeft(rest, " \t"), ",")
	switch after = strings.Trim(after, blanks); {
	case gap == " " || after != "" && after[0] != '#':
		return f.splice(end, end, ","+gap+entry)
	case comma:
		return f.splice(end, f.lineEnd(end), rest+gap+entry+",")
	}
	return f.splice(end, f.lineEnd(end), ","+rest+gap+entry)
}

// spaced reports whether blank lines set most of the entries apart.
func (f *file) spaced(parent *yaml.Node) bool {
	step, gaps, spaced := stride(parent), 0, 0
	for i := 2*step - 1; i < len(parent.Content); i += step {
		if gaps++; strings.Contains(f.text[f.entryEnd(parent, i-step):f.entryStart(parent, i)], "\n\n") {
			spaced++
		}
	}
	return 2*spaced > gaps
}

// blockEnd is the end of the line at, or of the comments below it that are indented beyond column.
func (f *file) blockEnd(at, column int) int {
	for at = f.lineEnd(at); at < len(f.text); at = f.lineEnd(at + 1) {
		line := f.text[at+1 : f.lineEnd(at+1)]
		if comment := strings.TrimLeft(line, " "); !strings.HasPrefix(comment, "#") || len(line)-len(comment) <= column {
			break
		}
	}
	return at
}

// stripLastText keeps a | or > text that ended the file, with no line break, from gaining one.
func (f *file) stripLastText(text string) string {
	last := f.root
	for isBlock(last) {
		last = last.Content[len(last.Content)-1]
	}
	at, _ := f.body(last)
	if !isBlockText(last) || strings.HasSuffix(last.Value, "\n") || f.has(at+1, "-") {
		return text
	}
	return text[:at+1] + "-" + text[at+1:]
}
