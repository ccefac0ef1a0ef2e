package metrics

import (
	"slices"
	"time"

	"tmux-ide/schema"
	"tmux-ide/schema/progress"
)

// Summary is the project at a glance. Rates are from 0 to 1.
type Summary struct {
	Session  Session    `json:"session"`
	Tasks    TaskTotals `json:"tasks"`
	Agents   []Agent    `json:"agents"`
	Mission  Mission    `json:"mission"`
	Timeline []Sample   `json:"timeline"`
	Usage    Usage      `json:"usage"`
}

// Session is the latest one on this machine.
type Session struct {
	StartedAt  schema.Stamp  `json:"startedAt"`
	DurationMs int64         `json:"durationMs"`
	Status     SessionStatus `json:"status"`
	AgentCount int           `json:"agentCount"`
	// Count and UptimeMs are of all sessions.
	Count    int   `json:"count"`
	UptimeMs int64 `json:"uptimeMs"`
}

// SessionStatus says whether a loop drives the session now.
type SessionStatus string

// The statuses.
const (
	Running SessionStatus = "running"
	Stopped SessionStatus = "stopped"
)

// TaskTotals covers every task. The durations are of those that are done and were timed.
type TaskTotals struct {
	Total            int         `json:"total"`
	Completed        int         `json:"completed"`
	Failed           int         `json:"failed"` // and wait for a person
	Retried          int         `json:"retried"`
	CompletionRate   float64     `json:"completionRate"`
	RetryRate        float64     `json:"retryRate"`
	AvgDurationMs    int64       `json:"avgDurationMs"`
	MedianDurationMs int64       `json:"medianDurationMs"`
	P90DurationMs    int64       `json:"p90DurationMs"`
	ByMilestone      []Milestone `json:"byMilestone"`
	InProgress       int         `json:"inProgress"`
	Timed            int         `json:"timed"`
}

// Milestone is what one milestone's tasks have taken.
type Milestone struct {
	ID             string       `json:"id"`
	Title          string       `json:"title"`
	Status         schema.Phase `json:"status"`
	TaskCount      int          `json:"taskCount"`
	CompletedCount int          `json:"completedCount"`
	DurationMs     int64        `json:"durationMs"` // in which any of them was being worked on
	Usage          Usage        `json:"usage"`
}

// Mission is the present one. Without one, its title and status are empty.
type Mission struct {
	Title               schema.Optional `json:"title"`
	Status              schema.Optional `json:"status"`
	MilestonesCompleted int             `json:"milestonesCompleted"`
	ValidationPassRate  float64         `json:"validationPassRate"`
	WallClockMs         int64           `json:"wallClockMs"`
	Assertions          progress.Tally  `json:"assertions"`
}

// Summary sums up everything.
func (m *Metrics) Summary() Summary {
	team, till, p := m.team(), m.till(), progress.Of(m.board, m.config)
	s := Summary{Session: m.session(team), Tasks: m.taskTotals(), Agents: agentsOf(team, till), Mission: m.mission(p)}
	s.Tasks.ByMilestone, s.Timeline = m.milestones(p, till), m.timeline(team, time.Time{}, MaxSamples)
	all := make([]*spell, len(till.Spells))
	for i := range all {
		all[i] = &till.Spells[i]
	}
	s.Usage = till.sum(all, slices.ContainsFunc(s.Agents, func(a Agent) bool { return a.Usage.Partial }))
	return s
}

func (m *Metrics) session(team []*member) Session {
	all := m.uptime.Sessions
	s := Session{Status: Stopped, Count: len(all), UptimeMs: m.uptime.up().length().Milliseconds()}
	if m.running {
		s.Status = Running
	}
	var last span
	if len(all) > 0 {
		last = all[len(all)-1].Span
		s.StartedAt.Time, s.DurationMs = last.From, last.To.Sub(last.From).Milliseconds()
	}
	for _, who := range team {
		if who.pane != nil || len(who.present.within(last)) > 0 && !who.person() {
			s.AgentCount++
		}
	}
	return s
}

func (m *Metrics) taskTotals() TaskTotals {
	n := TaskTotals{Total: len(m.board.Tasks)}
	for _, t := range m.board.Tasks {
		switch {
		case t.Status == schema.Done:
			n.Completed++
		case t.Status == schema.InProgress:
			n.InProgress++
		case givenUp(t):
			n.Failed++
		}
		if m.retries(t) > 0 {
			n.Retried++
		}
	}
	n.CompletionRate, n.RetryRate = share(n.Completed, n.Total), share(n.Retried, n.Total)
	durations := m.durations()
	if n.Timed = len(durations); n.Timed > 0 {
		n.AvgDurationMs, n.MedianDurationMs = mean(durations).Milliseconds(), median(durations).Milliseconds()
		n.P90DurationMs = durations[(9*n.Timed+9)/10-1].Milliseconds()
	}
	return n
}

func (m *Metrics) milestones(p *progress.Progress, till *till) []Milestone {
	all := []Milestone{}
	for _, stage := range p.Stages[:len(p.Stages)-1] {
		var worked []span
		var spells []*spell
		partial := false
		for _, t := range stage.Tasks {
			spells = append(spells, till.ofTask[t.ID]...)
			for _, a := range m.ofTask[t] {
				worked, partial = append(worked, a.worked...), partial || till.unmeasured(a)
			}
		}
		all = append(all, Milestone{
			ID: stage.Milestone.ID, Title: stage.Milestone.Title, Status: stage.Milestone.Status,
			TaskCount: len(stage.Tasks), CompletedCount: len(stage.Tasks) - len(stage.Open),
			DurationMs: union(worked).length().Milliseconds(), Usage: till.sum(spells, partial),
		})
	}
	return all
}

func (m *Metrics) mission(p *progress.Progress) Mission {
	tally := p.Tally()
	summary, mission := Mission{Assertions: tally, ValidationPassRate: share(tally.Passing, tally.Total)}, m.board.Mission
	if mission == nil {
		return summary
	}
	summary.Title, summary.Status = schema.Optional(mission.Title), schema.Optional(mission.Status)
	for _, stage := range p.Stages {
		if stage.Behind() {
			summary.MilestonesCompleted++
		}
	}
	end := m.now
	if mission.Status == schema.Complete {
		end = mission.Updated.Time
		history, _ := m.store.History() // metrics history reports its problems
		for _, record := range history {
			if record.Title == mission.Title && record.CompletedAt.After(mission.Created.Time) {
				end = record.CompletedAt.Time
			}
		}
	}
	if mission.Created.Unix() > 0 { // one that was written by hand has no time
		summary.WallClockMs = max(end.Sub(mission.Created.Time).Milliseconds(), 0)
	}
	return summary
}
