// Package daemon runs the loops of all the projects on one tmux server.
//
// It keeps no list of its own: the projects are the sessions that are marked as
// watched, so it picks up where it was however it was stopped. A few lines of
// sh supervise it.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"tmux-ide/cmd/tmux-ide/internal/api"
	"tmux-ide/observe"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/rpc"
	"tmux-ide/schema/redact"
	"tmux-ide/schema/state"
	"tmux-ide/tmux"
)

// ErrOutdated means that the daemon should be started again: its program has been
// replaced, or its socket removed.
var ErrOutdated = errors.New("the daemon is out of date")

// checkInterval is how often the daemon sees to its own affairs.
const checkInterval = 2 * time.Second

// Dir is the state folder of the daemon for this environment's tmux server.
func Dir() string {
	return filepath.Join(state.Home(), "servers", state.Digest(tmux.NewServer(os.Environ()).Socket()))
}

// LogFile is where the daemon writes what goes wrong.
func LogFile() string { return filepath.Join(Dir(), "daemon.log") }

type request struct {
	Op   string `json:"op"`
	Wish *Wish  `json:"wish,omitempty"` // of opDashboard, which without one closes it
}

const (
	opStatus    = "status"
	opAdopt     = "adopt"
	opStop      = "stop"
	opDashboard = "dashboard"
)

// Status describes the daemon.
type Status struct {
	Running  bool     `json:"running"`
	PID      *int     `json:"pid"`
	Projects []string `json:"projects"`
	Port     int      `json:"port,omitempty"` // of the dashboard, while it is served
	Build    string   `json:"build,omitempty"`
	Opening  Opening  `json:"opening,omitzero"` // only in the answer to opDashboard

	Goroutines int    `json:"goroutines,omitempty"`
	Heap       uint64 `json:"heapBytes,omitempty"` // in use at the last collection
}

type daemon struct {
	build, version string
	stop           context.CancelCauseFunc

	mu        sync.Mutex
	projects  map[string]bool
	dashboard *api.Server
	loops     sync.WaitGroup
}

// Run serves until it is stopped. after is the supervisor's word for what came
// before: after a crash, the daemon stays only if it has a project or the dashboard to look after.
func Run(ctx context.Context, after, version string) error {
	ctx, release := signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGINT)
	defer release()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var secrets redact.Source = func() *redact.Redactor { return new(redact.Redactor).WithEnvironment(os.Environ()) }
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{ReplaceAttr: secrets.ReplaceAttr})))
	dir := Dir()
	lock := flock.New(filepath.Join(dir, "lock"))
	if locked, err := lock.TryLock(); errors.Is(err, os.ErrNotExist) || err == nil && !locked {
		return nil // the state folder was removed, or two commands started a daemon at once
	} else if err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()

	d := &daemon{build: build(), version: version, stop: stop, projects: map[string]bool{}}
	defer d.loops.Wait()
	if _, err := d.serveDashboard(keptWish()); err != nil {
		slog.Error("serving the dashboard", "error", err)
	}
	defer func() { _, _ = d.serveDashboard(nil) }() // closing cannot fail
	listener, err := rpc.Listen(dir, func(r request) (Status, error) { return d.serve(ctx, r) })
	if err != nil {
		return err
	}
	defer listener.Close()
	if after == "launch" {
		announce()
	}
	slog.Info("started", "pid", os.Getpid())
	adoptErr := d.adopt(ctx)
	if status := d.status(); after == "crash" && adoptErr == nil && len(status.Projects) == 0 && status.Port == 0 {
		return nil
	}
	d.mind(ctx, dir, adoptErr)
	slog.Info("stopping", "pid", os.Getpid(), "cause", context.Cause(ctx))
	if cause := context.Cause(ctx); errors.Is(cause, ErrOutdated) {
		return cause
	}
	return nil
}

// mind waits for the end, and meanwhile checks that the daemon is still wanted.
func (d *daemon) mind(ctx context.Context, dir string, adoptErr error) {
	ticker := time.NewTicker(checkInterval)
	defer ticker.Stop()
	for settled := false; ; settled = true {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if _, err := os.Stat(dir); err != nil {
			d.stop(err)
		} else if _, err := os.Stat(state.Socket(dir)); err != nil || d.replaced() {
			d.stop(ErrOutdated)
		} else if adoptErr != nil {
			adoptErr = d.adopt(ctx)
		}
		if !settled {
			debug.FreeOSMemory() // what reading the projects for the first time took
		}
	}
}

// replaced reports whether another program now stands where this one did. One
// that is still being written does not count.
func (d *daemon) replaced() bool {
	info, err := os.Stat(os.Args[0])
	return err == nil && time.Since(info.ModTime()).Abs() > time.Second && identify(info) != d.build
}

func (d *daemon) serve(ctx context.Context, r request) (Status, error) {
	var err error
	var opening Opening
	switch {
	case ctx.Err() != nil:
		err = rpc.ErrGone
	case r.Op == opAdopt:
		err = d.adopt(ctx)
	case r.Op == opDashboard:
		opening, err = d.serveDashboard(r.Wish)
	case r.Op == opStop:
		d.stop(errors.New("asked to stop"))
	}
	status := d.status()
	status.Opening = opening
	return status, err
}

func (d *daemon) status() Status {
	d.mu.Lock()
	defer d.mu.Unlock()
	pid := os.Getpid()
	status := Status{Running: true, PID: &pid, Projects: append([]string{}, slices.Sorted(maps.Keys(d.projects))...), Build: d.build}
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(heap)
	status.Goroutines, status.Heap = runtime.NumGoroutine(), heap[0].Value.Uint64()
	if d.dashboard != nil {
		status.Port = d.dashboard.Port
	}
	return status
}

// adopt starts a loop for each watched session that has none, and returns once
// they all listen.
func (d *daemon) adopt(ctx context.Context) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	sessions, err := observe.Sessions(ctx, tmux.NewServer(os.Environ()))
	for _, session := range sessions {
		if !session.Watched || session.Record.Root == "" || d.projects[session.Record.Root] {
			continue
		}
		root, moveErr := reconcile.FollowMove(ctx, session.Record.Root)
		err = errors.Join(err, moveErr)
		if moveErr != nil || d.projects[root] {
			continue
		}
		d.projects[root] = true
		ready := make(chan struct{})
		d.loops.Go(func() { d.drive(ctx, root, sync.OnceFunc(func() { close(ready) })) })
		<-ready
	}
	if err != nil {
		slog.Error("adopting sessions", "error", err)
	}
	return err
}

// drive runs one project's loop. Where something else holds the project, such as
// reconcile --watch, it waits its turn.
func (d *daemon) drive(ctx context.Context, root string, ready func()) {
	loop, err := reconcile.Await(ctx, root, ready)
	if err == nil {
		err = errors.Join(loop.Run(ctx, ready), loop.Close())
	}
	ready()
	d.mu.Lock()
	delete(d.projects, root)
	d.mu.Unlock()
	if err != nil && ctx.Err() == nil {
		slog.Error("loop ended", "project", root, "error", err)
	} else if ctx.Err() == nil {
		_ = d.adopt(ctx) // the project may have been moved, or launched again while its loop was ending
	}
}

// build tells one copy of the program from another.
func build() string {
	program, _ := os.Executable() // without it, all builds look alike
	info, err := os.Stat(program)
	if err != nil {
		return ""
	}
	return identify(info)
}

func identify(program os.FileInfo) string {
	return fmt.Sprintf("%d-%d", program.Size(), program.ModTime().UnixNano())
}
