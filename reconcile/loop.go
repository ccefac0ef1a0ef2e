package reconcile

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"tmux-ide/observe"
	"tmux-ide/reconcile/apply"
	"tmux-ide/reconcile/approval"
	"tmux-ide/reconcile/fleet"
	"tmux-ide/reconcile/job"
	"tmux-ide/reconcile/notify"
	"tmux-ide/reconcile/plan"
	"tmux-ide/reconcile/repo"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
	"tmux-ide/tmux"
	"tmux-ide/tmux/suspend"
)

// Loop reconciles one project with one session. It is for one goroutine.
type Loop struct {
	root   string
	env    []string
	server tmux.Server
	lock   *flock.Flock // nil in a Loop that only looks

	store     *store.Store
	source    *source
	approvals *approval.Store
	link      link
	jobs      job.Pool
	post      *notify.Post
	repo      repo.Observer
	spools    map[string]int64 // that have been looked into, with when their worktrees were made
	spooled   atomic.Bool      // one of them may hold a request
	spawned   spawned
	tasks     *store.Reader // nil until it is first needed
	memory    *apply.Memory
	observer  observe.Observer
	watcher   *observe.Watcher
	linked    linkedPath
	deaf      bool // some folder could not be watched
	failures  map[string]plan.Failure
	repeats   map[string]int // how many passes in a row have applied each step

	client     *tmux.Client
	sessionID  string
	subscribed string           // the window that the client's subscription is on
	session    *observe.Session // as last seen

	bulletins bulletins
	monitor   suspend.Monitor

	rootMonitor rootMonitor
	restarting  bool // the session was stopped with Request.Restart

	redactorCache redactorCache

	woken chan struct{}
	// eventful means that something other than pane output has woken the loop.
	eventful atomic.Bool
	staying  bool // Run has been called
	unswept  bool // processes have started or ended since the last sweep
}

// ErrDriven means that another process holds the project's lock.
var ErrDriven = errors.New("another process is driving this project")

// newLoop reads the project and writes nothing.
func newLoop(root string) *Loop {
	l := &Loop{root: root, env: Environ(), store: store.Open(root), woken: make(chan struct{}, 1), failures: map[string]plan.Failure{}}
	l.server = tmux.NewServer(l.env)
	l.observer.Runs = observe.RunsOf(root)
	l.source, l.memory = newSource(l.store), apply.ReadMemory(root)
	l.approvals, l.jobs.Wake = approval.Open(root, l.wake), l.wake
	l.repo.Root, l.spools = root, map[string]int64{}
	l.post = notify.Read(root)
	l.memory.Secrets = l.loadJournalRedactor
	if home := fleet.HomeOf(root); state.Joined(root) {
		l.link.home, l.link.worker = home, home.Member().Name
	}
	l.spawned.list = state.ReadJSON[[]schema.Spawn](l.spawnedFile())
	return l
}

// Open becomes the driver of the project whose real path is root, or fails with
// ErrDriven.
func Open(root string) (*Loop, error) {
	if err := os.MkdirAll(state.Project(root), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(state.Project(root), "lock"))
	if locked, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, ErrDriven
	}
	l := newLoop(root)
	l.lock, l.repo.Keeps = lock, true
	if err := errors.Join(l.memory.Recover(), prepareState(root)); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	l.recordRoot()
	l.post.Open(l.memory.Seq())
	return l, nil
}

// prepareState makes what panes need in the state folder.
func prepareState(root string) error {
	return errors.Join(os.MkdirAll(string(observe.RunsOf(root)), 0o700), apply.ToolsOf(root).Install())
}

// Await is Open, but waits for the present driver to let go. It calls waiting if
// there is one.
func Await(ctx context.Context, root string, waiting func()) (*Loop, error) {
	for delay := lockRetry; ; delay = min(2*delay, time.Second) {
		if l, err := Open(root); !errors.Is(err, ErrDriven) {
			return l, err
		}
		waiting()
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// Close lets go of the session and the lock. The panes live on.
func (l *Loop) Close() error {
	l.jobs.Stop()
	l.post.Close()
	l.unlink(false)
	l.disconnect()
	if l.watcher != nil {
		l.watcher.Close()
	}
	return l.lock.Close()
}

// Environ is this process's environment, less what marks it as the inhabitant of
// a pane. That must not pass to a server, a session or a daemon that it starts.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return slices.Contains([]string{state.EnvRoot, state.EnvAgent, state.EnvAgentID, state.EnvIncarnation, state.EnvWorktree, state.EnvSpool, "CLAUDECODE"}, name)
	})
}

func (l *Loop) wake() {
	l.eventful.Store(true)
	l.nudge()
}

func (l *Loop) nudge() {
	select {
	case l.woken <- struct{}{}:
	default:
	}
}
