// Package suspend keeps the time in which a process was suspended out of its timeouts.
// A suspension is a stop signal, a frozen container, a system sleep or a wall-clock jump.
//
// WithTimeout and AfterFunc bound one operation. Monitor and History are for timeouts that
// start at a stored timestamp.
package suspend

import (
	"context"
	"errors"
	"sync"
	"time"
)

const (
	// SampleInterval is the longest wait between two readings of the clock while a timeout is pending.
	SampleInterval = time.Second
	// tolerance is the longest delay that is attributed to scheduling, and not to a suspension.
	tolerance = time.Second
)

// AfterFunc calls f in its own goroutine once the process has run for timeout, unless stop is
// called first. It waits in steps, and a step that ends late counts for nothing.
func AfterFunc(timeout time.Duration, f func()) (stop func()) {
	t := &stepTimer{remaining: timeout, maxStep: min(max(timeout/10, 10*time.Millisecond), SampleInterval), expire: f}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.startStep()
	return t.stop
}

type stepTimer struct {
	maxStep time.Duration
	expire  func()

	mu        sync.Mutex
	remaining time.Duration
	timer     *time.Timer // nil once it is stopped
}

// startStep requires that mu is held.
func (t *stepTimer) startStep() {
	step, startedAt := min(t.remaining, t.maxStep), time.Now()
	t.timer = time.AfterFunc(step, func() {
		if t.finishStep(step, Elapsed(startedAt, time.Now())) {
			t.expire()
		}
	})
}

func (t *stepTimer) finishStep(step, elapsed time.Duration) (expired bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.timer == nil {
		return false
	}
	if elapsed <= step+tolerance {
		t.remaining -= step
	}
	if t.remaining <= 0 {
		return true
	}
	t.startStep()
	return false
}

func (t *stepTimer) stop() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.timer != nil {
		t.timer.Stop()
		t.timer = nil
	}
}

// Elapsed returns the time between two readings of time.Now by the monotonic clock or by the
// wall clock, whichever has moved further. The monotonic clock stands still in a system sleep.
func Elapsed(from, to time.Time) time.Duration {
	return max(to.Sub(from), to.Round(0).Sub(from.Round(0)).Abs())
}

// WithTimeout is context.WithTimeout, except that suspended time does not count. The context
// therefore has no Deadline of its own; its Err is context.DeadlineExceeded after the timeout.
func WithTimeout(parent context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	inner, cancel := context.WithCancelCause(parent)
	stop := AfterFunc(timeout, func() { cancel(context.DeadlineExceeded) })
	return timeoutContext{Context: parent, inner: inner}, func() {
		stop()
		cancel(nil)
	}
}

// timeoutContext takes Value and Deadline from the parent. If inner answered Value, derived
// contexts would attach to it directly and report context.Canceled for a timeout.
type timeoutContext struct {
	context.Context
	inner context.Context
}

func (c timeoutContext) Done() <-chan struct{} { return c.inner.Done() }

func (c timeoutContext) Err() error {
	err := c.inner.Err()
	if err != nil && errors.Is(context.Cause(c.inner), context.DeadlineExceeded) {
		return context.DeadlineExceeded
	}
	return err
}

// AfterFunc lets package context propagate the cancellation without a goroutine.
func (c timeoutContext) AfterFunc(f func()) (stop func() bool) { return context.AfterFunc(c.inner, f) }
