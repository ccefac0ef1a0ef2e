package api

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"tmux-ide/reconcile"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/tmux"
)

// The pause between two pictures grows from the first of these to the second while nothing changes.
const (
	quickPause = 100 * time.Millisecond
	idlePause  = time.Second
)

// screenChange has the lines of a pane that differ, by their number. The first has them all.
type screenChange struct {
	Pane   string        `json:"pane"`
	Width  int           `json:"width"`
	Height int           `json:"height"`
	Cursor *cursor       `json:"cursor"`
	Lines  map[int][]run `json:"lines"`
}

func (s *Server) screenRoutes() {
	var pictures live.Shared[picture]
	const summary = "Follow the screens of the window that is or holds ?target=ID; ?project adds the project's stream"
	s.projectStream("/screens", summary, func(w http.ResponseWriter, r *http.Request, p *project) {
		ctx, leave := context.WithCancel(r.Context())
		var both sync.WaitGroup
		defer both.Wait()
		defer leave()
		shared := &sharedResponse{ResponseWriter: w, control: http.NewResponseController(w)}
		write := startStream(shared)
		// A browser has only six connections for all its tabs, so a page asks for the two in one.
		if r.URL.Query().Has("project") {
			both.Go(func() {
				defer leave()
				_ = live.Survive(func() { s.followProject(shared, r.WithContext(ctx), p) }) // which logs it
			})
		}
		target := r.URL.Query().Get("target")
		var sent picture // a slow client misses only what came in between
		for now := range pictures.Join(ctx, p.Root()+"\x00"+target, func(ctx context.Context, publish func(picture)) {
			watchScreens(ctx, (*reconcile.View).Server, s.feed.Follow(ctx, p.Root()), &s.keyPressed, target, publish)
		}) {
			if !write(now.since(sent)...) {
				return
			}
			sent = now
		}
	})
}

// watchScreens takes pictures until ctx ends. tmux tells nobody of a change on a screen, but
// a key, or news of the project such as a send or an agent's new state, makes one likely.
func watchScreens[R tmux.Runner](ctx context.Context, serverOf func(*reconcile.View) R, news <-chan live.Snapshot, keyPressed *bell, target string, publish func(picture)) {
	var last picture
	seen, open := <-news
	for pause := quickPause; open; {
		pressed := keyPressed.next()
		now, err := picture{layout: layout{Windows: []window{}}}, error(nil)
		if seen.View.Running() {
			now, err = takePicture(ctx, serverOf(seen.View), seen.View.SessionID, target, last)
		}
		if pause = min(pause*3/2, idlePause); err == nil && !now.same(last) { // after an error, the last one stands
			last, pause = now, quickPause
			publish(now)
		}
		time.Sleep(quickPause / 2) // however fast the news comes
		select {
		case seen, open = <-news:
			pause = quickPause
		case <-pressed:
			pause = quickPause
		case <-time.After(pause - quickPause/2):
		}
	}
}

// since gives the events that bring a client from was to p.
func (p picture) since(was picture) (frames [][]byte) {
	if !sameJSON(p.layout, was.layout) {
		frames = append(frames, newEvent("layout", p.layout).frame())
	}
	for _, id := range p.panes() {
		now, before := p.screens[id], was.screens[id]
		if !slices.Contains(was.panes(), id) {
			before = nil
		}
		if now == nil || now == before {
			continue
		}
		change := screenChange{id, now.width, len(now.rows), now.cursor, map[int][]run{}}
		for y, row := range now.rows {
			if before == nil || y >= len(before.rows) || !slices.Equal(row, before.rows[y]) {
				change.Lines[y] = row
			}
		}
		frames = append(frames, newEvent("screen", change).frame())
	}
	return frames
}

// sharedResponse lets two streams write to one client. Each write is a whole event.
type sharedResponse struct {
	http.ResponseWriter
	control *http.ResponseController
	mu      sync.Mutex
}

func (s *sharedResponse) Write(frame []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ResponseWriter.Write(frame)
}

func (s *sharedResponse) FlushError() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.control.Flush()
}

func (s *sharedResponse) Unwrap() http.ResponseWriter { return s.ResponseWriter }
