package tui

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"tmux-ide/cmd/tmux-ide/internal/show"
	"tmux-ide/cmd/tmux-ide/internal/tui/draw"
)

// pager scrolls through text.
type pager struct {
	top, left int
	rows      int  // that it last had room for
	long      bool // there were more than that
}

// page draws a heading and those of count lines that are in sight.
func (p *pager) page(title string, note draw.Line, count int, line func(i int) draw.Line, width, height int) []draw.Line {
	p.rows = max(height-1, 1)
	p.top, p.long = max(min(p.top, count-p.rows), 0), count > p.rows
	end := min(p.top+p.rows, count)
	lines := []draw.Line{draw.Heading(title, note, position(p.top, end, count), width)}
	for i := p.top; i < end; i++ {
		lines = append(lines, line(i).Cut(width))
	}
	return lines
}

func (p *pager) show(title string, note draw.Line, lines []draw.Line, width, height int) []draw.Line {
	return p.page(title, note, len(lines), func(i int) draw.Line { return lines[i] }, width, height)
}

// position says which of some rows are shown, unless all are.
func position(from, to, count int) draw.Line {
	if to-from >= count {
		return nil
	}
	return draw.Grey.Of(fmt.Sprintf("%d–%d of %d", from+1, to, count))
}

func (p *pager) by(rows int) func() { return func() { p.top += rows } }

func (p *pager) scrolling() []binding {
	return []binding{
		{"down j", when(p.long, "scroll"), "scroll down", p.by(1)}, {"up k", "", "scroll up", p.by(-1)},
		{"pgdown space ctrl+d", "", "a page down", p.by(p.rows)}, {"pgup ctrl+u", "", "a page up", p.by(-p.rows)},
		{"g home", "", "to the top; G to the end", func() { p.top = 0 }}, {"G end", "", "", p.by(1 << 30)},
		{"wheeldown", "", "", p.by(3)}, {"wheelup", "", "", p.by(-3)},
	}
}

func (p *pager) panning() []binding {
	const cells = 16
	return []binding{
		{"right l", "", "scroll right", func() { p.left += cells }},
		{"left h", "", "scroll left", func() { p.left = max(p.left-cells, 0) }},
	}
}

// code is the part of a line of a file that is in sight, with its tabs laid out.
func (p *pager) code(text string, width int) string {
	const tabStop, longestCell = 4, 16
	var out strings.Builder
	column := 0
	text = strings.TrimSuffix(text[:min(len(text), (p.left+width+1)*longestCell)], "\r")
	for i, part := range strings.Split(text, "\t") {
		if part = show.Plain(part); i > 0 {
			part = strings.Repeat(" ", tabStop-column%tabStop) + part
		}
		column += ansi.StringWidthWc(part)
		out.WriteString(part)
	}
	return ansi.TruncateLeftWc(out.String(), p.left, "")
}

// textPage has the whole of something that a row cuts short.
type textPage struct {
	title      string
	paragraphs []string
	pager
}

func (m *model) reading(title string, paragraphs ...string) binding {
	return binding{"enter", "read", "read all of it", func() { m.open(&textPage{title: title, paragraphs: paragraphs}) }}
}

func (p *textPage) draw(width, height int) []draw.Line {
	var lines []draw.Line
	for _, text := range p.paragraphs {
		if text != "" {
			lines = append(append(lines, nil), draw.Hang(draw.Space(1), draw.Plain.Wrap(text, min(width-2, 120)))...)
		}
	}
	return p.show(p.title, nil, lines, width, height)
}

func (p *textPage) keys() []binding { return p.scrolling() }
