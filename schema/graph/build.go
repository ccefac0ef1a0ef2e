package graph

import (
	"slices"

	"tmux-ide/schema"
	"tmux-ide/schema/progress"
)

// vertex is a Node, or the end of a milestone. One of those stands between its tasks and
// the next one's, to spare an edge for each pair.
type vertex struct {
	Node
	task   *schema.Task // nil in one that is only depended on
	end    bool
	open   bool
	stage  int
	needs  []*vertex
	needed bool // within its stage

	lastFor *vertex // that link has found to need it, so that an id given twice makes one edge
}

type builder struct {
	board    *schema.Board
	progress *progress.Progress
	vertices []*vertex
	byID     map[string]*vertex
}

// add puts an id that has no task in the given stage.
func (b *builder) add(id string, stage int) *vertex {
	v := &vertex{Node: Node{ID: id, State: Missing}, stage: stage}
	if t := b.board.ByID[id]; t != nil {
		v.Title, v.State = t.Title, State(t.Status)
		if v.stage, _ = b.progress.StageOf(t); t.Status == schema.Todo && b.board.Unmet(t) != nil {
			v.State = Blocked
		}
	}
	if _, held := b.board.Held[id]; held && !b.board.Finished(id) {
		v.State = Held
	}
	if m := b.progress.Stages[v.stage].Milestone; m != nil {
		v.Milestone = schema.Optional(m.ID)
	}
	b.vertices, b.byID[id] = append(b.vertices, v), v
	return v
}

func (b *builder) link() {
	for _, v := range b.vertices { // which does not reach those that it adds
		for _, id := range v.task.DependsOn {
			if t := b.board.ByID[id]; t != nil && b.board.Mission.Predates(t) {
				continue
			}
			need := b.byID[id]
			if need == nil {
				need = b.add(id, v.stage)
			}
			if need.lastFor != v {
				v.needs, need.lastFor, need.needed = append(v.needs, need), v, need.needed || need.stage == v.stage
			}
		}
	}
}

// gate returns the end of each milestone, which the tasks of the next one need.
func (b *builder) gate() (ends []*vertex) {
	stages := b.progress.Stages
	for i, stage := range stages[:len(stages)-1] {
		ends = append(ends, &vertex{Node: Node{ID: stage.Name()}, end: true, open: true})
		if i > 0 {
			ends[i].needs = []*vertex{ends[i-1]}
		}
	}
	behind := make([]bool, len(ends))
	for i := range behind {
		behind[i] = stages[i].Behind()
	}
	for _, v := range b.vertices {
		if v.task == nil || v.stage == len(ends) {
			continue
		}
		if v.stage > 0 {
			v.needs = append(v.needs, ends[v.stage-1])
		}
		// Nothing waits for what is left in a milestone that a person has closed.
		if !v.open || !behind[v.stage] {
			ends[v.stage].needs = append(ends[v.stage].needs, v)
		}
	}
	return ends
}

// inOrder lists each stage's vertices with what each needs right before it.
func (b *builder) inOrder() (order []*vertex) {
	listed := make(map[*vertex]bool, len(b.vertices))
	var list func(v *vertex)
	list = func(v *vertex) {
		if listed[v] {
			return
		}
		listed[v] = true
		for _, need := range v.needs {
			if !need.end && need.stage == v.stage {
				list(need)
			}
		}
		order = append(order, v)
	}
	for _, v := range b.vertices {
		if !v.needed {
			list(v)
		}
	}
	for _, v := range b.vertices {
		list(v)
	}
	slices.SortStableFunc(order, func(x, y *vertex) int { return x.stage - y.stage })
	return order
}
