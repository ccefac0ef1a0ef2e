package tui

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/cmd/tmux-ide/internal/tui/draw"
	"tmux-ide/observe/git"
)

// explorerPage is a file tree. Only the folders that are open are read and watched.
type explorerPage struct {
	m *model
	sheet
	repository
	folders map[string]*openFolder // by path from the widget's folder, which is "."
	marked  map[string]bool
	hidden  bool // dot files are shown

	work    *git.Work // that changed is of
	changed map[string]draw.Line
	all     fetched[*git.Work, []node] // for the filter
	shared  fetched[string, error]     // the selection that previews have been told of
}

type openFolder struct {
	live.File
	close context.CancelFunc
}

type node struct {
	live.Entry
	path  string
	depth int
}

func (p *explorerPage) draw(width, height int) []draw.Line {
	m := p.m
	if p.follow(m); p.folders == nil {
		p.folders, p.marked = map[string]*openFolder{}, map[string]bool{}
		p.unfold(".")
	}
	p.markChanges()
	nodes := p.walk(".", 0, nil)
	if work := p.Work; p.filter != "" && work != nil {
		if p.all.want(m, work, p.everything); p.all.has {
			nodes = p.all.value
		}
	}
	tree := sectionOf(filepath.Base(m.Dir), make([]draw.Column, 1), nodes, func(n node) string { return n.path }, func(n node) row { return p.nodeRow(n, width-2) })
	tree.words = tree.key
	if p.Work != nil {
		tree.note = draw.Blue.Of(p.Work.Branch)
	}
	p.set(tree.or("Nothing is here" + when(p.folders["."].Unshown != "", ": "+p.folders["."].Unshown) + "."))
	if path := p.selected(); path != "" && m.live() && (p.moved || p.filter != "") {
		p.shared.want(m, path, func() error { return shareSelection(m.Root, filepath.Join(m.Dir, path)) })
	}
	return p.render(width, height)
}

// everything lists the files that git does not ignore, wherever they are.
func (p *explorerPage) everything() (nodes []node) {
	paths, _ := git.Runner{Dir: p.m.Dir}.Files(p.m.ctx) // without them, nothing matches
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		nodes = append(nodes, node{Entry: live.Entry{Name: path}, path: path})
	}
	return nodes
}

func (p *explorerPage) walk(dir string, depth int, nodes []node) []node {
	for _, entry := range p.folders[dir].Entries {
		if entry.Name == ".git" || !p.hidden && strings.HasPrefix(entry.Name, ".") {
			continue
		}
		n := node{entry, filepath.Join(dir, entry.Name), depth}
		if nodes = append(nodes, n); entry.Folder && p.folders[n.path] != nil {
			nodes = p.walk(n.path, depth+1, nodes)
		}
	}
	return nodes
}

func (p *explorerPage) unfold(path string) {
	if p.folders[path] != nil {
		return
	}
	ctx, stop := context.WithCancel(p.m.ctx)
	folder := &openFolder{live.ReadFile(filepath.Join(p.m.Dir, path)), stop} // at once, for the keys that follow
	p.folders[path] = folder
	each(p.m, p.m.feed.File(ctx, filepath.Join(p.m.Dir, path)), func(file live.File) {
		if folder.File = file; !file.Folder && path != "." && p.folders[path] == folder {
			p.fold(path) // it is gone
		}
	})
}

func (p *explorerPage) fold(path string) {
	for other, folder := range p.folders {
		if strings.HasPrefix(other+"/", path+"/") {
			folder.close()
			delete(p.folders, other)
		}
	}
}

// markChanges gives each changed file its letters, and each folder above one a dot.
func (p *explorerPage) markChanges() {
	if p.work == p.Work {
		return
	}
	if p.work, p.changed = p.Work, map[string]draw.Line{}; p.work == nil {
		return
	}
	for _, change := range p.work.Changes {
		p.changed[change.Path] = changeMark(change)
		for dir := filepath.Dir(change.Path); dir != "." && p.changed[dir] == nil; dir = filepath.Dir(dir) {
			p.changed[dir] = draw.Amber.Of("•")
		}
	}
}

func (p *explorerPage) ignored(path string) bool {
	return p.Work != nil && path != "." && (p.Work.Ignored[path] || p.ignored(filepath.Dir(path)))
}

func (p *explorerPage) nodeRow(n node, width int) row {
	style, arrow := draw.Plain, "  "
	if n.Folder {
		if style, arrow = draw.Blue.Bold(), "▸ "; p.folders[n.path] != nil {
			arrow = "▾ "
		}
	}
	if p.ignored(n.path) {
		style = draw.Grey
	}
	name := style.Of(n.Name + when(n.Link, "@"))
	if strings.Contains(n.Name, "/") {
		name = pathLine(n.Name, width-7, true)
	}
	line := draw.Join("", draw.Space(min(2*n.depth, width/2)), draw.Grey.Of(arrow), draw.Purple.Bold().Of(when(p.marked[n.path], "✓ ")), name)
	return row{[]draw.Line{draw.Spread(line, p.changed[n.path], min(width, 60))}, p.nodeKeys(n)}
}

func (p *explorerPage) nodeKeys(n node) []binding {
	m, path, open := p.m, filepath.Join(p.m.Dir, n.path), p.folders[n.path] != nil
	paths := []string{path}
	if len(p.marked) > 0 {
		paths = nil
		for _, marked := range slices.Sorted(maps.Keys(p.marked)) {
			paths = append(paths, filepath.Join(m.Dir, marked))
		}
	}
	enter := binding{"enter", "open", "open or close a folder, or view a file", func() {
		switch p.moved = true; {
		case !n.Folder:
			m.open(&previewPage{m: m, fixed: path})
		case open:
			p.fold(n.path)
		default:
			p.unfold(n.path)
		}
	}}
	send := m.sending(paths...)
	return []binding{
		enter, {send.keys, send.label, send.help, func() { send.run(); clear(p.marked) }}, m.editing(path),
		{"space", "mark", "mark it, to send several paths at once", func() {
			if p.marked[n.path] = !p.marked[n.path]; !p.marked[n.path] {
				delete(p.marked, n.path)
			}
			p.move(1)()
		}},
		{"right l", "", "open the folder", func() {
			if p.moved = true; n.Folder {
				p.unfold(n.path)
			}
		}},
		{"left h", "", "close the folder, or go to the one above", func() {
			if open {
				p.fold(n.path)
			} else if dir := filepath.Dir(n.path); dir != "." {
				p.seek = dir
			}
		}},
	}
}

func (p *explorerPage) keys() []binding {
	keys := []binding{{".", "", "show or hide dot files", func() { p.hidden = !p.hidden }}}
	if p.filter != "" {
		keys = append(keys, binding{"esc", "tree", "show the file in the tree", p.reveal})
	}
	return p.bindings(p.m, keys...)
}

// reveal goes from the filter's list to the same file in the tree.
func (p *explorerPage) reveal() {
	p.filter, p.seek = "", p.selected()
	p.hidden = p.hidden || strings.Contains("/"+p.seek, "/.")
	for dir := filepath.Dir(p.seek); dir != "."; dir = filepath.Dir(dir) {
		p.unfold(dir)
	}
}
