package fleet

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"tmux-ide/tmux/suspend"
)

// controller is the end that holds .tasks.
type controller struct {
	*Link
	called time.Time // the roll
	polled time.Time // the queues
}

// Control opens the controller's end.
func Control(settings Settings, wake func()) (*Link, error) {
	return open(settings, wake, State{}, func(l *Link) role { return &controller{Link: l} })
}

func (c *controller) begin(ctx context.Context) (string, error) {
	c.update(func(s *State) { s.Settled, s.Items = time.Now().Add(c.TTL), nil })
	return c.key("results"), c.callRoll(ctx)
}

func (c *controller) tend(ctx context.Context) error {
	if time.Since(c.called) >= min(time.Second, c.TTL/4) {
		if err := c.callRoll(ctx); err != nil {
			return err
		}
	}
	return c.takeItems(ctx)
}

// callRoll renews the lease, and sees whose heartbeats have expired.
func (c *controller) callRoll(ctx context.Context) error {
	previous := c.called
	c.called = time.Now()
	term, err := c.lead(ctx, c.client, false, 0)
	if err != nil {
		return err
	}
	known := c.State()
	if term != known.Term {
		// Redis has forgotten us, and so the workers too.
		c.update(func(s *State) { s.Term, s.Sent, s.Settled = term, nil, time.Now().Add(c.TTL) })
		known = c.State()
	}
	names, err := c.client.SMembers(ctx, c.key("workers")).Result()
	if err != nil {
		return err
	}
	names = slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(names, maps.Keys(known.Workers)))))
	pipe := c.client.Pipeline()
	beats := make([]*redis.IntCmd, len(names))
	for i, name := range names {
		beats[i] = pipe.Exists(ctx, c.key("worker", name))
	}
	if _, err := pipe.Exec(ctx); err != nil {
		return err
	}
	// Redis expires heartbeats by its own clock. After a gap this long, workers that were suspended
	// with us have lost theirs, and get another TTL to renew them.
	if now := time.Now(); suspend.Elapsed(previous, now) > c.TTL*2/3 {
		c.update(func(s *State) { s.Settled = now.Add(c.TTL) })
		known.Settled = now.Add(c.TTL)
	}
	rolledAt := c.called // and not the present time, which a suspension from here on would advance
	for i, name := range names {
		worker := known.Workers[name]
		switch present := beats[i].Val() == 1; {
		case present && !worker.Present:
			err = errors.Join(err, c.greet(ctx, name))
		case !present && rolledAt.After(known.Settled):
			c.forget(name, worker.Offer)
		case !present && worker.Present:
			c.hear(worker.Offer, false)
		}
	}
	return err
}

// greet reads the offer of a worker whose changes we have missed.
func (c *controller) greet(ctx context.Context, name string) error {
	data, err := c.client.Get(ctx, c.key("worker", name)).Bytes()
	var offer Offer
	if json.Unmarshal(data, &offer) == nil && offer.Worker == name {
		c.hear(&offer, true)
	}
	if errors.Is(err, redis.Nil) {
		return nil
	}
	return err
}

func (l *Link) hear(offer *Offer, present bool) {
	l.update(func(s *State) {
		if known := s.Workers[offer.Worker]; known.Offer != nil && known.Token == offer.Token && known.Seq > offer.Seq {
			offer = known.Offer
		}
		workers := map[string]Worker{}
		maps.Copy(workers, s.Workers)
		workers[offer.Worker] = Worker{offer, present && !offer.Leaving}
		s.Workers = workers
	})
}

// forget spares a worker that has spoken since its heartbeat was missed.
func (c *controller) forget(name string, last *Offer) {
	c.update(func(s *State) {
		if s.Workers[name].Offer == last {
			s.Workers = maps.Clone(s.Workers)
			delete(s.Workers, name)
		}
	})
	c.queue(func(ctx context.Context, pipe redis.Pipeliner) {
		pipe.SRem(ctx, c.key("workers"), name)
		pipe.Del(ctx, c.key("orders", name)) // which has it start afresh, should it be there after all
	})
}

func (c *controller) farewell(ctx context.Context) {
	if state := c.State(); !state.Deposed && c.client.Get(ctx, c.key("lease")).Val() == state.Term.ID {
		c.client.Del(ctx, c.key("lease"))
	}
}

// Send gives a worker an order. With a key, that is listed in State.Sent for a while.
func (l *Link) Send(worker, key string, order Order) {
	l.mu.Lock()
	if order.Term = l.state.Term; key != "" {
		if l.state.Sent == nil {
			l.state.Sent = map[string]time.Time{}
		}
		maps.DeleteFunc(l.state.Sent, func(_ string, at time.Time) bool { return time.Since(at) > Resend })
		l.state.Sent[key] = time.Now()
	}
	l.mu.Unlock()
	l.queue(func(ctx context.Context, pipe redis.Pipeliner) {
		add(ctx, pipe, l.key("orders", worker), Delivery{Order: &order})
	})
}
