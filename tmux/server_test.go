package tmux

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// private returns a server of the test's own, which is not running yet.
func private(t testing.TB) Server {
	t.Helper()
	dir, err := os.MkdirTemp("/tmp", "tmux") // t.TempDir is too long for a socket
	if err != nil {
		t.Fatal(err)
	}
	s := NewServer([]string{"HOME=" + dir, "TMUX_TMPDIR=" + dir, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8"})
	t.Cleanup(func() {
		_, _ = Do(context.Background(), s, Command{"kill-server"})
		_ = os.RemoveAll(dir)
	})
	return s
}

// connect starts a session, with a control client.
func connect(t testing.TB, s Server) *Client {
	t.Helper()
	do(t, s, Command{"new-session", "-d", "-s", "test", "-x", "120", "-y", "40", "cat", "-"})
	c, _, err := s.Connect(t.Context(), Line{{"attach-session", "-t", "test"}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func do(t testing.TB, r Runner, commands ...Command) string {
	t.Helper()
	output, err := Do(t.Context(), r, commands...)
	if err != nil {
		t.Fatalf("%s: %v", Line(commands), err)
	}
	return strings.Join(output, "\n")
}

func TestAbsentServer(t *testing.T) {
	if _, err := Do(t.Context(), private(t), Command{"list-sessions"}); !errors.Is(err, ErrNoServer) {
		t.Errorf("got %v, want ErrNoServer", err)
	}
}

func TestSocketIsTheOneThatTmuxUses(t *testing.T) {
	s := private(t)
	want, err := filepath.EvalSymlinks(do(t, connect(t, s), Command{"display-message", "-p", "#{socket_path}"}))
	if got := s.Socket(); err != nil || got != want {
		t.Errorf("got %q, want %q (%v)", got, want, err)
	}
	if got := NewServer(append(s.env, "TMUX=/run/inside,12,0")).Socket(); got != "/run/inside" {
		t.Errorf("inside tmux: got %q", got)
	}
}

func TestAFailureEndsOnlyItsOwnLine(t *testing.T) {
	s := private(t)
	say := func(text string) Command { return Command{"display-message", "-p", text} }
	for name, runner := range map[string]Runner{"client": connect(t, s), "program": s} {
		results, err := runner.Run(t.Context(),
			Line{say("a"), say("b")},
			Line{{"kill-pane", "-t", "%99"}, {"set-option", "-g", "@skipped", "no"}},
			Line{say("c"), {"no-such-command"}},
			Line{say("d#{@skipped}")})
		if err != nil {
			t.Fatal(name, err)
		}
		var refusal CommandError
		if !slices.Equal(results[0].Output, []string{"a", "b"}) || !errors.As(results[1].Err, &refusal) ||
			!errors.As(results[2].Err, &refusal) || !slices.Equal(results[3].Output, []string{"d"}) {
			t.Errorf("%s: got %+v", name, results)
		}
	}
}
