package reconcile

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"tmux-ide/observe"
	"tmux-ide/reconcile/plan"
	"tmux-ide/reconcile/rpc"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/tmux"
)

// Request asks something of a project's loop.
type Request struct {
	Op     Op          `json:"op"`
	Intent plan.Intent `json:"intent"`
	// Create lets OpConverge start the session.
	Create bool `json:"create,omitempty"`
	// Watched has OpConverge mark the session as one for the daemon.
	Watched bool `json:"watched,omitempty"`
	// Restart tells OpStop that a launch follows, so the agents' conversations are retained.
	Restart bool `json:"restart,omitempty"`
	// Target names the pane of OpSend, OpRestartAgent and OpDespawn.
	Target  string       `json:"target,omitempty"`
	Message plan.Message `json:"message,omitzero"`
	Spawn   schema.Spawn `json:"spawn,omitzero"`
	// Seen has OpFollow wait for a view with another Revision.
	Seen string `json:"seen,omitempty"`
	// Reserved, if set, spares a launch the wait for tmux to make a session.
	Reserved *Reservation `json:"-"`
	// Caller is the incarnation of the caller's pane, and Socket that of its tmux server.
	// Do sets them.
	Caller string `json:"caller,omitempty"`
	Socket string `json:"socket"`
	// CallerPID is the process that makes the request, which OpStop does not signal. Do sets it.
	CallerPID int `json:"callerPid,omitempty"`
}

// Op is what a Request asks.
type Op string

// The operations. The first two change nothing, and the rest need a session.
const (
	OpLook         Op = "look"
	OpFollow       Op = "follow"
	OpConverge     Op = "converge"
	OpPause        Op = "pause"
	OpResume       Op = "resume"
	OpStop         Op = "stop"
	OpSend         Op = "send"
	OpSpawn        Op = "spawn"
	OpDespawn      Op = "despawn"
	OpRestartAgent Op = "restart-agent"
	OpUnadopt      Op = "unadopt"
)

func (op Op) looks() bool { return op == OpLook || op == OpFollow }

const (
	// lockRetry is how often to try for a lock that a passing command holds.
	lockRetry = 5 * time.Millisecond
	lockLimit = time.Minute
)

// Do takes a request to the driver of the project at root or, if there is none,
// serves it in this process.
func Do(ctx context.Context, root string, request Request) (*View, error) {
	request.Socket, request.Caller = tmux.NewServer(os.Environ()).Socket(), os.Getenv(state.EnvIncarnation)
	request.CallerPID = os.Getpid()
	retry := time.NewTicker(lockRetry)
	defer retry.Stop()
	limit := time.After(lockLimit)
	for {
		view, err := rpc.Call[Request, *View](ctx, state.Project(root), request)
		if !errors.Is(err, rpc.ErrGone) {
			return view, err
		}
		if request.Op.looks() {
			return newLoop(root).serve(ctx, request)
		}
		l, err := Open(root)
		if err == nil {
			view, err = l.serve(ctx, request)
			return view, errors.Join(err, l.Close())
		}
		if !errors.Is(err, ErrDriven) {
			return nil, schema.Failf(schema.CodeWriteError, "%v", err)
		}
		select {
		case <-retry.C:
		case <-limit:
			return nil, schema.Failf(schema.CodeConflict, "%v, and does not answer", err)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// Ask returns the view of the loop that watches the project, and fails if none does.
func Ask(ctx context.Context, root string) (*View, error) {
	return rpc.Call[Request, *View](ctx, state.Project(root), Request{Op: OpLook})
}

func (l *Loop) serve(ctx context.Context, request Request) (*View, error) {
	if l.staying {
		if socket := l.server.Socket(); !request.Op.looks() && request.Socket != socket {
			return nil, schema.Failf(schema.CodeConflict, "this project is running on another tmux server (%s); stop it there first", socket)
		}
		if request.Op != OpSend { // which does not depend on the files
			l.resync()
		}
	}
	if request.Intent.Explicit {
		if err := l.source.check(); err != nil {
			return nil, err
		}
	}
	if request.Op.looks() {
		request.Intent.Explain = true
		return l.look(ctx, request.Intent)
	}
	if request.Intent.Explicit {
		clear(l.failures)
		l.jobs.Retry()
		l.post.Retry()
	}
	if err := l.claimFleet(ctx, request.Intent); err != nil {
		return nil, err
	}
	started, err := l.ensureSession(ctx, request)
	if err != nil {
		return nil, err
	}
	if request.Intent.Explicit && !l.isAgent(request.Caller) {
		l.approvals.ApproveAll(l.approvalInput(true))
	}
	if err := l.checkAdopted(request.Op); err != nil {
		return nil, err
	}
	if request.Op == OpUnadopt {
		return l.unadopt(ctx)
	}
	if request.Op == OpStop {
		l.restarting = request.Restart
		return l.stop(ctx, request.CallerPID)
	}
	l.restarting = false
	if err := errors.Join(l.mark(ctx, request), l.address(ctx, &request)); err != nil {
		return nil, err
	}
	request.Intent.Explain, request.Intent.Passing = true, !l.staying && (request.Watched || !request.Intent.Reset)
	o, taken, err := l.converge(ctx, request.Intent)
	if err != nil {
		return nil, err
	}
	view := l.view(o)
	view.Actions, view.Converged = append(view.Actions[:0], slices.Concat(started, taken)...), !o.Drifts()
	return view, nil
}

// look plans without acting.
func (l *Loop) look(ctx context.Context, intent plan.Intent) (*View, error) {
	if failures := l.failures; intent.Explicit {
		l.failures = nil // as they would be cleared
		defer func() { l.failures = failures }()
	}
	intent.DryRun = true
	o, err := l.think(ctx, intent)
	if err != nil {
		return nil, err
	}
	if intent.Explicit && o.observed.Session == nil {
		err := plan.Clash(o.desired.SessionName(), o.observed.Others)
		if err != nil && l.findRestoredSession(ctx, o.observed.Others) == nil {
			return nil, err
		}
		if err := o.observed.Repo.Err(); err != nil && o.desired.Config.Orchestrator.Isolation == schema.IsolateWorktree {
			return nil, err
		}
	}
	return l.view(o), nil
}

// mark keeps what a request switches in the session's options.
func (l *Loop) mark(ctx context.Context, request Request) error {
	option, value := observe.OptionPaused, ""
	switch {
	case request.Op == OpPause:
		value = "1"
	case request.Op == OpResume:
	case request.Watched:
		option, value = observe.OptionWatched, observe.Watchman()
	default:
		return nil
	}
	_, err := tmux.Do(ctx, l.client, tmux.Command{"set-option", "-t", l.sessionID, option, value})
	return err
}
