package agentrig

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// Model is a scripted model API on loopback.
type Model struct {
	// URL is the server's address, with no path.
	URL string

	t       testing.TB
	script  func(Turn) Reply
	ended   chan struct{}
	replies atomic.Int64

	mu      sync.Mutex
	prompts []Prompt
	heard   map[string][]string // each conversation's latest history
}

// dialect is what differs between the vendors' APIs.
type dialect interface {
	// parse reads a request. The turn has no History if the program made the request
	// for its own ends, such as a title.
	parse(header http.Header, body []byte) (Turn, error)
	// answer streams a reply, and calls pause where the text is out but the turn is not over.
	answer(s stream, reply Reply, pause func())
	refuse(w http.ResponseWriter, failure Failure)
}

// NewModel serves until the test ends. The script is called for every turn, from
// several goroutines when several agents run. Title requests never reach it.
func NewModel(t testing.TB, script func(Turn) Reply) *Model {
	m := &Model{t: t, script: script, ended: make(chan struct{}), heard: map[string][]string{}}
	mux := http.NewServeMux()
	mux.Handle("POST /v1/messages", m.handler(messagesAPI{}))
	mux.Handle("POST /v1/responses", m.handler(responsesAPI{}))
	server := httptest.NewServer(mux)
	m.URL = server.URL
	t.Cleanup(func() {
		close(m.ended)
		server.Close()
	})
	return m
}

// Prompts returns what users have submitted, in order of arrival, once for each
// submission. Retries, tool results and resumed histories add nothing.
func (m *Model) Prompts() []Prompt {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.prompts)
}

func (m *Model) handler(api dialect) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		arrived := time.Now()
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the program was interrupted or killed
		}
		turn, err := api.parse(r.Header, body)
		if err != nil {
			m.t.Errorf("agentrig: reading a request to %s: %v", r.URL.Path, err)
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		reply := Reply{Text: `{"title":"Shop work"}`}
		if len(turn.History) > 0 {
			turn.Text = turn.History[len(turn.History)-1]
			m.record(turn, arrived)
			reply = m.script(turn)
		}
		m.send(w, r, api, reply)
	}
}

func (m *Model) send(w http.ResponseWriter, r *http.Request, api dialect, reply Reply) {
	pause := func() {
		if reply.Hold == nil {
			return
		}
		select {
		case <-reply.Hold:
		case <-r.Context().Done():
		case <-m.ended:
		}
	}
	if reply.Text == "" || reply.Command != "" || reply.Failure != "" {
		pause()
	}
	if reply.Failure != "" {
		api.refuse(w, reply.Failure)
		return
	}
	reply.Text = cmp.Or(reply.Text, "Done.")
	reply.Usage = cmp.Or(reply.Usage, Usage{Input: 100, Output: 10})
	api.answer(newStream(w, fmt.Sprintf("%06d", m.replies.Add(1))), reply, pause)
}

// record notes what a history adds to the last one of its conversation. Comparing
// by position counts a text that was submitted twice, and not one that was retried.
func (m *Model) record(turn Turn, at time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	before := m.heard[turn.Conversation]
	m.heard[turn.Conversation] = turn.History
	for i, text := range turn.History {
		if i >= len(before) || before[i] != text {
			m.prompts = append(m.prompts, Prompt{turn.Program, turn.Conversation, text, at})
		}
	}
}
