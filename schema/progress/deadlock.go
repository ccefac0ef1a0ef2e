package progress

import (
	"fmt"

	"tmux-ide/schema"
)

// Deadlock words a stage's deadlock, if it has one, and names the task that is caught in it.
func (p *Progress) Deadlock(stage int) (id, reason, remedy string) {
	t, need := p.deadlocked(stage)
	if t == nil {
		return "", "", ""
	}
	name := p.Stages[stage].Name()
	return t.ID, fmt.Sprintf("task %s depends on %s, which is in %s and cannot start before %s ends", t.ID, need.ID, p.MilestoneOf(need), name),
		fmt.Sprintf("run tmux-ide task edit %s --milestone %s, or change the dependency", need.ID, name)
}

// deadlocked finds an open task of a stage that needs, directly or through others, one of a
// later milestone. Each then waits for the other. Both are nil if there is none.
func (p *Progress) deadlocked(stage int) (task, need *schema.Task) {
	seen := map[*schema.Task]bool{}
	var later func(*schema.Task) *schema.Task
	later = func(t *schema.Task) *schema.Task {
		for _, id := range t.DependsOn {
			next := p.board.ByID[id]
			if next == nil || next.Status != schema.Todo || seen[next] {
				continue
			}
			switch i, gated := p.StageOf(next); {
			case gated && i > stage:
				return next
			case gated && i == stage:
				continue // it has its own turn
			}
			seen[next] = true
			if found := later(next); found != nil {
				return found
			}
		}
		return nil
	}
	for _, t := range p.Stages[stage].Open {
		if t.Status != schema.Todo {
			continue
		}
		if need = later(t); need != nil {
			return t, need
		}
	}
	return nil, nil
}
