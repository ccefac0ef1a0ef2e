package api

import (
	"cmp"
	"context"
	"slices"

	"tmux-ide/schema"
	"tmux-ide/schema/graph"
	"tmux-ide/schema/progress"
	"tmux-ide/schema/store"
)

type missionState struct {
	Mission    *schema.Mission   `json:"mission"`
	Validation progress.Tally    `json:"validationSummary"`
	Progress   *progress.Summary `json:"progress"`
}

type changedMission struct {
	OK
	Mission *schema.Mission `json:"mission"`
}

type milestoneList struct {
	Milestones []*progress.Stage `json:"milestones"`
}

type oneMilestone struct {
	Milestone  *schema.Milestone    `json:"milestone"`
	Tasks      []*schema.Task       `json:"tasks"`
	Assertions []*progress.Standing `json:"assertions"`
}

type milestoneFields struct {
	Title       *string `json:"title,omitempty"`
	Description *string `json:"description,omitempty"`
	Sequence    *int    `json:"sequence,omitempty"`
	Status      *string `json:"status,omitempty" enum:"locked,active,validating,done"`
}

func (f milestoneFields) op(kind store.MissionOpKind, id string) store.MissionOp {
	return store.MissionOp{Kind: kind, ID: id, Fields: store.MissionFields{Title: f.Title, Description: f.Description, Order: f.Sequence, Status: f.Status}}
}

type changedMilestone struct {
	OK
	Milestone *schema.Milestone `json:"milestone"`
}

// moves are the changes of a milestone's status that a client may make.
var moves = map[schema.Phase][]schema.Phase{
	schema.Locked: {schema.Active}, schema.Active: {schema.Validating}, schema.Validating: {schema.Passed, schema.Active},
}

func (s *Server) missionRoutes() {
	reading(s, "/mission", "Show the mission, and how far it has come", func(f files) (missionState, error) {
		if f.board.Mission == nil {
			_, err := f.store.Mission()
			return missionState{}, err
		}
		return missionState{f.board.Mission, f.Tally(), new(f.Summary())}, nil
	})
	projectRoute(s, "POST /mission/plan-complete", "End the planning", func(_ context.Context, p *project, _ *InProject) (changedMission, error) {
		changed, err := p.applyMission(store.MissionOp{Kind: store.OpCompletePlan})
		return changedMission{ok, changed.Mission}, err
	})
	reading(s, "/graph", "Show the dependency graph and its critical path", func(f files) (*graph.Graph, error) { return graph.Of(f.board, ""), nil })
	reading(s, "/milestones", "List the milestones", func(f files) (milestoneList, error) { return milestoneList{f.Milestones()}, nil })
	projectRoute(s, "GET /milestones/{id}", "Show a milestone", func(_ context.Context, p *project, in *WithID) (oneMilestone, error) {
		f := p.read()
		m := f.board.Mission.Find(in.ID)
		if m == nil {
			return oneMilestone{}, store.NoMilestone(in.ID)
		}
		return oneMilestone{m, orEmpty(f.Stage(m.ID).Tasks), orEmpty(f.Stage(m.ID).Assertions)}, nil
	})
	projectRoute(s, "POST /milestones 201", "Add a milestone", func(_ context.Context, p *project, in *posted[milestoneFields]) (changedMilestone, error) {
		changed, err := p.applyMission(in.Body.op(store.OpCreateMilestone, ""))
		return changedMilestone{ok, changed.Milestone}, err
	})
	projectRoute(s, "POST /milestones/{id}", "Change a milestone", func(_ context.Context, p *project, in *postedTo[milestoneFields]) (changedMilestone, error) {
		mission, _ := p.Mission() // the operation says what is wrong with it
		if m, to := mission.Find(in.ID), in.Body.Status; m != nil && to != nil && !slices.Contains(moves[m.Status], schema.Phase(*to)) {
			if string(m.Status) != *to {
				return changedMilestone{}, schema.Failf(schema.CodeConflict, "milestone %s is %s, and cannot become %s from that", m.ID, m.Status, *to)
			}
			in.Body.Status = nil
		}
		changed, err := p.applyMission(in.Body.op(store.OpUpdateMilestone, in.ID))
		return changedMilestone{ok, changed.Milestone}, err
	})
	s.goalRoutes()
}

type goalList struct {
	Goals []*schema.Goal `json:"goals"`
}

type oneGoal struct {
	Goal  *schema.Goal   `json:"goal"`
	Tasks []*schema.Task `json:"tasks"`
}

type goalFields struct {
	Title       *string `json:"title,omitempty"`
	Description *string `json:"description,omitempty"`
	Status      *string `json:"status,omitempty" enum:"todo,in-progress,done"`
	Priority    *int    `json:"priority,omitempty"`
	Acceptance  *string `json:"acceptance,omitempty"`
	Specialty   *string `json:"specialty,omitempty"`
	Milestone   *string `json:"milestone,omitempty"`
	Assignee    *string `json:"assignee,omitempty"`
}

type changedGoal struct {
	OK
	Goal *schema.Goal `json:"goal"`
}

func changeGoal(p *project, kind store.MissionOpKind, id string, f goalFields) (changedGoal, error) {
	changed, err := p.applyMission(store.MissionOp{Kind: kind, ID: id, Fields: store.MissionFields{
		Title: f.Title, Description: f.Description, Status: f.Status, Priority: f.Priority,
		Acceptance: f.Acceptance, Specialty: f.Specialty, Milestone: f.Milestone, Assignee: f.Assignee,
	}})
	return changedGoal{ok, changed.Goal}, err
}

func (s *Server) goalRoutes() {
	reading(s, "/goals", "List the goals", func(f files) (goalList, error) { return goalList{orEmpty(f.board.Goals)}, nil })
	projectRoute(s, "GET /goals/{id}", "Show a goal", func(_ context.Context, p *project, in *WithID) (oneGoal, error) {
		goal, err := p.Goal(in.ID)
		if err != nil {
			return oneGoal{}, err
		}
		return oneGoal{goal, orEmpty(slices.DeleteFunc(slices.Clone(p.read().board.Tasks), func(t *schema.Task) bool { return t.Goal != goal.ID }))}, nil
	})
	projectRoute(s, "POST /goals 201", "Add a goal", func(_ context.Context, p *project, in *posted[goalFields]) (changedGoal, error) {
		return changeGoal(p, store.OpCreateGoal, "", in.Body)
	})
	projectRoute(s, "POST /goals/{id}", "Change a goal", func(_ context.Context, p *project, in *postedTo[goalFields]) (changedGoal, error) {
		return changeGoal(p, store.OpUpdateGoal, in.ID, in.Body)
	})
	projectRoute(s, "DELETE /goals/{id}", "Remove a goal, and keep its tasks", func(_ context.Context, p *project, in *WithID) (deleted, error) {
		changed, err := changeGoal(p, store.OpDeleteGoal, in.ID, goalFields{})
		return deleted{ok, cmp.Or(changed.Goal, &schema.Goal{}).ID}, err
	})
}
