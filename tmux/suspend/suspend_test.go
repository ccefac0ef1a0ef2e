package suspend

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func atSecond(second int) time.Time { return time.Unix(1_800_000_000+int64(second), 0) }

func TestDeadline(t *testing.T) {
	history := History{Start: atSecond(0), Intervals: []Interval{
		{From: atSecond(100), To: atSecond(200)},
		{From: atSecond(205), To: atSecond(300)},
	}}
	for name, c := range map[string]struct{ start, expected int }{
		"before the loop started":    {start: -500, expected: 10},
		"expired before the first":   {start: 50, expected: 60},
		"across one":                 {start: 92, expected: 202},
		"across both":                {start: 98, expected: 303},
		"started during one":         {start: 250, expected: 310},
		"after all":                  {start: 350, expected: 360},
		"before the clock went back": {start: 4000, expected: 10},
	} {
		actual := history.Deadline(atSecond(c.start), 10*time.Second, atSecond(400))
		if !actual.Equal(atSecond(c.expected)) {
			t.Errorf("%s: got %v, expected %v", name, actual, atSecond(c.expected))
		}
	}
	if actual := history.Deadline(time.Time{}, time.Hour, atSecond(1)); !actual.IsZero() {
		t.Errorf("zero start: got %v", actual)
	}
}

func TestMonitorDetectsGaps(t *testing.T) {
	var m Monitor
	for _, c := range []struct {
		second, maxWait int
		expected        bool
	}{
		{second: 0}, {second: 5, maxWait: 5}, {second: 6},
		{second: 906, maxWait: 5, expected: true}, {second: 907, maxWait: 1},
	} {
		if actual := m.Sample(atSecond(c.second), time.Duration(c.maxWait)*time.Second); actual != c.expected {
			t.Errorf("at second %d: got %v", c.second, actual)
		}
	}
	if actual := m.History().Deadline(atSecond(5), 10*time.Second, atSecond(907)); !actual.Equal(atSecond(915)) {
		t.Errorf("deadline: got %v", actual)
	}

	// Many short delays do not displace the long suspension.
	for i := range 2 * maxIntervals {
		m.Sample(atSecond(910+3*i), 0)
	}
	if intervals := m.History().Intervals; len(intervals) != maxIntervals || !intervals[0].To.Equal(atSecond(906)) {
		t.Errorf("got %d intervals, the first of them %v", len(intervals), intervals[0])
	}

	if !m.Sample(atSecond(-3600), time.Second) || !m.History().Start.Equal(atSecond(-3600)) {
		t.Errorf("after the clock was set back: got %+v", m.History())
	}
}

func TestLateStepDoesNotCount(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		timer := &stepTimer{remaining: time.Second, maxStep: time.Second, timer: new(time.Timer)}
		if timer.finishStep(time.Second, time.Hour) {
			t.Error("a suspension expired the timer")
		}
		timer.stop()
	})
}

func TestWithTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		parent, cancelParent := context.WithCancel(t.Context())
		ctx, cancel := WithTimeout(parent, 90*time.Second)
		defer cancel()
		derived, cancelDerived := context.WithCancel(ctx)
		defer cancelDerived()
		startedAt := time.Now()
		<-derived.Done()
		if elapsed := time.Since(startedAt); elapsed != 90*time.Second {
			t.Errorf("expired after %v", elapsed)
		}
		for _, err := range []error{ctx.Err(), context.Cause(ctx), derived.Err()} {
			if !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("after the timeout: got %v", err)
			}
		}

		ctx, cancel = WithTimeout(parent, time.Hour)
		defer cancel()
		cancelParent()
		if !errors.Is(ctx.Err(), context.Canceled) {
			t.Errorf("after the parent's cancellation: got %v", ctx.Err())
		}
	})
}
