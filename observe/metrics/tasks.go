package metrics

import (
	"slices"
	"time"

	"tmux-ide/schema"
)

// Task is what one task has taken.
type Task struct {
	ID        string          `json:"id"`
	Title     string          `json:"title"`
	Status    schema.Status   `json:"status"`
	Milestone schema.Optional `json:"milestone"`
	Agents    []string        `json:"agents"` // in the order in which they had it
	Attempts  int             `json:"attempts"`
	Retries   int             `json:"retries"`
	// DurationMs is the time of all its attempts, and nil if none has a known time.
	DurationMs  *int64       `json:"durationMs"`
	StartedAt   schema.Stamp `json:"startedAt"`
	CompletedAt schema.Stamp `json:"completedAt"`
	Usage       Usage        `json:"usage"`
}

// Tasks lists them all, by id.
func (m *Metrics) Tasks() []Task {
	tasks, till := make([]Task, len(m.board.Tasks)), m.till()
	for i, t := range m.board.Tasks {
		attempts := m.ofTask[t]
		task := Task{
			ID: t.ID, Title: t.Title, Status: t.Status, Milestone: schema.Optional(m.board.MilestoneOf(t)), Agents: []string{},
			Attempts: len(attempts), Retries: m.retries(t), Usage: till.sum(till.ofTask[t.ID], slices.ContainsFunc(attempts, till.unmeasured)),
		}
		had := func(agent schema.AgentRef) {
			if name := m.names.of(agent.Name); name != "" && !slices.Contains(task.Agents, name) {
				task.Agents = append(task.Agents, name)
			}
		}
		for _, a := range attempts {
			if had(a.Agent); task.StartedAt.IsZero() {
				task.StartedAt.Time = a.Started
			}
		}
		if t.Status == schema.Done {
			task.CompletedAt.Time = m.finished(t)
			had(m.finisher(t))
		}
		if took, known := m.took(t); known {
			task.DurationMs = new(took.Milliseconds())
		}
		tasks[i] = task
	}
	return tasks
}

func (m *Metrics) took(t *schema.Task) (total time.Duration, known bool) {
	for _, a := range m.ofTask[t] {
		total, known = total+a.worked.length(), known || len(a.worked) > 0
	}
	return total, known
}

// retries counts how often a task was sent back. Its own count starts again when it is
// reopened, but is all that there is of some projects.
func (m *Metrics) retries(t *schema.Task) int {
	n := setbacks(m.ofTask[t])
	if givenUp(t) {
		n--
	}
	return max(n, t.RetryCount)
}

// givenUp reports whether a task has failed, and waits for a person.
func givenUp(t *schema.Task) bool {
	original := t.WaitingFor == "" && t.LastError != "" && t.RetryCount >= t.MaxRetries
	return t.Status == schema.Review && (t.WaitingFor == schema.GateHuman || original)
}

// durations lists the times of the tasks that are done, the shortest first.
func (m *Metrics) durations() (all []time.Duration) {
	for _, t := range m.board.Tasks {
		if took, known := m.took(t); known && t.Status == schema.Done {
			all = append(all, took)
		}
	}
	slices.Sort(all)
	return all
}

func median(sorted []time.Duration) time.Duration {
	if len(sorted) == 0 {
		return 0
	}
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func mean(all []time.Duration) (sum time.Duration) {
	for _, d := range all {
		sum += d / time.Duration(len(all)) // the whole might not fit
	}
	return sum.Round(time.Millisecond)
}
