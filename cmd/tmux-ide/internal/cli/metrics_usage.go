package cli

import (
	"fmt"
	"io"
	"slices"

	"tmux-ide/cmd/tmux-ide/internal/show"
	"tmux-ide/observe/metrics"
)

// usageTable is a table that gains columns for tokens and cost, if there are any.
type usageTable struct {
	rows   [][]string // with the headings first
	usages []metrics.Usage
}

func newUsageTable(headings ...string) *usageTable { return &usageTable{rows: [][]string{headings}} }

func (t *usageTable) add(u metrics.Usage, cells ...string) {
	t.rows, t.usages = append(t.rows, cells), append(t.usages, u)
}

// finish puts those columns before the last few, and reports whether it marked one as partial.
func (t *usageTable) finish(last int) (rows [][]string, partial bool) {
	column := func(heading string, cell func(metrics.Usage) (text string, lacking bool)) {
		cells, filled := []string{heading}, false
		for _, u := range t.usages {
			text, lacking := cell(u)
			if filled = filled || text != "-"; lacking && text != "-" {
				text, partial = text+"+", true
			}
			cells = append(cells, text)
		}
		for i := 0; filled && i < len(cells); i++ {
			t.rows[i] = slices.Insert(t.rows[i], len(t.rows[i])-last, cells[i])
		}
	}
	column("TOKENS", func(u metrics.Usage) (string, bool) {
		if u.Total == 0 {
			return "-", false
		}
		return show.Amount(u.Total), u.Partial
	})
	column("COST", func(u metrics.Usage) (string, bool) { return show.Dollars(u.CostUSD), u.CostPartial })
	return t.rows, partial
}

// print writes the table, with what its marks mean.
func (t *usageTable) print(w io.Writer, last int) {
	rows, partial := t.finish(last)
	if printTable(w, rows); partial {
		fmt.Fprintln(w, "+ partial: some work has no transcript, or some tokens have no price")
	}
}
