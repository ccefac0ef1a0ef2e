package api

import (
	"fmt"
	"image/color"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// run is a stretch of a line in one style. A page gives it exactly its cells, so that a
// character which its font draws too wide or too narrow moves nothing else.
type run struct {
	Text  string `json:"text"`
	Cells int    `json:"cells"`
	style
	alone bool // it is one such character
}

// style has each colour as a number from 0 to 15, as #rrggbb, or empty for the default.
type style struct {
	Fg        string `json:"fg,omitempty"`
	Bg        string `json:"bg,omitempty"`
	Bold      bool   `json:"bold,omitempty"`
	Dim       bool   `json:"dim,omitempty"`
	Italic    bool   `json:"italic,omitempty"`
	Underline bool   `json:"underline,omitempty"`
	Reverse   bool   `json:"reverse,omitempty"`
	Strike    bool   `json:"strike,omitempty"`
	hidden    bool
}

// runsOf reads the lines of capture-pane -e, in which a style lasts from one to the next.
func runsOf(lines []string) [][]run {
	parser := ansi.GetParser()
	defer ansi.PutParser(parser)
	rows := make([][]run, len(lines))
	var now style
	var drawing bool
	for y, line := range lines {
		row, column := []run{}, 0
		for line != "" {
			text, cells, n, _ := ansi.DecodeSequenceWc(line, ansi.NormalState, parser)
			switch line = line[max(n, 1):]; {
			case text == "\x0e" || text == "\x0f":
				drawing = text == "\x0e"
			case ansi.HasCsiPrefix(text) && strings.HasSuffix(text, "m"):
				now.change(parser.Params())
			case text == "\t":
				cells = 8 - column%8
				row = extend(row, strings.Repeat(" ", cells), cells, now)
			case cells > 0 && now.hidden:
				row = extend(row, strings.Repeat(" ", cells), cells, now)
			case cells > 0 && drawing:
				row = extend(row, lineDrawing(text), cells, now)
			case cells > 0:
				row = extend(row, text, cells, now)
			case len(row) > 0 && !now.hidden && strings.IndexFunc(text, unicode.IsMark) == 0:
				row[len(row)-1].Text += text
			}
			column += cells
		}
		rows[y] = trimmed(row)
	}
	return rows
}

func extend(row []run, text string, cells int, s style) []run {
	// Every terminal font has the European alphabets and the box drawings, one cell wide.
	first, _ := utf8.DecodeRuneInString(text)
	alone := first >= 0x530 && (first < 0x2500 || first > 0x259f)
	if n := len(row) - 1; n >= 0 && !alone && !row[n].alone && row[n].style == s {
		row[n].Text, row[n].Cells = row[n].Text+text, row[n].Cells+cells
		return row
	}
	return append(row, run{text, cells, s, alone})
}

// trimmed drops the spaces at the end that do not show.
func trimmed(row []run) []run {
	for len(row) > 0 {
		last := &row[len(row)-1]
		if last.Bg != "" || last.Reverse || last.Underline {
			break
		}
		text := strings.TrimRight(last.Text, " ")
		if last.Text, last.Cells = text, last.Cells-len(last.Text)+len(text); text != "" {
			break
		}
		row = row[:len(row)-1]
	}
	return row
}

// lineDrawing gives a letter of the VT100's other character set.
func lineDrawing(text string) string {
	if i := strings.Index("`afgjklmnqtuvwx~", text); i >= 0 {
		return string([]rune("◆▒°±┘┐┌└┼─├┤┴┬│·")[i])
	}
	return text
}

func (s *style) change(params ansi.Params) {
	for i := 0; i < max(len(params), 1); i++ {
		switch code, _, _ := params.Param(i, 0); code {
		case 0:
			*s = style{}
		case 1:
			s.Bold = true
		case 2:
			s.Dim = true
		case 22:
			s.Bold, s.Dim = false, false
		case 3, 23:
			s.Italic = code == 3
		case 4, 24:
			s.Underline = code == 4
		case 7, 27:
			s.Reverse = code == 7
		case 8, 28:
			s.hidden = code == 8
		case 9, 29:
			s.Strike = code == 9
		case 38, 48, 58:
			var c color.Color
			i += max(ansi.ReadStyleColor(params[i:], &c)-1, 0)
			s.paint(code/10, colourName(c))
		case 39, 49:
			s.paint(code/10, "")
		default:
			if kind, n := code/10, code%10; kind >= 9 {
				s.paint(kind-6, strconv.Itoa(n+8)) // the bright ones
			} else {
				s.paint(kind, strconv.Itoa(n))
			}
		}
		for i < len(params) && params[i].HasMore() {
			i++
		}
	}
}

// paint takes the tens of a code, which say what its colour is for.
func (s *style) paint(tens int, colour string) {
	switch tens {
	case 3:
		s.Fg = colour
	case 4:
		s.Bg = colour
	}
}

func colourName(c color.Color) string {
	if n, indexed := c.(ansi.IndexedColor); indexed && n < 16 {
		return strconv.Itoa(int(n))
	}
	if c == nil {
		return ""
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
