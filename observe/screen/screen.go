// Package screen reads what a pane shows: its text, and whether anything is
// typed at its cursor.
package screen

import (
	"fmt"
	"image/color"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"tmux-ide/tmux"
)

// Cursor marks the cursor in Screen.Text.
const Cursor = "‸"

// Screen is a pane's content at one moment. No line ends in a space, unless that
// is before the cursor.
type Screen struct {
	Above []string // the lines above the cursor's
	// Before and After are the cursor's line, less a dim placeholder.
	Before, After string
	// Text is all of it, with Cursor in its place, for the patterns of profiles.
	Text string

	// redacted is the lines up to the cursor, once Redact has been called.
	redacted []string
}

// Capture is the commands whose output Parse reads.
func Capture(pane string) tmux.Line {
	return tmux.Line{
		{"display-message", "-p", "-t", pane, "#{cursor_x} #{cursor_y}"},
		{"capture-pane", "-p", "-e", "-t", pane},
	}
}

// Parse returns nil for the output of a Capture that failed.
func Parse(output []string) *Screen {
	var x, y int
	if len(output) == 0 {
		return nil
	}
	if _, err := fmt.Sscan(output[0], &x, &y); err != nil || y+1 >= len(output) {
		return nil
	}
	rows, s := decode(output[1:]), &Screen{}
	for _, row := range rows[:y] {
		s.Above = append(s.Above, text(row))
	}
	var before strings.Builder
	for column := 0; column < x; {
		c := cell{text: " ", width: 1} // tmux drops the spaces at the end of a line
		if len(rows[y]) > 0 {
			c, rows[y] = rows[y][0], rows[y][1:]
		}
		before.WriteString(c.text)
		column += c.width
	}
	dropPlaceholder(rows[y:])
	s.Before, s.After = before.String(), text(rows[y])
	lines := append(slices.Clone(s.Above), s.Before+Cursor+s.After)
	for _, row := range rows[y+1:] {
		lines = append(lines, text(row))
	}
	s.Text = strings.TrimRight(strings.Join(lines, "\n"), "\n")
	return s
}

type cell struct {
	text         string
	width        int
	dim, reverse bool
}

// decode splits styled lines into cells. A style lasts across lines.
func decode(lines []string) [][]cell {
	rows := make([][]cell, len(lines))
	parser := ansi.GetParser()
	defer ansi.PutParser(parser)
	var style cell
	for y, line := range lines {
		rows[y] = make([]cell, 0, len(line))
		for line != "" {
			sequence, width, n, _ := ansi.DecodeSequence(line, ansi.NormalState, parser)
			switch line = line[max(n, 1):]; {
			case sequence == Cursor, sequence == "\t":
				style.text, style.width = " ", 1
				rows[y] = append(rows[y], style)
			case width > 0:
				style.text, style.width = sequence, width
				rows[y] = append(rows[y], style)
			case ansi.HasCsiPrefix(sequence) && strings.HasSuffix(sequence, "m"):
				style.restyle(parser.Params())
			}
		}
	}
	return rows
}

func (c *cell) restyle(params ansi.Params) {
	for i := 0; i < max(len(params), 1); i++ {
		code, _, _ := params.Param(i, 0)
		switch code {
		case 0:
			c.dim, c.reverse = false, false
		case 2, 22:
			c.dim = code == 2
		case 7, 27:
			c.reverse = code == 7
		case 38, 48, 58: // a colour, whose numbers are not styles
			var colour color.Color
			i += max(ansi.ReadStyleColor(params[i:], &colour)-1, 0)
		}
		for i < len(params) && params[i].HasMore() {
			i++
		}
	}
}

// dropPlaceholder blanks the dim text that starts at the cursor, where rows
// starts. A program that draws its own cursor shows the first letter reversed.
func dropPlaceholder(rows [][]cell) {
	if len(rows[0]) < 2 || !rows[0][1].dim || !rows[0][0].dim && !rows[0][0].reverse {
		return
	}
	rows[0][0].dim = true
	for _, row := range rows {
		for i := range row {
			if !row[i].dim && row[i].text != " " || row[i].text == "─" {
				return
			}
			row[i].text = " "
		}
	}
}

func text(row []cell) string {
	var b strings.Builder
	for _, c := range row {
		b.WriteString(c.text)
	}
	return strings.TrimRight(b.String(), " ")
}

// Tail returns up to n lines with text that stand above the cursor. After Redact, they have no secrets.
func (s *Screen) Tail(n int) []string {
	lines := s.Above
	if s.redacted != nil {
		lines = s.redacted[:len(s.redacted)-1]
	}
	lines = slices.DeleteFunc(slices.Clone(lines), blank)
	return lines[max(len(lines)-n, 0):]
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

// Squash removes all white space, so that text compares equal however it is wrapped.
func Squash(text string) string { return strings.Join(strings.Fields(text), "") }
