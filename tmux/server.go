package tmux

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"tmux-ide/tmux/suspend"
)

// ErrNoServer means that no tmux server is running. It is a fact, unlike other
// errors, after which the state of the server is unknown.
var ErrNoServer = errors.New("no tmux server is running")

// Timeout is how long tmux may take to answer.
const Timeout = 10 * time.Second

// Server is the tmux server that an environment selects, through TMUX and
// TMUX_TMPDIR. As a Runner it starts the tmux program for each line, and so
// leaves no client attached.
type Server struct {
	env    []string
	socket string
}

// NewServer returns the server that env selects.
func NewServer(env []string) Server {
	// Without TMUX_PANE no command depends on where it was started.
	s := Server{env: slices.DeleteFunc(slices.Clone(env), func(v string) bool {
		return strings.HasPrefix(v, "TMUX_PANE=")
	})}
	s.socket = s.findSocket()
	return s
}

// Socket is the path of the server's socket, whether or not it is running.
func (s Server) Socket() string { return s.socket }

func (s Server) findSocket() string {
	if socket, _, _ := strings.Cut(s.getenv("TMUX"), ","); socket != "" {
		return socket
	}
	dir, err := filepath.EvalSymlinks(cmp.Or(s.getenv("TMUX_TMPDIR"), "/tmp"))
	if err != nil {
		dir = "/tmp" // as tmux does
	}
	return filepath.Join(dir, "tmux-"+strconv.Itoa(os.Getuid()), "default")
}

func (s Server) getenv(name string) string {
	for _, v := range slices.Backward(s.env) {
		if value, ok := strings.CutPrefix(v, name+"="); ok {
			return value
		}
	}
	return ""
}

// Run implements Runner.
func (s Server) Run(ctx context.Context, lines ...Line) ([]Result, error) {
	results := make([]Result, len(lines))
	for i, line := range lines {
		var err error
		if results[i], err = s.run(ctx, line); err != nil {
			return nil, err
		}
		mendDollars(line, results[i].Output, func() Result {
			probed, _ := s.run(ctx, dollarProbe) // a server that has gone shows in the next call
			return probed
		})
	}
	return results, nil
}

func (s Server) run(ctx context.Context, line Line) (Result, error) {
	ctx, cancel := suspend.WithTimeout(ctx, Timeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := s.command(ctx, line.argv()...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	message := strings.TrimSpace(stderr.String())
	switch {
	case err == nil:
		var output []string
		for text := range strings.Lines(stdout.String()) {
			output = append(output, strings.TrimSuffix(text, "\n"))
		}
		return Result{Output: output}, nil
	case ctx.Err() != nil:
		return Result{}, fmt.Errorf("tmux did not answer: %w", ctx.Err())
	case message == "":
		return Result{}, fmt.Errorf("running tmux: %w", err)
	case absent(message):
		return Result{}, ErrNoServer
	}
	return Result{Err: CommandError(message)}, nil
}

// absent recognises tmux's ways of saying that nothing listens on the socket.
func absent(message string) bool {
	return strings.HasPrefix(message, "no server running") ||
		strings.HasPrefix(message, "server exited") ||
		strings.HasPrefix(message, "error connecting") && strings.Contains(message, "No such file")
}

func (s Server) command(ctx context.Context, args ...string) *exec.Cmd {
	// Without -u, a client in the C locale prints _ for all that is not ASCII.
	cmd := exec.CommandContext(ctx, "tmux", append([]string{"-u"}, args...)...)
	cmd.Env = s.env
	cmd.WaitDelay = 3 * time.Second // a hung server holds the client's pipes open
	return cmd
}
