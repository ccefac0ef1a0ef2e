package store

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"tmux-ide/schema"
	"tmux-ide/schema/edit"
	"tmux-ide/schema/internal/document"
)

// ConfigOp is one change to ide.yml. Indexes count from 0.
type ConfigOp struct {
	Kind ConfigOpKind `json:"kind"`
	// Path is where a set puts Value, as in rows.0.panes.1.title.
	Path  string `json:"path,omitempty"`
	Value string `json:"value,omitempty"`
	// Window holds the row; by default it is the first. A tiled window has no rows.
	Window string `json:"window,omitempty"`
	Row    *int   `json:"row,omitempty"`
	Pane   *int   `json:"pane,omitempty"`
	// Title and Command are the new pane's. Size is that of what is added.
	Title   string `json:"title,omitempty"`
	Command string `json:"command,omitempty"`
	Size    string `json:"size,omitempty"`
	// Name is the team's; by default the one that it has, or the session's.
	Name string `json:"name,omitempty"`
}

// ConfigOpKind says what a ConfigOp does.
type ConfigOpKind string

// The kinds of change to ide.yml.
const (
	ConfigSet         ConfigOpKind = "set"
	ConfigAddPane     ConfigOpKind = "add-pane"
	ConfigRemovePane  ConfigOpKind = "remove-pane"
	ConfigAddRow      ConfigOpKind = "add-row"
	ConfigEnableTeam  ConfigOpKind = "enable-team"
	ConfigDisableTeam ConfigOpKind = "disable-team"
)

// configChange makes a ConfigOp in the tree of a Source.
type configChange struct {
	ConfigOp
	*schema.Source
	folder string // the project's name

	key      string // that value is under, if it is a scalar
	value    *schema.Node
	row      int
	warnings schema.Diagnostics
}

func (c *configChange) make() error {
	for _, text := range []string{c.Path, c.Value, c.Title, c.Command, c.Size, c.Name} {
		if !utf8.ValidString(text) {
			return schema.Failf(schema.CodeUsage, "an argument is not UTF-8 text")
		}
	}
	switch c.Kind {
	case ConfigSet:
		return c.set()
	case ConfigAddPane:
		return c.addPane()
	case ConfigRemovePane:
		return c.removePane()
	case ConfigAddRow:
		return c.addRow()
	case ConfigEnableTeam:
		c.enableTeam()
	case ConfigDisableTeam:
		c.disableTeam()
	default:
		return schema.Failf(schema.CodeUsage, "there is no change to ide.yml called %q", c.Kind)
	}
	return nil
}

// shown is the value without its secrets.
func (c *configChange) shown() *schema.Node {
	if c.value == nil {
		return nil
	}
	holder := edit.Map()
	holder.Put(c.key, c.value)
	shown, _ := schema.HideSecrets(holder)
	return shown.Get(c.key)
}

// layoutKeys hold the long part of a map, which short settings go before.
var layoutKeys = []string{"rows", "panes", "windows"}

// set makes the maps and lists that the path goes through. An index one past the
// end of a list adds to it.
func (c *configChange) set() error {
	path := strings.Split(strings.NewReplacer("[", ".", "]", "").Replace(c.Path), ".")
	if slices.Contains(path, "") {
		return schema.Failf(schema.CodeUsage, "%q is not a path; write one as in rows.0.panes.1.title", c.Path)
	}
	c.key, c.value = path[len(path)-1], edit.Text(c.Value)
	n := c.Root
	for i, key := range path {
		where := cmp.Or(strings.Join(path[:i], "."), "the file")
		index, err := strconv.Atoi(key)
		child := n.Get(key)
		switch {
		case n.IsScalar():
			return schema.Failf(schema.CodeUsage, "%s is a single value, so it has no %q", where, key)
		case n.Kind == document.Map:
		case err != nil || index < 0 || index > len(n.Items):
			return schema.Failf(schema.CodeUsage, "%s is a list of %d, so %q must be a number from 0 to %[2]d", where, len(n.Items), key)
		case index < len(n.Items):
			child = n.Items[index]
		default:
			n.Items = append(n.Items, nil)
		}
		switch {
		case i < len(path)-1 && !child.Says():
			if child = edit.Map(); strings.Trim(path[i+1], digits) == "" {
				child = edit.List()
			}
		case i < len(path)-1:
		case child != nil && slices.ContainsFunc(child.Children(), func(inner *schema.Node) bool { return child.Kind == document.Map || !inner.IsScalar() }):
			return schema.Failf(schema.CodeUsage, "%s holds other values, which this would lose; set one of them, as in %[1]s.%s", c.Path, firstKey(child))
		default:
			child = c.value
		}
		switch {
		case n.Kind == document.List:
			n.Items[index] = child
		case key == "name" || key == "size" || key == "team":
			n.Put(key, child, layoutKeys...)
		default:
			n.Put(key, child)
		}
		n = child
	}
	return nil
}

func firstKey(n *schema.Node) string {
	if len(n.Fields) > 0 {
		return n.Fields[0].Key
	}
	return "0"
}
