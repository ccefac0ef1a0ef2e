package metrics

import (
	"cmp"
	"slices"
	"time"

	"tmux-ide/schema"
)

// MaxSamples is the length of a timeline that has a whole day at the finest step.
const MaxSamples = 288

// Sample is one step of a timeline, which starts at Timestamp.
type Sample struct {
	Timestamp      schema.Stamp `json:"timestamp"`
	CompletedTasks int          `json:"completedTasks"` // in all, by its end
	// These two are the most at any one moment, and IdleAgents is the rest of those present.
	ActiveTasks int   `json:"activeTasks"`
	BusyAgents  int   `json:"busyAgents"`
	IdleAgents  int   `json:"idleAgents"`
	DurationMs  int64 `json:"durationMs"`
}

// Timeline covers the time after since, without the steps in which no session was up and
// nothing happened. Its step is 5 minutes, or as much longer as keeps it to most samples.
func (m *Metrics) Timeline(since time.Time, most int) []Sample {
	return m.timeline(m.team(), since, most)
}

func (m *Metrics) timeline(team []*member, since time.Time, most int) []Sample {
	var active, busy, present []span
	var done []time.Time
	lively := m.uptime.up()
	for _, a := range m.attempts {
		active = append(active, a.worked...)
	}
	for _, who := range team {
		busy, present = append(busy, who.active...), append(present, who.present...)
	}
	for _, t := range m.board.Tasks {
		if t.Status == schema.Done {
			at := m.finished(t)
			if done = append(done, at); at.Unix() > 0 {
				lively = append(lively, span{at, at})
			}
		}
	}
	slices.SortFunc(done, time.Time.Compare)
	lively = union(append(lively, active...))
	if len(lively) == 0 {
		return []Sample{}
	}
	starts, step := divide(lively.within(span{since, later(since, lively[len(lively)-1].To)}), most)
	samples := make([]Sample, len(starts))
	tasks, workers, agents := gaugeOf(active), gaugeOf(busy), gaugeOf(present)
	for i, start := range starts {
		end := start.Add(step)
		s := Sample{Timestamp: schema.Stamp{Time: start}, DurationMs: step.Milliseconds()}
		s.CompletedTasks, _ = slices.BinarySearchFunc(done, end, time.Time.Compare)
		s.ActiveTasks, s.BusyAgents = tasks.peak(start, end), workers.peak(start, end)
		s.IdleAgents = agents.peak(start, end) - s.BusyAgents
		samples[i] = s
	}
	return samples
}

// divide finds the shortest step at which the spans touch no more than most steps.
func divide(all spans, most int) (starts []time.Time, step time.Duration) {
	const day, century = 24 * time.Hour, 100 * 365 * 24 * time.Hour
	steps := []time.Duration{5 * time.Minute, 15 * time.Minute, 30 * time.Minute, time.Hour, 3 * time.Hour, 6 * time.Hour, 12 * time.Hour, day}
	for step = 7 * day; step < century; step *= 2 {
		steps = append(steps, step)
	}
	_, seconds := time.Now().Zone()
	zone := time.Duration(seconds) * time.Second // so that days start at midnight
	for _, step = range steps {
		starts = starts[:0]
		for _, s := range all {
			// A span that ends on a boundary has no part in the next step.
			for at := s.From.Add(zone).Truncate(step).Add(-zone); (at.Before(s.To) || !at.After(s.From)) && len(starts) <= most; at = at.Add(step) {
				if len(starts) == 0 || at.After(starts[len(starts)-1]) {
					starts = append(starts, at)
				}
			}
		}
		if len(starts) <= most {
			break
		}
	}
	return starts[:min(len(starts), most)], step
}

// gauge counts the spans that are open, as time goes forward.
type gauge struct {
	moves []move
	level int
}

type move struct {
	at int64 // Unix microseconds
	by int
}

func gaugeOf(all []span) *gauge {
	g := &gauge{moves: make([]move, 0, 2*len(all))}
	for _, s := range all {
		// One that took no time still shows.
		g.moves = append(g.moves, move{s.From.UnixMicro(), 1}, move{max(s.To.UnixMicro(), s.From.UnixMicro()+1), -1})
	}
	slices.SortFunc(g.moves, func(a, b move) int { return cmp.Or(cmp.Compare(a.at, b.at), a.by-b.by) })
	return g
}

// peak is the highest count from start until before end.
func (g *gauge) peak(start, end time.Time) int {
	for ; len(g.moves) > 0 && g.moves[0].at <= start.UnixMicro(); g.moves = g.moves[1:] {
		g.level += g.moves[0].by
	}
	peak := g.level
	for ; len(g.moves) > 0 && g.moves[0].at < end.UnixMicro(); g.moves = g.moves[1:] {
		g.level += g.moves[0].by
		peak = max(peak, g.level)
	}
	return peak
}
