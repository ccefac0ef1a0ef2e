package reconcile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"tmux-ide/observe"
	"tmux-ide/observe/journal"
	"tmux-ide/reconcile/apply"
	"tmux-ide/reconcile/plan"
	"tmux-ide/reconcile/repo"
	"tmux-ide/reconcile/rpc"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/tmux"
	"tmux-ide/tmux/suspend"
)

// relocate makes root the root of the project that location describes. Every step can be repeated, and the Location is
// saved last, so the next command completes a relocation that was interrupted.
func relocate(ctx context.Context, location state.Location, root string) error {
	lock, err := lockForRelocation(ctx, location, root)
	if err == nil && lock != nil {
		err = errors.Join(moveProject(ctx, location, root), lock.Close())
	}
	if err != nil {
		return schema.Failf(schema.CodeWriteError, "the project has moved from %s to %s, and updating it failed: %v", location.Root, root, err)
	}
	return nil
}

// lockForRelocation waits until the loop of the former root has ended. It returns nil if another process has completed
// the relocation meanwhile.
func lockForRelocation(ctx context.Context, location state.Location, root string) (*flock.Flock, error) {
	ctx, cancel := suspend.WithTimeout(ctx, lockLimit)
	defer cancel()
	lock := flock.New(filepath.Join(location.StateDirectory, "lock"))
	for {
		locked, err := lock.TryLock()
		if err != nil {
			return nil, err
		}
		if state.ReadLocation(location.StateDirectory).Root == root {
			return nil, lock.Close()
		}
		if locked {
			return lock, nil
		}
		// The loop may not have found the directory. It reads this in the pass that follows any request.
		if err := state.AnnounceMove(location.StateDirectory, root); err != nil {
			return nil, err
		}
		_, _ = rpc.Call[Request, *View](ctx, location.StateDirectory, Request{Op: OpLook}) // only the lock shows the result
		select {
		case <-time.After(lockRetry):
		case <-ctx.Done():
			return nil, fmt.Errorf("%w; run tmux-ide daemon restart", ErrDriven)
		}
	}
}

// moveProject performs a relocation. The caller holds the project's lock.
func moveProject(ctx context.Context, location state.Location, root string) error {
	formerRoot := location.Root
	server := getLaunchServer(location.StateDirectory)
	session, _, err := FindSession(ctx, server, formerRoot)
	if err != nil {
		return err
	}
	if err := state.AnnounceMove(location.StateDirectory, root); err != nil {
		return err
	}
	// Another project may have left root, and takes its state and session along first. MovedTo ends the recursion of a swap.
	if displaced := state.ReadLocation(state.Project(root)); displaced.Root == root && displaced.MovedTo == "" {
		if _, err := FollowMove(ctx, root); err != nil {
			return err
		}
	}
	if err := state.Redirect(root, location.StateDirectory); err != nil {
		return err
	}

	l := newLoop(root)
	lastGood, _ := schema.ParseConfig("ide.yml", state.ReadJSON[lastGoodRecord](l.source.path()).Text) // nil before the first launch
	relocation := plan.NewRelocation(formerRoot, root, l.source.desired(lastGood), l.source.desired(l.config()))
	l.approvals.Relocate(l.approvalInput(true), relocation)
	err = errors.Join(l.memory.Recover(), l.memory.Relocate(relocation), l.approvals.Save(), l.relocateRepository(formerRoot))
	if err == nil && session != nil {
		err = relocateSession(ctx, server, session.ID, relocation, location.ID != state.DirectoryID{} && !location.IsAt(root))
	}
	if err == nil {
		err = relocateLaunchRecord(root)
	}
	if err == nil && state.Project(formerRoot) == location.StateDirectory {
		err = state.Vacate(formerRoot)
	}
	if err != nil {
		return err
	}
	location.FormerRoots = append(slices.DeleteFunc(location.FormerRoots, func(former string) bool { return former == root }), formerRoot)
	message := fmt.Sprintf("The project has moved from %s to %s", formerRoot, root)
	return errors.Join(l.memory.Log(journal.Event{Type: journal.Reconcile, Target: root, Message: message}), location.Record(root))
}

func (l *Loop) relocateRepository(formerRoot string) error {
	project, found := repo.Locate(l.root)
	if !found {
		return nil
	}
	taskIDs := slices.Collect(maps.Keys(l.board().ByID))
	return errors.Join(project.RepairWorktrees(formerRoot), project.MoveMergeRecords(formerRoot, taskIDs))
}

// relocateSession also changes the directory in which the user's new windows start, which only attach-session can do.
func relocateSession(ctx context.Context, server tmux.Server, sessionID string, relocation plan.Relocation, recreated bool) error {
	attach := tmux.Line{{"attach-session", "-E", "-t", sessionID, "-c", tmux.Literal(relocation.To)}}
	client, _, err := server.Connect(ctx, observe.Muted(attach))
	if err != nil {
		return err
	}
	defer client.End()
	description, err := observe.Describe(ctx, client, sessionID)
	if err != nil {
		return err
	}
	return apply.RelocateSession(ctx, client, description.Session, relocation, recreated)
}

func relocateLaunchRecord(root string) error {
	var errs []error
	for _, name := range []string{LaunchFile, stoppedFile} {
		path := filepath.Join(state.Project(root), name)
		if record := state.ReadJSON[launch](path); record.Root != "" {
			record.Root = root
			errs = append(errs, state.WriteJSON(path, record))
		}
	}
	return errors.Join(errs...)
}

// getLaunchServer returns the tmux server on which the project with stateDirectory was launched, or else this environment's.
func getLaunchServer(stateDirectory string) tmux.Server {
	own := tmux.NewServer(os.Environ())
	socket := cmp.Or(state.ReadJSON[launch](filepath.Join(stateDirectory, LaunchFile)).Socket, own.Socket())
	if socket == own.Socket() {
		return own
	}
	return tmux.NewServer(append(os.Environ(), "TMUX="+socket+",0,0"))
}
