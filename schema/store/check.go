package store

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"tmux-ide/schema"
)

const ownID = "run tmux-ide doctor --fix, which gives each file an id of its own"

func (n *node) missing() bool { return len(n.files) == 0 }

func (b *builder) lacksGoal(id string) bool { return id != "" && !b.goals[id] }

func (b *builder) lacksMilestone(id string) bool {
	return id != "" && b.milestones != nil && !b.milestones[id]
}

func (b *builder) lacksAssertion(id string) bool {
	return b.assertions != nil && !b.assertions[strings.ToUpper(id)]
}

// checkReferences reports on f, whose task is t once titles are resolved.
func (b *builder) checkReferences(f *taskFile, t *schema.Task) {
	isMissing := func(id string) bool { return b.graph.nodes[id].missing() && (t.Status != schema.Done || !isPhrase(id)) }
	for i, id := range firstFew(t.DependsOn, isMissing) {
		hint := respell(id, "create it, or remove it from depends_on", func(id string) bool { return b.ByID[id] != nil })
		if isPhrase(id) {
			hint = "no task, or more than one, has that title; give ids with tmux-ide task edit " + t.ID + " --depends IDS"
		}
		b.report(f.problemAt(spot{"depends_on", i}, schema.Error, "task "+t.ID+" depends on "+strconv.Quote(id)+", which is not a task", hint))
	}
	if b.lacksGoal(t.Goal) {
		hint := respell(t.Goal, "goals are the files in "+goalsDir, func(id string) bool { return b.goals[id] })
		b.report(f.problemAt(spot{"goal", wholeField}, schema.Warning, "there is no goal "+strconv.Quote(t.Goal), hint))
	}
	if t.Status == schema.Done {
		return // it may have been for an earlier mission
	}
	if b.lacksMilestone(t.Milestone) {
		b.report(danglingMilestone(f.file, t.Milestone))
	}
	for i, id := range firstFew(t.Fulfills, b.lacksAssertion) {
		b.report(f.problemAt(spot{"fulfills", i}, schema.Warning, "there is no assertion "+strconv.Quote(id), "assertions are declared in "+ContractFile))
	}
}

// firstFew yields some of the ids that are missing, since each one's position costs a parse of its file.
func firstFew(ids []string, missing func(id string) bool) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i, left := 0, 5; i < len(ids) && left > 0; i++ {
			if missing(ids[i]) {
				if left--; !yield(i, ids[i]) {
					return
				}
			}
		}
	}
}

func danglingMilestone[T any](f *file[T], id string) schema.Diagnostic {
	return f.problemAt(spot{"milestone", wholeField}, schema.Warning, "there is no milestone "+strconv.Quote(id), "milestones are listed in "+MissionFile)
}

// respell suggests the id that exists with more or fewer leading zeros.
func respell(id, otherwise string, exists func(id string) bool) string {
	for _, other := range spellings(id) {
		if exists(other) {
			return "did you mean " + strconv.Quote(other) + "?"
		}
	}
	return otherwise
}

// hold sets a task apart. The first reason found is the gravest, and stays.
func (b *builder) hold(n *node, hold schema.Hold) {
	if _, held := b.Held[n.id]; !held {
		b.Held[n.id] = hold
	}
}

func (b *builder) holdUnreadable(f *taskFile) {
	reason := "its file cannot be read (" + f.path + ")"
	if errs := f.problems.Of(schema.Error); len(errs) > 0 {
		reason = "its file has an error (" + errs[0].Position() + ": " + errs[0].Message + ")"
	}
	b.hold(f.node, schema.Hold{Kind: schema.HoldUnreadable, Reason: reason, Remedy: "fix the file", Agent: f.node.worker()})
}

func (b *builder) holdDuplicate(n *node) {
	var paths []string
	var second *taskFile
	for _, f := range n.files {
		if f.value == nil {
			continue // its id is only a guess
		}
		if paths = append(paths, f.path); len(paths) == 2 {
			second = f
		}
	}
	if second == nil {
		return
	}
	users := strings.Join(paths, " and ")
	b.report(second.problemAt(spot{"id", wholeField}, schema.Error, "task id "+n.id+" is used by "+users, ownID))
	b.hold(n, schema.Hold{Kind: schema.HoldDuplicate, Reason: "its id is used by " + users, Remedy: ownID, Agent: n.worker()})
}

func (b *builder) holdRewound(n *node) {
	hold := n.known.hold()
	b.report(n.files[0].problemAt(spot{"status", wholeField}, schema.Warning, "task "+n.id+" is on hold: "+hold.Reason, hold.Remedy))
	b.hold(n, hold)
}

// holdCycle holds a group of tasks that depend on each other, and prints the
// shortest cycle through the first of them.
func (b *builder) holdCycle(group []*node) {
	const remedy = "remove one of these dependencies"
	members := make(map[string]*node, len(group))
	for _, n := range group {
		members[n.id] = n
	}
	group = slices.DeleteFunc(group, (*node).missing) // titles are on the cycle, but are not tasks
	first := slices.MinFunc(group, func(x, y *node) int { return x.place - y.place })
	cycle := shortestCycle(first.id, func(id string) (next []string) {
		for _, dep := range members[id].deps {
			if members[dep.id] != nil {
				next = append(next, dep.id)
			}
		}
		return next
	})
	text := formatCycle(cycle)
	for _, f := range first.files {
		if f.value == nil {
			continue
		}
		if i := slices.Index(f.value.DependsOn, cycle[1]); i >= 0 {
			b.report(f.problemAt(spot{"depends_on", i}, schema.Error, "dependency cycle: "+text, remedy))
			break
		}
	}
	reason := fmt.Sprintf("it is caught in a dependency cycle (%s)", text)
	for _, n := range group {
		b.hold(n, schema.Hold{Kind: schema.HoldCycle, Reason: reason, Remedy: remedy, Agent: n.worker()})
	}
}
