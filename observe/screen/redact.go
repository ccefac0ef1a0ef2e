package screen

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"tmux-ide/schema/redact"
)

// Redact prepares Tail and CursorLine for being quoted. Rows that fill the pane's width are joined first, so that wrapping
// cannot split a secret. Only the first call has an effect, and calls source.
func (s *Screen) Redact(source redact.Source, width int) {
	if s.redacted != nil {
		return
	}
	stream := redact.Stream{Redactor: source.Get()}
	var text strings.Builder
	for _, row := range s.Above {
		text.WriteString(row)
		switch rowWidth := ansi.StringWidth(row); {
		case rowWidth == width-1: // a space in the last column has been trimmed
			text.WriteString(" ")
		case rowWidth != width:
			text.WriteString("\n")
		}
	}
	text.WriteString(s.Before)
	// Text finds a private key whose header has scrolled off, and stream a known value whose start has.
	lines := strings.Split(stream.Redactor.Text(text.String()), "\n")
	lines[0] = stream.Line(lines[0])
	if len(s.Above) > 0 && !strings.HasSuffix(text.String(), "\n"+s.Before) {
		lines = append(lines, "") // the cursor's line continues the last one, which Tail must still return
	}
	s.redacted = lines
}

// CursorLine returns the text before the cursor. After Redact, it has no secrets.
func (s *Screen) CursorLine() string {
	if s.redacted == nil {
		return s.Before
	}
	return s.redacted[len(s.redacted)-1]
}
