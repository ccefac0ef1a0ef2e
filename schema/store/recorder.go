package store

import (
	"cmp"
	"sync"
	"time"
)

// gatherTime is how long a verdict waits for others.
const gatherTime = 100 * time.Millisecond

// Recorder writes the verdicts of quick checks together, since each write costs time for
// every verdict in the file.
type Recorder struct {
	store *Store

	mu      sync.Mutex
	pending []MissionOp
	failure error
}

// NewRecorder must be followed by a Flush.
func NewRecorder(s *Store) *Recorder { return &Recorder{store: s} }

// Add has a verdict written in a moment.
func (r *Recorder) Add(verdict MissionOp) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.pending = append(r.pending, verdict); len(r.pending) == 1 {
		time.AfterFunc(gatherTime, func() { _ = r.Flush() }) // the last Flush reports it
	}
}

// Flush writes what is waiting, and returns the first failure so far.
func (r *Recorder) Flush() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.pending) > 0 {
		r.failure, r.pending = cmp.Or(r.failure, r.write()), nil
	}
	return r.failure
}

func (r *Recorder) write() error {
	unlock, err := r.store.lock()
	if err != nil {
		return writeFailure(boardDir, err)
	}
	defer unlock()
	return r.store.newMissionChange(MissionOp{}).assertAll(r.pending)
}
