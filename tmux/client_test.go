package tmux

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"
)

func TestAnswersReachTheirCallers(t *testing.T) {
	c := connect(t, private(t))
	do(t, c, Command{"set-hook", "-g", "after-set-option", "display-message -p 'from a hook'"})
	var callers sync.WaitGroup
	for caller := range 8 {
		callers.Go(func() {
			for i := range 25 {
				want := strconv.Itoa(100*caller + i)
				c.Post(Command{"kill-pane", "-t", "%99"})
				results, err := c.Run(t.Context(), Line{}, Line{{"set-option", "-g", "@x", want}, {"display-message", "-p", "#{@x}"}})
				if err != nil || !slices.Equal(results[1].Output, []string{want}) {
					t.Errorf("got %+v, %v; want %s", results, err, want)
				}
			}
		})
	}
	callers.Wait()
}

func TestClientEndsWithItsServer(t *testing.T) {
	s, exited := private(t), make(chan struct{})
	c := connect(t, s)
	c.Notify(func(event Event) {
		if event.Name == EventExit {
			close(exited)
		}
	})
	do(t, s, Command{"kill-session", "-t", "test"})
	<-exited
	<-c.Done()
	if _, err := Do(t.Context(), c, Command{"list-sessions"}); !errors.Is(err, ErrClosed) {
		t.Errorf("got %v, want ErrClosed", err)
	}
}

func TestConnectReportsARefusal(t *testing.T) {
	s := private(t)
	connect(t, s)
	var refusal CommandError
	if _, _, err := s.Connect(t.Context(), Line{{"attach-session", "-t", "$99"}}); !errors.As(err, &refusal) {
		t.Errorf("got %v, want tmux's refusal", err)
	}
}

func TestACancelledConnectSparesTheServer(t *testing.T) {
	s := private(t)
	do(t, s, Command{"new-session", "-d", "cat", "-"})
	// Some of these moments fall while the client is introducing itself.
	for i := range 200 {
		ctx, cancel := context.WithTimeout(t.Context(), time.Duration(i)*25*time.Microsecond)
		if c, _, err := s.Connect(ctx, Line{{"attach-session"}}); err == nil {
			c.Close()
			<-c.Done()
		}
		cancel()
		do(t, s, Command{"has-session"})
	}
}

func TestConnectStartsNoServer(t *testing.T) {
	if _, _, err := private(t).Connect(t.Context(), Line{{"new-session"}}); !errors.Is(err, ErrNoServer) {
		t.Errorf("got %v, expected ErrNoServer", err)
	}
}

// Before 3.7, a notification for a control client that has not finished connecting crashes the server.
func TestConnectDuringNotificationsDoesNotCrashTheServer(t *testing.T) {
	s := private(t)
	other := connect(t, s)
	ctx, cancel := context.WithCancel(t.Context())
	var renamer sync.WaitGroup
	defer renamer.Wait()
	defer cancel()
	renamer.Go(func() {
		for ctx.Err() == nil {
			if _, err := other.Run(ctx, Line{{"rename-window", "a"}}, Line{{"rename-window", "b"}}); err != nil {
				return
			}
		}
	})
	for i := range 300 {
		c, _, err := s.Connect(ctx, Line{{"attach-session", "-t", "test"}})
		if err != nil {
			t.Fatalf("connection %d: %v", i, err)
		}
		c.End()
	}
}
