package notify

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"tmux-ide/observe/journal"
	"tmux-ide/schema"
)

// retryDelays come between the tries of one event.
var retryDelays = []time.Duration{time.Second, 4 * time.Second, 15 * time.Second, time.Minute}

const (
	maxRetryAfter = 5 * time.Minute
	// The desktop waits for the rest of a burst, and rests after each notice.
	gatherTime, quietTime = 500 * time.Millisecond, 3 * time.Second
	// Older events are not sent, as after days without a daemon.
	webhookAge, desktopAge = 24 * time.Hour, 10 * time.Minute
	// maxUnsaved is how many unwanted events are passed over before that is written down.
	maxUnsaved = 100
)

// courier serves one outlet.
type courier struct {
	post         *Post
	cancel       context.CancelFunc
	news, afresh chan struct{}

	outlet schema.Outlet
	origin Origin

	seq, saved int64
	env        []string // as last read; the session may end before its last event is sent
	stale      bool
}

// startCourier is called with the lock held.
func (p *Post) startCourier(seq int64) *courier {
	ctx, cancel := context.WithCancel(context.Background())
	c := &courier{post: p, cancel: cancel, news: make(chan struct{}, 1), afresh: make(chan struct{}, 1), seq: seq, saved: seq}
	signal(c.afresh)
	p.running.Go(func() {
		defer cancel()
		for last := false; !last && ctx.Err() == nil; {
			select {
			case <-c.afresh:
				c.stale = true
				if outlet, _ := c.orders(); !outlet.Optional {
					_, _ = c.resolve(ctx) // which notes what is missing
				}
			case <-c.news:
			case <-p.closing:
				last = true
			case <-ctx.Done():
			}
			if !c.catchUp(ctx) {
				return
			}
		}
	})
	return c
}

func (c *courier) orders() (schema.Outlet, Origin) {
	c.post.mu.Lock()
	defer c.post.mu.Unlock()
	return c.outlet, c.origin
}

// catchUp reports false if it was cut short, as the courier is to end.
func (c *courier) catchUp(ctx context.Context) bool {
	outlet, _ := c.orders()
	desktop, maxAge := outlet.Format == schema.FormatDesktop, webhookAge
	if desktop {
		maxAge = desktopAge
		c.pause(ctx, gatherTime, nil)
	}
	events, err := c.post.journal.After(c.seq)
	if err != nil {
		slog.Error("reading the journal", "project", c.post.root, "error", err)
	}
	var batch []journal.Event
	for _, event := range events {
		if event.Seq <= c.seq { // it was read twice, as the journal was rotated
			continue
		}
		outlet, _ = c.orders()
		name, wanted := outlet.Takes(string(event.Type))
		if event.Type = journal.Type(name); wanted && time.Since(event.Timestamp) < maxAge {
			batch = append(batch, event)
		}
		if c.seq = event.Seq; !desktop && len(batch) > 0 {
			if !c.deliver(ctx, batch) {
				return false
			}
			batch = nil
		}
	}
	if len(batch) == 0 {
		c.update(ctx, c.seq-c.saved > maxUnsaved, func(at *cursor) { at.Seq = c.seq })
		return true
	}
	defer c.pause(ctx, quietTime, nil)
	return c.deliver(ctx, batch)
}

// deliver tries until the events have arrived or are given up, and reports false if it was cut short.
func (c *courier) deliver(ctx context.Context, events []journal.Event) bool {
	for try := 0; ; try++ {
		outlet, origin := c.orders()
		route, err := c.resolve(ctx)
		if err == nil {
			err = route.send(ctx, origin.Session, events)
		}
		if ctx.Err() != nil {
			return false
		}
		passing, mayPass := errors.AsType[*passingError](err)
		settled := !mayPass || try == len(retryDelays) || outlet.Format == schema.FormatDesktop
		failed := err != nil && (route != nil || mayPass && !outlet.Optional)
		c.update(ctx, true, func(at *cursor) {
			if settled {
				at.Seq = c.seq
			}
			if err == nil {
				at.Health = Health{}
			} else if failed {
				if at.Failures, at.Cause = at.Failures+1, err.Error(); settled {
					at.Lost += len(events)
				}
			}
		})
		if settled {
			if failed {
				slog.Warn("gave up a notification", "project", c.post.root, "outlet", outlet.Name, "seq", c.seq, "cause", err)
			}
			return true
		}
		if !c.pause(ctx, max(retryDelays[try], min(passing.after, maxRetryAfter)), c.afresh) {
			return false
		}
	}
}

// resolve reads the session's environment for each notice on the desktop, which an attach can change.
func (c *courier) resolve(ctx context.Context) (Route, error) {
	outlet, origin := c.orders()
	if c.env == nil || (c.stale || outlet.Format == schema.FormatDesktop) && !c.closing() {
		if env, err := origin.Environment(ctx); err == nil {
			c.env, c.stale = env, false
		} else if c.env == nil {
			return nil, &passingError{cause: "the session's variables could not be read"}
		}
	}
	route, err := Resolve(outlet, c.env)
	c.update(ctx, false, func(at *cursor) {
		if at.Unusable = ""; err != nil && !outlet.Optional && !errors.Is(err, ErrDeclined) {
			at.Unusable = err.Error()
		}
	})
	return route, err
}

// update changes the cursor, unless the outlet has been removed.
func (c *courier) update(ctx context.Context, save bool, change func(*cursor)) {
	p := c.post
	p.mu.Lock()
	defer p.mu.Unlock()
	if ctx.Err() != nil {
		return
	}
	at := p.cursors[c.outlet.Key]
	was := at.Health
	change(&at)
	if p.cursors[c.outlet.Key] = at; at.Health != was {
		save = true
		c.origin.Wake()
	}
	if save {
		p.dirty, c.saved = true, at.Seq
		_ = p.save() // the next pass tries again, and reports it
	}
}

// pause reports false if the courier is to end.
func (c *courier) pause(ctx context.Context, d time.Duration, afresh <-chan struct{}) bool {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-afresh:
		c.stale = true
	case <-c.post.closing:
		return false
	case <-ctx.Done():
		return false
	}
	return true
}

func (c *courier) closing() bool {
	select {
	case <-c.post.closing:
		return true
	default:
		return false
	}
}
