package reconcile

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"tmux-ide/reconcile/plan"
	"tmux-ide/reconcile/rpc"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

const (
	// holdTime is how long a follower is kept waiting for a change. A call may take a minute.
	holdTime = 45 * time.Second
	// undrivenPause is how often to look at a project that no loop is watching.
	undrivenPause = 100 * time.Millisecond
)

// Follow shows done the project, less its tasks, each time that it changes, until
// done is satisfied or ctx ends, and returns the last view. If no loop watches the
// project and drive is set, it makes the passes itself.
func Follow(ctx context.Context, root string, drive bool, done func(*View) bool) (*View, error) {
	request := Request{Op: OpFollow}
	var last *View
	for {
		view, err := Do(ctx, root, request)
		if err != nil {
			return last, err
		}
		if last = view; done(view) {
			return view, nil
		}
		if request.Seen = view.Revision; view.Revision != "" {
			continue
		}
		select {
		case <-time.After(undrivenPause):
		case <-ctx.Done():
			return last, ctx.Err()
		}
		if drive {
			if _, err := Do(ctx, root, Request{Op: OpConverge}); err != nil {
				return last, err
			}
		}
	}
}

// Next waits until the loop that watches the project has a view whose Revision is not
// seen, or for most of a minute. Without such a loop, it fails with [rpc.ErrGone].
func Next(ctx context.Context, root, seen string) (*View, error) {
	return rpc.Call[Request, *View](ctx, state.Project(root), Request{Op: OpFollow, Seen: seen})
}

// Glance stands in for Next where no loop watches. It changes nothing. The tasks may be nil.
func Glance(ctx context.Context, root string, tasks *store.Reader) (*View, error) {
	l := newLoop(root)
	if l.link.home == "" {
		l.tasks = tasks
	}
	o, err := l.glance(ctx)
	if err != nil {
		return nil, err
	}
	return l.plannedView(o), nil
}

func (l *Loop) glance(ctx context.Context) (outlook, error) {
	return l.think(ctx, plan.Intent{DryRun: true})
}

// bulletins hands what passes see to followers. They wait in goroutines of their own,
// so a pass costs the same however many there are.
type bulletins struct {
	mu       sync.Mutex
	latest   *bulletin     // nil if nobody was following at the last pass
	replaced chan struct{} // closed when it is
	wanted   time.Time     // until when there may be a follower
}

type bulletin struct {
	began time.Time // the pass
	view  func() *View
}

// publish follows a pass, whose actions have been taken.
func (l *Loop) publish(o outlook, began time.Time) {
	b := &l.bulletins
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.latest = nil; began.After(b.wanted) {
		return
	}
	v := l.plannedView(o)
	v.Actions, v.Drawings, v.Converged = v.Actions[:0], nil, !o.Drifts()
	v.Held = v.Held && !v.Converged
	b.latest = &bulletin{began, sync.OnceValue(func() *View {
		// These come and go by themselves within seconds.
		v.Waiting = slices.DeleteFunc(v.Waiting, func(w plan.Wait) bool { return w.Brief })
		data, _ := json.Marshal(v) // a view always encodes
		v.Revision = state.Digest(string(data))
		return v
	})}
	if b.replaced != nil {
		close(b.replaced)
		b.replaced = nil
	}
}

func (b *bulletins) read() (latest *bulletin, replaced <-chan struct{}) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.wanted = time.Now().Add(2 * holdTime); b.replaced == nil {
		b.replaced = make(chan struct{})
	}
	return b.latest, b.replaced
}

// follow answers OpFollow. A caller who has seen nothing yet gets a pass that began after the call.
func (l *Loop) follow(ctx context.Context, seen string) (*View, error) {
	asked, limit := time.Now(), time.NewTimer(holdTime)
	defer limit.Stop()
	for nudged := false; ; {
		latest, replaced := l.bulletins.read()
		switch {
		case latest != nil && (seen != "" || !latest.began.Before(asked)):
			if view := latest.view(); view.Revision != seen {
				return view, nil
			}
		case !nudged:
			l.nudge()
			nudged = true
		}
		select {
		case <-replaced:
		case <-ctx.Done():
			return nil, rpc.ErrGone
		case <-limit.C:
			if latest == nil {
				return nil, rpc.ErrGone
			}
			return latest.view(), nil
		}
	}
}
