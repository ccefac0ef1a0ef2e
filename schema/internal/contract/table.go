package contract

import (
	"strings"
	"unicode"
)

var (
	tableRule = pattern(`^[\s>]*\|?(?:\s*:?-+:?\s*\|)+(?:\s*:?-+:?)?\s*$`)
	cell      = pattern(`(?:´´.*?´´|´[^´]*´|\\\||[^|])*`) // a bar in backticks is seldom escaped
)

func cells(row string) []string {
	all := cell().FindAllString(strings.TrimPrefix(row, "|"), -1)
	for i, text := range all {
		all[i] = strings.TrimSpace(strings.ReplaceAll(text, `\|`, "|"))
	}
	return all
}

// readRow gives a row as a list would have it: an item, with the other cells below it.
// A column's name is the label of a cell that may be a check.
func (l line) readRow(header []string) (lines []line) {
	for i, text := range cells(l.whole) {
		switch next := l; {
		case lines == nil && strings.ContainsFunc(text, unicode.IsLetter): // not a number or a tick
			next.read(text)
			next.item, next.row, next.heading = true, true, 0
			lines = append(lines, next)
		case lines != nil && strings.Trim(text, "-–—") != "":
			if i < len(header) && (startsCheck(header[i]) || lookalike().MatchString(header[i]+": "+text)) && !startsCheck(text) {
				text = header[i] + ": " + text
			}
			next.text, next.whole, next.row, next.item, next.indent = text, text, true, false, l.indent+1
			lines = append(lines, next)
		}
	}
	return lines
}
