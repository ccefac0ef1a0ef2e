package document

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"
)

// yamlFaults words the parser's errors, which it tells apart only by their text.
var yamlFaults = []struct {
	cause, message, hint string
	atOpening            bool // the fault is where the construct began, not where the parser gave up
}{
	{"mapping values are not allowed", "this colon is unexpected",
		`put quotes around a value that contains ": ", or check the indentation and the space after the colon in the line above`, false},
	{"could not find expected ':'", "this line has no colon", "write it as key: value, with a space after the colon", true},
	{"end of stream", "this quote is never closed", "add the closing quote", true},
	{"document indicator", "this quote is never closed", "add the closing quote", true},
	{"',' or ']'", "this [ is not closed properly", "separate items with commas, end with ], and quote text that has brackets or commas", true},
	{"',' or '}'", "this { is not closed properly", "separate entries with commas, end with }, and quote text that has brackets, commas or #", true},
	{"escape", "this backslash is not a YAML escape", `use single quotes, or write \\`, false},
	{"hexdecimal", "this backslash is not a YAML escape", `use single quotes, or write \\`, false},
	{"unknown anchor", "this alias names no anchor", "define it above with &name, or put quotes around a value that starts with *", false},
	{"alphabetic or numeric", "YAML reads a leading * or & as an alias or anchor", "put the value in quotes", true},
	{"cannot start any token", "a plain value cannot start with this character", "put the value in quotes", false},
	{"depth", "the values are nested too deeply", fmt.Sprintf("the limit is %d levels", MaxDepth), false},
	{"sequence entries are not allowed", "a list cannot start here", "start it on the next line, or put the value in quotes", false},
	{"expected key", "this does not fit with the lines above",
		"line it up with the other keys; a value that starts with a quote or bracket must be quoted as a whole", false},
	{"'-' indicator", "this does not fit in the list above", `start an item with "- ", or line the key up with the others in its item`, false},
}

func (d *Document) reportYAMLSyntax(err error) {
	fault, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		fault = &yaml.LoadError{}
	}
	at := Pos{fault.Mark.Line, max(fault.Mark.Column, 1)}
	if strings.Contains(fault.Message, "control characters") {
		at = d.posAt(max(0, strings.IndexFunc(string(d.text), isUnprintable)))
		d.Report(Error, at, "the file has a control character", "remove it")
		return
	}
	line := d.Line(at.Line)
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t-"))]
	if tab := strings.IndexByte(indent, '\t'); tab >= 0 {
		d.Report(Error, Pos{at.Line, tab + 1}, "this line is indented with a tab", "YAML needs spaces for indentation")
		return
	}
	for n := max(at.Line-1, 1); n <= at.Line; n++ { // the parser notices one line late
		if d.reportNoBreak(Pos{n, 1}, d.Line(n)) {
			return
		}
	}
	for _, known := range yamlFaults {
		if strings.Contains(fault.Message, known.cause) {
			if known.atOpening && fault.ContextMark.Line > 0 {
				at = Pos{fault.ContextMark.Line, max(fault.ContextMark.Column, 1)}
			}
			d.Report(Error, at, known.message, known.hint)
			return
		}
	}
	d.Report(Error, at, "this is not valid YAML", "check the indentation, and put quotes around values with punctuation")
}

// reportNoBreak reports whether a line, or a value without quotes, has a no-break space
// where YAML expects a space: in the indentation, or after its dash or its key.
func (d *Document) reportNoBreak(at Pos, text string) bool {
	before, _, found := strings.Cut(text, "\u00a0")
	key := strings.TrimLeft(before, " -")
	if !found || key != "" && (!strings.HasSuffix(key, ":") || strings.Contains(key, " ")) {
		return false
	}
	d.Report(Error, at.advance([]byte(before)), "this is a no-break space", "YAML needs an ordinary space here")
	return true
}

func isUnprintable(r rune) bool {
	return unicode.IsControl(r) && !unicode.IsSpace(r) || r == '\v' || r == '\f' || r == 0xFFFE || r == 0xFFFF
}
