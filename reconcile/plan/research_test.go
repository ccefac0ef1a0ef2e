package plan

import (
	"fmt"
	"testing"
	"time"

	"tmux-ide/observe"
	"tmux-ide/schema"
	"tmux-ide/schema/progress"
)

// inquiry is a mission of two milestones, and a session, that both began two hours ago.
type inquiry struct{ *planner }

func newInquiry(t *testing.T, triggers string) inquiry {
	p := declaring(t, oneRow("{}")+"orchestrator: {enabled: true, dispatch_mode: missions, research: {enabled: true, triggers: {"+triggers+"}}}")
	q := inquiry{p}
	p.now = time.Date(2025, 1, 6, 12, 0, 0, 0, time.UTC)
	p.Session = &observe.Session{Record: observe.SessionRecord{Created: q.ago(120).Time}}
	p.Board = &schema.Board{
		Mission:  &schema.Mission{Status: schema.Active, Created: q.ago(120), Milestones: []schema.Milestone{{ID: "M1", Status: schema.Active}, {ID: "M2", Order: 1}}},
		Research: &schema.ResearchState{LastAt: map[schema.Topic]schema.Stamp{}, TaskCounts: map[string]int{}},
		ByID:     map[string]*schema.Task{},
	}
	return q
}

func (q inquiry) ago(minutes int) schema.Stamp {
	return schema.Stamp{Time: q.now.Add(-time.Duration(minutes) * time.Minute)}
}

func (q inquiry) add(count int, task schema.Task) {
	for range count {
		task.ID = fmt.Sprint(len(q.Board.Tasks))
		q.Board.ByID[task.ID] = new(task)
		q.Board.Tasks = append(q.Board.Tasks, q.Board.ByID[task.ID])
	}
}

func (q inquiry) fail(minutes ...int) {
	for _, ago := range minutes {
		q.add(1, schema.Task{Attempts: []schema.Attempt{{Outcome: schema.OutcomeFailed, Ended: q.ago(ago).Time}}})
	}
}

// outcome is the topic that is called for, or else in how long the planner looks again.
func (q inquiry) outcome() string {
	q.progress = progress.Of(q.Board, q.Config)
	q.current = q.progress.Current()
	switch q.planResearch(); {
	case len(q.Actions) > 0:
		return q.Actions[0].Summary().Target
	case q.Wake.IsZero():
		return ""
	}
	return q.Wake.Sub(q.now).String()
}

func TestResearchAfterEvents(t *testing.T) {
	events := map[schema.Topic]func(q inquiry, ago int){
		schema.MilestoneComplete: func(q inquiry, ago int) {
			q.Board.Mission.Milestones[0].Status, q.Board.Mission.Milestones[0].Updated = schema.Passed, q.ago(ago)
		},
		schema.StallDetected: func(q inquiry, ago int) { q.Memory.Stalled = q.ago(ago).Time },
		schema.DiscoveredIssue: func(q inquiry, ago int) {
			q.add(1, schema.Task{Tags: []string{schema.TagDiscovered}, Created: q.ago(ago).Time})
		},
		schema.RetryCluster: func(q inquiry, ago int) { q.fail(ago, ago+1, ago+2) },
	}
	for topic, happen := range events {
		// The times are minutes ago, and 0 is never.
		for _, test := range []struct {
			name        string
			on          bool
			event, last int
			want        string
		}{
			{"it fires", true, 5, 0, string(topic)},
			{"it is off", false, 5, 0, ""},
			{"nothing has happened", true, 0, 0, ""},
			{"it was before the mission", true, 130, 0, ""},
			{"it has been looked into", true, 5, 4, ""},
			{"it cools down", true, 5, 20, "10m0s"},
			{"it has cooled down", true, 5, 30, string(topic)},
		} {
			q := newInquiry(t, fmt.Sprintf("%s: %v", topic, test.on))
			if test.event > 0 {
				happen(q, test.event)
			}
			if test.last > 0 {
				q.Board.Research.LastAt[topic] = q.ago(test.last)
			}
			if got := q.outcome(); got != test.want {
				t.Errorf("%s, %s: got %q, want %q", topic, test.name, got, test.want)
			}
		}
	}
}

func TestResearchTriggers(t *testing.T) {
	done := schema.Task{Status: schema.Done, Milestone: "M1"}
	research := schema.Task{Status: schema.InProgress, Specialty: "researcher", Tags: []string{schema.TagResearch, "code-review"}}
	tests := []struct {
		name, triggers string
		set            func(inquiry)
		want           string
	}{
		{"at the start", "mission_start: true", func(inquiry) {}, "mission_start"},
		{"only once", "mission_start: true", func(q inquiry) { q.Board.Research.MissionAnalysed = true }, ""},
		{"not while it is planned", "mission_start: true", func(q inquiry) { q.Board.Mission.Status = schema.Planning }, ""},
		{"one at a time", "mission_start: true", func(q inquiry) { q.add(1, research) }, ""},
		{"too few tasks", "milestone_progress: 3", func(q inquiry) { q.add(2, done) }, ""},
		{"enough tasks", "milestone_progress: 3", func(q inquiry) { q.add(3, done) }, "milestone_progress"},
		{"too few since the last look", "milestone_progress: 3", func(q inquiry) { q.add(5, done); q.Board.Research.TaskCounts["M1"] = 3 }, ""},
		{"progress has no cooldown", "milestone_progress: 3", func(q inquiry) {
			q.add(6, done)
			q.Board.Research.TaskCounts["M1"], q.Board.Research.LastAt[schema.MilestoneProgress] = 3, q.ago(1)
		}, "milestone_progress"},
		{"the first period is not over", "periodic_minutes: 150", func(inquiry) {}, "30m0s"},
		{"the first period is over", "periodic_minutes: 120", func(inquiry) {}, "periodic"},
		{"a later period is not over", "periodic_minutes: 10", func(q inquiry) { q.Board.Research.LastAt[schema.Periodic] = q.ago(4) }, "6m0s"},
		{"a later period is over", "periodic_minutes: 10", func(q inquiry) { q.Board.Research.LastAt[schema.Periodic] = q.ago(10) }, "periodic"},
		{"not after the mission", "periodic_minutes: 10", func(q inquiry) { q.Board.Mission.Status = schema.Complete }, ""},
		{"two failures are no cluster", "retry_cluster: true", func(q inquiry) { q.fail(1, 2) }, ""},
		{"nor are three that are far apart", "retry_cluster: true", func(q inquiry) { q.fail(1, 2, 16) }, ""},
	}
	for _, test := range tests {
		q := newInquiry(t, test.triggers)
		test.set(q)
		if got := q.outcome(); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
