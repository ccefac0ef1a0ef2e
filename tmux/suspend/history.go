package suspend

import (
	"cmp"
	"slices"
	"time"
)

// maxIntervals bounds History.Intervals. Beyond it the shortest is dropped.
const maxIntervals = 64

// Interval is the wall-clock span of one suspension.
type Interval struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}

// History lists the time that counts toward no timeout. With the zero value, all time counts.
type History struct {
	// Start is when monitoring began, or the wall clock was last set back. No earlier time counts.
	Start     time.Time  `json:"start,omitzero"`
	Intervals []Interval `json:"intervals,omitempty"` // oldest first
}

// Deadline returns when a timeout that began at start expires, if there is no further suspension.
// A zero start stands for an event that never happened, so its timeout has expired.
func (h History) Deadline(start time.Time, timeout time.Duration, now time.Time) time.Time {
	if start.IsZero() {
		return start
	}
	if start.Before(h.Start) || IsFuture(start, now) && !h.Start.IsZero() {
		start = h.Start
	}
	start = start.Round(0)
	deadline := start.Add(timeout)
	for _, interval := range h.Intervals {
		if interval.To.After(start) && interval.From.Before(deadline) {
			deadline = deadline.Add(min(interval.To.Sub(interval.From), interval.To.Sub(start)))
		}
	}
	return deadline
}

// IsFuture reports whether timestamp was recorded before the wall clock was set back. It allows
// for tmux's timestamps, which are rounded up to a second.
func IsFuture(timestamp, now time.Time) bool { return timestamp.Sub(now) > 2*time.Second }

// Monitor detects suspensions from the gaps between readings of the clock. It has no
// goroutine or timer, and is not safe for concurrent use. The zero value is ready.
type Monitor struct {
	history    History
	lastSample time.Time
}

// Sample records a reading of time.Now, and reports whether a suspension preceded it. maxWait
// is the longest that the caller has meant to wait since the last reading. As the start of
// a suspension is unknown, the whole gap counts as suspended.
func (m *Monitor) Sample(now time.Time, maxWait time.Duration) (resumed bool) {
	last := m.lastSample
	m.lastSample = now
	gap := Interval{From: last.Round(0), To: now.Round(0)}
	wallElapsed := gap.To.Sub(gap.From)
	switch {
	case last.IsZero():
		m.history = History{Start: gap.To}
		return false
	case wallElapsed < max(now.Sub(last), 0)-tolerance:
		m.history = History{Start: gap.To}
		return true
	case wallElapsed > min(maxWait, now.Sub(last))+tolerance:
		m.addInterval(gap)
		return true
	}
	return false
}

func (m *Monitor) addInterval(interval Interval) {
	intervals := slices.Clone(m.history.Intervals) // earlier results of History stay valid
	if len(intervals) == maxIntervals {
		shortest := slices.MinFunc(intervals, func(a, b Interval) int { return cmp.Compare(a.To.Sub(a.From), b.To.Sub(b.From)) })
		index := slices.Index(intervals, shortest)
		intervals = slices.Delete(intervals, index, index+1)
	}
	intervals = append(intervals, interval)
	m.history.Intervals = intervals
}

// History returns the suspensions up to the last sample.
func (m *Monitor) History() History { return m.history }
