package observe

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/fsnotify/fsnotify"
)

// Watcher collects the paths that have changed in a set of folders. It watches
// folders and not files, since editors and git replace files.
type Watcher struct {
	events    *fsnotify.Watcher
	allowance *allowance

	mu      sync.Mutex
	changed map[string]bool
	lost    bool
}

// NewWatcher calls wake after each change to a path that matters.
func NewWatcher(matters func(path string) bool, wake func()) (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &Watcher{events: events, allowance: systemAllowance(), changed: map[string]bool{}}
	go w.collect(matters, wake)
	return w, nil
}

func (w *Watcher) collect(matters func(string) bool, wake func()) {
	for {
		select {
		case event, open := <-w.events.Events:
			if !open {
				return
			}
			if !matters(event.Name) {
				continue
			}
			w.mu.Lock()
			w.changed[event.Name] = true
			w.mu.Unlock()
		case _, open := <-w.events.Errors:
			if !open {
				return
			}
			w.mu.Lock()
			w.lost = true
			w.mu.Unlock()
		}
		wake()
	}
}

// Watch adds the folders that exist. It is safe to repeat, and must be repeated
// when a folder has been made anew or may have grown.
func (w *Watcher) Watch(dirs ...string) error {
	var failed error
	for _, dir := range dirs {
		err := w.allowance.take(w, dir)
		if err == nil {
			err = w.events.Add(dir)
		} else {
			w.Unwatch(dir)
		}
		if !errors.Is(err, fs.ErrNotExist) {
			failed = cmp.Or(failed, err)
		}
	}
	return failed
}

// Unwatch removes a folder, whether or not it was watched.
func (w *Watcher) Unwatch(dir string) {
	_ = w.events.Remove(dir)
	w.allowance.release(w, dir)
}

// Changes returns the paths that have changed since the last call. If events
// were lost, anything else may have changed too.
func (w *Watcher) Changes() (paths []string, lost bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	paths, lost = slices.Collect(maps.Keys(w.changed)), w.lost
	clear(w.changed)
	w.lost = false
	return paths, lost
}

// Close stops watching. It does not wait, as Linux takes milliseconds over that.
func (w *Watcher) Close() {
	w.allowance.release(w, "")
	go func() { _ = w.events.Close() }()
}
