package api

import (
	"context"
	"net/http"
	"sync"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/live"
)

func (s *Server) streamRoutes() {
	s.streamRoute("/api/events", "Follow every project", func(w http.ResponseWriter, r *http.Request) { s.stream(w, r, "", s.produceFleet) })
	s.projectStream("/stream", "Follow a project", s.followProject)
}

func (s *Server) followProject(w http.ResponseWriter, r *http.Request, p *project) {
	s.stream(w, r, p.Root(), func(ctx context.Context, h *hub) { s.produceProject(ctx, h, p.Store) })
}

// streamRoute adds one that answers with server-sent events.
func (s *Server) streamRoute(path, summary string, handle http.HandlerFunc) {
	s.plainRoute(path, summary, eventStream, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodHead { // which would never end, and hold up its connection
			w.Header().Set("Content-Type", eventStream)
			return
		}
		handle(w, r)
	})
}

func (s *Server) projectStream(path, summary string, handle func(http.ResponseWriter, *http.Request, *project)) {
	s.streamRoute(projectPath+path, summary, func(w http.ResponseWriter, r *http.Request) {
		if p, err := s.projects.find(r.Context(), r.PathValue("session")); err != nil {
			fail(w, err)
		} else {
			handle(w, r, p)
		}
	})
}

// linger is how long a hub outlives its last client, so that one can resume.
const linger = 2 * time.Minute

// streams holds the hubs, by key. Each has its producer running while it has clients.
type streams struct {
	mu   sync.Mutex
	open map[string]*sharedHub
}

type sharedHub struct {
	*hub
	ctx     context.Context // ends with its producer
	stop    context.CancelFunc
	clients int
	unused  *time.Timer
}

func (s *Server) stream(w http.ResponseWriter, r *http.Request, key string, produce func(context.Context, *hub)) {
	h := s.streams.join(s.ctx, key, produce)
	defer s.streams.leave(key, h)
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(h.ctx, cancel)()
	h.serve(w, r.WithContext(ctx))
}

func (all *streams) join(ctx context.Context, key string, produce func(context.Context, *hub)) *sharedHub {
	all.mu.Lock()
	defer all.mu.Unlock()
	h := all.open[key]
	if h == nil {
		h = &sharedHub{hub: newHub()}
		h.ctx, h.stop = context.WithCancel(ctx)
		if all.open == nil {
			all.open = map[string]*sharedHub{}
		}
		all.open[key] = h
		go func() {
			// What it had told is lost with it, so its clients have to start again.
			if live.Survive(func() { produce(h.ctx, h.hub) }) != nil {
				h.stop()
				time.AfterFunc(live.PanicPause, func() { all.remove(key, h) })
			}
		}()
	}
	if h.clients++; h.unused != nil {
		h.unused.Stop()
	}
	return h
}

func (all *streams) leave(key string, h *sharedHub) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if h.clients--; h.clients == 0 {
		h.unused = time.AfterFunc(linger, func() { all.remove(key, h) })
	}
}

// remove also drops a client that has come in that very instant.
func (all *streams) remove(key string, h *sharedHub) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if h.stop(); all.open[key] == h {
		delete(all.open, key)
	}
}
