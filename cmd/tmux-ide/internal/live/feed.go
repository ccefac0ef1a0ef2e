// Package live tells front ends what there is to show, each time that it changes: the
// projects of a tmux server, and the state of each. It changes nothing.
//
// A stream is a channel that holds the latest value. The first comes at once, a reader
// that falls behind misses only those in between, and the channel is closed when its
// context ends. Values are shared, and must not be changed.
package live

import (
	"context"
	"sync"
	"time"
)

const (
	// undrivenPause is how often to look where no event would tell of a change: at a
	// session that no loop watches, and at folders that cannot be watched.
	undrivenPause = time.Second
	// resyncPause bounds how long a file system that is silent can mislead.
	resyncPause = time.Minute
)

// Feed does the work for each stream once, and only while it has readers. The zero
// Feed is ready, and is safe for concurrent use.
type Feed struct {
	files    files
	lists    Shared[[]Project]
	projects Shared[Snapshot]
	contents Shared[File]
	folders  Shared[Folder]

	once  sync.Once
	stale chan struct{}
}

// Rest reports whether ctx has outlived the pause.
func Rest(ctx context.Context, pause time.Duration) bool {
	select {
	case <-time.After(pause):
		return true
	case <-ctx.Done():
		return false
	}
}
