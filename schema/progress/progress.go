// Package progress works out how far a mission has come, from its files alone. The
// planner acts on that, and commands show it.
package progress

import (
	"slices"
	"strconv"
	"strings"

	"tmux-ide/schema"
	"tmux-ide/schema/state"
)

// Progress is a mission's tasks and assertions, sorted into stages.
type Progress struct {
	// Stages are the milestones in order, and last the mission as a whole.
	Stages []*Stage
	// Assertions are those of the contract, in its order.
	Assertions []*Standing

	board   *schema.Board
	indexOf map[string]int // of a milestone, in Stages
	viaGoal map[string]string
}

// Stage is what must be done, and what must hold, before the mission goes on.
type Stage struct {
	Milestone *schema.Milestone // nil in the last
	// Tasks leaves out those of earlier missions. The last stage has the tasks without
	// a milestone that the mission cannot do without.
	Tasks []*schema.Task
	Open  []*schema.Task // those that are not finished
	// Assertions are those that its tasks claim. The last stage has them all.
	Assertions []*Standing
}

// Of sorts a board's tasks and weighs its verdicts. The Config may be nil.
func Of(board *schema.Board, config *schema.Config) *Progress {
	p := &Progress{board: board, indexOf: map[string]int{}, viaGoal: map[string]string{}}
	for i, m := range board.Mission.InOrder() {
		p.Stages, p.indexOf[m.ID] = append(p.Stages, &Stage{Milestone: m}), i
	}
	p.Stages = append(p.Stages, &Stage{})
	for _, goal := range board.Goals {
		p.viaGoal[goal.ID] = string(goal.Milestone)
	}
	standings := p.declare()
	for _, t := range board.Tasks {
		if !p.Counts(t) {
			continue
		}
		i, _ := p.StageOf(t)
		stage := p.Stages[i]
		if stage.Tasks = append(stage.Tasks, t); !board.Releases(t) {
			stage.Open = append(stage.Open, t)
		}
		for _, id := range t.Fulfills {
			if s := standings[strings.ToUpper(id)]; s != nil && (s.Claims == nil || s.Claims[len(s.Claims)-1] != t) {
				s.Claims, s.stages = append(s.Claims, t), append(s.stages, i)
			}
		}
	}
	validators := slices.DeleteFunc(config.Terminals(), func(pane schema.Pane) bool {
		return pane.Role != schema.RoleValidator || pane.Agent == schema.AgentNone
	})
	for _, s := range p.Assertions {
		s.weigh(board, validators)
		s.stages = append(s.stages, len(p.Stages)-1)
		slices.Sort(s.stages)
		for _, i := range slices.Compact(s.stages) {
			p.Stages[i].Assertions = append(p.Stages[i].Assertions, s)
		}
	}
	return p
}

// Counts reports whether the mission waits for a task. With milestones, it is what
// they and the contract ask for, and other tasks go on beside it.
func (p *Progress) Counts(t *schema.Task) bool {
	switch {
	case p.board.Mission.Predates(t):
		return false
	case p.MilestoneOf(t) != "" || len(t.Fulfills) > 0:
		return true
	}
	return len(p.Stages) == 1 && t.Topic() == "" && !t.Tagged(schema.TagScheduled)
}

// MilestoneOf is [schema.Board.MilestoneOf] without a search.
func (p *Progress) MilestoneOf(t *schema.Task) string {
	if t.Milestone != "" || t.Goal == "" {
		return t.Milestone
	}
	return p.viaGoal[t.Goal]
}

// StageOf returns the index of a task's stage, and whether that is a milestone's.
func (p *Progress) StageOf(t *schema.Task) (index int, ok bool) {
	if index, ok = p.indexOf[p.MilestoneOf(t)]; !ok {
		index = len(p.Stages) - 1
	}
	return index, ok
}

// Stage returns the one with this Name, or nil.
func (p *Progress) Stage(name string) *Stage {
	if i := slices.IndexFunc(p.Stages, func(s *Stage) bool { return s.Name() == name }); i >= 0 {
		return p.Stages[i]
	}
	return nil
}

// Last is the stage of the mission as a whole.
func (p *Progress) Last() *Stage { return p.Stages[len(p.Stages)-1] }

// Current is the index of the first milestone that is not behind us, or else of the last stage.
func (p *Progress) Current() int {
	return slices.IndexFunc(p.Stages, func(s *Stage) bool { return !s.Behind() })
}

// Behind reports whether the stage is a milestone that is done, and has cause to stay so.
func (s *Stage) Behind() bool {
	m := s.Milestone
	return m != nil && m.Status == schema.Passed && (!m.Verified || s.Met())
}

// Met reports whether its tasks are finished and its assertions pass.
func (s *Stage) Met() bool { return len(s.Open) == 0 && len(s.Unmet()) == 0 }

// Unmet returns the assertions that do not pass.
func (s *Stage) Unmet() []*Standing {
	return slices.DeleteFunc(slices.Clone(s.Assertions), func(a *Standing) bool { return a.Status == schema.Passing })
}

// ToVerify returns the assertions that wait for a validator.
func (s *Stage) ToVerify() []*Standing {
	return slices.DeleteFunc(slices.Clone(s.Assertions), func(a *Standing) bool { return a.Status != schema.Pending || a.Check != "" })
}

// Name is the milestone's id, or "mission".
func (s *Stage) Name() string {
	if s.Milestone == nil {
		return "mission"
	}
	return s.Milestone.ID
}

// Count returns how many of the mission's tasks are finished, and how many it has.
func (p *Progress) Count() (done, total int) {
	for _, stage := range p.Stages {
		done, total = done+len(stage.Tasks)-len(stage.Open), total+len(stage.Tasks)
	}
	return done, total
}

// Basis changes whenever one of the mission's tasks is finished, or finished anew: what
// was checked before that may no longer hold.
func (p *Progress) Basis() string {
	var parts []string
	for _, stage := range p.Stages {
		for _, t := range stage.Tasks {
			if t.Status == schema.Done {
				parts = append(parts, t.ID, strconv.Itoa(t.LastAttempt().Number))
			}
		}
	}
	return state.Digest(parts...)
}
