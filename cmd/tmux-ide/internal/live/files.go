package live

import (
	"path/filepath"
	"slices"
	"sync"

	"tmux-ide/observe"
)

// files shares one watcher among a feed's streams, as Linux gives a user only 128.
type files struct {
	mu      sync.Mutex
	watcher *observe.Watcher // nil while there is no watch, or if none can be had
	watches map[*watch]bool
}

// watch is one stream's interest in some folders.
type watch struct {
	files *files
	woken chan struct{}

	// These are under the lock of files.
	matters func(path string) bool
	dirs    map[string]bool
	changed []string
	lost    bool
}

// maxChanged is how many events are kept before they count as lost.
const maxChanged = 4096

func (f *files) watch(matters func(path string) bool) *watch {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.watches == nil {
		f.watches = map[*watch]bool{}
	}
	w := &watch{files: f, matters: matters, woken: make(chan struct{}, 1)}
	f.watches[w] = true
	return w
}

func (f *files) route() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.watcher == nil {
		return
	}
	paths, lost := f.watcher.Changes()
	for w := range f.watches {
		before := len(w.changed)
		for _, path := range paths {
			if (w.dirs[filepath.Dir(path)] || w.dirs[path]) && w.matters(path) {
				w.changed = append(w.changed, path)
			}
		}
		if lost || len(w.changed) > maxChanged {
			w.changed, w.lost = nil, true
		}
		if w.lost || len(w.changed) > before {
			replace(w.woken, struct{}{})
		}
	}
}

// set replaces the folders, and reports whether all that exist are heard. It must be
// repeated when one has been made anew.
func (w *watch) set(dirs ...string) (heard bool) {
	f := w.files
	f.mu.Lock()
	defer f.mu.Unlock()
	before := w.dirs
	w.dirs = map[string]bool{}
	for _, dir := range dirs {
		w.dirs[dir] = true
	}
	if f.watcher == nil {
		var err error
		if f.watcher, err = observe.NewWatcher(func(string) bool { return true }, f.route); err != nil {
			return false
		}
	}
	f.release(before)
	return f.watcher.Watch(dirs...) == nil
}

// extend is set for folders that were read before they were watched. If one is new, the
// watch is woken, so that it is read again.
func (w *watch) extend(dirs ...string) (heard bool) {
	w.files.mu.Lock()
	if slices.ContainsFunc(dirs, func(dir string) bool { return !w.dirs[dir] }) {
		replace(w.woken, struct{}{})
	}
	w.files.mu.Unlock()
	return w.set(dirs...)
}

// narrow replaces the test of which paths matter.
func (w *watch) narrow(matters func(path string) bool) {
	w.files.mu.Lock()
	defer w.files.mu.Unlock()
	w.matters = matters
}

// release stops watching those of dirs that no watch has.
func (f *files) release(dirs map[string]bool) {
	for dir := range dirs {
		wanted := false
		for w := range f.watches {
			wanted = wanted || w.dirs[dir]
		}
		if !wanted {
			f.watcher.Unwatch(dir)
		}
	}
}

// changes returns the paths since the last call. If events were lost, anything may have changed.
func (w *watch) changes() (paths []string, lost bool) {
	w.files.mu.Lock()
	defer w.files.mu.Unlock()
	paths, lost = w.changed, w.lost
	w.changed, w.lost = nil, false
	slices.Sort(paths)
	return slices.Compact(paths), lost
}

func (w *watch) close() {
	f := w.files
	f.mu.Lock()
	defer f.mu.Unlock()
	switch delete(f.watches, w); {
	case f.watcher == nil:
	case len(f.watches) == 0:
		f.watcher.Close()
		f.watcher = nil
	default:
		f.release(w.dirs)
	}
}
