package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"tmux-ide/observe"
	"tmux-ide/reconcile/fleet"
	"tmux-ide/reconcile/spool"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// carryOut has a request carried out wherever the project's files can be written: here, by
// the controller if this is a worker, or by the loop if this is a sandbox.
func carryOut(ctx context.Context, s *store.Store, request spool.Request, here func() (spool.Reply, error)) (spool.Reply, error) {
	redactRequest(ctx, s, request)
	if home := fleet.HomeOf(s.Root()); state.Joined(s.Root()) {
		here = func() (spool.Reply, error) { return home.Ask(ctx, request) }
	}
	reply, err := here()
	if own := os.Getenv(state.EnvSpool); own != "" && err != nil && schema.AsFailure(err).Code == schema.CodeWriteError {
		reply, err = spool.Ask(ctx, own, request)
	}
	if reply.Kept {
		err = errKept
	}
	return reply, err
}

// errKept ends a command with success, although it has no result to show.
var errKept = errors.New("kept for the controller")

// readTask asks the controller, on a worker.
func readTask(ctx context.Context, s *store.Store, id string) (*schema.Task, error) {
	if id == "" || !state.Joined(s.Root()) {
		_, task, err := s.Focus(id)
		return task, err
	}
	reply, err := carryOut(ctx, s, spool.Request{Show: id}, nil)
	return reply.Task, err
}

// followTask calls done whenever the task may have changed, until it says so or ctx ends.
// A worker has no file to watch.
func followTask(ctx context.Context, s *store.Store, t *schema.Task, done func() (bool, error)) error {
	if !state.Joined(s.Root()) {
		return observe.Follow(ctx, filepath.Join(s.Root(), filepath.Dir(t.File)), done)
	}
	for {
		if ended, err := done(); ended || err != nil {
			return err
		}
		select {
		case <-time.After(500 * time.Millisecond):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// boardStore is taskStore for a command that only reads. On a worker it is a copy of the
// controller's files, which lasts until the command ends.
func boardStore() (*store.Store, error) {
	s, err := taskStore()
	if err != nil || !state.Joined(s.Root()) {
		return s, err
	}
	reply, err := carryOut(context.Background(), s, spool.Request{Files: true}, nil)
	if err != nil {
		return nil, err
	}
	mirror, err := s.Mirror(reply.Files)
	if mirror != nil {
		cobra.OnFinalize(func() { _ = os.RemoveAll(mirror.Root()) }) // it is in the folder for such things
	}
	return mirror, err
}
