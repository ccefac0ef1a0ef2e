package fleet

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"tmux-ide/schema"
)

// worker is the end that offers agents.
type worker struct {
	*Link
	home    Home
	member  Member
	offered []byte // as the controller has it, less its Seq
	seq     int64
	beaten  time.Time
	sent    map[string]time.Time // petitions, by id
	heard   bool                 // a controller holds the lease
}

// Work opens a worker's end.
func Work(settings Settings, wake func()) (*Link, error) {
	home := HomeOf(settings.Root)
	member := home.Member()
	return open(settings, wake, State{Worker: member.Name, Term: member.Follows}, func(l *Link) role { return &worker{Link: l, home: home, member: member} })
}

// Offer gives the link what the loop has to say, and has it look into the outbox.
func (l *Link) Offer(offer Offer) {
	l.mu.Lock()
	l.offer = offer
	l.mu.Unlock()
	l.kick()
}

// Obeys reports whether an order is from the controller that this worker follows, which it
// changes only for a later one.
func (l *Link) Obeys(term Term) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	follows := l.state.Term
	if term.Epoch > follows.Epoch {
		home := HomeOf(l.Root)
		member := home.Member()
		if member.Follows = term; home.Save(member) != nil {
			return false
		}
		l.state.Term = term
		l.kick()
	}
	return term.ID == l.state.Term.ID
}

func (w *worker) begin(ctx context.Context) (string, error) {
	w.offered, w.beaten, w.sent = nil, time.Time{}, map[string]time.Time{}
	return w.key("orders", w.member.Name), w.checkName(ctx, w.client, w.member)
}

// checkName keeps two workers from sharing one stream of orders.
func (s Settings) checkName(ctx context.Context, client *redis.Client, member Member) error {
	var other Offer
	data, err := client.Get(ctx, s.key("worker", member.Name)).Bytes()
	if json.Unmarshal(data, &other) == nil && other.Token != member.Token {
		return schema.Failf(schema.CodeExists, "the fleet has a worker named %s already; join with another --name", member.Name)
	}
	if errors.Is(err, redis.Nil) {
		return nil
	}
	return err
}

func (w *worker) tend(ctx context.Context) error {
	if time.Since(w.beaten) >= min(time.Second, w.TTL/4) {
		if err := w.beat(ctx); err != nil {
			return err
		}
	}
	if err := w.publish(ctx, false); err != nil { // which settles the agents' names
		return err
	}
	return w.speak(ctx, false)
}

// beat renews the heartbeat, and finds out who is in charge.
func (w *worker) beat(ctx context.Context) error {
	w.beaten = time.Now()
	pipe := w.client.Pipeline()
	renewed := pipe.PExpire(ctx, w.key("worker", w.member.Name), w.TTL)
	holder, lease := pipe.HGetAll(ctx, w.key("controller")), pipe.Exists(ctx, w.key("lease"))
	if _, err := pipe.Exec(ctx); err != nil {
		return err
	}
	if !renewed.Val() {
		w.offered = nil
	}
	var term struct {
		ID    string `redis:"id"`
		Host  string `redis:"host"`
		Epoch int64  `redis:"epoch"`
	}
	err := holder.Scan(&term)
	heard := w.Obeys(Term(term)) && lease.Val() == 1
	if heard != w.heard {
		clear(w.sent) // a controller that was away may have missed them
		w.heard = heard
		w.update(func(s *State) { s.Led = heard })
	}
	return err
}

// speak sends the petitions that wait, and then the offer if it has changed.
func (w *worker) speak(ctx context.Context, leaving bool) error {
	w.mu.Lock()
	offer, follows := w.offer, w.state.Term
	w.mu.Unlock()
	pipe, sent := w.client.TxPipeline(), map[string]time.Time{}
	for _, petition := range w.home.Petitions() {
		if sent[petition.ID] = w.sent[petition.ID]; w.heard && time.Since(sent[petition.ID]) > Resend {
			petition.Worker, petition.To, sent[petition.ID] = w.member.Name, follows.ID, time.Now()
			add(ctx, pipe, w.key("results"), Delivery{Petition: &petition})
		}
	}
	w.sent = sent

	offer.Worker, offer.Token, offer.Follows, offer.Leaving = w.member.Name, w.member.Token, follows, leaving
	offer.Agents = slices.Clone(offer.Agents)
	for i := range offer.Agents {
		var settled bool
		if offer.Agents[i].Name, settled = w.nameOf(offer.Agents[i]); !settled {
			offer.Agents[i].Unfit = "is being named"
		}
	}
	// Until the loop has made a pass, an empty offer would say that it holds nothing.
	if content, _ := json.Marshal(offer); offer.Holding != nil && !bytes.Equal(content, w.offered) { // it always encodes
		w.offered, w.seq = content, max(w.seq+1, time.Now().UnixMicro())
		offer.Seq = w.seq
		data, _ := json.Marshal(offer)
		pipe.Set(ctx, w.key("worker", offer.Worker), data, w.TTL)
		pipe.SAdd(ctx, w.key("workers"), offer.Worker)
		add(ctx, pipe, w.key("results"), Delivery{Offer: &offer})
	}
	_, err := pipe.Exec(ctx)
	return err
}

func (w *worker) farewell(ctx context.Context) {
	if w.checkName(ctx, w.client, w.member) == nil && w.speak(ctx, true) == nil {
		w.client.Del(ctx, w.key("worker", w.member.Name))
	}
}

// Join makes the project a worker under this name, or under the one that it had, or else
// one of the host's. It fails if the settings are wrong or the name is in use, but not if
// Redis is down.
func Join(ctx context.Context, s Settings, name string) (Member, error) {
	home := HomeOf(s.Root)
	member := home.Member().named(name)
	err := s.once(ctx, func(ctx context.Context, client *redis.Client) error { return s.checkName(ctx, client, member) })
	if err := lasting(err); err != nil {
		return member, err
	}
	return member, home.Save(member)
}
