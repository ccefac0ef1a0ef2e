package live

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tmux-ide/observe/journal"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/rpc"
	"tmux-ide/schema/state"
)

// gather is how long file events are left to collect: a save is several, and the loop,
// which has work to do on the same ones, should go first.
const gather = 2 * time.Millisecond

// follower keeps a project current. The view comes from the project's loop, if it has
// one, and the rest from file events.
type follower struct {
	*project
	watch *watch
	heard bool // every folder is watched

	tasksDir, stateDir, socket, journal string

	answers chan answer
	asking  bool // a call is waiting for the loop
	driven  bool // and the last one was answered
}

type answer struct {
	view *reconcile.View
	err  error
}

func (p *project) follow(ctx context.Context, files *files, publish func(Snapshot)) {
	f := &follower{project: p, tasksDir: filepath.Join(p.root, ".tasks"), stateDir: state.Project(p.root), answers: make(chan answer, 1)}
	f.socket, f.journal = state.Socket(f.stateDir), string(journal.Of(p.root))
	f.watch = files.watch(f.matters)
	defer f.watch.close()
	_ = os.MkdirAll(f.stateDir, 0o700) // without it, nothing is heard
	f.resync()
	f.ask(ctx)
	f.hear(ctx, <-f.answers)
	for resynced := time.Now(); ctx.Err() == nil; {
		if snapshot, changed := f.snapshot(); changed {
			publish(snapshot)
		}
		pause := time.Until(resynced.Add(resyncPause))
		if !f.heard || !f.driven && (f.view.Running() || f.err != nil) {
			pause = undrivenPause
		}
		select {
		case a := <-f.answers:
			f.hear(ctx, a)
			f.refresh(ctx) // or the view could be ahead of the board
		case <-f.watch.woken:
			Rest(ctx, gather)
			f.refresh(ctx)
		case <-time.After(pause):
			if !f.heard || time.Since(resynced) >= resyncPause {
				f.resync()
				resynced = time.Now()
			}
			f.ask(ctx)
		case <-ctx.Done():
		}
	}
}

func (f *follower) matters(path string) bool {
	name := filepath.Base(path)
	switch {
	case strings.HasPrefix(path, f.tasksDir+"/"):
		return !strings.HasPrefix(name, ".") // those are files in mid-write
	case filepath.Dir(path) == f.stateDir:
		return path == f.socket || path == f.journal || name == "ledger.jsonl" || name == reconcile.LaunchFile
	}
	return path == f.socket || f.isFolder(path) || filepath.Ext(name) == ".yml" || filepath.Ext(name) == ".yaml"
}

func (f *follower) isFolder(path string) bool {
	return path == f.root || path == f.stateDir || path == f.tasksDir || filepath.Dir(path) == f.tasksDir && filepath.Ext(path) == ""
}

// resync watches before it reads, so that nothing falls in between.
func (f *follower) resync() {
	f.readSource()
	dirs := []string{f.root, f.tasksDir, filepath.Join(f.tasksDir, "tasks"), filepath.Join(f.tasksDir, "goals"), f.stateDir, filepath.Dir(f.socket)}
	if f.file.Path != "" {
		dirs = append(dirs, filepath.Dir(f.file.Path))
	}
	f.heard = f.watch.set(dirs...)
	for _, dir := range []string{f.root, f.stateDir} {
		if _, err := os.Stat(dir); err != nil && !state.Adopted(dir) {
			f.heard = false
		}
	}
	f.readAll()
}

// refresh reads what file events say has changed.
func (f *follower) refresh(ctx context.Context) {
	paths, lost := f.watch.changes()
	if len(paths) == 0 && !lost {
		return
	}
	if lost || slices.ContainsFunc(paths, f.isFolder) {
		f.resync()
	} else {
		f.tasks.Refresh(paths...)
		f.readSource()
		if slices.Contains(paths, f.journal) {
			f.readEvents()
		}
	}
	f.ask(ctx) // a loop may have started, and without one the view is out of date
}

// ask calls the loop, unless a call is waiting for it already.
func (f *follower) ask(ctx context.Context) {
	if f.asking {
		return
	}
	f.asking = true
	go func(seen string, outdated bool) {
		if outdated {
			Rest(ctx, undrivenPause)
		}
		view, err := reconcile.Next(ctx, f.root, seen)
		f.answers <- answer{view, err}
	}(f.view.Revision, f.driven && f.view.Revision == "") // a loop of an older build answers at once
}

func (f *follower) hear(ctx context.Context, a answer) {
	f.asking, f.driven = false, a.err == nil
	if errors.Is(a.err, rpc.ErrGone) {
		f.glance(ctx)
		return
	}
	if f.see(a.view, a.err); f.driven {
		f.ask(ctx)
	}
}
