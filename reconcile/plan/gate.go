package plan

import (
	"cmp"
	"fmt"
	"slices"

	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// gate keeps a task waiting until the dispatch mode and the mission let it go.
func (p *planner) gate(t *schema.Task) Wait {
	mode := p.Config.Orchestrator.DispatchMode
	switch mission := p.Board.Mission; {
	case mode == schema.DispatchTasks || t.Topic() != "" || t.Milestone == "" && t.Tagged(schema.TagScheduled):
		return Wait{}
	case mode == schema.DispatchGoals:
		if g := p.Board.Goal(t.Goal); g != nil && g.Status == schema.Done {
			return Wait{Reason: "dispatch_mode is goals, and its goal " + g.ID + " was closed without it", Remedy: "run tmux-ide goal update " + g.ID + " -s todo"}
		}
		return Wait{Reason: "dispatch_mode is goals, so it is left to whoever has its goal", Remedy: "give it a goal, or set orchestrator.dispatch_mode: tasks"}
	case mission == nil && slices.Contains(p.Board.Unreadable, store.MissionFile):
		return Wait{Reason: store.MissionFile + " cannot be read", Remedy: "fix what tmux-ide validate shows"}
	case mission == nil:
		return Wait{Reason: "dispatch_mode is missions, and there is no mission", Remedy: "run tmux-ide mission set"}
	case mission.Status == schema.Planning:
		return Wait{Reason: "the mission is being planned", Remedy: "run tmux-ide mission plan-complete"}
	}
	id := p.progress.MilestoneOf(t)
	switch i, known := p.progress.StageOf(t); {
	case id == "" && t.Goal != "" && len(p.Board.Unreadable) > 0 && p.Board.Goal(t.Goal) == nil:
		return Wait{Reason: "its goal cannot be read, so its milestone is unknown", Remedy: "fix what tmux-ide validate shows"}
	case id == "":
	case !known:
		return Wait{Reason: "its milestone " + id + " is not in the mission", Remedy: "create that, or run tmux-ide task edit " + t.ID + " --milestone"}
	case p.Board.Mission.Status == schema.Complete && !p.Board.Mission.Verified:
		return Wait{Reason: "the mission was marked complete", Remedy: "run tmux-ide mission update --status active"}
	case i > p.current:
		return p.behind(id)
	}
	return Wait{}
}

// behind is the wait of the tasks of a milestone whose turn has not come.
func (p *planner) behind(id string) Wait {
	stage := p.progress.Stages[p.current]
	if !p.Explain {
		return Wait{Reason: "its milestone is locked"}
	}
	if p.holdUp.Reason == "" {
		p.holdUp = Wait{Reason: stage.Obstacle(), Remedy: "see tmux-ide mission status"}
		if i := slices.IndexFunc(p.Waiting, func(w Wait) bool { return w.Subject == SubjectMission && w.Target == stage.Name() }); i >= 0 {
			p.holdUp = p.Waiting[i]
		}
		p.holdUp.Reason = cmp.Or(p.holdUp.Reason, "it is about to end")
	}
	return Wait{Reason: fmt.Sprintf("its milestone %s follows %s, which waits: %s", id, stage.Name(), p.holdUp.Reason), Remedy: p.holdUp.Remedy}
}
