package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"tmux-ide/cmd/tmux-ide/internal/show"
	"tmux-ide/schema"

	"github.com/mattn/go-runewidth"
)

// Nearly every command needs these.
var (
	plain, plainLines = show.Plain, show.PlainLines
	countOf, taskTime = show.Count, show.Time
)

// printTable writes rows as columns two spaces apart, measured in terminal
// cells. Every cell is made plain.
func printTable(w io.Writer, rows [][]string) {
	var widths []int
	for _, row := range rows {
		for i := range len(row) - 1 {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], runewidth.StringWidth(plain(row[i])))
		}
	}
	var out strings.Builder
	for _, row := range rows {
		line := ""
		for i, cell := range row {
			if cell = plain(cell); i < len(row)-1 {
				cell = runewidth.FillRight(cell, widths[i]+2)
			}
			line += cell
		}
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	_, _ = io.WriteString(w, out.String())
}

func printHeading(w io.Writer, title string, paragraphs ...string) {
	fmt.Fprintln(w, plain(title))
	for _, text := range paragraphs {
		if text = strings.TrimSpace(text); text != "" {
			fmt.Fprintf(w, "\n%s\n", plainLines(text))
		}
	}
}

// printSection prints nothing if there are no rows.
func printSection(w io.Writer, title string, rows [][]string) {
	if len(rows) > 0 {
		fmt.Fprintf(w, "\n%s:\n", title)
		printTable(w, rows)
	}
}

// printFacts prints names and values. A value keeps its lines, and an empty one is left out.
func printFacts(w io.Writer, facts [][]string) {
	var rows [][]string
	for _, fact := range facts {
		name := fact[0]
		for line := range strings.Lines(fact[1]) {
			rows, name = append(rows, []string{name, line}), ""
		}
	}
	printTable(w, rows)
}

func orDash(text *string) string {
	if text == nil {
		return "-"
	}
	return cmp.Or(*text, "-")
}

// statusWords is a task's status as it reads after "is".
func statusWords(status schema.Status) string {
	return cmp.Or(map[schema.Status]string{schema.Todo: "to do", schema.Review: "in review"}[status], string(status))
}
