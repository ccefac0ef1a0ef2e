package e2e

import (
	"math/rand/v2"
	"slices"
	"strconv"
)

// propEditor makes random edits to a configuration.
type propEditor struct {
	*rand.Rand
	*propConfig
	// returnable is how many of the removed panes went before this save.
	returnable int
}

// propEdit reports whether it could be made.
type propEdit struct {
	name  string
	apply func(*propEditor) bool
}

var (
	// propMixable edits keep each pane's title, so several can share a save.
	propMixable = []propEdit{
		{"add", (*propEditor).add},
		{"add", (*propEditor).add},
		{"remove", (*propEditor).remove},
		{"re-add", (*propEditor).readd},
		{"move", (*propEditor).move},
		{"move", (*propEditor).move},
		{"reorder panes", (*propEditor).reorderPanes},
		{"reorder rows", (*propEditor).reorderRows},
		{"resize pane", (*propEditor).resizePane},
		{"resize row", (*propEditor).resizeRow},
		{"nest", (*propEditor).nest},
		{"un-nest", (*propEditor).unnest},
		{"exchange", (*propEditor).exchange},
		{"tile", (*propEditor).tile},
		{"add window", (*propEditor).addWindow},
		{"remove window", (*propEditor).removeWindow},
		{"rename window", (*propEditor).renameWindow},
		{"reorder windows", (*propEditor).reorderWindows},
		{"theme", (*propEditor).theme},
	}
	propAll = append([]propEdit{
		{"retitle", (*propEditor).retitle},
		{"retitle", (*propEditor).retitle},
		{"replicas", (*propEditor).replicate},
		{"replicas", (*propEditor).replicate},
		{"focus", (*propEditor).focus},
		{"focus", (*propEditor).focus},
	}, propMixable...)
)

func propPick[T any](r *rand.Rand, choices []T) T { return choices[r.IntN(len(choices))] }

func propInsert[T any](r *rand.Rand, list []T, item T) []T {
	return slices.Insert(list, r.IntN(len(list)+1), item)
}

func propShuffle[T comparable](r *rand.Rand, list []T) bool {
	before := slices.Clone(list)
	r.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	return !slices.Equal(before, list)
}

// edit makes one of the edits that leave room for every pane, and names it.
func (e *propEditor) edit(edits []propEdit) string {
	for {
		before, returnable, edit := e.clone(), e.returnable, propPick(e.Rand, edits)
		if edit.apply(e) && e.roomy() {
			return edit.name
		}
		e.propConfig, e.returnable = before, returnable
	}
}

// name is one that has not been used, and now and then one that tmux might misread.
func (e *propEditor) name(stem string) string {
	e.Made++
	name := stem + strconv.Itoa(e.Made)
	if e.IntN(5) == 0 {
		name += propPick(e.Rand, []string{" #{x}", "#[y]", ";", " 日本", `"'`, " ##"})
	}
	return name
}

func (e *propEditor) newPane() *propPane {
	p := &propPane{Title: e.name("t")}
	if p.Key = e.Made; e.IntN(3) == 0 {
		p.ID = "id" + strconv.Itoa(p.Key)
	}
	if e.IntN(3) > 0 {
		p.Command = "sleep " + strconv.Itoa(3600+p.Key)
	}
	return p
}

func (e *propEditor) terminal() *propPane { return propPick(e.Rand, propTerminals(e.stacks())) }

func (e *propEditor) row() *propRow { return propPick(e.Rand, propRows(e.stacks())) }

func (e *propEditor) size() int { return propPick(e.Rand, []int{0, 15, 20, 25, 33, 40, 50, 67, 75}) }

// put places a pane in some row, which may be a new one.
func (e *propEditor) put(p *propPane) bool {
	if len(e.Windows) == 0 {
		return false
	}
	if e.IntN(3) == 0 {
		stack := propPick(e.Rand, e.stacks())
		*stack = propInsert(e.Rand, *stack, &propRow{Panes: []*propPane{p}})
		return true
	}
	row := e.row()
	row.Panes = propInsert(e.Rand, row.Panes, p)
	return true
}

func (e *propEditor) add() bool { return e.put(e.newPane()) }

func (e *propEditor) remove() bool {
	p := e.terminal()
	e.take(p)
	e.Removed = append(e.Removed, p)
	return true
}

func (e *propEditor) readd() bool {
	if e.returnable == 0 {
		return false
	}
	e.returnable--
	p := e.Removed[e.returnable]
	e.Removed = slices.Delete(e.Removed, e.returnable, e.returnable+1)
	return e.put(p)
}

func (e *propEditor) move() bool {
	p := e.terminal()
	e.take(p)
	return e.put(p)
}

func (e *propEditor) exchange() bool {
	a, b := e.terminal(), e.terminal()
	*a, *b = *b, *a
	return a != b
}

func (e *propEditor) reorderPanes() bool { return propShuffle(e.Rand, e.row().Panes) }

func (e *propEditor) reorderRows() bool { return propShuffle(e.Rand, *propPick(e.Rand, e.stacks())) }

func (e *propEditor) reorderWindows() bool { return propShuffle(e.Rand, e.Windows) }

func (e *propEditor) resizePane() bool {
	propPick(e.Rand, e.row().Panes).Size = e.size()
	return true
}

func (e *propEditor) resizeRow() bool {
	e.row().Size = e.size()
	return true
}

// nest puts a pane and a new one in rows of their own, where the first was.
func (e *propEditor) nest() bool {
	p := e.terminal()
	inner := *p
	inner.Size = 0
	rows := propInsert(e.Rand, []*propRow{{Panes: []*propPane{&inner}}}, &propRow{Panes: []*propPane{e.newPane()}})
	*p = propPane{Size: p.Size, Rows: rows}
	return true
}

func (e *propEditor) unnest() bool {
	row := e.row()
	i := slices.IndexFunc(row.Panes, func(p *propPane) bool { return p.Rows != nil })
	if i < 0 {
		return false
	}
	var inner []*propPane
	for _, nested := range row.Panes[i].Rows {
		inner = append(inner, nested.Panes...)
	}
	row.Panes = slices.Replace(row.Panes, i, i+1, inner...)
	return true
}

func (e *propEditor) tile() bool {
	w := propPick(e.Rand, e.Windows)
	w.Tiled = !w.Tiled
	return true
}

// addWindow fills a window with a new pane, or with one from elsewhere.
func (e *propEditor) addWindow() bool {
	p := e.newPane()
	if e.IntN(2) == 0 {
		p = e.terminal()
		e.take(p)
	}
	w := &propWindow{Name: e.name("w"), Tiled: e.IntN(3) == 0, Rows: []*propRow{{Panes: []*propPane{p}}}}
	e.Windows = propInsert(e.Rand, e.Windows, w)
	return len(e.Windows) <= 4
}

func (e *propEditor) removeWindow() bool {
	for _, p := range propTerminals(propPick(e.Rand, e.Windows).stacks()) {
		e.take(p)
		e.Removed = append(e.Removed, p)
	}
	return true
}

// renameWindow gives a window a new name, or that of another in exchange.
func (e *propEditor) renameWindow() bool {
	a, b := propPick(e.Rand, e.Windows), propPick(e.Rand, e.Windows)
	if a == b || e.IntN(2) == 0 {
		a.Name = e.name("w")
	} else {
		a.Name, b.Name = b.Name, a.Name
	}
	return true
}

func (e *propEditor) theme() bool {
	e.Accent = "colour" + strconv.Itoa(16+e.IntN(200))
	return true
}

func (e *propEditor) retitle() bool {
	e.terminal().Title = e.name("t")
	return true
}

func (e *propEditor) replicate() bool {
	p, replicas := e.terminal(), e.IntN(4)
	changed := p.Replicas != replicas
	p.Replicas = replicas
	return changed
}

func (e *propEditor) focus() bool {
	before := e.Focus
	e.Focus = e.terminal().Key
	return e.Focus != before
}
