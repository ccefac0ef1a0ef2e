// Package rpc carries one JSON request and its answer over a socket that only
// this user can open.
package rpc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/tmux/suspend"
)

// ErrGone means that nobody is there to answer, or is no longer.
var ErrGone = errors.New("nothing is listening")

// timeout is longer than any request takes.
const timeout = time.Minute

type answer[R any] struct {
	Result  R               `json:"result"`
	Failure *schema.Failure `json:"failure,omitempty"`
	Gone    bool            `json:"gone,omitempty"`
}

// Listener serves requests until it is closed.
type Listener struct {
	socket  net.Listener
	serving sync.WaitGroup
}

// Listen serves on the socket of a state folder. The caller must hold that
// folder's lock, since a socket left by a crash is replaced.
func Listen[Q, R any](dir string, handle func(Q) (R, error)) (*Listener, error) {
	path := state.Socket(dir)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	if err := state.Private(filepath.Dir(path)); err != nil {
		return nil, err
	}
	_ = os.Remove(path) // if it stays, Listen says so
	socket, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(path, 0o600); err != nil {
		return nil, errors.Join(err, socket.Close())
	}
	l := &Listener{socket: socket}
	l.serving.Go(func() {
		for {
			switch conn, err := socket.Accept(); {
			case err == nil:
				l.serving.Go(func() { serve(conn, handle) })
			case errors.Is(err, net.ErrClosed):
				return
			default:
				time.Sleep(50 * time.Millisecond) // until there are descriptors again
			}
		}
	})
	return l, nil
}

// Close stops listening, and waits until the answers in hand have been sent.
func (l *Listener) Close() {
	_ = l.socket.Close()
	l.serving.Wait()
}

// startTimeout fails conn's reads and writes after timeout, not counting suspended time.
func startTimeout(conn net.Conn) (stop func()) {
	return suspend.AfterFunc(timeout, func() { _ = conn.SetDeadline(time.Now()) })
}

func serve[Q, R any](conn net.Conn, handle func(Q) (R, error)) {
	defer func() { _ = conn.Close() }()
	defer startTimeout(conn)()
	var request Q
	if json.NewDecoder(conn).Decode(&request) != nil {
		return
	}
	result, err := handle(request)
	a := answer[R]{Result: result, Gone: errors.Is(err, ErrGone)}
	if err != nil {
		a.Failure = schema.AsFailure(err)
	}
	_ = json.NewEncoder(conn).Encode(a) // the caller may have left
}

// Call sends a request to whoever listens for a state folder. A listener that
// dies before it answers is gone too, so requests must be safe to repeat.
func Call[Q, R any](ctx context.Context, dir string, request Q) (R, error) {
	var a answer[R]
	path := state.Socket(dir)
	if state.Private(filepath.Dir(path)) != nil {
		return a.Result, ErrGone
	}
	conn, err := (&net.Dialer{}).DialContext(ctx, "unix", path)
	if err != nil {
		return a.Result, ErrGone
	}
	defer func() { _ = conn.Close() }()
	defer startTimeout(conn)()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if err = json.NewEncoder(conn).Encode(request); err == nil {
		err = json.NewDecoder(conn).Decode(&a)
	}
	switch {
	case ctx.Err() != nil:
		return a.Result, ctx.Err()
	case errors.Is(err, os.ErrDeadlineExceeded):
		return a.Result, fmt.Errorf("no answer on %s within %v; try tmux-ide daemon restart", path, timeout)
	case err != nil || a.Gone:
		return a.Result, ErrGone
	case a.Failure != nil:
		return a.Result, a.Failure
	}
	return a.Result, nil
}
