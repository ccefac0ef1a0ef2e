package draw

import "slices"

// Column says how one column of a table is laid out. One with nothing in it is left out.
type Column struct {
	Title    string
	Least    int // keeps a column whose cells change from moving the others
	Right    bool
	Fill     bool // it takes the room that is left, so that those after it are at the far end
	Optional bool // it is left out where space is short, the last first
}

// readable is how narrow a column gets before optional ones are left out.
const readable = 28

// Table lays rows out within a width. If a column has a title, so does the result.
func Table(columns []Column, rows [][]Line, width int) (titles Line, lines []Line) {
	wants, header := make([]int, len(columns)), make([]Line, len(columns))
	for i, column := range columns {
		for _, row := range rows {
			if i < len(row) && len(row[i]) > 0 {
				header[i] = Grey.Of(column.Title)
				wants[i] = max(wants[i], row[i].Width(), column.Least, header[i].Width())
			}
		}
	}
	for i, column := range slices.Backward(columns) {
		if column.Optional && need(wants) > width {
			wants[i] = 0
		}
	}
	for _, want := range wants {
		if want > 0 {
			width -= Gap
		}
	}
	widths := Share(width+Gap, wants)
	if i := slices.IndexFunc(columns, func(c Column) bool { return c.Fill }); i >= 0 {
		spare := width + Gap
		for _, taken := range widths {
			spare -= taken
		}
		widths[i] += max(spare, 0)
	}
	lay := func(row []Line) (line Line) {
		for i, cell := range Pad(row, len(columns)) {
			if cell = cell.Cut(widths[i]); columns[i].Right {
				cell = slices.Concat(Space(widths[i]-cell.Width()), cell)
			}
			line = Join("  ", line, cell.Fit(widths[i]))
		}
		return line
	}
	for _, row := range rows {
		lines = append(lines, lay(row))
	}
	if slices.ContainsFunc(columns, func(c Column) bool { return c.Title != "" }) {
		titles = lay(header)
	}
	return titles, lines
}

// need is the least width in which columns are readable.
func need(wants []int) int {
	total := -Gap
	for _, want := range wants {
		if want > 0 {
			total += min(want, readable) + Gap
		}
	}
	return total
}
