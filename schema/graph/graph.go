// Package graph lays out the dependencies between a board's tasks, and finds the
// critical path: the longest chain of unfinished tasks, where each milestone's follow
// those of the one before. It does no I/O, and takes time in step with the board's size.
package graph

import (
	"slices"

	"tmux-ide/schema"
	"tmux-ide/schema/progress"
)

// Graph is ready to be drawn.
type Graph struct {
	// Nodes are by milestone, and then each comes soon after those that it needs.
	Nodes      []*Node     `json:"nodes"`
	Edges      []Edge      `json:"edges"`
	Milestones []Milestone `json:"milestones"` // in order, and only those with nodes
	// Layers has the ids of the tasks that could be worked on side by side, first to last.
	Layers       [][]string `json:"layers"`
	CriticalPath []string   `json:"criticalPath"`
	// Cycles are the first few circles of unfinished tasks, each of which waits for the
	// next, and the last for the first. A milestone's id stands for its end.
	Cycles [][]string `json:"cycles"`
}

// Node is a task, or an id that one depends on.
type Node struct {
	ID        string          `json:"id"`
	Title     string          `json:"title"`
	State     State           `json:"state"`
	Milestone schema.Optional `json:"milestone"` // empty unless the mission has it
	Layer     int             `json:"layer"`
	Critical  bool            `json:"critical"`
}

// State is a task's status, or one of these.
type State string

// The states that are no status.
const (
	Blocked State = "blocked" // it is to do, but its dependencies are not done
	Held    State = "held"
	Missing State = "missing"
)

// Done is the state of a task that releases its dependents.
const Done = State(schema.Done)

// Edge says that To depends on From.
type Edge struct {
	From     string `json:"from"`
	To       string `json:"to"`
	Critical bool   `json:"critical"`
}

// Milestone is one of the mission's.
type Milestone struct {
	ID     string       `json:"id"`
	Title  string       `json:"title"`
	Status schema.Phase `json:"status"`
}

// Of leaves out the tasks of earlier missions. Given a milestone's id, it has only the
// tasks of that, and beside them those that they depend on directly.
func Of(board *schema.Board, only string) *Graph {
	b := builder{board: board, progress: progress.Of(board, nil), byID: map[string]*vertex{}}
	for _, t := range board.Tasks {
		if b.byID[t.ID] == nil && !board.Mission.Predates(t) && (only == "" || b.progress.MilestoneOf(t) == only) {
			v := b.add(t.ID, 0)
			v.task, v.open = t, !board.Releases(t)
		}
	}
	b.link()
	ends := b.gate()

	g := &Graph{Nodes: []*Node{}, Edges: []Edge{}, Milestones: []Milestone{}, Layers: [][]string{}, CriticalPath: []string{}}
	roots := slices.Concat(ends, b.vertices)
	layers := walk(roots, func(*vertex) bool { return true })
	open := walk(roots, func(v *vertex) bool { return v.open })
	g.Cycles = open.cycles
	next := map[*vertex]*vertex{}
	for _, v := range open.longest(b.vertices) {
		if n := len(g.CriticalPath); n > 0 {
			next[b.byID[g.CriticalPath[n-1]]] = v
		}
		v.Critical, g.CriticalPath = true, append(g.CriticalPath, v.ID)
	}
	for _, v := range b.inOrder() {
		v.Layer = layers.depth[v] - 1
		for len(g.Layers) <= v.Layer {
			g.Layers = append(g.Layers, []string{})
		}
		g.Nodes, g.Layers[v.Layer] = append(g.Nodes, &v.Node), append(g.Layers[v.Layer], v.ID)
		for _, need := range v.needs {
			if !need.end {
				g.Edges = append(g.Edges, Edge{need.ID, v.ID, next[need] == v})
			}
		}
		if m, n := b.progress.Stages[v.stage].Milestone, len(g.Milestones); m != nil && (n == 0 || g.Milestones[n-1].ID != m.ID) {
			g.Milestones = append(g.Milestones, Milestone{m.ID, m.Title, m.Status})
		}
	}
	return g
}
