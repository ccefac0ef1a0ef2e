package fleet

import (
	"context"
	"errors"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// Link is one loop's end. Its methods never wait for Redis: goroutines of its own do, and
// wake the loop when there is news.
type Link struct {
	Settings
	client *redis.Client
	wake   func()
	role   role
	kicked chan struct{}
	stop   context.CancelFunc
	ended  sync.WaitGroup

	mu       sync.Mutex
	state    State
	inbox    []Delivery
	outgoing []func(context.Context, redis.Pipeliner)
	board    noticeboard
	lists    []string // to take items from
	offer    Offer    // the latest that the loop has made
}

// role is what differs between the two ends. Its methods are called on one goroutine.
type role interface {
	// begin starts a connection afresh, and names the stream that it reads.
	begin(ctx context.Context) (stream string, err error)
	// tend is called several times a second, and at once when there is something to send.
	tend(ctx context.Context) error
	farewell(ctx context.Context)
}

const tick = 250 * time.Millisecond

func open(settings Settings, wake func(), state State, newRole func(*Link) role) (*Link, error) {
	client, err := settings.connect()
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	l := &Link{Settings: settings, client: client, wake: wake, kicked: make(chan struct{}, 1), stop: stop, state: state}
	l.state.Link, l.state.Trouble, l.role = l, "it is connecting to Redis", newRole(l)
	l.state.TTL = settings.TTL
	l.ended.Go(func() {
		for delay := tick / 8; ctx.Err() == nil; delay = min(2*delay, time.Second) {
			began := time.Now()
			err := l.connection(ctx)
			if time.Since(began) > time.Second {
				delay = tick / 8
			}
			l.fail(err)
			select {
			case <-time.After(delay):
			case <-ctx.Done():
			}
		}
	})
	return l, nil
}

// connection runs until anything goes wrong. An emptied Redis shows as a missing group.
func (l *Link) connection(ctx context.Context) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	stream, err := l.role.begin(ctx)
	if err != nil {
		return err
	}
	if err := l.client.XGroupCreateMkStream(ctx, stream, group, "0").Err(); err != nil && !strings.HasPrefix(err.Error(), "BUSYGROUP") {
		return err
	}
	l.update(func(s *State) { s.Trouble, s.Deposed, s.Sent, s.Settled = "", false, nil, time.Now().Add(l.TTL) })
	l.board.repost()
	go func() { end(l.listen(ctx, stream)) }()
	ticker := time.NewTicker(min(tick, max(l.TTL/4, 10*time.Millisecond)))
	defer ticker.Stop()
	for timed := true; ; {
		if err := l.flush(ctx); err != nil {
			return err
		}
		if err := l.role.tend(ctx); err != nil {
			return err
		}
		if err := l.publish(ctx, timed); err != nil {
			return err
		}
		select {
		case <-ticker.C:
			timed = true
		case <-l.kicked:
			timed = false
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (l *Link) fail(err error) {
	trouble := "Redis cannot be used: " + err.Error()
	refusal, deposed := errors.AsType[deposal](err)
	if deposed {
		trouble = refusal.Error()
	} else if failure := lasting(err); failure != nil {
		trouble = failure.Error()
	}
	l.mu.Lock()
	l.outgoing = nil // each side says again what it lacks
	changed := l.state.Trouble != trouble
	l.state.Trouble, l.state.Deposed = trouble, deposed || l.state.Deposed
	l.mu.Unlock()
	if changed {
		l.wake()
	}
}

// update changes the state, in which maps are replaced and never changed, and wakes the loop.
func (l *Link) update(change func(*State)) {
	l.mu.Lock()
	change(&l.state)
	l.mu.Unlock()
	l.wake()
}

// State is safe to keep.
func (l *Link) State() State {
	l.mu.Lock()
	defer l.mu.Unlock()
	state := l.state
	state.Sent = maps.Clone(state.Sent)
	return state
}

func (l *Link) queue(commands func(context.Context, redis.Pipeliner)) {
	l.mu.Lock()
	l.outgoing = append(l.outgoing, commands)
	l.mu.Unlock()
	l.kick()
}

func (l *Link) kick() {
	select {
	case l.kicked <- struct{}{}:
	default:
	}
}

func (l *Link) flush(ctx context.Context) error {
	l.mu.Lock()
	outgoing := l.outgoing
	l.outgoing = nil
	l.mu.Unlock()
	pipe := l.client.Pipeline()
	for _, commands := range outgoing {
		commands(ctx, pipe)
	}
	_, err := pipe.Exec(ctx)
	return err
}

// Close ends the link. With farewell, the others are told not to wait for this end.
func (l *Link) Close(farewell bool) {
	l.stop()
	l.ended.Wait()
	if farewell {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = l.flush(ctx) // what cannot be said now expires
		l.role.farewell(ctx)
		l.withdraw(ctx)
	}
	_ = l.client.Close() // there is nothing left to lose
}
