package metrics

import (
	"cmp"
	"slices"
	"time"

	"tmux-ide/schema"
)

// Evaluation says what held the work up, and how the agents compare.
type Evaluation struct {
	Bottlenecks     []Bottleneck `json:"bottlenecks"`
	HighRetryAgents []Standing   `json:"highRetryAgents"`
	// Ranking has those who finished or failed a task: the most finished first, and then
	// the fewest retries and the shortest time.
	Ranking []Standing `json:"ranking"`
}

// Bottleneck is a task that costs more than its share.
type Bottleneck struct {
	ID         string  `json:"id"`
	Title      string  `json:"title"`
	Kind       Trouble `json:"kind"`
	DurationMs int64   `json:"durationMs"`
	// TimesMedian sets its time against that of the tasks that are done.
	TimesMedian float64 `json:"timesMedian"`
	Retries     int     `json:"retries"`
	Blocks      int     `json:"blocks"` // the unfinished tasks that depend on it, directly or not
}

// Trouble is why a task is a bottleneck.
type Trouble string

// The troubles, the most pressing first.
const (
	Failed   Trouble = "failed"   // it waits for a person
	Blocking Trouble = "blocking" // it is under way, in review or held, and others wait for it
	Retried  Trouble = "retried"  // twice or more
	Slow     Trouble = "slow"     // over twice the median
)

var troubles = []Trouble{Failed, Blocking, Retried, Slow}

// Standing is how an agent's attempts went.
type Standing struct {
	Name       string `json:"name"`
	TaskCount  int    `json:"taskCount"`
	RetryCount int    `json:"retryCount"`
	// RetryRate is the share of those two that are retries.
	RetryRate     float64 `json:"retryRate"`
	AvgDurationMs int64   `json:"avgDurationMs"` // of its attempts at the tasks that it finished
	Utilization   float64 `json:"utilization"`
}

const (
	maxOfTrouble = 5
	// An agent's retries are high from this many, if they are this share of its results.
	highRetries, highRetryRate = 2, 0.3
	// minTimed is how many tasks it takes for a median to mean something.
	minTimed = 3
)

// Evaluate judges the tasks and the agents.
func (m *Metrics) Evaluate() Evaluation {
	e := Evaluation{Bottlenecks: m.bottlenecks(), HighRetryAgents: []Standing{}, Ranking: []Standing{}}
	team := m.team()
	for i, agent := range agentsOf(team, m.till()) {
		if results := agent.TaskCount + agent.RetryCount; results > 0 {
			e.Ranking = append(e.Ranking, Standing{
				agent.Name, agent.TaskCount, agent.RetryCount, share(agent.RetryCount, results), team[i].pace().Milliseconds(), agent.Utilization,
			})
		}
	}
	slices.SortStableFunc(e.Ranking, func(a, b Standing) int {
		return cmp.Or(b.TaskCount-a.TaskCount, a.RetryCount-b.RetryCount, cmp.Compare(a.AvgDurationMs, b.AvgDurationMs))
	})
	for _, s := range e.Ranking {
		if s.RetryCount >= highRetries && s.RetryRate >= highRetryRate {
			e.HighRetryAgents = append(e.HighRetryAgents, s)
		}
	}
	slices.SortStableFunc(e.HighRetryAgents, func(a, b Standing) int { return cmp.Compare(b.RetryRate, a.RetryRate) })
	return e
}

// pace is the mean time that it spent on a task that it finished.
func (who *member) pace() time.Duration {
	spent := map[*schema.Task]time.Duration{}
	for _, a := range who.attempts {
		if len(a.worked) > 0 {
			spent[a.task] += a.worked.length()
		}
	}
	var all []time.Duration
	for _, t := range who.finished {
		if d, timed := spent[t]; timed {
			all = append(all, d)
		}
	}
	return mean(all)
}

func (m *Metrics) bottlenecks() []Bottleneck {
	durations, blocks := m.durations(), blocker(m.board)
	byTrouble := map[Trouble][]Bottleneck{}
	for _, t := range m.board.Tasks {
		took, _ := m.took(t)
		b := Bottleneck{ID: t.ID, Title: t.Title, DurationMs: took.Milliseconds(), Retries: m.retries(t)}
		if len(durations) >= minTimed {
			b.TimesMedian = share(took, median(durations))
		}
		if _, held := m.board.Held[t.ID]; !m.board.Releases(t) && (held || t.Status != schema.Todo) {
			b.Blocks = blocks(t.ID)
		}
		switch {
		case givenUp(t):
			b.Kind = Failed
		case b.Blocks > 0:
			b.Kind = Blocking
		case b.Retries >= highRetries:
			b.Kind = Retried
		case b.TimesMedian > 2:
			b.Kind = Slow
		default:
			continue
		}
		byTrouble[b.Kind] = append(byTrouble[b.Kind], b)
	}
	all := []Bottleneck{}
	for _, trouble := range troubles {
		worst := byTrouble[trouble]
		slices.SortStableFunc(worst, func(a, b Bottleneck) int {
			if trouble == Slow {
				return cmp.Compare(b.DurationMs, a.DurationMs)
			}
			return cmp.Or(b.Blocks-a.Blocks, b.Retries-a.Retries, cmp.Compare(b.DurationMs, a.DurationMs))
		})
		all = append(all, worst[:min(len(worst), maxOfTrouble)]...)
	}
	return all
}

// blocker returns a count of the unfinished tasks that wait for one, directly or not.
// It walks by index, since a long cycle has it asked of every task.
func blocker(board *schema.Board) func(id string) int {
	indexOf := make(map[string]int, len(board.Tasks))
	for i, t := range board.Tasks {
		indexOf[t.ID] = i
	}
	dependents := make([][]int, len(board.Tasks))
	for _, t := range board.Tasks {
		for _, id := range t.DependsOn {
			if on, known := indexOf[id]; known && !board.Releases(t) {
				dependents[on] = append(dependents[on], indexOf[t.ID])
			}
		}
	}
	seen := make([]bool, len(board.Tasks))
	var queue []int
	return func(id string) int {
		for _, i := range queue {
			seen[i] = false
		}
		task := indexOf[id]
		queue, seen[task] = append(queue[:0], task), true
		for next := 0; next < len(queue); next++ {
			for _, i := range dependents[queue[next]] {
				if !seen[i] {
					queue, seen[i] = append(queue, i), true
				}
			}
		}
		return len(queue) - 1
	}
}
