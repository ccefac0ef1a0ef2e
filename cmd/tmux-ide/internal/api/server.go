// Package api serves every project of a tmux server over HTTP: REST routes, event
// streams and the dashboard. Like the command line, it is a thin front end over the store
// and the loop.
//
// It can type into shells, so it is closed: see guard.
package api

import (
	"context"
	"errors"
	"net"
	"net/http"
	"runtime/debug"
	"strconv"
	"syscall"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"tmux-ide/cmd/tmux-ide/internal/chat"
	"tmux-ide/cmd/tmux-ide/internal/live"
)

// DefaultPort is used when nothing names another.
const DefaultPort = 6060

// Options are what a Server is started with.
type Options struct {
	Port    int // the one to try first; 0 is any
	Token   string
	Version string
	// Roots are projects to serve although they may never have been launched.
	Roots []string
}

// Server is listening until it is closed.
type Server struct {
	Port  int
	Token string

	ctx      context.Context // ends when it is closed
	close    context.CancelFunc
	version  string
	started  time.Time
	http     *http.Server
	mux      *http.ServeMux
	api      huma.API
	feed     live.Feed
	projects projects
	streams  streams
	codes    codes
	chat     chat.Chat

	keyPressed bell
}

// Start listens on loopback, on the next free port if the one asked for is taken.
func Start(options Options) (*Server, error) {
	listener, err := listen(options.Port)
	if err != nil {
		return nil, err
	}
	s := &Server{Port: listener.Addr().(*net.TCPAddr).Port, Token: options.Token, version: options.Version, started: time.Now(), mux: http.NewServeMux()}
	s.ctx, s.close = context.WithCancel(context.Background())
	s.Include(options.Roots...)
	s.api = humago.New(s.mux, s.config())
	describeTypes(s.api.OpenAPI().Components.Schemas)
	s.routes()
	describeNulls(s.api.OpenAPI().Components.Schemas)
	s.http = &http.Server{
		Handler: s.guard(tidy(survive(s.mux))), DisableGeneralOptionsHandler: true,
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		BaseContext: func(net.Listener) context.Context { return s.ctx },
	}
	go func() { _ = s.http.Serve(listener) }() // it ends only when it is closed
	return s, nil
}

func (s *Server) routes() {
	s.projectRoutes()
	s.taskRoutes()
	s.missionRoutes()
	s.validationRoutes()
	s.sessionRoutes()
	s.libraryRoutes()
	s.metricRoutes()
	s.chatRoutes()
	s.streamRoutes()
	s.screenRoutes()
	s.webRoutes()
}

// survive answers for a handler that has panicked.
func survive(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := live.Survive(func() { next.ServeHTTP(w, r) }); err != nil {
			fail(w, err)
		}
	})
}

// tidy hands memory back once requests have stopped coming. A page asks for much when it is
// opened, and is then left open all day.
func tidy(next http.Handler) http.Handler {
	const quiet = 3 * time.Second
	timer := time.AfterFunc(quiet, debug.FreeOSMemory)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		timer.Reset(quiet)
		next.ServeHTTP(w, r)
	})
}

func listen(port int) (net.Listener, error) {
	const neighbours = 20
	for next := port; ; next++ {
		if next >= port+neighbours || next > 65535 {
			next = 0
		}
		listener, err := net.Listen("tcp4", "127.0.0.1:"+strconv.Itoa(next))
		if !errors.Is(err, syscall.EADDRINUSE) || next == 0 {
			return listener, err
		}
	}
}

func address(port int) string { return "http://127.0.0.1:" + strconv.Itoa(port) + "/" }

// URL opens the dashboard, and gives the browser its cookie.
func URL(port int, token string) string { return address(port) + "?token=" + token }

// Free reports whether a port could be listened on.
func Free(port int) bool {
	listener, err := net.Listen("tcp4", "127.0.0.1:"+strconv.Itoa(port))
	return err == nil && listener.Close() == nil
}

// Close ends every stream and stops listening.
func (s *Server) Close() {
	s.close()
	s.chat.Close()
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if s.http.Shutdown(ctx) != nil {
		_ = s.http.Close() // only the listener's error is left to give
	}
}
