package convert

import (
	"cmp"
	"path/filepath"
	"strings"

	"tmux-ide/schema"
	"tmux-ide/schema/edit"
	"tmux-ide/schema/foreign"
	"tmux-ide/tmux"
)

// importer holds one call of Import.
type importer struct {
	*foreign.Project
	Folders
	window tmux.Rect
}

// Import writes a project as an ide.yml. Sizes that it gives in cells become shares
// of a window of this width and height.
func Import(project *foreign.Project, folders Folders, width, height int) (Result, error) {
	if len(project.Windows) == 0 {
		return Result{}, &schema.Failure{Code: schema.CodeInvalidConfig, Message: "nothing was imported", Problems: project.Problems()}
	}
	im := importer{project, folders, tmux.Rect{Width: width, Height: height}}
	root := edit.Map("name", label(im.Name), "before", im.before())
	var taken names
	var windows []*edit.Node
	for i, w := range im.Windows {
		var panes []*edit.Node
		for _, pane := range w.Panes {
			panes = append(panes, im.pane(pane))
		}
		if needsFocus(i, im.InView, w.Active) {
			panes[w.Active].Put("focus", edit.True())
		} else if w.Focus != nil && w.Active > 0 {
			im.Warn(w.Focus, "this focus is not carried over", "the last pane with focus decides which window is shown, and that is an earlier one")
		}
		windows = append(windows, im.arrange(w, taken.windowName(w.Name, i), panes))
	}
	setWindows(root, windows)
	nameAgents(root)
	return checked(edit.Render(root), project.Problems())
}

// needsFocus reports whether the active pane of a window must be marked. The last
// mark decides which window is in view, so those after that one can have none.
func needsFocus(window, inView, pane int) bool {
	return window <= inView && pane > 0 || window == inView && window > 0
}

// before is the hooks as one command. It runs at every launch, so it looks for the
// session before it goes on to what is for the first alone.
func (im importer) before() string {
	dir, command, first := im.dir(im.Before.Dir), im.Before.Always, im.Before.First
	if script := im.Before.Script; script != "" {
		if near := im.dir(script); dir == "" && filepath.IsLocal(near) && near[0] != '~' {
			script = "./" + near
		}
		first = strings.TrimSpace(shellWord(script, true) + " " + first)
	}
	if first != "" {
		session := tmux.SessionName(cmp.Or(label(im.Name), filepath.Base(im.Folders.Project)))
		command = foreign.Join(command, "tmux has-session -t "+shellWord("="+session, false)+" 2>/dev/null && exit", first)
	}
	if dir == "" || command == "" {
		return command
	}
	if rest, home := strings.CutPrefix(dir, "~/"); home {
		dir = "~/" + shellWord(cmp.Or(rest, "."), false)
	} else {
		dir = shellWord(dir, false)
	}
	return foreign.Join("cd "+dir+" || exit", command)
}

func (im importer) pane(pane foreign.Pane) *edit.Node {
	n := edit.Map("title", label(pane.Title), "command", pane.Command, "dir", im.dir(pane.Dir))
	if len(pane.Env) > 0 {
		env := edit.Map()
		for _, variable := range pane.Env {
			env.Put(variable[0], edit.Text(variable[1]))
		}
		n.Put("env", env)
	}
	return n
}

// arrange writes a window with its panes in their places.
func (im importer) arrange(w foreign.Window, name string, panes []*edit.Node) *edit.Node {
	n, rows := edit.Map("name", name), im.rows(w)
	if rows == nil {
		n.PutText("layout", "tiled")
		n.Put("panes", edit.List(panes...))
		return n
	}
	if w.Layout != nil && strings.HasSuffix(layoutName(w.Layout.Scalar), "mirrored") { // the main pane comes last
		panes = append(panes[1:], panes[0])
	}
	n.Put("rows", rowsNode(rows, func(schema.Pane) (pane *edit.Node) {
		pane, panes = panes[0], panes[1:]
		return pane
	}))
	return n
}
