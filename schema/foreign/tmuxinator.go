package foreign

import (
	"cmp"
	"slices"
	"strconv"

	"tmux-ide/schema"
	"tmux-ide/schema/internal/document"
)

const (
	noHook   = "tmux-ide has no such hook"
	inConfig = "set it in tmux.conf"
	bySocket = "tmux-ide uses the server that TMUX or TMUX_TMPDIR selects"
)

func (p *Project) readTmuxinator() {
	root := p.doc.Root
	p.Tool, p.Name, p.Before.Dir = "tmuxinator", p.textOf(root, "project_name", "name"), p.dirOf(root, "project_root", "root")
	p.leftOver(root, "name project_name root project_root windows tabs pre_window pre_tab rbenv rvm pre on_project_start "+
		"on_project_first_start startup_window startup_pane", map[string]string{
		"on_project_restart": noHook, "on_project_exit": noHook, "on_project_stop": noHook, "post": noHook,
		"socket_name": bySocket, "socket_path": bySocket, "tmux_options": inConfig, "cli_args": inConfig,
		"tmux_command": "tmux-ide runs the tmux that is on PATH", "attach": "tmux-ide --detach starts without attaching",
		"enable_pane_titles": "-", "pane_title_position": "titles are on the top border", "pane_title_format": "the border shows the title",
	})
	p.Before.Always = p.script(each(root.Get("on_project_start")))
	p.Before.First = p.script(slices.Concat(each(root.Get("pre")), each(root.Get("on_project_first_start"))))
	for _, key := range []string{"on_project_start", "pre", "on_project_first_start"} {
		p.noteHook(root.Get(key))
	}

	prelude := each(cmp.Or(root.Get("pre_tab"), root.Get("pre_window")))
	for _, manager := range [][2]string{{"rvm", "rvm use "}, {"rbenv", "rbenv shell "}} {
		if version := p.scalar(root, manager[0]); version != nil {
			prelude = []*schema.Node{{Pos: version.Pos, Kind: document.String, Scalar: manager[1] + version.Scalar}}
		}
	}
	for _, n := range each(cmp.Or(root.Get("tabs"), root.Get("windows"))) {
		if len(n.Fields) == 0 {
			p.Warn(n, "this is not a window, and is left out", "write one as - name: command")
			continue
		}
		p.leftOver(&schema.Node{Fields: n.Fields[1:]}, "", map[string]string{"layout": misplaced, "panes": misplaced, "root": misplaced, "pre": misplaced})
		p.Windows = append(p.Windows, p.tmuxinatorWindow(n.Fields[0], prelude))
	}
	if len(p.Windows) == 0 {
		return
	}
	var names []string
	for _, w := range p.Windows {
		names = append(names, w.Name)
	}
	p.InView = p.choice(p.scalar(root, "startup_window"), "window", names)
	p.focusPane(&p.Windows[p.InView], p.scalar(root, "startup_pane"))
}

const misplaced = "tmuxinator ignores it too: indent it under the window's name"

func (p *Project) tmuxinatorWindow(entry document.Field, prelude []*schema.Node) Window {
	w, n := Window{}, entry.Value
	if !templated(entry.Key) && entry.Key != "~" {
		w.Name = entry.Key
	}
	if n.Kind != document.Map {
		w.Panes = []Pane{{Command: p.buildPaneCommand(slices.Concat(prelude, each(n))), Dir: p.Before.Dir}}
		return w
	}
	hints := map[string]string{"synchronize": "run tmux set-option -w synchronize-panes on"}
	if !isOn(n.Text("synchronize")) {
		hints["synchronize"] = "-"
	}
	p.leftOver(n, "layout root pre panes focused_pane", hints)
	w.Layout = p.scalar(n, "layout")
	dir, panes := within(p.Before.Dir, p.dirOf(n, "root")), each(n.Get("panes"))
	if len(panes) == 0 {
		if pre := n.Get("pre"); pre.Says() {
			p.Warn(pre, "pre is not carried over", "tmuxinator does not run it in a window without panes either")
		}
		w.Panes = []Pane{{Command: p.buildPaneCommand(prelude), Dir: dir}}
		return w
	}
	prelude = slices.Concat(prelude, chained(each(n.Get("pre"))))
	for _, item := range panes {
		pane := Pane{Dir: dir}
		if len(item.Fields) > 0 {
			if named := item.Fields[0]; !templated(named.Key) {
				pane.Title = named.Key
			}
			p.leftOver(&schema.Node{Fields: item.Fields[1:]}, "", nil)
			item = item.Fields[0].Value
		}
		pane.Command = p.buildPaneCommand(slices.Concat(prelude, each(item)))
		w.Panes = append(w.Panes, pane)
	}
	p.focusPane(&w, p.scalar(n, "focused_pane"))
	return w
}

// chained is one line that runs each of the lines if the last has succeeded.
func chained(lines []*schema.Node) []*schema.Node {
	if len(lines) == 0 || slices.ContainsFunc(lines, func(n *schema.Node) bool { return !n.IsScalar() || !n.Says() }) {
		return lines
	}
	chain := lines[0].Clone()
	for _, line := range lines[1:] {
		chain.Scalar += " && " + line.Scalar
	}
	return []*schema.Node{chain}
}

func (p *Project) focusPane(w *Window, choice *schema.Node) {
	var titles []string
	for _, pane := range w.Panes {
		titles = append(titles, pane.Title)
	}
	if choice != nil {
		w.Active, w.Focus = p.choice(choice, "pane", titles), choice
	}
}

// choice finds the window or pane that a value names, or gives by its index. The default is the first.
func (p *Project) choice(n *schema.Node, noun string, names []string) int {
	if n == nil {
		return 0
	}
	if i, err := strconv.Atoi(n.Scalar); err == nil && i >= 0 && i < len(names) {
		if i > 0 {
			p.Note(n, "this "+noun+" is counted from 0", "move focus in ide.yml if your tmux.conf counts from 1")
		}
		return i
	}
	if i := slices.Index(names, n.Scalar); i >= 0 {
		return i
	}
	p.Warn(n, "there is no "+noun+" "+document.Quote(n.Scalar)+", so the first gets the focus", "")
	return 0
}
