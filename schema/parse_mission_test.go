package schema

import (
	"testing"
	"time"
)

var epoch = Stamp{time.Unix(0, 0).UTC()}

func TestMission(t *testing.T) {
	mission, ds := ParseMission("mission.json", []byte(`{"title": "Shop", "branch": null, "created": "2026-01-02",
		"milestones": [{"id": "M1", "title": "A", "status": "completed", "order": 5}, {"id": "M2", "title": "B"}]}`))
	says(t, ds)
	equal(t, mission, &Mission{
		Title: "Shop", Status: "active", Created: Stamp{time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC)}, Updated: epoch,
		Milestones: []Milestone{
			{ID: "M1", Title: "A", Status: "done", Order: 5, Created: epoch, Updated: epoch},
			{ID: "M2", Title: "B", Status: "locked", Order: 2, Created: epoch, Updated: epoch},
		},
	})

	mission, ds = ParseMission("mission.json", []byte(`{"milestones": [{"title": "A"}], "created": "soon"}`))
	equal(t, mission, nil)
	says(t, ds, "1:17 error: a milestone has no id", `1:45 error: created cannot be "soon"; expected a time such as`)
}

func TestGoalWithoutID(t *testing.T) {
	goal, ds := ParseGoal(".tasks/goals/03-api.json", []byte(`{"title": "API", "assigned": "Ann"}`))
	says(t, ds)
	equal(t, goal, &Goal{ID: "03", Title: "API", Status: Todo, Priority: 2, Assignee: "Ann", Created: epoch, Updated: epoch})

	goal, _ = ParseGoal(".tasks/goals/03-api.json", []byte(`{"id": 4, "title": "API"}`))
	equal(t, goal.ID, "4")

	goal, ds = ParseGoal(".tasks/goals/api.json", []byte(`{"title": "API"}`))
	equal(t, goal, nil)
	says(t, ds, "1:1 error: the goal has no id")
}

func TestValidationState(t *testing.T) {
	state, ds := ParseValidationState("v.json", []byte(`{"assertions": {"VAL-1": {"status": "passed", "evidence": "curl"}, "VAL-2": "blocked"}}`))
	says(t, ds)
	equal(t, state, &ValidationState{Assertions: map[string]Verdict{
		"VAL-1": {Status: "passing", Evidence: "curl"},
		"VAL-2": {Status: "blocked"},
	}})

	state, _ = ParseValidationState("v.json", []byte(`{}`))
	equal(t, state, &ValidationState{Assertions: map[string]Verdict{}})

	_, ds = ParseValidationState("v.json", []byte(`{"assertions": {"VAL-1": {"status": "ok"}}}`))
	says(t, ds, `1:37 error: status cannot be "ok"; expected pending, passing, failing or blocked`)
}
