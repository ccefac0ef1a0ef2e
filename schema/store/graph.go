package store

import (
	"slices"
	"strings"

	"tmux-ide/schema"
)

// graph is the tasks and their dependencies. It is edited file by file, so that
// building a board after one change is a walk with no look-ups.
type graph struct {
	nodes   map[string]*node
	ordered []*node // by id, but for those after the first sorted
	sorted  int
	byID    map[string]*schema.Task // cloned into each board
	// titleNodes are the nodes without a file that the last build resolved as titles.
	titleNodes []*node
}

// node is one id that a file has, depends on or once had, or that the ledger knows.
type node struct {
	files []*taskFile // by path; more than one is a duplicate
	deps  []*node     // of all its files
	place int         // in graph.ordered, as of the last build
	// task is set when there is nothing to say about the node itself: it has one
	// file, without problems and not rewound.
	task *schema.Task

	id    string
	known entry
}

// taskFile is a file in the tasks folder.
type taskFile struct {
	*file[schema.Task]
	// While the file is bad, these keep the values that it last had.
	node   *node
	holder schema.AgentRef
}

func (g *graph) node(id string) *node {
	if n := g.nodes[id]; n != nil {
		return n
	}
	n := &node{id: id, known: entry{ID: id}}
	g.nodes[id], g.ordered = n, append(g.ordered, n)
	return n
}

// sort puts the new nodes in their places. Most belong at the end, where they are.
func (g *graph) sort() {
	byID := func(a, b *node) int { return compareIDs(a.id, b.id) }
	if !slices.IsSortedFunc(g.ordered[max(g.sorted-1, 0):], byID) {
		slices.SortFunc(g.ordered, byID)
	}
	g.sorted = len(g.ordered)
}

func (g *graph) add(f *taskFile) {
	n := f.node
	n.files = append(n.files, f)
	slices.SortFunc(n.files, func(a, b *taskFile) int { return strings.Compare(a.path, b.path) })
	g.link(n)
}

func (g *graph) remove(f *taskFile) {
	f.node.files = slices.DeleteFunc(f.node.files, func(other *taskFile) bool { return other == f })
	g.link(f.node)
}

// link derives the rest of n from its files and its entry in the ledger.
func (g *graph) link(n *node) {
	n.deps, n.task = n.deps[:0], nil
	delete(g.byID, n.id)
	for _, f := range slices.Backward(n.files) {
		if f.value == nil {
			continue
		}
		g.byID[n.id] = f.value
		for _, id := range f.value.DependsOn {
			n.deps = append(n.deps, g.node(id))
		}
	}
	if t := n.only(); t != nil && len(n.files[0].problems) == 0 && !n.known.rewound(t) {
		n.task = t
	}
}

// only returns the task if the node has exactly one file, and it is valid.
func (n *node) only() *schema.Task {
	if len(n.files) != 1 {
		return nil
	}
	return n.files[0].value
}

// restsOnLedger reports whether the ledger has a say in the node's hold.
func (n *node) restsOnLedger() bool {
	if t := n.only(); t != nil {
		return n.known.rewound(t)
	}
	return len(n.files) > 0 || n.known.Deferred
}

// worker is who was last known to be working on the task.
func (n *node) worker() schema.AgentRef {
	for _, f := range n.files {
		if f.holder != nobody {
			return f.holder
		}
	}
	return n.known.worker()
}
