// Package sim runs random missions on a fake clock. The planner, package apply and the
// store are the real ones. Only what lies outside them is a model: tmux, the agents, the
// jobs and a person. That model keeps its own account of what has happened, by which
// each plan is judged.
package sim

import (
	"cmp"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
)

// seedsVariable chooses other seeds: one, such as 7, or a range, such as 1000-9999.
const seedsVariable = "TMUX_IDE_TEST_SEEDS"

func TestMissions(t *testing.T) {
	from, to, _ := strings.Cut(cmp.Or(os.Getenv(seedsVariable), defaultSeeds), "-")
	var first, last uint64
	if _, err := fmt.Sscan(from+" "+cmp.Or(to, from), &first, &last); err != nil {
		t.Fatalf("%s: %v", seedsVariable, err)
	}
	t.Setenv("XDG_STATE_HOME", scratch(t))
	collect := debug.SetGCPercent(800) // the heap is tiny, and the garbage is not
	t.Cleanup(func() { debug.SetGCPercent(collect) })
	var lock sync.Mutex
	endings, seen := tally{}, tally{}
	t.Cleanup(func() {
		t.Logf("endings, before a person helps:\n%s\nin how many missions each thing happened:\n%s", endings, seen)
		if !t.Failed() {
			checkSpread(t, endings, seen)
		}
	})
	for seed := first; seed <= last; seed++ {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				w := newWorld(t, seed)
				ending := w.live()
				lock.Lock()
				defer lock.Unlock()
				endings[ending]++
				for what := range w.seen {
					seen[what]++
				}
			})
		})
	}
}

// scratch prefers a folder in memory, since the store waits for the disk at each write.
func scratch(t *testing.T) string {
	dir, err := os.MkdirTemp("/dev/shm", "tmux-ide-sim-")
	if err != nil {
		return t.TempDir()
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}
