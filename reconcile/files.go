package reconcile

import (
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"tmux-ide/observe"
	"tmux-ide/reconcile/spool"
)

// failureMemory is how long a failure is remembered after it last happened.
const failureMemory = 10 * time.Minute

// watchFiles has file events wake the loop. Without them it still converges, at
// each resync.
func (l *Loop) watchFiles() {
	if l.watcher != nil {
		return
	}
	tasks, runs := filepath.Join(l.root, ".tasks"), string(l.observer.Runs)
	matters := func(path string) bool {
		if spool.IsRequest(path) {
			l.spooled.Store(true)
			return true
		}
		if l.link.home != "" && filepath.Dir(path) == l.link.home.Outbox() {
			l.nudge()
			return false
		}
		name := filepath.Base(path)
		if strings.HasPrefix(path, tasks+"/") || strings.HasPrefix(path, runs+"/") {
			return !strings.HasPrefix(name, ".") // those are files in mid-write
		}
		return path == l.root || path == tasks || path == runs || name == "ide.yml" || name == "ide.yaml" || path == l.linked.Load()
	}
	var err error
	if l.watcher, err = observe.NewWatcher(matters, l.wake); err != nil {
		slog.Warn("no file events; relying on poll_interval", "project", l.root, "error", err)
	}
	l.resync()
}

// linkedPath is the real path of ide.yml, for the watcher's goroutine.
type linkedPath struct{ path atomic.Pointer[string] }

func (p *linkedPath) Load() string {
	if path := p.path.Load(); path != nil {
		return *path
	}
	return ""
}

func (l *Loop) watchFolders() {
	if l.watcher == nil {
		return
	}
	config := l.source.file.Path
	l.linked.path.Store(&config)
	tasks := filepath.Join(l.root, ".tasks")
	folders := []string{l.root, tasks, filepath.Join(tasks, "tasks"), filepath.Join(tasks, "goals"), string(l.observer.Runs)}
	if l.link.home != "" {
		folders = append(folders, l.link.home.Outbox())
	}
	if config != "" {
		folders = append(folders, filepath.Dir(config))
	}
	err := l.watcher.Watch(folders...)
	if err != nil && !l.deaf {
		slog.Warn("some file events are missing; relying on poll_interval", "project", l.root, "error", err)
	}
	l.deaf = err != nil
}

// refreshFiles reads what file events say has changed.
func (l *Loop) refreshFiles() {
	if l.watcher == nil {
		return
	}
	paths, lost := l.watcher.Changes()
	tasks, runs := filepath.Join(l.root, ".tasks"), string(l.observer.Runs)
	isFolder := func(path string) bool {
		return path == runs || path == tasks || filepath.Dir(path) == tasks && filepath.Ext(path) == ""
	}
	if lost || slices.ContainsFunc(paths, isFolder) {
		l.resync()
		return
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return filepath.Dir(path) == runs || spool.IsRequest(path) })
	if slices.ContainsFunc(paths, func(path string) bool { return !strings.HasPrefix(path, tasks+"/") }) {
		l.readConfig()
	}
	if len(paths) > 0 && l.tasks != nil {
		l.tasks.Refresh(paths...)
	}
}

func (l *Loop) readConfig() {
	if l.source.read(); l.source.file.Path != l.linked.Load() {
		l.watchFolders()
		l.source.read() // it may have changed before it was watched
	}
}

// resync reads every file, trusting no event. Folders are watched before they
// are read, so that nothing falls in between.
func (l *Loop) resync() {
	if _, err := os.Stat(string(l.observer.Runs)); l.lock != nil && err != nil {
		_ = prepareState(l.root) // it was cleared; the next resync tries again
	}
	l.watchFolders()
	l.approvals.BeforeFullRead()
	l.spooled.Store(true)
	l.readConfig()
	if l.tasks != nil {
		l.tasks.Resync()
	}
	for key, failure := range l.failures {
		if time.Since(failure.At) > failureMemory {
			delete(l.failures, key)
		}
	}
}
