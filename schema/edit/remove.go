package edit

import (
	"strings"

	"go.yaml.in/yaml/v4"
)

// removeBlock takes out the lines of an entry. The comments above it stay.
func (f *file) removeBlock(parent *yaml.Node, index int) string {
	start, end := f.entryStart(parent, index), f.entryEnd(parent, index)
	if !f.leads(start) { // it follows a dash, and the next key moves up
		return f.splice(start, len(f.text)-len(strings.TrimLeft(f.text[f.lineEnd(end):], blanks)), "")
	}
	return f.removeLines(start, end, index < stride(parent), index == len(parent.Content)-1)
}

// removeLines also takes a blank line that would be left over.
func (f *file) removeLines(start, end int, first, last bool) string {
	start, end = f.lineStart(start), f.lineEnd(end)
	blankAbove, blankBelow := strings.HasSuffix(f.text[:start], "\n\n"), f.has(end, "\n\n")
	switch {
	case blankAbove && (blankBelow || last):
		start--
	case blankBelow && first:
		end++
	}
	if end == len(f.text) { // there is no final line break, and there will be none
		return f.text[:max(start-1, 0)]
	}
	return f.splice(start, end+1, "")
}

// removeFlow takes out an entry between brackets, and one comma.
func (f *file) removeFlow(parent *yaml.Node, index int) string {
	start, end := f.entryStart(parent, index), f.entryEnd(parent, index)
	first, last := index < stride(parent), index == len(parent.Content)-1
	comma := f.skip(end)
	hasComma := f.has(comma, ",")
	if hasComma {
		end = comma + 1
	}
	text := f.splice(start, len(f.text)-len(strings.TrimLeft(f.text[end:], " \t")), "")
	switch {
	case f.leads(start) && f.skip(end) > f.lineEnd(end):
		text = f.removeLines(start, end, first, last)
	case !hasComma && f.leads(start) || first:
	case !hasComma || f.skip(end) > f.lineEnd(end):
		text = f.splice(len(strings.TrimRight(f.text[:start], " \t")), end, "")
	}
	if hasComma || first {
		return text
	}
	before := f.skip(f.entryEnd(parent, index-stride(parent)))
	return text[:before] + text[before+1:]
}
