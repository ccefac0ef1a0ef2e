package plan

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tmux-ide/observe"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
)

// window is a declared window, and the live one that stands for it.
type window struct {
	name   string
	order  int
	tree   *node
	leaves []*leaf
	live   *observe.Window // nil if there is none yet

	// What planLayout works out.
	changed  bool // the declaration differs from the one last applied
	blocked  bool // nothing can enter it
	entering []*leaf
}

// leaf is a declared pane, and the live one that stands for it.
type leaf struct {
	*schema.Pane
	window *window
	slot   string
	name   string
	dir    string
	spec   string
	// ownProfile is a digest of its profile, if ide.yml gives that.
	ownProfile string
	uid        string
	pane       *observe.Pane // nil if there is none

	isolated bool // it works in a worktree, in which its dir then lies
	worktree string
	uprooted bool // the worktree in which its process started is gone
	unready  bool // its dir is not there to start in
	absent   bool // it has no tiled pane, and gets none in this pass
	starting bool // this pass starts its process
}

// declare turns the configuration into trees of leaves.
func (p *planner) declare() {
	for order, declared := range p.Config.Windows {
		w := &window{name: declared.Name, order: order}
		w.tree = p.declareRows(w, declared.Rows, w.name)
		p.windows = append(p.windows, w)
	}
}

func (p *planner) declareRows(w *window, rows []schema.Row, path string) *node {
	stack := &node{stacked: true}
	for r, row := range rows {
		line := &node{size: row.Size}
		for i := range row.Panes {
			pane, slot := &row.Panes[i], fmt.Sprintf("%s/%d.%d", path, r, i)
			var child *node
			if len(pane.Rows) > 0 {
				child = p.declareRows(w, pane.Rows, slot)
			} else {
				child = &node{leaf: p.declarePane(w, pane, slot)}
			}
			child.size = pane.Size
			line.children = append(line.children, child)
		}
		stack.children = append(stack.children, line)
	}
	return stack
}

func (p *planner) declarePane(w *window, pane *schema.Pane, slot string) *leaf {
	if pane.Type != "" {
		widget := *pane
		widget.Command, pane = "tmux-ide widget "+pane.Type+" --pinned", &widget
	}
	l := &leaf{Pane: pane, window: w, slot: slot, dir: pane.Dir}
	if rest, ok := strings.CutPrefix(l.dir+"/", "~/"); ok {
		l.dir = filepath.Join(p.Home, rest)
	} else if !filepath.IsAbs(l.dir) {
		l.dir = filepath.Join(p.Root, l.dir)
	}
	parts := []string{pane.Command, filepath.Clean(l.dir)}
	for _, name := range slices.Sorted(maps.Keys(pane.Env)) {
		parts = append(parts, name, pane.Env[name])
	}
	if pane.Agent == schema.AgentExec {
		parts = append(parts, "exec")
	}
	l.name = pane.NameAt(len(p.leaves))
	if l.isolated = p.isolates(l); l.isolated {
		parts = append(parts, "worktree")
	}
	l.spec = state.Digest(parts...)
	if profile := p.Config.Profiles[pane.Profile]; profile != nil {
		l.ownProfile = ownProfileDigest(profile)
	}
	w.leaves, p.leaves = append(w.leaves, l), append(p.leaves, l)
	return l
}

func (l *leaf) commandDigest() string {
	if l.Command == "" {
		return ""
	}
	return state.Digest(l.Command)
}

// approval covers all that decides what runs in the pane, and whether tasks are
// typed into it.
func (l *leaf) approval() string {
	return state.Digest(l.spec, string(l.Agent), l.Ready, l.Profile, l.ownProfile)
}

// harmless is a plain shell or a widget in the project's folder.
func (l *leaf) harmless() bool {
	return (l.Command == "" || l.Type != "") && l.Dir == "" && len(l.Env) == 0
}

// ref is how actions name the leaf's pane.
func (l *leaf) ref() string {
	if l.pane == nil {
		return NewPane(l.uid)
	}
	return l.pane.ID
}

func (w *window) ref() string {
	if w.live == nil {
		return NewWindow(w.name)
	}
	return w.live.ID
}

func (d Desired) declared() []*leaf {
	p := planner{Desired: d}
	p.declare()
	return p.leaves
}

// Dirs returns the folders that panes are declared in.
func (d Desired) Dirs() []string {
	var dirs []string
	for _, l := range d.declared() {
		dirs = append(dirs, l.dir)
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}
