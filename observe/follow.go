package observe

import (
	"context"
	"os"
	"time"
)

// followResync is how often Follow looks without being told to.
const followResync = time.Second

// Follow calls check at once and then whenever something in a state folder
// changes, until check is done or fails. When ctx ends it calls check a last time.
func Follow(ctx context.Context, dir string, check func() (done bool, err error)) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	changed := make(chan struct{}, 1)
	// Without file events, the resync has to do.
	if watcher, err := NewWatcher(func(string) bool { return true }, func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	}); err == nil {
		defer watcher.Close()
		_ = watcher.Watch(dir)
	}
	resync := time.NewTicker(followResync)
	defer resync.Stop()
	for {
		ended := ctx.Err() != nil
		if done, err := check(); done || ended || err != nil {
			return err
		}
		select {
		case <-changed:
		case <-resync.C:
		case <-ctx.Done():
		}
	}
}
