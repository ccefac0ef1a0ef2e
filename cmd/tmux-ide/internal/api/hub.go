package api

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	eventStream = "text/event-stream"
	// backlog is how many bytes of events a hub keeps, for clients that resume or lag.
	backlog      = 1 << 20
	pingInterval = 25 * time.Second
	// writePatience is how long a client may take over one write before it is dropped.
	writePatience = 10 * time.Second
)

// event is one server-sent event, encoded once for all clients.
type event struct {
	name string
	data []byte
}

func newEvent[T any](name string, value T) event {
	data, _ := json.Marshal(value) // ours always encode
	return event{name, data}
}

// frame is the event as it is sent, without an id.
func (e event) frame() []byte { return fmt.Appendf(nil, "event: %s\ndata: %s\n\n", e.name, e.data) }

// hub is one stream. Its producer never waits for a client: each reads from the backlog at
// its own pace, and is dropped if that moves on without it.
type hub struct {
	epoch string // tells its ids from those of another hub

	mu      sync.Mutex
	frames  [][]byte
	size    int
	next    int  // the number of the frame to come
	grown   bell // rung when it has
	mark    int64
	opening func(resumed int64) []event // nil until the first state is known
}

func newHub() *hub { return &hub{epoch: rand.Text()[:8]} }

// publish adds events. opening gives a client that starts now the state that they lead to,
// and mark is where that stands in the journal, for a client that comes back too late to resume.
func (h *hub) publish(events []event, mark int64, opening func(resumed int64) []event) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for i, e := range events {
		if h.next++; i == len(events)-1 {
			h.mark = mark
		}
		frame := append(h.idLine(), e.frame()...)
		h.frames, h.size = append(h.frames, frame), h.size+len(frame)
	}
	for h.size > backlog && len(h.frames) > len(events) {
		h.frames, h.size = h.frames[1:], h.size-len(h.frames[0])
	}
	h.mark, h.opening = mark, opening
	h.grown.ring()
}

// idLine names the latest frame.
func (h *hub) idLine() []byte { return fmt.Appendf(nil, "id: %s.%d.%d\n", h.epoch, h.next, h.mark) }

// start returns what a client is sent first, and the number of the frames that it then has.
func (h *hub) start(ctx context.Context, lastID string) (first [][]byte, have int) {
	parts := append(strings.Split(lastID, "."), "", "")
	n, _ := strconv.Atoi(parts[1])
	resumed, err := strconv.ParseInt(parts[2], 10, 64)
	if err != nil {
		resumed = -1
	}
	h.mu.Lock()
	for h.opening == nil && ctx.Err() == nil {
		grown := h.grown.next()
		h.mu.Unlock()
		select {
		case <-grown:
		case <-ctx.Done():
		}
		h.mu.Lock()
	}
	opening, idLine, have := h.opening, h.idLine(), h.next
	resumes := parts[0] == h.epoch && n >= h.next-len(h.frames) && n <= h.next
	h.mu.Unlock()
	if resumes || opening == nil {
		return nil, n
	}
	// Only the last has an id, so that a client which is cut off in between starts again.
	events := opening(resumed)
	for i, e := range events {
		frame := e.frame()
		if i == len(events)-1 {
			frame = append(idLine, frame...)
		}
		first = append(first, frame)
	}
	return first, have
}

// after returns the frames that follow the first have, and false if some of them are gone.
func (h *hub) after(have int) (frames [][]byte, grown <-chan struct{}, kept bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if missing := h.next - have; missing <= len(h.frames) {
		return h.frames[len(h.frames)-missing:], h.grown.next(), true
	}
	return nil, nil, false
}

// serve streams to one client until it leaves or lags.
func (h *hub) serve(w http.ResponseWriter, r *http.Request) {
	write := startStream(w)
	frames, have := h.start(r.Context(), r.Header.Get("Last-Event-ID"))
	ping := time.NewTicker(pingInterval)
	defer ping.Stop()
	for r.Context().Err() == nil && write(frames...) {
		var grown <-chan struct{}
		var kept bool
		if frames, grown, kept = h.after(have); !kept {
			return
		}
		if have += len(frames); len(frames) > 0 {
			continue
		}
		select {
		case <-grown:
		case at := <-ping.C:
			frames = [][]byte{fmt.Appendf(nil, "event: ping\ndata: {\"at\":%q}\n\n", at.UTC().Format(time.RFC3339))}
		case <-r.Context().Done():
		}
	}
}

// startStream begins a response of server-sent events. write reports whether the client has
// taken the frames in time.
func startStream(w http.ResponseWriter) (write func(frames ...[]byte) bool) {
	w.Header().Set("Content-Type", eventStream)
	control := http.NewResponseController(w)
	write = func(frames ...[]byte) bool {
		_ = control.SetWriteDeadline(time.Now().Add(writePatience)) // our server has deadlines
		for _, frame := range frames {
			if _, err := w.Write(frame); err != nil {
				return false
			}
		}
		return control.Flush() == nil
	}
	write([]byte("retry: 1000\n\n"))
	return write
}
