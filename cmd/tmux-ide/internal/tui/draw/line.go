// Package draw lays out styled text in terminal cells. Text can enter a Line only through
// [Style.Of], which makes it plain, so nothing that others wrote can steer the terminal.
//
// It stands where Lip Gloss would. Importing that runs `tmux info` at the start of every
// command in a tmux pane, with no time limit.
package draw

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"tmux-ide/cmd/tmux-ide/internal/show"
)

// Style is how text looks.
type Style struct {
	colour         ansi.IndexedColor // 0 is the terminal's own
	bold, selected bool
}

// The colours are mid-tones that read on black and on white, so the terminal need not be
// asked which it is. No meaning rests on a colour alone.
var (
	Plain  = Style{}
	Bold   = Style{bold: true}
	Grey   = Style{colour: 244}
	Red    = Style{colour: 167}
	Green  = Style{colour: 35}
	Amber  = Style{colour: 172}
	Blue   = Style{colour: 32}
	Purple = Style{colour: 134}
)

// Bold returns the style in bold.
func (s Style) Bold() Style {
	s.bold = true
	return s
}

// Line is styled text on one row.
type Line []span

type span struct {
	text  string
	style Style
	click func()
}

// Of makes a Line of any text.
func (s Style) Of(text string) Line {
	if text == "" {
		return nil
	}
	return Line{{text: strings.Map(unjoined, show.Plain(text)), style: s}}
}

// unjoined drops the characters that join emoji, or widen one. Terminals disagree on the
// width of the result.
func unjoined(r rune) rune {
	if r == '\u200d' || r == '\ufe0f' {
		return -1
	}
	return r
}

// Space is n blank cells.
func Space(n int) Line { return Plain.Of(strings.Repeat(" ", max(n, 0))) }

// Join puts those of the parts that are not empty in a row, with a separator in grey.
func Join(separator string, parts ...Line) (joined Line) {
	for _, part := range parts {
		if len(joined) > 0 && len(part) > 0 {
			joined = append(joined, Grey.Of(separator)...)
		}
		joined = append(joined, part...)
	}
	return joined
}

// Width is in cells.
func (l Line) Width() (n int) {
	for _, s := range l {
		n += ansi.StringWidthWc(s.text)
	}
	return n
}

// Text is the line without its styles.
func (l Line) Text() string {
	var text strings.Builder
	for _, s := range l {
		text.WriteString(s.text)
	}
	return text.String()
}

// Cut ends a line that is too wide with an ellipsis.
func (l Line) Cut(width int) (cut Line) {
	if l.Width() <= width {
		return l
	}
	for _, s := range l {
		if width <= 0 {
			break
		}
		if n := ansi.StringWidthWc(s.text); n < width {
			cut, width = append(cut, s), width-n
			continue
		}
		// TruncateWc can leave too much of a character that is made of several.
		for s.text = ansi.TruncateWc(s.text, width-1, ""); ansi.StringWidthWc(s.text) >= width; {
			_, size := utf8.DecodeLastRuneInString(s.text)
			s.text = s.text[:len(s.text)-size]
		}
		s.text += "…"
		return append(cut, s)
	}
	return cut
}

// Fit cuts or pads the line to exactly this width.
func (l Line) Fit(width int) Line {
	l = l.Cut(width)
	return slices.Concat(l, Space(width-l.Width()))
}

// Spread puts left and right at the two ends of a line. Where both do not fit, left is cut.
func Spread(left, right Line, width int) Line {
	if right = right.Cut(width); len(right) == 0 {
		return left.Cut(width)
	}
	return slices.Concat(left.Cut(width-right.Width()-1).Fit(width-right.Width()), right)
}

// Selected returns the line as the cursor's.
func (l Line) Selected() Line {
	l = slices.Clone(l)
	for i := range l {
		l[i].style.selected = true
	}
	return l
}

// Bar is the selected line across a whole width. Its last space is a no-break one, as plain ones
// would be erased instead of written, which not every terminal does in colour.
func (l Line) Bar(width int) Line {
	l = l.Fit(width).Selected()
	if n := len(l) - 1; n >= 0 && strings.HasSuffix(l[n].text, " ") {
		l[n].text = strings.TrimSuffix(l[n].text, " ") + "\u00a0"
	}
	return l
}

// OnClick returns the line with something to do when it is clicked.
func (l Line) OnClick(click func()) Line {
	l = slices.Clone(l)
	for i := range l {
		l[i].click = click
	}
	return l
}

// Click does what there is to do at a column.
func (l Line) Click(x int) {
	for _, s := range l {
		if x -= ansi.StringWidthWc(s.text); x < 0 {
			if s.click != nil {
				s.click()
			}
			return
		}
	}
}

// Render writes lines for a terminal.
func Render(lines []Line, colour bool) string {
	var out strings.Builder
	for i, line := range lines {
		if i > 0 {
			out.WriteByte('\n')
		}
		for _, s := range line {
			out.WriteString(s.style.codes(colour).Styled(s.text))
		}
	}
	return out.String()
}

func (s Style) codes(colour bool) (codes ansi.Style) {
	const white, navy ansi.IndexedColor = 231, 24
	if s.bold {
		codes = codes.Bold()
	}
	switch {
	case s.selected && colour:
		return codes.ForegroundColor(white).BackgroundColor(navy)
	case s.selected:
		return codes.Reverse(true)
	case s.colour != 0 && colour:
		return codes.ForegroundColor(s.colour)
	}
	return codes
}
