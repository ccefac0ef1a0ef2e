package document

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits on one file.
const (
	MaxBytes  = 1 << 20
	MaxDepth  = 64
	MaxValues = 50_000 // with YAML aliases expanded

	// MaxCommand is half of what Linux takes as one argument, and bounds how deeply a parser of shell recurses.
	MaxCommand = 64 << 10
)

// Severity ranks a Problem.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Problem is something to tell the author of a document.
type Problem struct {
	Pos
	Severity      Severity
	Message, Hint string
}

// Document is a parsed file and what has been found wrong with it so far.
type Document struct {
	Root     *Node // nil when the file could not be parsed
	Problems []Problem

	text   []byte
	lines  []string
	values int
}

// Report records a problem.
func (d *Document) Report(severity Severity, at Pos, message, hint string) {
	d.Problems = append(d.Problems, Problem{at, severity, message, hint})
}

// Failed reports whether any problem is an Error.
func (d *Document) Failed() bool {
	return slices.ContainsFunc(d.Problems, func(p Problem) bool { return p.Severity == Error })
}

// Line returns line n without its ending, or "" when there is no such line.
func (d *Document) Line(n int) string {
	if d.lines == nil {
		d.lines = strings.Split(string(d.text), "\n")
	}
	if n < 1 || n > len(d.lines) {
		return ""
	}
	return strings.TrimSuffix(d.lines[n-1], "\r")
}

// After returns the rest of the line from at. It serves hints, so it gives up on
// a column that would be slow to find.
func (d *Document) After(at Pos) string {
	const furthest = 1000
	if at.Column > furthest {
		return ""
	}
	line, column := d.Line(at.Line), 1
	for i := range line {
		if column == at.Column {
			return line[i:]
		}
		column++
	}
	return ""
}

// Text reads a file of free text, such as Markdown, and returns its lines. There are
// none if it has a problem.
func Text(data []byte) (*Document, []string) {
	d := &Document{}
	if !d.load(data) {
		return d, nil
	}
	return d, strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(d.text)), "\n")
}

// load turns data into text, and reports whether that is worth parsing.
func (d *Document) load(data []byte) bool {
	if len(data) > MaxBytes {
		d.Report(Error, Pos{}, "the file is too large", fmt.Sprintf("the limit is %d MiB", MaxBytes>>20))
		return false
	}
	d.text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // damage shows below
	d.text = bytes.TrimLeft(d.text, "\u200b")                                // pasted from a web page, it would hide the first line
	if !utf8.Valid(d.text) {
		d.Report(Error, d.posAt(firstInvalid(d.text)), "the file is not UTF-8 text", "save it as UTF-8")
		return false
	}
	if i := bytes.IndexByte(d.text, 0); i >= 0 {
		d.Report(Error, d.posAt(i), "the file has a NUL byte", "remove it, and save the file as UTF-8")
		return false
	}
	for offset, rest := 0, d.text; len(rest) > 0; offset = len(d.text) - len(rest) {
		if bytes.HasPrefix(rest, []byte("<<<<<<<")) || bytes.HasPrefix(rest, []byte(">>>>>>>")) {
			d.Report(Error, d.posAt(offset), "the file has git conflict markers",
				"keep one side, and delete the <<<<<<<, ======= and >>>>>>> lines")
			return false
		}
		_, rest, _ = bytes.Cut(rest, []byte("\n"))
	}
	return true
}

// loadData is load for a format in which a code fence has no place.
func (d *Document) loadData(data []byte) bool {
	if !d.load(data) {
		return false
	}
	if bytes.HasPrefix(d.text, []byte("```")) {
		d.Report(Error, Pos{1, 1}, "the file starts with a Markdown code fence", "delete the ``` lines")
		return false
	}
	return true
}

func firstInvalid(text []byte) int {
	offset := 0
	for {
		r, size := utf8.DecodeRune(text[offset:])
		if r == utf8.RuneError && size <= 1 {
			return offset
		}
		offset += size
	}
}

func (d *Document) posAt(offset int) Pos {
	return Pos{1, 1}.advance(d.text[:min(offset, len(d.text))])
}

// advance returns the position that follows text, which starts at p.
func (p Pos) advance(text []byte) Pos {
	if i := bytes.LastIndexByte(text, '\n'); i >= 0 {
		p = Pos{p.Line + bytes.Count(text, []byte("\n")), 1}
		text = text[i+1:]
	}
	p.Column += utf8.RuneCount(text)
	return p
}

// admit counts one more value, and reports whether it is within the limits.
func (d *Document) admit(at Pos, depth int) bool {
	d.values++
	switch {
	case depth > MaxDepth:
		d.Report(Error, at, "the values are nested too deeply", fmt.Sprintf("the limit is %d levels", MaxDepth))
	case d.values > MaxValues:
		d.Report(Error, at, "the file has too many values",
			fmt.Sprintf("the limit is %d, counting every use of an alias", MaxValues))
	default:
		return true
	}
	return false
}

// dropDuplicates reports each key that is given again, and keeps the first.
func (d *Document) dropDuplicates(fields []Field) []Field {
	first := make(map[string]int, len(fields))
	return slices.DeleteFunc(fields, func(f Field) bool {
		line, seen := first[f.Key]
		if seen {
			d.Report(Error, f.Pos, Quote(f.Key)+" is given twice",
				fmt.Sprintf("it is already on line %d: keep one of them", line))
		} else {
			first[f.Key] = f.Line
		}
		return seen
	})
}

// Quote makes text from a file short and safe enough for a message.
func Quote(text string) string {
	const most = 60
	if utf8.RuneCountInString(text) > most {
		return fmt.Sprintf("%.*q...", most, text)
	}
	return fmt.Sprintf("%q", text)
}
