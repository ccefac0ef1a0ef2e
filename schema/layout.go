package schema

import (
	"fmt"
	"math"
	"slices"

	"tmux-ide/schema/internal/document"
)

// layoutReader turns the checked windows, rows and panes into their plain form,
// and reports the problems that involve more than one value.
type layoutReader struct {
	doc         *document.Document
	dropWidgets bool
	profiles    map[string]*Profile
	terminals   []terminal // so far, with replicas expanded
}

// terminal is a pane and the place where it was declared.
type terminal struct {
	Pane
	node *document.Node
}

func (l *layoutReader) fail(at document.Pos, message, hint string) {
	l.doc.Report(document.Error, at, message, hint)
}

func (l *layoutReader) warn(at document.Pos, message, hint string) {
	l.doc.Report(document.Warning, at, message, hint)
}

func (l *layoutReader) windows(config *document.Node) []Window {
	var windows []Window
	taken := map[string]string{ParkedWindow: "that window holds the panes that have been removed"}
	if config.Has("rows") {
		windows = append(windows, Window{Name: FirstWindow, Rows: l.rows(config.List("rows"))})
		taken[FirstWindow] = "that is the window of the top-level rows"
	}
	for _, n := range config.List("windows") {
		if n.Kind == document.Invalid {
			continue
		}
		name := n.Text("name")
		if why, clash := taken[name]; clash {
			l.fail(n.Get("name").Pos, "the window name "+document.Quote(name)+" is taken", why+": choose another name")
		} else if name != "" {
			taken[name] = fmt.Sprintf("the window on line %d has it", n.Get("name").Line)
		}
		windows = append(windows, Window{Name: name, Rows: l.windowRows(n)})
	}
	windows = slices.DeleteFunc(windows, func(w Window) bool { return len(w.Rows) == 0 })
	switch {
	case !config.Has("rows") && isEmptyList(config.Get("windows")):
		l.fail(config.Pos, "the file has no rows or windows", smallestLayout)
	case len(windows) == 0 && !l.doc.Failed():
		l.fail(config.Pos, "no pane is left to open", "every pane has replicas: 0, or is a widget while orchestrator.widgets is false")
	}
	return windows
}

func isEmptyList(n *document.Node) bool {
	return n == nil || n.Kind == document.List && len(n.Items) == 0
}

func (l *layoutReader) windowRows(n *document.Node) []Row {
	const forms = "a window has rows, or else layout: tiled and panes"
	switch {
	case n.Has("rows"):
		for _, key := range []string{"layout", "panes"} {
			if n.Has(key) {
				l.fail(n.Field(key).Pos, "a window cannot have both rows and "+key, forms)
			}
		}
		return l.rows(n.List("rows"))
	case !n.Has("panes"):
		l.fail(n.Pos, "a window has no rows or panes", forms)
	case !n.Has("layout"):
		l.fail(n.Field("panes").Pos, "these panes have no layout", forms)
	}
	var panes []Pane
	for _, pane := range n.List("panes") {
		if pane.Has("size") {
			l.warn(pane.Field("size").Pos, "size has no effect in a tiled window", "remove it, or use rows")
		}
		panes = append(panes, l.panes(pane, 0)...)
	}
	return tile(panes)
}

// tile makes the grid that tmux's tiled layout would: it adds a row, then a
// column, until the panes fit.
func tile(panes []Pane) []Row {
	height, width := 1, 1
	for height*width < len(panes) {
		if height++; height*width < len(panes) {
			width++
		}
	}
	var rows []Row
	for row := range slices.Chunk(panes, width) {
		rows = append(rows, Row{Panes: row})
	}
	return rows
}

// rows leaves out the rows that have no pane left.
func (l *layoutReader) rows(nodes []*document.Node) []Row {
	var rows []Row
	for _, n := range nodes {
		row := Row{Size: Percent(n.Float("size"))}
		for _, pane := range n.List("panes") {
			row.Panes = append(row.Panes, l.panes(pane, Percent(pane.Float("size")))...)
		}
		fitSizes(l, "panes", n.List("panes"), row.Panes, func(p *Pane) *Percent { return &p.Size })
		if len(row.Panes) > 0 {
			rows = append(rows, row)
		}
	}
	fitSizes(l, "rows", nodes, rows, func(r *Row) *Percent { return &r.Size })
	return rows
}

// fitSizes checks the sizes of siblings, declared as nodes. Where they leave
// nothing for a sibling without a size, it scales them to give that an even share.
func fitSizes[T any](l *layoutReader, noun string, nodes []*document.Node, siblings []T, size func(*T) *Percent) {
	const rounding = 1e-6
	var total Percent
	unsized := 0
	for i := range siblings {
		if total += *size(&siblings[i]); *size(&siblings[i]) == 0 {
			unsized++
		}
	}
	var last document.Pos
	for _, n := range nodes {
		if value := n.Get("size"); value != nil {
			if value.Kind == document.Invalid && total < 100+rounding {
				return
			}
			last = value.Pos
		}
	}
	switch {
	case total > 100+rounding:
		l.fail(last, fmt.Sprintf("the sizes of these %s add up to %g%%", noun, math.Round(float64(total)*1e4)/1e4),
			"make them 100% or less, or leave one out to give it the rest")
	case total > 100-rounding && unsized > 0:
		l.warn(last, fmt.Sprintf("the sizes of these %s add up to 100%%, which leaves nothing for the %d without a size", noun, unsized),
			"the sizes are scaled down to make room")
		for i := range siblings {
			*size(&siblings[i]) *= Percent(len(siblings)-unsized) / Percent(len(siblings))
		}
	}
}
