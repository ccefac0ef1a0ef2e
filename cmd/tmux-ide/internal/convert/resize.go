package convert

import (
	"slices"

	"tmux-ide/observe"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/schema/edit"
)

// declaredWindow returns the map in ide.yml for a window, or nil. The top-level rows get one.
func (e *exporter) declaredWindow(name string) *edit.Node {
	if rows := e.source.Root.Get("rows"); name == schema.FirstWindow && rows.Says() {
		n := edit.Map("name", name)
		n.Put("rows", rows)
		return n
	}
	for _, n := range e.source.Root.List("windows") {
		if label(n.Text("name")) == name {
			return n
		}
	}
	return nil
}

// resize changes only the sizes in n, and reports whether that has made it the live window.
func (e *exporter) resize(n *edit.Node, live *observe.Window) bool {
	first := 0 // of the window's terminals
	var rows []schema.Row
	for _, w := range e.source.Config.Windows {
		if w.Name == live.Record.Name {
			rows = w.Rows
			break
		}
		first += countTerminals(w.Rows)
	}
	for i, cell := range live.Layout.Leaves() {
		if index, ok := e.declared[paneOf(live, cell.Pane)]; !ok || index != first+i {
			return false
		}
	}
	measured := cloneRows(rows)
	if rows == nil || !plan.Measure(measured, live.Layout) {
		return false
	}
	r := resizer{terminals: e.source.Terminals[first:], parents: map[*edit.Node]*edit.Node{}, sizes: map[*edit.Node]schema.Percent{}}
	for parent := range n.All() {
		for _, child := range parent.Children() {
			r.parents[child] = parent
		}
	}
	if r.compare(rows, measured); r.impossible || len(r.sizes) > 0 && n.Has("layout") {
		return false
	}
	for sized, size := range r.sizes {
		setSize(sized, size)
	}
	for i, cell := range live.Layout.Leaves() {
		if t := e.source.Terminals[first:]; i == 0 || t[i].Node != t[i-1].Node {
			e.written[paneOf(live, cell.Pane)] = t[i].Node
		}
	}
	return true
}

// resizer finds the maps in ide.yml whose sizes must change.
type resizer struct {
	terminals  []schema.Declaration // those yet to be passed
	parents    map[*edit.Node]*edit.Node
	sizes      map[*edit.Node]schema.Percent
	impossible bool // replicas would need sizes of their own
}

// holder is the map that has n in one of its lists.
func (r *resizer) holder(n *edit.Node) *edit.Node { return r.parents[r.parents[n]] }

// compare walks declared rows beside the measured ones, and returns the map that holds them.
func (r *resizer) compare(declared, measured []schema.Row) (holder *edit.Node) {
	rowsMoved := !slices.EqualFunc(declared, measured, func(a, b schema.Row) bool { return a.Size == b.Size })
	for i, row := range measured {
		panesMoved := !slices.EqualFunc(declared[i].Panes, row.Panes, func(a, b schema.Pane) bool { return a.Size == b.Size })
		var n *edit.Node
		for j, pane := range row.Panes {
			if len(pane.Rows) > 0 {
				n = r.compare(declared[i].Panes[j].Rows, pane.Rows)
			} else {
				n, r.terminals = r.terminals[0].Node, r.terminals[1:]
			}
			if _, replica := r.sizes[n]; panesMoved {
				r.sizes[n], r.impossible = pane.Size, r.impossible || replica
			}
		}
		if rowsMoved {
			r.sizes[r.holder(n)] = row.Size
		}
		holder = r.holder(r.holder(n))
	}
	return holder
}

func countTerminals(rows []schema.Row) (count int) {
	for _, row := range rows {
		for _, pane := range row.Panes {
			count += max(countTerminals(pane.Rows), 1)
		}
	}
	return count
}

func cloneRows(rows []schema.Row) []schema.Row {
	rows = slices.Clone(rows)
	for r := range rows {
		rows[r].Panes = slices.Clone(rows[r].Panes)
		for i := range rows[r].Panes {
			rows[r].Panes[i].Rows = cloneRows(rows[r].Panes[i].Rows)
		}
	}
	return rows
}
