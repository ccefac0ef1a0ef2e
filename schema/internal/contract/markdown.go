package contract

import (
	"regexp"
	"strings"
	"sync"

	"tmux-ide/schema/internal/document"
)

// line is a line of text, a cell of a table, or a whole fenced block.
type line struct {
	document.Pos
	text    string // without comments and lead; of a block, its code
	whole   string // with its lead; of a block, with its fences
	indent  int
	heading int  // its level
	item    bool // of a list, or the start of a table's row
	row     bool
	apart   bool // it starts a paragraph
	literal bool // it is indented as code
	block   bool
	info    string // a block's language
}

// pattern compiles on first use. In its source, ´ stands for a backtick.
func pattern(source string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.ReplaceAll(source, "´", "`")) })
}

var (
	margin = pattern(`^[\s>]*`)
	lead   = pattern(`^(?:(#{2,6}|#\B)|((?:[-•]|[+*]\s|\d+[.)]\s)+))?` +
		`(?:\s|\[[ xX]\]|\d[\d.]*[.)]?\s|[\x{2190}-\x{2bff}\x{fe0f}\x{1f000}-\x{1faff}])*`)
	fence = pattern(`^([^´]*:[*_]*\s*)?(´{3,}|~{3,})\s*([\w+-]*)[^´]*$`)
)

// scan reads the contract by lines, since people set assertions apart by them where
// Markdown would not.
func scan(doc *document.Document, text []string) (lines []line) {
	const codeIndent = 4
	pasted := strings.NewReplacer("\u00a0", " ", "\u200b", "") // as from a web page
	for i := range text {
		text[i] = strings.TrimRight(pasted.Replace(text[i]), " \t")
	}
	var comment document.Pos
	var header []string         // of the table that we are in
	apart, nests := true, false // nests: what is indented belongs to the line above
	for i := 0; i < len(text); i++ {
		left := margin().FindString(text[i])
		l := line{Pos: document.Pos{Line: i + 1, Column: len(left) + 1}, apart: apart, indent: len(strings.ReplaceAll(left, "\t", "    "))}
		l.read(withoutComments(text[i][len(left):], l.Pos, &comment))
		if apart = l.heading > 0; strings.Trim(l.whole, "-*_= ") == "" {
			apart, header = true, nil
			continue
		}
		if n := len(lines) - 1; l.indent >= codeIndent && n >= 0 {
			l.literal = lines[n].literal || l.apart && !nests && (!l.item || lines[n].heading == 0) && !startsCheck(l.text)
		}
		if l.indent < codeIndent || l.item && !l.literal {
			nests = l.item || l.indent > 0 && nests || declaration().MatchString(l.text)
		}
		switch m := fence().FindStringSubmatch(l.text); {
		case m != nil:
			if label := l; m[1] != "" {
				label.text, label.whole, l.item = m[1], strings.TrimSuffix(l.whole, l.text)+m[1], false
				lines, l.indent, l.heading = append(lines, label), l.indent+1, 0
			}
			i += l.readBlock(doc, m[2], m[3], left, text[i+1:])
			lines = append(lines, l)
		case i+1 < len(text) && tableRule().MatchString(text[i+1]) && strings.Contains(l.whole, "|") && header == nil:
			header, i = cells(l.whole), i+1
			lines = append(lines, l)
		case strings.HasPrefix(l.whole, "|") || header != nil && strings.Contains(l.whole, "|") && !l.item && !startsCheck(l.text):
			lines = append(lines, l.readRow(header)...)
		default:
			lines = append(lines, l)
		}
	}
	if comment.Line > 0 {
		doc.Report(document.Error, comment, "this comment never ends, and hides all that follows", "close it with -->")
	}
	return lines
}

func (l *line) read(text string) {
	l.whole = strings.TrimSpace(text)
	m := lead().FindStringSubmatch(l.whole)
	l.text, l.heading, l.item = l.whole[len(m[0]):], len(m[1]), m[2] != "" && !strings.HasPrefix(m[2], "--")
	if bare := strings.TrimRight(l.text, "#"); l.heading > 0 && strings.HasSuffix(bare, " ") {
		l.text = strings.TrimSpace(bare)
	}
}

// readBlock takes lines up to the closing fence, less the margin of the opening one, and
// returns how many that is.
func (l *line) readBlock(doc *document.Document, mark, info, left string, rest []string) int {
	var code []string
	for i, text := range rest {
		own := margin().FindString(text)
		if end := strings.TrimSpace(text[len(own):]); strings.HasPrefix(end, mark) && strings.Trim(end, mark) == "" {
			l.text, l.block, l.info = strings.Join(code, "\n"), true, strings.ToLower(info)
			l.whole = mark + info + "\n" + l.text + "\n" + mark
			return i + 1
		}
		code = append(code, strings.TrimPrefix(text, left))
	}
	doc.Report(document.Error, l.Pos, "this code block never ends, and hides all that follows", "close it with "+mark)
	return len(rest)
}

// withoutComments drops HTML comments. open is where one began that has not ended.
func withoutComments(text string, at document.Pos, open *document.Pos) string {
	var kept strings.Builder
	for found, inCode := true, false; found; {
		if open.Line > 0 {
			if _, text, found = strings.Cut(text, "-->"); found {
				*open = document.Pos{}
			}
			continue
		}
		var before string
		before, text, found = strings.Cut(text, "<!--")
		kept.WriteString(before)
		if inCode = inCode != (strings.Count(before, "`")%2 == 1); found && inCode {
			kept.WriteString("<!--")
		} else if found {
			*open = at
		}
	}
	return kept.String()
}

// codeSpan returns the code in backticks with which text starts, and what follows it.
func codeSpan(text string) (code, after string) {
	rest := strings.TrimLeft(text, "`")
	code, after, closed := strings.Cut(rest, text[:len(text)-len(rest)])
	if !closed {
		return "", text
	}
	return strings.TrimSpace(code), after
}
