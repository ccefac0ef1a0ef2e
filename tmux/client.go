package tmux

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"tmux-ide/tmux/suspend"
)

// ErrClosed means that the control client has ended: its session or server is
// gone, or it was detached.
var ErrClosed = errors.New("the tmux control client has ended")

// Client is a control-mode client attached to one session. Commands cost far
// less through it than through a process each, and it hears of changes.
type Client struct {
	cmd    *exec.Cmd
	relay  *relay
	in     *os.File
	out    *os.File
	notify atomic.Pointer[func(Event)]
	exited chan struct{} // closed when cmd has been reaped
	done   chan struct{}

	writing sync.Mutex // keeps calls in the order of their lines
	mu      sync.Mutex
	calls   []*call // those not yet answered, oldest first
}

// call is one line that waits for its answer.
type call struct {
	remaining int // commands not yet answered
	result    Result
	done      chan struct{}
}

// Connect starts a control client with first, which must attach it to a session
// (attach-session or new-session), and returns what first prints. It starts no server:
// without one it fails with ErrNoServer.
func (s Server) Connect(ctx context.Context, first Line) (_ *Client, _ []string, err error) {
	relay, err := newRelay(s.socket)
	if err != nil {
		return nil, nil, err
	}
	defer func() {
		if err != nil {
			relay.close()
		}
	}()
	theirIn, in, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	out, theirOut, err := os.Pipe()
	if err != nil {
		return nil, nil, errors.Join(err, theirIn.Close(), in.Close())
	}
	var stderr bytes.Buffer
	cmd := s.command(context.WithoutCancel(ctx), append([]string{"-N", "-S", relay.socket, "-C"}, first.argv()...)...)
	cmd.Stderr = &stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // Ctrl-C is for us, not for the client
	go relay.serve(theirIn, theirOut)
	if err := cmd.Start(); err != nil {
		return nil, nil, fmt.Errorf("running tmux: %w", errors.Join(err, in.Close(), out.Close()))
	}

	hello := newCall(first)
	c := &Client{cmd: cmd, relay: relay, in: in, out: out, done: make(chan struct{}), calls: []*call{hello}}
	c.exited = make(chan struct{})
	go func() {
		_ = cmd.Wait()
		relay.close() // it may have exited without connecting
		close(c.exited)
	}()
	go c.read(len(first))
	if err = c.await(ctx, hello); err == nil {
		err = cmp.Or(hello.result.Err, ctx.Err())
	}
	if err != nil {
		c.Close()
		<-c.done
		if message := strings.TrimSpace(stderr.String()); absent(message) {
			err = ErrNoServer
		} else if message != "" {
			err = CommandError(message)
		} else if _, refused := errors.AsType[CommandError](err); !refused && ctx.Err() == nil {
			err = fmt.Errorf("%w; its server may be another version, as after an upgrade", err)
		}
		return nil, nil, err
	}
	return c, hello.result.Output, nil
}

func newCall(line Line) *call {
	return &call{remaining: len(line), done: make(chan struct{})}
}

// Run implements Runner. All the lines go out in one write, so that tmux
// redraws and resizes terminals once for them all.
func (c *Client) Run(ctx context.Context, lines ...Line) ([]Result, error) {
	calls, err := c.write(lines)
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(calls))
	for i, call := range calls {
		if err := c.await(ctx, call); err != nil {
			return nil, err
		}
		results[i] = call.result
		mendDollars(lines[i], call.result.Output, func() Result {
			probes, err := c.write([]Line{dollarProbe})
			if err != nil || c.await(ctx, probes[0]) != nil {
				return Result{} // a broken client shows in the next call
			}
			return probes[0].result
		})
	}
	return results, nil
}

// Post sends a command whose outcome does not matter, without waiting for it.
func (c *Client) Post(command Command) {
	_, _ = c.write([]Line{{command}}) // a broken client shows in Done
}

func (c *Client) write(lines []Line) ([]*call, error) {
	var text strings.Builder
	calls := make([]*call, len(lines))
	c.writing.Lock()
	defer c.writing.Unlock()
	c.mu.Lock()
	for i, line := range lines {
		calls[i] = newCall(line)
		if len(line) == 0 {
			close(calls[i].done) // an empty line would detach the client
			continue
		}
		c.calls = append(c.calls, calls[i])
		text.WriteString(line.String())
		text.WriteByte('\n')
	}
	c.mu.Unlock()
	stopTimer := suspend.AfterFunc(Timeout, c.Close) // which fails the write
	defer stopTimer()
	if _, err := c.in.WriteString(text.String()); err != nil {
		c.Close()
		return nil, ErrClosed
	}
	return calls, nil
}

func (c *Client) await(ctx context.Context, call *call) error {
	timeout, cancel := suspend.WithTimeout(context.Background(), Timeout)
	defer cancel()
	select {
	case <-call.done:
		return nil
	case <-c.done:
		select {
		case <-call.done:
			return nil
		default:
			return ErrClosed
		}
	case <-ctx.Done():
		return ctx.Err()
	case <-timeout.Done():
		c.Close()
		return fmt.Errorf("tmux did not answer within %v", Timeout)
	}
}

// answer gives one command's output to the oldest call.
func (c *Client) answer(output []string, failed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.calls) == 0 {
		return
	}
	call := c.calls[0]
	call.remaining--
	if failed {
		call.result.Err = CommandError(strings.Join(output, "; "))
	} else {
		call.result.Output = append(call.result.Output, output...)
	}
	if failed || call.remaining == 0 {
		c.calls = c.calls[1:]
		close(call.done)
	}
}

func (c *Client) read(greeting int) {
	parse(c.out, greeting, c.answer, c.tell)
	c.Close()
	<-c.exited
	close(c.done)
	c.tell(Event{Name: EventExit})
}

// Notify has notify called for each event from now on, on the client's own goroutine.
// It must not wait.
func (c *Client) Notify(notify func(Event)) { c.notify.Store(&notify) }

func (c *Client) tell(event Event) {
	if notify := c.notify.Load(); notify != nil {
		(*notify)(event)
	}
}

// Done is closed once the client has ended.
func (c *Client) Done() <-chan struct{} { return c.done }

// End calls Close, and waits until the client has exited.
func (c *Client) End() {
	c.Close()
	<-c.done
}

// Close detaches the client. It may be called more than once.
func (c *Client) Close() {
	_ = c.cmd.Process.Kill()
	c.relay.close()
	_ = c.in.Close()
	_ = c.out.Close()
}
