package observe

import (
	"fmt"
	"os"
	"runtime"
	"sync"
	"syscall"
)

// allowance shares descriptors out among a process's watched folders. kqueue opens every
// entry of one, so a large board could leave none for tmux, git or the files themselves.
type allowance struct {
	mu   sync.Mutex
	left int
	held map[holding]int
}

type holding struct {
	watcher *Watcher
	dir     string
}

// systemAllowance is half of the process's descriptors, or nil where watches take none.
var systemAllowance = sync.OnceValue(func() *allowance {
	var limit syscall.Rlimit
	if runtime.GOOS == "linux" || syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return nil
	}
	return &allowance{left: int(min(limit.Cur, 1<<20) / 2), held: map[holding]int{}}
})

// take sets a folder's share by what is in it now. One that has outgrown the rest gets none.
func (a *allowance) take(w *Watcher, dir string) error {
	if a == nil {
		return nil
	}
	entries, err := os.ReadDir(dir)
	a.release(w, dir)
	if err != nil {
		return err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	cost := len(entries) + 1
	if cost > a.left {
		return fmt.Errorf("watching %s: %w", dir, syscall.EMFILE)
	}
	a.held[holding{w, dir}], a.left = cost, a.left-cost
	return nil
}

// release gives back the share of one folder or, with no dir, all of a watcher's.
func (a *allowance) release(w *Watcher, dir string) {
	if a == nil {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	for h, cost := range a.held {
		if h.watcher == w && (dir == "" || h.dir == dir) {
			a.left += cost
			delete(a.held, h)
		}
	}
}
