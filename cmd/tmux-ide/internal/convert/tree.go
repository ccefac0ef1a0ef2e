package convert

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"tmux-ide/schema"
	"tmux-ide/schema/edit"
)

// rowsNode writes rows, with each terminal as declare gives it.
func rowsNode(rows []schema.Row, declare func(schema.Pane) *edit.Node) *edit.Node {
	list := edit.List()
	for _, row := range rows {
		line, panes := edit.Map(), edit.List()
		for _, pane := range row.Panes {
			n := edit.Map()
			if len(pane.Rows) > 0 {
				n.Put("rows", rowsNode(pane.Rows, declare))
			} else {
				n = declare(pane)
			}
			setSize(n, pane.Size)
			panes.Items = append(panes.Items, n)
		}
		line.Put("panes", panes)
		setSize(line, row.Size)
		list.Items = append(list.Items, line)
	}
	return list
}

func setSize(n *edit.Node, size schema.Percent) {
	if size == 0 {
		n.Remove("size")
		return
	}
	n.Put("size", edit.Text(strconv.FormatFloat(float64(size), 'f', -1, 64)+"%"), "rows", "panes")
}

// setWindows gives a file its windows, each a map with a name. A first one called
// main becomes the top-level rows.
func setWindows(root *edit.Node, windows []*edit.Node) {
	if first := windows[0]; first.Line == 0 && first.Text("name") == schema.FirstWindow && first.Has("rows") {
		root.Put("rows", first.Get("rows"), "windows")
		windows = windows[1:]
	} else {
		root.Remove("rows")
	}
	switch list := root.Get("windows"); {
	case len(windows) == 0 && len(root.List("windows")) > 0:
		root.Remove("windows")
	case len(root.List("windows")) > 0:
		list.Items = windows
	case len(windows) > 0:
		root.Put("windows", edit.List(windows...))
	}
}

// label makes text fit for a name or a title.
func label(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text))
}

// names gives out names, and numbers those that are taken.
type names []string

func (taken *names) claim(name string) string {
	free := name
	for n := 2; slices.Contains(*taken, free); n++ {
		free = fmt.Sprint(name, "-", n)
	}
	*taken = append(*taken, free)
	return free
}

// windowName claims a name for the window at index, which may have none.
func (taken *names) windowName(name string, index int) string {
	if !slices.Contains(*taken, schema.ParkedWindow) {
		*taken = append(*taken, schema.ParkedWindow)
	}
	if index == 0 {
		return taken.claim(cmp.Or(label(name), schema.FirstWindow))
	}
	return taken.claim(cmp.Or(label(name), fmt.Sprint("window-", index+1)))
}

// nameAgents numbers the agents that share a title, since that is an agent's name.
func nameAgents(root *edit.Node) {
	var taken names
	for _, t := range schema.Interpret(root) {
		if t.Agent != schema.AgentNone && t.Title != "" && !t.Node.Has("replicas") {
			if title := taken.claim(t.Title); title != t.Title {
				t.Node.PutText("title", title)
			}
		}
	}
}

// checked refuses a result that is not a valid ide.yml.
func checked(text []byte, problems schema.Diagnostics) (Result, error) {
	if source := schema.ReadSource("the result", text); source.Config == nil {
		return Result{}, &schema.Failure{
			Code: schema.CodeInvalidConfig, Message: "this cannot be written as a valid ide.yml",
			Problems: slices.Concat(problems, source.Problems.Of(schema.Error)),
		}
	}
	return Result{Text: text, Problems: problems}, nil
}
