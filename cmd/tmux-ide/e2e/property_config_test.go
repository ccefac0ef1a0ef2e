package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
)

// propConfig is an ide.yml that a test can edit. It works out where each pane
// belongs from the manual's rules, and shares no code with the planner.
type propConfig struct {
	Accent  string
	Windows []*propWindow
	Removed []*propPane
	Focus   int // the key of a pane
	Made    int // the last number given to a pane or a name
}

type propWindow struct {
	Name  string
	Tiled bool // its panes are written as one list
	Rows  []*propRow
}

type propRow struct {
	Size  int
	Panes []*propPane
}

type propPane struct {
	Key                int
	ID, Title, Command string
	Size, Replicas     int
	Rows               []*propRow
}

func (c *propConfig) clone() *propConfig {
	var other propConfig
	data, _ := json.Marshal(c) // plain data
	_ = json.Unmarshal(data, &other)
	return &other
}

// stacks returns every list of rows, at any depth.
func (c *propConfig) stacks() (stacks []*[]*propRow) {
	for _, w := range c.Windows {
		stacks = append(stacks, w.stacks()...)
	}
	return stacks
}

func (w *propWindow) stacks() []*[]*propRow {
	stacks := []*[]*propRow{&w.Rows}
	for i := 0; i < len(stacks); i++ {
		for _, row := range *stacks[i] {
			for _, p := range row.Panes {
				if p.Rows != nil {
					stacks = append(stacks, &p.Rows)
				}
			}
		}
	}
	return stacks
}

func propRows(stacks []*[]*propRow) (rows []*propRow) {
	for _, stack := range stacks {
		rows = append(rows, *stack...)
	}
	return rows
}

// propTerminals returns the panes that hold no rows.
func propTerminals(stacks []*[]*propRow) (panes []*propPane) {
	for _, row := range propRows(stacks) {
		for _, p := range row.Panes {
			if p.Rows == nil {
				panes = append(panes, p)
			}
		}
	}
	return panes
}

// take removes a pane, with whatever that leaves empty.
func (c *propConfig) take(pane *propPane) {
	var prune func([]*propRow) []*propRow
	prune = func(rows []*propRow) []*propRow {
		return slices.DeleteFunc(rows, func(row *propRow) bool {
			row.Panes = slices.DeleteFunc(row.Panes, func(p *propPane) bool {
				p.Rows = prune(p.Rows)
				return p == pane || p.Key == 0 && len(p.Rows) == 0
			})
			return len(row.Panes) == 0
		})
	}
	c.Windows = slices.DeleteFunc(c.Windows, func(w *propWindow) bool {
		w.Rows = prune(w.Rows)
		return len(w.Rows) == 0
	})
}

// String is the file's text. JSON is YAML too, and quotes any title.
func (c *propConfig) String() string {
	type object = map[string]any
	percent := func(size int) any {
		if size == 0 {
			return nil
		}
		return strconv.Itoa(size) + "%"
	}
	terminal := func(p *propPane) object {
		o := object{"title": p.Title}
		if p.ID != "" {
			o["id"] = p.ID
		}
		if p.Command != "" {
			o["command"] = p.Command
		}
		if p.Replicas > 0 {
			o["replicas"] = p.Replicas
		}
		if p.Key == c.Focus {
			o["focus"] = true
		}
		return o
	}
	var rows func([]*propRow) []object
	rows = func(stack []*propRow) (list []object) {
		for _, row := range stack {
			var panes []object
			for _, p := range row.Panes {
				o := terminal(p)
				if p.Rows != nil {
					o = object{"rows": rows(p.Rows)}
				}
				if p.Size > 0 {
					o["size"] = percent(p.Size)
				}
				panes = append(panes, o)
			}
			list = append(list, object{"size": percent(row.Size), "panes": panes})
		}
		return list
	}
	file := object{"name": "property", "theme": object{"accent": c.Accent}}
	var windows []object
	for i, w := range c.Windows {
		switch {
		case w.Tiled:
			var panes []object
			for _, p := range propTerminals(w.stacks()) {
				panes = append(panes, terminal(p))
			}
			windows = append(windows, object{"name": w.Name, "layout": "tiled", "panes": panes})
		case i == 0 && w.Name == "main":
			file["rows"] = rows(w.Rows)
		default:
			windows = append(windows, object{"name": w.Name, "rows": rows(w.Rows)})
		}
	}
	file["windows"] = windows
	text, _ := json.Marshal(file) // plain data
	return string(text)
}

// propSpan is a stretch of a window's width or height, as fractions of it.
type propSpan struct{ from, length float64 }

// propPlace is where one terminal belongs.
type propPlace struct {
	key           propKey
	title, window string
	across, down  propSpan
}

// propKey names a terminal through every edit.
type propKey struct{ pane, replica int }

// propCopy is one replica of a pane.
type propCopy struct {
	*propPane
	replica int
}

func propCopies(panes []*propPane) (copies []propCopy) {
	for _, p := range panes {
		for i := range max(p.Replicas, 1) {
			copies = append(copies, propCopy{p, i + 1})
		}
	}
	return copies
}

func (p propCopy) place(window string, across, down propSpan) propPlace {
	place := propPlace{propKey{p.Key, p.replica}, p.Title, window, across, down}
	if p.Replicas > 0 {
		place.title = fmt.Sprintf("%s-%d", p.Title, p.replica)
	}
	return place
}

// divide shares s among sizes in percent, of which 0 takes a part of the rest.
// Sizes that leave a gap are stretched, and those that overflow leave nothing.
func (s propSpan) divide(sizes []float64) []propSpan {
	given, open := 0.0, 0.0
	for _, size := range sizes {
		if given += size; size == 0 {
			open++
		}
	}
	spans, at := make([]propSpan, len(sizes)), s.from
	for i, size := range sizes {
		switch {
		case given > 99:
			size = 0
		case open == 0:
			size *= 100 / given
		case size == 0:
			size = (100 - given) / open
		}
		spans[i] = propSpan{at, s.length * size / 100}
		at += spans[i].length
	}
	return spans
}

func (c *propConfig) places() (places []propPlace) {
	whole := propSpan{0, 1}
	for _, w := range c.Windows {
		if !w.Tiled {
			places = append(places, propStack(w.Name, w.Rows, whole, whole)...)
			continue
		}
		// The grid is square, or has one row more than it has columns.
		copies, columns := propCopies(propTerminals(w.stacks())), 1
		for columns*(columns+1) < len(copies) {
			columns++
		}
		grid := slices.Collect(slices.Chunk(copies, columns))
		for r, down := range whole.divide(make([]float64, len(grid))) {
			for i, across := range whole.divide(make([]float64, len(grid[r]))) {
				places = append(places, grid[r][i].place(w.Name, across, down))
			}
		}
	}
	return places
}

func propStack(window string, rows []*propRow, across, down propSpan) (places []propPlace) {
	var heights []float64
	for _, row := range rows {
		heights = append(heights, float64(row.Size))
	}
	for r, band := range down.divide(heights) {
		copies := propCopies(rows[r].Panes)
		var widths []float64
		for _, p := range copies {
			widths = append(widths, float64(p.Size)/float64(max(p.Replicas, 1)))
		}
		for i, column := range across.divide(widths) {
			if p := copies[i]; p.Rows != nil {
				places = append(places, propStack(window, p.Rows, column, band)...)
			} else {
				places = append(places, p.place(window, column, band))
			}
		}
	}
	return places
}

// The least window that a test makes, and the most panes that it declares.
const (
	propWidth, propHeight = 60, 30
	propPanes             = 14
)

// roomy reports whether every pane can have its declared size in any window.
func (c *propConfig) roomy() bool {
	const least = 4 // cells, with the border
	places := c.places()
	return len(places) > 0 && len(places) <= propPanes && !slices.ContainsFunc(places, func(p propPlace) bool {
		return p.across.length*propWidth < least || p.down.length*propHeight < least
	})
}
