package observe

import (
	"strings"
	"time"

	"tmux-ide/observe/screen"
)

// limitPassed reports whether the limit on the screen is over. The words stay
// there until the next prompt.
func (e *evidence) limitPassed() bool {
	since := e.Delivery.Limited
	if AgentState(e.reading.Rule.State) != Limited || since.IsZero() {
		return false
	}
	end := limitEnd(e.reading.Until, since.In(e.now.Location()), e.limitTime)
	e.recheck(end)
	return !e.now.Before(end)
}

// limitEnd is the first moment after since at which the clock has passed the time
// that an agent names, such as 3pm or 3:41 PM.
func limitEnd(clock string, since time.Time, otherwise time.Duration) time.Time {
	for _, layout := range []string{"3:04PM", "3PM", "15:04"} {
		if t, err := time.Parse(layout, strings.ToUpper(screen.Squash(clock))); err == nil {
			end := time.Date(since.Year(), since.Month(), since.Day(), t.Hour(), t.Minute()+1, 0, 0, since.Location())
			if end.Before(since) {
				end = end.AddDate(0, 0, 1)
			}
			return end
		}
	}
	return since.Add(otherwise)
}
