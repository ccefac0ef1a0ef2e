package reconcile

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"tmux-ide/reconcile/plan"
	"tmux-ide/reconcile/rpc"
	"tmux-ide/schema/state"
	"tmux-ide/tmux/suspend"
)

const (
	defaultResync = 5 * time.Second
	// retryPass is how soon a pass that could not read tmux is tried again.
	retryPass = 250 * time.Millisecond
	// maxConverge bounds how long a command waits for panes to end and restart.
	maxConverge = 15 * time.Second
)

// call is a request from another process, on its way to the loop's goroutine.
type call struct {
	request Request
	reply   chan<- reply
}

type reply struct {
	view *View
	err  error
}

// Run keeps the project converged until its session ends or ctx does, and
// answers the requests of other processes. It calls ready once it listens.
func (l *Loop) Run(ctx context.Context, ready func()) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	calls := make(chan call)
	listener, err := rpc.Listen(state.Project(l.root), func(request Request) (*View, error) {
		if request.Op == OpFollow {
			return l.follow(ctx, request.Seen)
		}
		replies := make(chan reply, 1)
		select {
		case calls <- call{request, replies}:
			r := <-replies
			return r.view, r.err
		case <-ctx.Done():
			return nil, rpc.ErrGone
		}
	})
	if err != nil {
		return err
	}
	defer func() { cancel(); listener.Close() }()
	l.staying = true
	l.watchFiles()
	// What the caller does next must not meet our client while it connects. The
	// first pass reports a failure.
	_, _, _ = l.observeSession(ctx, time.Now())
	ready()

	resync, lastErr := time.Now().Add(l.resyncInterval()), ""
	for {
		began := time.Now()
		o, _, err := l.pass(ctx, plan.Intent{})
		if errors.Is(err, errNoSession) || errors.Is(err, errMoved) || ctx.Err() != nil {
			return nil
		}
		if err != nil && err.Error() != lastErr {
			lastErr = err.Error()
			slog.Error("pass failed", "project", l.root, "error", err)
		}
		if sooner := time.Now().Add(l.resyncInterval()); sooner.Before(resync) {
			resync = sooner
		}
		due := time.Now().Add(retryPass)
		if o.Plan != nil {
			due = l.due(o, resync)
			l.publish(o, began)
		}
		if c, called := l.sleep(ctx, due, o.Plan != nil && !o.Wake.IsZero(), calls); called {
			view, err := l.serve(ctx, c.request)
			c.reply <- reply{view, err}
		}
		if !time.Now().Before(resync) {
			l.sweep(ctx)
			l.resync()
			resync = time.Now().Add(l.resyncInterval())
		}
	}
}

// sweep needs a session that was seen after the last pane was started.
func (l *Loop) sweep(ctx context.Context) {
	if l.client == nil || !l.unswept {
		return
	}
	if session, _, err := l.observer.Look(ctx, l.client, l.sessionID, time.Now()); err == nil {
		l.observer.Runs.Sweep(session)
		l.unswept = false
	}
}

func (l *Loop) resyncInterval() time.Duration {
	if l.source.config == nil {
		return defaultResync
	}
	return l.source.config.Orchestrator.PollInterval.Duration()
}

// sampleClock returns the time, and records a suspension if there is a gap since the last reading.
func (l *Loop) sampleClock() time.Time {
	now := time.Now()
	l.monitor.Sample(now, 0)
	return now
}

// sleep waits for a wake-up, a call, the time until or the end of a suspension. If timeoutPending
// is set, it reads the clock often enough to detect a suspension that is shorter than the wait.
func (l *Loop) sleep(ctx context.Context, until time.Time, timeoutPending bool, calls <-chan call) (c call, called bool) {
	remaining := until.Sub(l.sampleClock())
	for {
		step := max(remaining, 0)
		if timeoutPending {
			step = min(step, suspend.SampleInterval)
		}
		interrupted := true
		select {
		case c = <-calls:
			called = true
		case <-l.woken:
		case <-ctx.Done():
		case <-time.After(step):
			interrupted = false
		}
		now := time.Now()
		resumed := l.monitor.Sample(now, step)
		remaining = until.Sub(now)
		if interrupted || resumed || remaining <= 0 {
			return c, called
		}
	}
}

// converge makes passes until the workspace has stopped changing, and returns
// the last outlook with every step taken on the way.
func (l *Loop) converge(ctx context.Context, intent plan.Intent) (outlook, []plan.Step, error) {
	var all []plan.Step
	var drawings []plan.Drawing
	startedAt := time.Now()
	for {
		o, taken, err := l.pass(ctx, intent)
		if err != nil {
			return o, all, err
		}
		intent.Restart, intent.Type = "", plan.Message{} // these are for one pass
		for _, step := range taken {
			if !slices.ContainsFunc(all, func(s plan.Step) bool { return s.Key() == step.Key() }) {
				all = append(all, step)
			}
		}
		drawings = append(drawings, o.Drawings...)
		reshaping := slices.ContainsFunc(o.Actions, func(a plan.Action) bool { return a.Summary().Kind.Reshapes() })
		// With no loop to leave them to, reconcile sees jobs and the mission's steps through.
		running := slices.ContainsFunc(o.Wanted, func(key string) bool { job := o.observed.Jobs[key]; return !job.Done && job.Tries == 0 })
		seesThrough := !l.staying && !intent.Passing && !reshaping && (running && !o.observed.Session.Paused || len(taken) > 0)
		if seesThrough {
			startedAt = time.Now()
		}
		now := l.sampleClock()
		deadline := l.monitor.History().Deadline(startedAt, maxConverge, now)
		if !reshaping && !seesThrough && !slices.ContainsFunc(o.Waiting, func(w plan.Wait) bool { return w.Brief }) || now.After(deadline) {
			o.Drawings = drawings
			return o, all, ctx.Err()
		}
		if !reshaping {
			l.watchFiles()
			l.sleep(ctx, l.due(o, deadline), true, nil)
		}
	}
}
