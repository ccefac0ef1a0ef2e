package foreign

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"tmux-ide/schema"
	"tmux-ide/schema/internal/document"
)

// scope is what a tmuxp session, window or pane hands down.
type scope struct {
	dir     string
	prelude []*schema.Node
	options map[string]*schema.Node
}

// readTmuxp reads a file that is in folder.
func (p *Project) readTmuxp(folder string) {
	root := p.doc.Root
	p.Tool, p.Name = "tmuxp", p.tmuxpName(root, "session_name")
	p.leftOver(root, "session_name start_directory before_script shell_command_before environment options global_options windows", map[string]string{
		"suppress_history": "-", "plugins": "tmux-ide has no plugins", "socket_name": bySocket, "socket_path": bySocket,
		"config": inConfig, "tmux_options": inConfig,
	})
	session := scope{dir: fromFolder(folder, p.dirOf(root, "start_directory")), prelude: p.typed(root.Get("shell_command_before"), nil)}
	session.options = p.layoutOptions(root.Get("global_options"))
	p.dropOptions(root.Entries("options"))
	p.noteHook(root.Get("before_script"))
	p.Before = Hooks{Dir: session.dir, First: p.textOf(root, "before_script")}
	if script, args, _ := strings.Cut(p.Before.First, " "); strings.HasPrefix(script, ".") {
		p.Before.Script, p.Before.First = fromFolder(folder, script), args
	}
	if usesVariable(session.dir) && root.Get("before_script").Says() {
		p.Before.Always, p.Before.Dir = "cd "+expanding(session.dir)+" || exit", ""
	}

	// A window takes the index that it asks for, or else the lowest that is free.
	windows, inView := map[int]Window{}, -1
	for _, n := range each(root.Get("windows")) {
		if n.Kind != document.Map {
			p.Warn(n, "this is not a window, and is left out", "give it a window_name and panes")
			continue
		}
		index, _ := strconv.Atoi(n.Text("window_index"))
		for windows[index].Panes != nil {
			index++
		}
		if windows[index] = p.tmuxpWindow(n, session, folder); isOn(n.Text("focus")) || inView < 0 {
			inView = index
		}
	}
	for i, index := range slices.Sorted(maps.Keys(windows)) {
		if p.Windows = append(p.Windows, windows[index]); index == inView {
			p.InView = i
		}
	}
}

func (p *Project) tmuxpName(n *schema.Node, key string) string {
	name := p.textOf(n, key)
	if usesVariable(name) {
		p.Warn(n.Get(key), key+" is left out", "a name cannot have variables")
		return ""
	}
	return name
}

func (p *Project) tmuxpWindow(n *schema.Node, session scope, folder string) Window {
	p.leftOver(n, "window_name window_index layout start_directory shell_command_before environment options options_after panes focus window_shell",
		map[string]string{"suppress_history": "-"})
	p.dropOptions(n.Entries("options_after"))
	w := Window{Name: p.tmuxpName(n, "window_name"), Layout: p.scalar(n, "layout"), Halved: true, Options: maps.Clone(session.options)}
	maps.Copy(w.Options, p.layoutOptions(n.Get("options")))
	window := p.narrow(session, n, folder, session.dir)
	panes := each(n.Get("panes"))
	if len(panes) == 0 {
		panes = []*schema.Node{{}}
	}
	w.Active = len(panes) - 1 // the last to be split off
	for i, item := range panes {
		commands := item
		if item.Kind == document.Map {
			commands = item.Get("shell_command")
			p.leftOver(item, "shell_command shell_command_before start_directory environment focus shell enter title", pauses)
		}
		own := p.narrow(window, item, folder, "")
		lines := slices.Concat(own.prelude, p.typed(commands, item))
		if shell := cmp.Or(p.scalar(item, "shell"), p.scalar(n, "window_shell")); shell != nil {
			lines = slices.Insert(lines, 0, shell) // the lines were typed into that program
		}
		pane := Pane{Title: p.textOf(item, "title"), Dir: own.dir}
		setUp := p.environment(&pane, folder, p.doc.Root.Get("environment"), cmp.Or(item.Get("environment"), n.Get("environment")))
		if usesVariable(pane.Dir) {
			setUp, pane.Dir = slices.Insert(setUp, 0, "cd "+expanding(pane.Dir)), ""
		}
		pane.Command = strings.TrimSpace(strings.Join(append(setUp, p.buildPaneCommand(lines)), "\n"))
		if w.Panes = append(w.Panes, pane); isOn(item.Text("focus")) {
			w.Active, w.Focus = i, item.Get("focus")
		}
	}
	return w
}

// narrow is the scope of a window or a pane. A start_directory with a leading dot is
// relative to the outer one, or to the file's folder, and any other to base.
func (p *Project) narrow(outer scope, n *schema.Node, folder, base string) scope {
	dir := homeAsTilde(p.dirOf(n, "start_directory"))
	switch {
	case dir == "":
		dir = outer.dir
	case dir[0] == '.':
		dir = within(cmp.Or(outer.dir, folder), dir)
	case dir[0] != '$':
		dir = within(base, dir)
	}
	return scope{dir: dir, prelude: slices.Concat(outer.prelude, p.typed(n.Get("shell_command_before"), nil))}
}

// layoutOptions returns the options that shape a layout, and reports the others.
func (p *Project) layoutOptions(options *schema.Node) map[string]*schema.Node {
	kept := map[string]*schema.Node{}
	for _, option := range cmp.Or(options, &schema.Node{}).Fields {
		if slices.Contains([]string{"main-pane-width", "main-pane-height", "other-pane-width", "other-pane-height"}, option.Key) {
			kept[option.Key] = option.Value
		} else {
			p.dropOptions([]document.Field{option})
		}
	}
	return kept
}

func (p *Project) dropOptions(options []document.Field) {
	for _, option := range options {
		p.warn(option.Pos, "the tmux option "+document.Quote(option.Key)+" is not carried over", inConfig)
	}
}
