package plan

import (
	"time"

	"tmux-ide/schema"
)

// clockResetMark holds the time at which Memory.Settled was first found to be in the future.
const clockResetMark = "clock set back"

// isUnjournaledEnd reports whether t's last attempt has ended since the last end that was journaled.
//
// After the clock is set back, Memory.Settled is in the future and orders nothing. Until the clock reaches it again,
// each end that is later than the reset gets a mark instead. The caller must journal the end if this returns true.
func (p *planner) isUnjournaledEnd(t *schema.Task) bool {
	closed := t.LastAttempt().Closed()
	if !p.Memory.Settled.After(p.now) {
		return !p.Memory.Settled.IsZero() && closed.After(p.Memory.Settled) && !closed.After(p.now)
	}
	reset, err := time.Parse(time.RFC3339Nano, p.mark(clockResetMark))
	if err != nil {
		reset = p.now // trackClockReset records it
	}
	if !closed.After(reset) {
		return false
	}
	key, value := "ended "+t.ID, closed.Format(time.RFC3339Nano)
	if p.mark(key) == value {
		return false
	}
	p.keep(Note{Step: upkeep(t.ID), Marks: marks(key, value)})
	return !closed.After(p.now) // a later one was journaled while the clock was fast
}

// trackClockReset keeps clockResetMark for as long as Memory.Settled is in the future.
func (p *planner) trackClockReset() {
	if p.Memory.Settled.After(p.now) && p.mark(clockResetMark) == "" {
		p.keep(Note{Step: upkeep("clock"), Marks: marks(clockResetMark, p.now.Format(time.RFC3339Nano))})
	}
}
