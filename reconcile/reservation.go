package reconcile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tmux-ide/observe"
	"tmux-ide/reconcile/apply"
	"tmux-ide/schema/store"
	"tmux-ide/tmux"
)

// blank is a session that is nobody's yet, with only a placeholder in it.
type blank struct {
	server tmux.Server
	client *tmux.Client
	id     string
	others []*observe.Session
}

// newBlank fails with tmux.ErrNoServer if no server is running.
func newBlank(ctx context.Context, server tmux.Server, root string) (*blank, error) {
	return connectBlank(ctx, server, root, apply.NewSession(root))
}

// newBlankOnAnyServer starts the server if none is running, which only an ordinary client can do.
func newBlankOnAnyServer(ctx context.Context, server tmux.Server, root string) (*blank, error) {
	b, err := newBlank(ctx, server, root)
	if !errors.Is(err, tmux.ErrNoServer) {
		return b, err
	}
	create := apply.NewSession(root)
	create[0] = slices.Insert(create[0], 1, "-d")
	output, err := tmux.Do(ctx, server, create...)
	if err != nil || len(output) == 0 {
		return nil, cmp.Or(err, errNoSessionID)
	}
	id := output[len(output)-1]
	return connectBlank(ctx, server, root, tmux.Line{{"attach-session", "-E", "-t", id}, {"display-message", "-p", "#{session_id}"}})
}

var errNoSessionID = errors.New("tmux did not print the id of the new session")

// connectBlank connects with first, which attaches to a blank session and prints its id.
func connectBlank(ctx context.Context, server tmux.Server, root string, first tmux.Line) (*blank, error) {
	client, output, err := server.Connect(ctx, observe.Muted(first))
	if err != nil {
		return nil, err
	}
	if len(output) == 0 {
		client.End()
		return nil, errNoSessionID
	}
	b := &blank{server: server, client: client, id: output[len(output)-1]}
	if b.others, err = observe.Sessions(ctx, client); err != nil {
		b.end()
		return nil, err
	}
	b.others = slices.DeleteFunc(b.others, func(s *observe.Session) bool { return s.ID == b.id })
	for _, s := range b.others {
		if apply.LeftBlank(root, s) {
			_, _ = tmux.Do(ctx, client, tmux.Command{"kill-session", "-t", s.ID}) // or else the next launch tries
		}
	}
	return b, nil
}

// end lets the client go first, or detach-on-destroy could move it into the user's session.
func (b *blank) end() {
	b.client.End()
	_, _ = tmux.Do(context.Background(), b.server, tmux.Command{"kill-session", "-t", b.id}) // or else the next launch does
}

// Reservation is a blank session that tmux makes while a launch reads ide.yml. It may be nil.
type Reservation struct {
	made  func() (*blank, error)
	taken bool
}

// Reserve returns at once. It leaves alone a project that may have a session, or a command
// to run before it gets one. And it starts no server, which runs the user's tmux.conf: the
// launch may yet be refused.
func Reserve(ctx context.Context, root string) *Reservation {
	file, err := store.Open(root).ReadConfig()
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), file.Data) // the launch reports any damage
	if err != nil || bytes.Contains(text, []byte("before")) || wasLaunched(root) || observe.ReadExport(root).Session != "" {
		return nil
	}
	made := sync.OnceValues(func() (*blank, error) { return newBlank(ctx, tmux.NewServer(Environ()), root) })
	go func() { _, _ = made() }()
	return &Reservation{made: made}
}

// take gives the session away, once.
func (r *Reservation) take() (*blank, error) {
	if r == nil || r.taken {
		return nil, errors.New("no session is reserved")
	}
	r.taken = true
	return r.made()
}

// Release ends the session, unless a launch has taken it.
func (r *Reservation) Release() {
	if b, err := r.take(); err == nil {
		b.end()
	}
}
