// Package notify takes events from a project's journal to the desktop and to webhooks.
//
// Each outlet has a courier of its own beside the loop, and a place in the journal that is
// kept in the state folder. So events arrive in order, a slow outlet delays no other, and a
// restart repeats at most the event that was on its way. No error names an address or a secret.
package notify

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"tmux-ide/observe/journal"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
)

// Health is how deliveries to an outlet have gone since the last that arrived.
type Health struct {
	Failures int    `json:"failures,omitempty"` // tries
	Lost     int    `json:"lost,omitempty"`     // events that were given up
	Cause    string `json:"cause,omitempty"`    // of the last failure
	// Unusable says what is missing for it to be tried at all.
	Unusable string `json:"unusable,omitempty"`
}

// cursor is how far an outlet has come.
type cursor struct {
	Seq int64 `json:"seq"` // of the last event that has been dealt with
	Health
}

// Origin is what couriers need of a loop.
type Origin struct {
	Session     string
	Environment func(context.Context) ([]string, error)
	Wake        func() // called when a Health changes
}

// Post is one project's outlets. Its methods are for the loop's goroutine.
type Post struct {
	root     string
	journal  journal.Journal
	seq      int64 // the journal's newest, when we were last told
	couriers map[string]*courier
	running  sync.WaitGroup
	closing  chan struct{}

	mu      sync.Mutex // also guards each courier's outlet and origin
	cursors map[string]cursor
	dirty   bool
}

func (p *Post) path() string { return filepath.Join(state.Project(p.root), "outlets.json") }

// Read writes nothing.
func Read(root string) *Post {
	p := &Post{root: root, journal: journal.Of(root), couriers: map[string]*courier{}, closing: make(chan struct{})}
	if p.cursors = state.ReadJSON[map[string]cursor](p.path()); p.cursors == nil {
		p.cursors = map[string]cursor{}
	}
	return p
}

// Open is for the project's driver, whose journal ends at seq.
func (p *Post) Open(seq int64) {
	p.seq = seq
	for key, c := range p.cursors {
		if c.Seq > seq { // the journal was removed
			p.cursors[key], p.dirty = cursor{Seq: seq}, true
		}
	}
}

// Health is by the key of an outlet.
func (p *Post) Health() map[string]Health {
	p.mu.Lock()
	defer p.mu.Unlock()
	health := map[string]Health{}
	for key, c := range p.cursors {
		health[key] = c.Health
	}
	return health
}

// Keep makes these the outlets, now that the journal ends at seq. A new one gets only the events
// since the last call. Without an origin, they are left for a later driver.
func (p *Post) Keep(outlets []schema.Outlet, seq int64, origin *Origin) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.cursors, func(key string, _ cursor) bool {
		if slices.ContainsFunc(outlets, func(o schema.Outlet) bool { return o.Key == key }) {
			return false
		}
		if c := p.couriers[key]; c != nil {
			c.cancel()
			delete(p.couriers, key)
		}
		p.dirty = true
		return true
	})
	for _, outlet := range outlets {
		if _, known := p.cursors[outlet.Key]; !known {
			p.cursors[outlet.Key], p.dirty = cursor{Seq: p.seq}, true
		}
		if origin != nil {
			p.employ(outlet, *origin, seq > p.seq)
		}
	}
	p.seq = seq
	return p.save()
}

func (p *Post) employ(outlet schema.Outlet, origin Origin, news bool) {
	c := p.couriers[outlet.Key]
	switch {
	case c == nil:
		c = p.startCourier(p.cursors[outlet.Key].Seq)
		p.couriers[outlet.Key] = c
	case c.outlet.Secret != outlet.Secret || c.outlet.Optional != outlet.Optional:
		signal(c.afresh)
	case news:
		signal(c.news)
	}
	c.outlet, c.origin = outlet, origin
}

// Retry forgets the failures, and has each courier look at its variables and try at once.
func (p *Post) Retry() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for key, c := range p.cursors {
		if c.Health != (Health{}) {
			p.cursors[key], p.dirty = cursor{Seq: c.Seq}, true
		}
	}
	for _, c := range p.couriers {
		signal(c.afresh)
	}
}

// closeTime is how long the last events, such as the end of the session, may hold the project.
const closeTime = 2 * time.Second

// Close leaves what cannot be delivered at once to the next driver.
func (p *Post) Close() {
	if len(p.couriers) == 0 {
		return
	}
	close(p.closing)
	cancel := func() {
		for _, c := range p.couriers {
			c.cancel()
		}
	}
	defer time.AfterFunc(closeTime, cancel).Stop()
	p.running.Wait()
	p.dirty = true
	_ = p.save() // it is behind only by events that nobody wanted
}

func (p *Post) save() error {
	if !p.dirty {
		return nil
	}
	err := state.WriteJSON(p.path(), p.cursors)
	p.dirty = err != nil
	return err
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
