package document

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

// plainFor has what was typed, for the characters that word processors and web pages put in its place.
var plainFor = map[rune]string{
	'“': `"`, '”': `"`, '„': `"`, '‘': "'", '’': "'", '–': "-", '—': "--", '\u00a0': "an ordinary space",
}

// retype is the hint for text that starts with such a character, and is otherwise empty.
func retype(text string) string {
	r, _ := utf8.DecodeRuneInString(text)
	if plainFor[r] == "" {
		return ""
	}
	return fmt.Sprintf("type %s in place of %#U", plainFor[r], r)
}

func (d *Document) reportTypeset(at Pos, text string) {
	d.Report(Warning, at, "this has a typographic character, which is taken as it stands", retype(text)+", or put it in straight quotes")
}

func inCurlyQuotes(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(text)
	return strings.ContainsRune("“„‘", first) && strings.ContainsRune("”“’", last)
}

// typesetInCommand passes over quotes and comments. Its group is what a shell would not take as it was meant.
var typesetInCommand = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`'[^']*'|"(?:\\.|[^"\\])*"|(?:^|\s)#.*|([“”„‘\x{a0}]|\B[–—]\b)`)
})

// AdmitCommand reports whether a shell command is within the limit, and warns if it was typeset.
func (d *Document) AdmitCommand(at Pos, command string) bool {
	if len(command) > MaxCommand {
		d.Report(Error, at, "this command is too long", fmt.Sprintf("the limit is %d KiB: put it in a script", MaxCommand>>10))
		return false
	}
	if utf8.RuneCountInString(command) == len(command) {
		return true
	}
	for _, match := range typesetInCommand().FindAllStringSubmatch(command, -1) {
		if match[1] != "" {
			d.reportTypeset(at, match[1])
			break
		}
	}
	return true
}
