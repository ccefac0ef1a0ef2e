package store

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"tmux-ide/schema"
)

// An entry of depends_on that is neither a task's id nor a number stands for the task with that title, if there is
// exactly one. Boards show the id, and the next write of the file stores it.

// titleIndex maps a normalized title to the id of its task, or to "" if several tasks have it.
type titleIndex map[string]string

func normalizeTitle(title string) string {
	return strings.ToLower(strings.Join(strings.Fields(title), " "))
}

func (titles titleIndex) add(id, title string) {
	key := normalizeTitle(title)
	if _, taken := titles[key]; taken {
		id = ""
	}
	titles[key] = id
}

func (titles titleIndex) find(title string) string { return titles[normalizeTitle(title)] }

var idPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`) })

// isPhrase reports whether dependency does not match #ID, so that no task can ever have it as its id.
func isPhrase(dependency string) bool { return !idPattern().MatchString(dependency) }

func isNumber(dependency string) bool {
	_, ok := idNumber(dependency)
	return ok
}

// resolveTitle returns the id that dependency stands for, or else dependency.
func (x *index) resolveTitle(dependency string) string {
	if isNumber(dependency) || x.lookup(dependency) != nil {
		return dependency
	}
	if x.titles == nil {
		x.titles = titleIndex{}
		for _, t := range mapParallel(x.names, x.readTask) {
			if t != nil {
				x.titles.add(t.ID, t.Title)
			}
		}
	}
	if id := x.titles.find(dependency); id != "" {
		return id
	}
	return dependency
}

func (x *index) readTask(name string) *schema.Task {
	return load(x.store, x.dir+"/"+name, nil, schema.ParseTask).get()
}

func (x *index) resolveTitles(dependencies []string) []string {
	resolved := slices.Clone(dependencies)
	for i, dependency := range resolved {
		resolved[i] = x.resolveTitle(dependency)
	}
	return resolved
}

// resolveTitles returns n's only task, or a copy of it in which ids replace the titles among its dependencies.
// The node of each such title gets an edge to its task, so that cycles through it are found.
func (b *builder) resolveTitles(n *node) *schema.Task {
	t := n.only()
	for i, dependency := range n.deps {
		if !dependency.missing() || isNumber(dependency.id) {
			continue
		}
		id := b.findTitle(dependency.id)
		if id == "" {
			continue
		}
		if t == n.only() {
			t = new(*t)
			t.DependsOn = slices.Clone(t.DependsOn)
		}
		t.DependsOn[i] = id
		dependency.deps = []*node{b.graph.nodes[id]}
		b.graph.titleNodes = append(b.graph.titleNodes, dependency)
	}
	return t
}

func (b *builder) findTitle(title string) string {
	if b.titles == nil {
		b.titles = make(titleIndex, len(b.graph.byID))
		for id, t := range b.graph.byID {
			b.titles.add(id, t.Title)
		}
	}
	return b.titles.find(title)
}

// unlinkTitles removes the edges that the last build added, since titles may have changed.
func (g *graph) unlinkTitles() {
	for _, n := range g.titleNodes {
		g.link(n)
	}
	g.titleNodes = nil
}
