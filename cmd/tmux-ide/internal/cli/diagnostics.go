package cli

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"tmux-ide/schema"
)

// printDiagnostics writes problems as a compiler does: the position and the
// message, the source line with a caret under the column, and then the hint.
func printDiagnostics(w io.Writer, ds schema.Diagnostics) {
	var out strings.Builder
	for _, d := range ds {
		fmt.Fprintf(&out, "%s: %s: %s\n", defuse(d.Position()), d.Severity, defuse(d.Message))
		if d.Line > 0 && d.Source != "" {
			number := strconv.Itoa(d.Line)
			line, caret := sourceExcerpt(d.Source, d.Column)
			fmt.Fprintf(&out, "  %s | %s\n  %*s | %*s^\n", number, line, len(number), "", caret, "")
		}
		if d.Hint != "" {
			fmt.Fprintf(&out, "  hint: %s\n", defuse(d.Hint))
		}
	}
	_, _ = io.WriteString(w, out.String()) // there is nowhere left to report a failure
}

// sourceExcerpt returns the part of a line around a column, and the number of
// cells before that column.
func sourceExcerpt(source string, column int) (line string, caret int) {
	const most, lead = 100, 60 // characters in all, and before the column
	runes := []rune(source)
	at := min(max(column-1, 0), len(runes))
	start := max(0, min(at-lead, len(runes)-most))
	end := min(len(runes), start+most)
	before, after := defuse(string(runes[start:at])), defuse(string(runes[at:end]))
	if start > 0 {
		before = "..." + before
	}
	if end < len(runes) {
		after += "..."
	}
	return before + after, runewidth.StringWidth(before)
}

// defuse keeps text from a file from steering the terminal. Tabs become spaces,
// so that the caret does not depend on the tab stops.
func defuse(text string) string { return plain(strings.ReplaceAll(text, "\t", "    ")) }

// printProblems shows what is wrong with the files whose names start so.
func (a *app) printProblems(board *schema.Board, prefix string) {
	printDiagnostics(a.stderr, slices.DeleteFunc(slices.Clone(board.Problems), func(d schema.Diagnostic) bool { return !strings.HasPrefix(d.File, prefix) }))
}

// nameProblems tells of files that a command has had to do without.
func (a *app) nameProblems(problems schema.Diagnostics) {
	for _, problem := range problems {
		fmt.Fprintln(a.stderr, plain(problem.Error()))
	}
}
