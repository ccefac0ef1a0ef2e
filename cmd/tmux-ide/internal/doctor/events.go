package doctor

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"syscall"

	"tmux-ide/observe"
)

func (s *subject) checkFileEvents(ctx context.Context) []Check {
	const label = "file events"
	const (
		limits = "raise the sysctls fs.inotify.max_user_instances and max_user_watches (on macOS, ulimit -n), then run tmux-ide daemon restart"
		move   = "move the project to a local disk, or lower orchestrator.poll_interval"
	)
	polling := func(cause, remedy string) []Check {
		detail := fmt.Sprintf("%s, so the loop relies on poll_interval (%v)", cause, s.config.Settings().PollInterval.Duration())
		return []Check{fail(label, detail, remedy).optional()}
	}
	switch err, view := s.awaitEvent(ctx), s.running(); {
	case errors.Is(err, syscall.EMFILE), errors.Is(err, syscall.ENOSPC):
		return polling("the system's limit on watches is reached", limits)
	case errors.Is(err, context.DeadlineExceeded):
		return polling("none arrive in this folder", move)
	case err != nil:
		return []Check{fail(label, "they could not be tried: "+err.Error(), "see that you can read and write "+s.Root).optional()}
	case view != nil && view.Polling:
		return polling("the daemon could not watch every folder", limits)
	}
	if kind := sharedFileSystem(s.Root); kind != "" {
		return polling("on "+kind+", none may come for a change that is made elsewhere", move)
	}
	return []Check{pass(label, "they arrive, so a save applies at once").optional()}
}

// awaitEvent watches the project as the loop does, and touches it.
func (s *subject) awaitEvent(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, patience/4)
	defer cancel()
	arrived := make(chan struct{})
	watcher, err := observe.NewWatcher(func(string) bool { return true }, sync.OnceFunc(func() { close(arrived) }))
	if err != nil {
		return err
	}
	defer watcher.Close()
	if err := errors.Join(watcher.Watch(s.Root), s.store.Touch()); err != nil {
		return err
	}
	select {
	case <-arrived:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
