package plan

import (
	"time"

	"tmux-ide/tmux/suspend"
)

// timeoutDeadline returns when a timeout that began at start expires. Suspended time does not count.
func (p *planner) timeoutDeadline(start time.Time, timeout time.Duration) time.Time {
	return p.Suspensions.Deadline(start, timeout, p.now)
}

// timedOut reports whether a timeout that began at start has expired, and otherwise sets Wake.
// Times of day and retry delays follow the wall clock, and use reached.
func (p *planner) timedOut(start time.Time, timeout time.Duration) bool {
	return p.reached(p.timeoutDeadline(start, timeout))
}

// latestTime returns the latest of times. One that predates a backward jump of the wall clock
// would hide newer ones, so the time of the jump stands in for it.
func (p *planner) latestTime(times ...time.Time) time.Time {
	var latest time.Time
	for _, t := range times {
		if suspend.IsFuture(t, p.now) {
			t = p.Suspensions.Start
		}
		if t.After(latest) {
			latest = t
		}
	}
	return latest
}
