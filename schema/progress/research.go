package progress

import (
	"slices"
	"time"

	"tmux-ide/schema"
)

// RetryWindow is how far back failures count as one cluster.
const RetryWindow = 15 * time.Minute

// Failure is an attempt that failed.
type Failure struct {
	At     schema.Stamp `json:"timestamp"`
	TaskID string       `json:"taskId"`
}

// RecentFailures lists those within the RetryWindow, oldest first.
func RecentFailures(board *schema.Board, now time.Time) []Failure {
	failures := []Failure{}
	for _, t := range board.Tasks {
		for _, attempt := range t.Attempts {
			if attempt.Outcome == schema.OutcomeFailed && now.Sub(attempt.Ended) < RetryWindow {
				failures = append(failures, Failure{schema.Stamp{Time: attempt.Ended}, t.ID})
			}
		}
	}
	slices.SortFunc(failures, func(a, b Failure) int { return a.At.Compare(b.At.Time) })
	return failures
}

// Research is the state of a mission's research.
type Research struct {
	ActiveTask      *schema.Task              `json:"activeTask"`
	RecentFindings  []Finding                 `json:"recentFindings"` // newest first
	Cooldowns       map[schema.Topic]Cooldown `json:"cooldowns"`
	MissionAnalysed bool                      `json:"missionStartAnalyzed"`
	RetryWindow     []Failure                 `json:"retryWindow"`
}

// Finding is what a research task has left.
type Finding struct {
	TaskID  string       `json:"taskId"`
	Topic   schema.Topic `json:"researchType"`
	Summary string       `json:"summary"`
	At      schema.Stamp `json:"timestamp"`
}

// Cooldown is how long a topic's trigger has yet to rest.
type Cooldown struct {
	LastAt      schema.Stamp `json:"lastAt"`
	RemainingMs int64        `json:"remainingMs"`
}

// ResearchOf sums it up.
func ResearchOf(board *schema.Board, settings schema.Research, now time.Time) Research {
	const recent = 10
	r := Research{RecentFindings: []Finding{}, Cooldowns: map[schema.Topic]Cooldown{}, RetryWindow: RecentFailures(board, now)}
	for _, t := range slices.Backward(board.Tasks) {
		switch {
		case t.Topic() == "":
		case t.Status != schema.Done && (r.ActiveTask == nil || r.ActiveTask.Status != schema.InProgress):
			r.ActiveTask = t
		case t.Status == schema.Done && t.Lesson() != "" && len(r.RecentFindings) < recent:
			r.RecentFindings = append(r.RecentFindings, Finding{t.ID, t.Topic(), t.Lesson(), schema.Stamp{Time: t.Finished()}})
		}
	}
	if known := board.Research; known != nil {
		r.MissionAnalysed = known.MissionAnalysed
		for topic, last := range known.LastAt {
			r.Cooldowns[topic] = Cooldown{last, max(last.Add(settings.Cooldown(topic)).Sub(now).Milliseconds(), 0)}
		}
	}
	return r
}
