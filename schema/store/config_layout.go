package store

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tmux-ide/schema"
	"tmux-ide/schema/edit"
	"tmux-ide/schema/internal/document"
)

// window returns the map that holds the rows or tiled panes of the window that is meant.
func (c *configChange) window() (*schema.Node, error) {
	if c.Config == nil {
		return nil, unchanged("the file has errors", c.Problems.Of(schema.Error))
	}
	var names []string
	if c.Root.Get("rows").Says() {
		if names = append(names, schema.FirstWindow); c.Window == "" || c.Window == schema.FirstWindow {
			return c.Root, nil
		}
	}
	for _, w := range c.Root.List("windows") {
		if names = append(names, w.Text("name")); w.Says() && (c.Window == "" || c.Window == w.Text("name")) {
			return w, nil
		}
	}
	return nil, schema.Failf(schema.CodeNotFound, "there is no window %q; there are %s", c.Window, strings.Join(names, ", "))
}

func isTiled(window *schema.Node) bool { return !window.Get("rows").Says() }

// panes returns the list that the op's row holds.
func (c *configChange) panes() (window, panes *schema.Node, err error) {
	if window, err = c.window(); err != nil {
		return nil, nil, err
	}
	rows := window.List("rows")
	switch {
	case isTiled(window) && c.Row != nil && *c.Row != 0:
		return nil, nil, schema.Failf(schema.CodeInvalidRow, "window %q is tiled, so it has no rows; leave the row out", window.Text("name"))
	case isTiled(window):
		return window, window.Get("panes"), nil
	case c.Row == nil:
		return nil, nil, schema.Failf(schema.CodeUsage, "say which row, with --row; %s", numbered("row", len(rows)))
	case *c.Row < 0 || *c.Row >= len(rows) || !rows[*c.Row].Says():
		return nil, nil, schema.Failf(schema.CodeInvalidRow, "there is no row %d; %s", *c.Row, numbered("row", len(rows)))
	}
	c.row = *c.Row
	return window, rows[c.row].Get("panes"), nil
}

func numbered(noun string, count int) string {
	if count == 1 {
		return "the only " + noun + " is 0"
	}
	return fmt.Sprintf("the %ss are 0 to %d", noun, count-1)
}

func (c *configChange) addPane() error {
	_, panes, err := c.panes()
	if err != nil {
		return err
	}
	c.value = edit.Map("title", c.Title, "command", c.Command, "size", c.Size)
	panes.Items = append(panes.Items, c.value)
	return nil
}

// removePane also removes the row, and then the window, that it leaves empty.
func (c *configChange) removePane() error {
	window, panes, err := c.panes()
	switch {
	case err != nil:
		return err
	case c.Pane == nil:
		return schema.Failf(schema.CodeUsage, "say which pane, with --pane; %s", numbered("pane", len(panes.Items)))
	case *c.Pane < 0 || *c.Pane >= len(panes.Items):
		return schema.Failf(schema.CodeInvalidPane, "there is no pane %d in row %d; %s", *c.Pane, c.row, numbered("pane", len(panes.Items)))
	}
	c.value = panes.Items[*c.Pane]
	if !empties(panes, *c.Pane) || !isTiled(window) && !empties(window.Get("rows"), c.row) {
		return nil
	}
	if window == c.Root {
		c.Root.Remove("rows")
	} else if windows := c.Root.Get("windows"); empties(windows, slices.Index(windows.Items, window)) {
		c.Root.Remove("windows")
	}
	if len(c.Root.List("rows"))+len(c.Root.List("windows")) == 0 {
		return schema.Failf(schema.CodeInvalidPane, "that is the only pane, and a session needs one")
	}
	return nil
}

// empties removes an item, and reports whether it was the list's last.
func empties(list *schema.Node, index int) bool {
	list.Items = slices.Delete(list.Items, index, index+1)
	return !slices.ContainsFunc(list.Items, (*document.Node).Says)
}

func (c *configChange) addRow() error {
	window, err := c.window()
	if err != nil {
		return err
	}
	if isTiled(window) {
		return schema.Failf(schema.CodeInvalidRow, "window %q is tiled, so it has no rows; add a pane to it", window.Text("name"))
	}
	pane := edit.Map("title", c.Title, "command", c.Command)
	if cmp.Or(c.Title, c.Command) == "" {
		pane.PutText("title", "Shell")
	}
	c.value = edit.Map("size", c.Size)
	c.value.Put("panes", edit.List(pane))
	rows := window.Get("rows")
	c.row, rows.Items = len(rows.Items), append(rows.Items, c.value)
	return nil
}
