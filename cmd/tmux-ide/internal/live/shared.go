package live

import (
	"context"
	"sync"
)

// Shared is the streams of one kind, by key. The zero value is ready.
type Shared[T any] struct {
	mu   sync.Mutex
	open map[string]*topic[T]
}

type topic[T any] struct {
	readers map[chan T]bool
	latest  *T
	stop    context.CancelFunc
}

// Join adds a reader. The first has produce started, and the last to leave ends it.
func (all *Shared[T]) Join(ctx context.Context, key string, produce func(ctx context.Context, publish func(T))) <-chan T {
	all.mu.Lock()
	defer all.mu.Unlock()
	t := all.open[key]
	if t == nil {
		t = all.start(key, produce)
	}
	reader := make(chan T, 1)
	if t.readers[reader] = true; t.latest != nil {
		reader <- *t.latest
	}
	context.AfterFunc(ctx, func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		close(reader)
		if delete(t.readers, reader); len(t.readers) == 0 {
			t.stop()
			delete(all.open, key)
		}
	})
	return reader
}

func (all *Shared[T]) start(key string, produce func(context.Context, func(T))) *topic[T] {
	if all.open == nil {
		all.open = map[string]*topic[T]{}
	}
	ctx, stop := context.WithCancel(context.Background())
	t := &topic[T]{readers: map[chan T]bool{}, stop: stop}
	all.open[key] = t
	publish := func(value T) {
		all.mu.Lock()
		defer all.mu.Unlock()
		t.latest = &value
		for reader := range t.readers {
			replace(reader, value)
		}
	}
	go func() {
		for Survive(func() { produce(ctx, publish) }) != nil {
			if !Rest(ctx, PanicPause) {
				return
			}
		}
	}()
	return t
}

// replace needs a channel with room for one value, and no other writer at the time.
func replace[T any](ch chan T, value T) {
	select {
	case <-ch:
	default:
	}
	ch <- value
}
