package convert

import (
	"math"
	"slices"
	"strings"

	"tmux-ide/schema"
	"tmux-ide/schema/foreign"
)

var layoutNames = []string{
	"even-horizontal", "even-vertical", "tiled",
	"main-horizontal", "main-vertical", "main-horizontal-mirrored", "main-vertical-mirrored",
}

// layoutName completes a name as tmux does, or returns "".
func layoutName(text string) string {
	matches := slices.DeleteFunc(slices.Clone(layoutNames), func(name string) bool { return !strings.HasPrefix(name, text) })
	if len(matches) == 1 || len(matches) == 2 && matches[1] == matches[0]+"-mirrored" {
		return matches[0]
	}
	return ""
}

// rows is the shape that tmux gives a window's panes; nil is for layout: tiled.
func (im importer) rows(w foreign.Window) []schema.Row {
	count := len(w.Panes)
	switch {
	case count == 1:
		return across(1)
	case w.Layout == nil && w.Halved:
		return halved(count)
	case w.Layout == nil:
		return tiled(count)
	}
	switch name := layoutName(w.Layout.Scalar); name {
	case "even-horizontal":
		return across(count)
	case "even-vertical":
		return down(count)
	case "tiled":
		return tiled(count)
	case "":
		return im.custom(w)
	default:
		return im.mainAndOthers(w, strings.Contains(name, "horizontal"), strings.HasSuffix(name, "mirrored"))
	}
}

func across(count int) []schema.Row { return []schema.Row{{Panes: make([]schema.Pane, count)}} }

func down(count int) (rows []schema.Row) {
	for range count {
		rows = append(rows, across(1)...)
	}
	return rows
}

// halved is each pane split off below the last, for as long as a size can say so.
func halved(count int) []schema.Row {
	rows := down(count)
	for i, size := 0, schema.Percent(50); i < count-2 && size >= 3; i, size = i+1, size/2 {
		rows[i].Size = size
	}
	return rows
}

// tiled differs from ours only in a short last row, where tmux keeps the columns
// and widens the last pane.
func tiled(count int) (rows []schema.Row) {
	columns := 1
	for columns*(columns+1) < count {
		columns++
	}
	short := count % columns
	if short < 2 {
		return nil
	}
	for range count / columns {
		rows = append(rows, across(columns)...)
	}
	last := across(short)
	for i := range short - 1 {
		last[0].Panes[i].Size = schema.Percent(math.Round(10000/float64(columns)) / 100)
	}
	return append(rows, last...)
}
