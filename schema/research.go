package schema

import (
	"slices"
	"strings"
	"time"
)

// Research says when the researcher is set to work without being asked.
type Research struct {
	Enabled bool `json:"enabled"`
	// Triggers holds the topics that follow an event.
	Triggers []Topic `json:"triggers,omitempty"`
	// Progress is the number of finished tasks between looks at a milestone, and
	// Period the time between periodic ones. Zero is never.
	Progress int           `json:"progress,omitempty"`
	Period   time.Duration `json:"period,omitempty"`
}

// Topic is a type of research.
type Topic string

// The topics that have a trigger. Any other word is a topic too.
const (
	MissionStart      Topic = "mission_start"
	MilestoneProgress Topic = "milestone_progress"
	MilestoneComplete Topic = "milestone_complete"
	Periodic          Topic = "periodic"
	RetryCluster      Topic = "retry_cluster"
	StallDetected     Topic = "stall_detected"
	DiscoveredIssue   Topic = "discovered_issue"
)

// Document is the file in the library that findings on the topic go to.
func (t Topic) Document() string {
	switch t {
	case RetryCluster, StallDetected, DiscoveredIssue:
		return "learnings.md"
	case "architecture-audit", "codebase-analysis":
		return "architecture.md"
	case "test-coverage":
		return "testing.md"
	case "contract-audit":
		return "validation.md"
	case "code-review":
		return "reviews.md"
	default:
		return "research-findings.md"
	}
}

// Lesson is what a finished task adds to the library.
func (t *Task) Lesson() string {
	if t.Summary == "" && t.Proof != nil && t.Topic() != "" {
		return strings.TrimSpace(t.Proof.Notes)
	}
	return strings.TrimSpace(t.Summary)
}

// Cooldown is the least time between two triggers of a topic.
func (r Research) Cooldown(topic Topic) time.Duration {
	switch topic {
	case MilestoneProgress:
		return 0
	case Periodic:
		return r.Period
	default:
		return 30 * time.Minute
	}
}

// ResearchState is .tasks/research-state.json.
type ResearchState struct {
	LastAt          map[Topic]Stamp `json:"lastResearchAt"`
	MissionAnalysed bool            `json:"missionStartAnalyzed"`
	// TaskCounts holds how many tasks of each milestone were done at the last look.
	TaskCounts map[string]int `json:"milestoneTaskCounts"`
	Extra      Unknown        `json:"-"`
}

// Topic is what a research task is about. It is empty for any other task.
func (t *Task) Topic() Topic {
	if len(t.Tags) < 2 || t.Tags[0] != TagResearch || t.Specialty != string(RoleResearcher) {
		return ""
	}
	return Topic(t.Tags[1])
}

// The tags of the tasks that we create.
const (
	TagResearch    = "research"
	TagRemediation = "remediation"
	TagDiscovered  = "discovered-issue"
	TagScheduled   = "scheduled"
)

// Tagged reports whether the task has the tag.
func (t *Task) Tagged(tag string) bool { return slices.Contains(t.Tags, tag) }
