package store

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tmux-ide/schema"
)

// builder makes one board, checking the files against each other as it goes.
type builder struct {
	*schema.Board
	graph *graph

	goals      map[string]bool
	milestones map[string]bool // nil when the mission's file is bad, and they are unknown
	assertions map[string]bool // nil when there are none
	titles     titleIndex      // nil until a dependency needs it
}

func (r *Reader) build() *schema.Board {
	b := builder{graph: &r.graph, Board: &schema.Board{
		Mission:    r.mission.get(),
		Contract:   r.contract.get(),
		Validation: r.validation.get(),
		Research:   r.research.get(),
		Tasks:      make([]*schema.Task, 0, len(r.tasks)),
		ByID:       maps.Clone(r.graph.byID),
		Held:       map[string]schema.Hold{},
		Problems:   slices.Clone(r.unlisted),
	}}
	for _, folder := range r.unlisted {
		b.Unreadable = append(b.Unreadable, folder.File)
	}
	b.addMission(r.mission)
	b.addGoals(r.goals)
	addFile(&b, r.contract)
	addFile(&b, r.validation)
	if r.research != nil {
		b.report(r.research.problems...)
	}
	if len(b.Contract.All()) > 0 {
		b.assertions = map[string]bool{}
		for _, a := range b.Contract.Assertions {
			b.assertions[a.ID] = true
		}
	}
	r.graph.sort()
	r.graph.unlinkTitles()
	for i, n := range r.graph.ordered {
		n.place = i
		b.addNode(n)
	}
	for _, group := range knots(r.graph.ordered) {
		b.holdCycle(group)
	}
	if !slices.IsSortedFunc(b.Problems, comparePositions) {
		slices.SortStableFunc(b.Problems, comparePositions)
	}
	return b.Board
}

func comparePositions(a, b schema.Diagnostic) int {
	return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
}

func (b *builder) report(problems ...schema.Diagnostic) { b.Problems = append(b.Problems, problems...) }

// addFile reports the problems of a file that gates rest on.
func addFile[T any](b *builder, f *file[T]) {
	if f == nil {
		return
	}
	if b.report(f.problems...); f.value == nil {
		b.Unreadable = append(b.Unreadable, f.path)
	}
}

func (b *builder) addMission(f *file[schema.Mission]) {
	if addFile(b, f); f != nil && f.value == nil {
		return
	}
	b.milestones = map[string]bool{}
	if b.Mission != nil {
		for _, m := range b.Mission.Milestones {
			b.milestones[m.ID] = true
		}
	}
}

func (b *builder) addGoals(files map[string]*file[schema.Goal]) {
	b.goals = map[string]bool{}
	firstWith := map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		f := files[path]
		b.report(f.problems...)
		goal := f.value
		if goal == nil {
			b.goals[idFromName(path)] = true          // its tasks are not at fault
			b.Unreadable = append(b.Unreadable, path) // but their milestone is unknown
			continue
		}
		if other, taken := firstWith[goal.ID]; taken {
			b.report(f.problemAt(spot{"id", wholeField}, schema.Error, "goal id "+goal.ID+" is also used by "+other, ownID))
			continue
		}
		firstWith[goal.ID], b.goals[goal.ID] = path, true
		b.Goals = append(b.Goals, goal)
		if goal.Status != schema.Done && b.lacksMilestone(string(goal.Milestone)) {
			b.report(danglingMilestone(f, string(goal.Milestone)))
		}
	}
	slices.SortFunc(b.Goals, func(x, y *schema.Goal) int { return compareIDs(x.ID, y.ID) })
}

func (b *builder) addNode(n *node) {
	if t := n.task; t != nil && !b.lacksGoal(t.Goal) && !b.lacksMilestone(t.Milestone) && !slices.ContainsFunc(n.deps, (*node).missing) && !slices.ContainsFunc(t.Fulfills, b.lacksAssertion) {
		b.Tasks = append(b.Tasks, t)
		return
	}
	for _, f := range n.files {
		b.report(f.problems...)
		if f.value == nil {
			b.holdUnreadable(f)
			continue
		}
		t := f.value
		if len(n.files) == 1 {
			t = b.resolveTitles(n)
			b.ByID[n.id] = t
		}
		b.Tasks = append(b.Tasks, t)
		b.checkReferences(f, t)
	}
	if n.missing() && n.known.Deferred {
		b.hold(n, n.known.missingFileHold())
	} else if len(n.files) > 1 {
		b.holdDuplicate(n)
	} else if t := n.only(); t != nil && n.known.rewound(t) {
		b.holdRewound(n)
	}
}
