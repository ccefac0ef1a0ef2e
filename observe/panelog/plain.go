package panelog

import (
	"strings"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

const (
	maxLine = 4000
	maxWord = 500
	// remembered is how many lines a repaint is checked against.
	remembered = 1000
	// repaintTime is how long after it moves the cursor a program counts as repainting.
	repaintTime = time.Second
)

// plainText turns a terminal's byte stream into lines. Some programs paint the
// same lines over and over, so while one does, only new ones are kept.
type plainText struct {
	emit       func(string)
	parser     *ansi.Parser
	line       []rune
	returned   bool // after a carriage return, the next text replaces the line
	fullScreen bool // the program has the alternate screen, and is left to snapshots
	moved      time.Time
	homed      bool // the last move was to the top left corner
	seen       map[string]bool
}

func newPlainText(emit func(string)) *plainText {
	t := &plainText{emit: emit, parser: ansi.NewParser(), seen: map[string]bool{}}
	t.parser.SetHandler(ansi.Handler{Print: t.print, Execute: t.control, HandleCsi: t.sequence})
	return t
}

func (t *plainText) write(data []byte) {
	for _, b := range data {
		t.parser.Advance(b)
	}
}

func (t *plainText) print(r rune) {
	if t.returned {
		t.line, t.returned = t.line[:0], false
	}
	if !unicode.IsControl(r) && !t.fullScreen {
		t.line = append(t.line, r)
	}
	// A long line is split between words if possible, since part of a secret may not be recognized.
	if len(t.line) >= maxLine || len(t.line) >= maxLine-maxWord && r == ' ' {
		t.flush()
	}
}

func (t *plainText) control(b byte) {
	switch b {
	case '\n':
		t.flush()
	case '\r':
		t.returned = true
	case '\t':
		t.print(' ')
	case '\b':
		t.line = t.line[:max(len(t.line)-1, 0)]
	}
}

func (t *plainText) sequence(command ansi.Cmd, params ansi.Params) {
	const alternateScreen = 1049
	switch command.Final() {
	case 'h', 'l':
		if mode, _, _ := params.Param(0, 0); command.Prefix() == '?' && mode == alternateScreen {
			t.flush()
			t.fullScreen, t.moved = command.Final() == 'h', time.Time{}
		}
	case 'J':
		if t.homed { // so it clears the screen, and what follows is no repaint
			clear(t.seen)
		}
	case 'C', 'G': // along the line
		if !t.returned {
			t.print(' ')
		}
	case 'A', 'B', 'E', 'F', 'H', 'd', 'f': // to another line
		t.moved, t.homed = time.Now(), command.Final() == 'H' && len(params) == 0
		t.flush()
	}
}

func (t *plainText) flush() {
	line := strings.TrimRightFunc(string(t.line), unicode.IsSpace)
	t.line, t.returned = t.line[:0], false
	if time.Since(t.moved) < repaintTime {
		key := words(line)
		if len(key) < 4 || t.seen[key] {
			return
		}
		if len(t.seen) >= remembered {
			clear(t.seen)
		}
		t.seen[key] = true
	}
	if line != "" {
		t.emit(line)
	}
}

// words leaves out the signs, in which alone the frames of a spinner differ.
func words(line string) string {
	return strings.Join(strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "")
}
