// Package foreign reads the project files of tmuxinator and tmuxp into one plain
// form, and reports whatever has no place in it. It runs nothing, and expands no variable.
package foreign

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tmux-ide/schema"
	"tmux-ide/schema/internal/document"
)

// Project is a session. A Dir is absolute, starts with ~, or is relative to the working folder.
type Project struct {
	Tool    string
	Name    string
	Before  Hooks
	Windows []Window
	InView  int // the window

	file      string
	doc, text *document.Document // text has the lines as they were before ERB was masked
	blocks    []erbBlock
}

// Hooks are shell commands that run in Dir: at every start, and at one that makes the session.
type Hooks struct {
	Dir, Always, First string
	Script             string // if set, the path of a program, for which First has the arguments
}

// Window has at least one pane.
type Window struct {
	Name string
	// Layout is the name of a tmux layout, or a layout string. Without one, Halved
	// says that each pane was split off the one before; otherwise they are tiled.
	Layout *schema.Node
	Halved bool
	// Options are main-pane-width and the like.
	Options map[string]*schema.Node
	Panes   []Pane
	Active  int          // the pane
	Focus   *schema.Node // what made it so, if anything
}

// Pane is one terminal.
type Pane struct {
	Title, Command, Dir string
	Env                 [][2]string
}

// Read reads a project from the file at path, which it calls file. If there is a
// problem that is an Error, the Project has no windows.
func Read(file, path string, data []byte) *Project {
	p := &Project{file: file}
	var lines []string
	if p.text, lines = document.Text(data); p.text.Failed() {
		p.doc = p.text
		return p
	}
	text := []byte(strings.Join(lines, "\n"))
	if strings.EqualFold(filepath.Ext(path), ".json") {
		p.doc = document.JSON(text)
	} else if p.doc = document.YAML(text); !isTmuxp(p.doc.Root) {
		p.readTemplate(string(text))
	}
	switch root := p.doc.Root; {
	case p.doc.Failed():
	case root.Has("rows") || slices.ContainsFunc(root.List("windows"), func(w *schema.Node) bool { return w.Has("rows") && w.Has("name") }):
		p.doc.Report(document.Error, document.Pos{}, "this is already in the form of an ide.yml", "copy it into the project")
	case countPanes(root) > schema.MaxPanes:
		p.doc.Report(document.Error, document.Pos{}, "there are too many panes", fmt.Sprintf("the limit is %d", schema.MaxPanes))
	case isTmuxp(root):
		p.readTmuxp(filepath.Dir(path))
	default:
		p.readTmuxinator()
	}
	if len(p.Windows) == 0 && !p.doc.Failed() {
		p.doc.Report(document.Error, document.Pos{}, "the file has no windows", "a tmuxinator or tmuxp project has a list under windows")
	}
	if p.doc.Failed() {
		p.Windows = nil
	}
	return p
}

func isTmuxp(root *schema.Node) bool {
	return root.Has("session_name") || slices.ContainsFunc(root.List("windows"), func(w *schema.Node) bool { return w.Has("window_name") })
}

// countPanes knows both forms: tmuxinator's panes are under their window's name.
func countPanes(root *schema.Node) (count int) {
	for _, w := range slices.Concat(root.List("windows"), root.List("tabs")) {
		if !w.Has("panes") && len(w.Fields) > 0 {
			w = w.Fields[0].Value
		}
		count += max(len(w.List("panes")), 1)
	}
	return count
}

// Warn reports something at a value that is not carried over as it is.
func (p *Project) Warn(at *schema.Node, message, hint string) { p.warn(at.Pos, message, hint) }

// Note reports a difference that is unlikely to matter.
func (p *Project) Note(at *schema.Node, message, hint string) {
	p.doc.Report(document.Note, at.Pos, message, hint)
}

func (p *Project) warn(at document.Pos, message, hint string) {
	p.doc.Report(document.Warning, at, message, hint)
}

// Problems lists all that has been reported.
func (p *Project) Problems() schema.Diagnostics {
	p.text.Problems = slices.Clone(p.doc.Problems)
	return schema.Diagnose(p.file, p.text, p.doc.Root)
}

// leftOver reports each key of n that is not one of those used. The hints say what
// to do instead; "-" is for a key that makes no difference here.
func (p *Project) leftOver(n *schema.Node, used string, hints map[string]string) {
	for _, field := range n.Fields {
		hint, known := hints[field.Key]
		switch {
		case slices.Contains(strings.Fields(used), field.Key), !field.Value.Says(), hint == "-", !known && field.Value.Anchored:
		case known:
			p.warn(field.Pos, field.Key+" is not carried over", hint)
		default:
			p.warn(field.Pos, document.Quote(field.Key)+" is not carried over", "it is not a key of "+p.Tool+" that is known here")
		}
	}
}

// noteHook says how before differs from a hook, if there is one.
func (p *Project) noteHook(hook *schema.Node) {
	if hook.Says() {
		p.Note(hook, "this becomes part of before", "that has 60 s, and its failure stops the launch")
	}
}

// scalar returns the first of some keys that has a single value, or nil.
func (p *Project) scalar(n *schema.Node, keys ...string) *schema.Node {
	for _, key := range keys {
		switch value := n.Get(key); {
		case !value.Says():
		case !value.IsScalar():
			p.Warn(value, key+" is not carried over", "it must be a single value")
		case !templated(value.Scalar):
			return value
		}
	}
	return nil
}

func (p *Project) textOf(n *schema.Node, keys ...string) string {
	if value := p.scalar(n, keys...); value != nil {
		return value.Scalar
	}
	return ""
}

// dirOf is textOf for a folder, where YAML's null, ~, means home.
func (p *Project) dirOf(n *schema.Node, keys ...string) string {
	if slices.ContainsFunc(keys, func(key string) bool { return n.Text(key) == "~" }) {
		return "~"
	}
	return p.textOf(n, keys...)
}

// within resolves dir against its parent.
func within(parent, dir string) string {
	if strings.IndexAny(dir, "/~") == 0 || parent == "" {
		return dir
	}
	return strings.TrimSuffix(parent+"/"+dir, "/")
}

// each lists the items of a list, or a single value by itself.
func each(n *schema.Node) []*schema.Node {
	if n.Says() && n.Kind != document.List {
		return []*schema.Node{n}
	}
	if n == nil {
		return nil
	}
	return n.Items
}

func isOn(text string) bool {
	return text != "" && !slices.Contains([]string{"false", "no", "off", "0", "null", "~"}, strings.ToLower(text))
}
