package sandbox

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
)

// API is a client of the sandbox's dashboard.
type API struct {
	T     testing.TB `json:"-"`
	URL   string     `json:"url"`
	Port  int        `json:"port"`
	Token string     `json:"token"`
	PID   int        `json:"pid"`
}

// Serve has the daemon serve, on a port of its own.
func (s *Sandbox) Serve() *API {
	s.T.Helper()
	a := JSON[*API](s, "dashboard", "--no-open", "--port", "0")
	a.T = s.T
	return a
}

// Request prepares one that has the token. route is a method and a path.
func (a *API) Request(route, body string) *http.Request {
	a.T.Helper()
	method, path, _ := strings.Cut(route, " ")
	ctx, cancel := context.WithTimeout(context.Background(), 5*patience)
	a.T.Cleanup(cancel)
	r, err := http.NewRequestWithContext(ctx, method, "http://127.0.0.1:"+strconv.Itoa(a.Port)+path, strings.NewReader(body))
	if err != nil {
		a.T.Fatal(err)
	}
	r.Header.Set("Authorization", "Bearer "+a.Token)
	return r
}

// Answer is a response that has been read.
type Answer struct {
	Status int
	Header http.Header
	Body   string
}

// transport uses no proxy, and follows no redirect.
var transport = &http.Transport{ExpectContinueTimeout: patience}

// Do sends a request that may be refused. Of a stream it reads nothing.
func (a *API) Do(r *http.Request) Answer {
	a.T.Helper()
	response, err := transport.RoundTrip(r)
	if err != nil {
		a.T.Fatalf("%s %s: %v", r.Method, r.URL.Path, err)
	}
	defer func() { _ = response.Body.Close() }()
	var body []byte
	if response.Header.Get("Content-Type") != "text/event-stream" {
		if body, err = io.ReadAll(response.Body); err != nil {
			a.T.Fatalf("%s %s: %v", r.Method, r.URL.Path, err)
		}
	}
	return Answer{response.StatusCode, response.Header, string(body)}
}

// Try does that for a route.
func (a *API) Try(route, body string) Answer {
	a.T.Helper()
	return a.Do(a.Request(route, body))
}

// Call sends one that must succeed, and decodes the answer.
func Call[T any](a *API, route, body string) T {
	a.T.Helper()
	var value T
	answer := a.Try(route, body)
	if err := json.Unmarshal([]byte(answer.Body), &value); err != nil || answer.Status >= 300 {
		a.T.Fatalf("%s: status %d, %v\n%s", route, answer.Status, err, answer.Body)
	}
	return value
}

// Event is one that a server has sent.
type Event struct{ ID, Name, Data string }

// Stream reads server-sent events.
type Stream struct {
	t     testing.TB
	body  io.Closer
	lines *bufio.Reader
	// LastID is what a browser would resume with.
	LastID string
}

// Follow opens a stream, after an event if lastID names one.
func (a *API) Follow(path, lastID string) *Stream {
	a.T.Helper()
	r := a.Request("GET "+path, "")
	r.Header.Set("Last-Event-ID", lastID)
	response, err := transport.RoundTrip(r)
	if err != nil || response.StatusCode != http.StatusOK {
		a.T.Fatalf("following %s: %v, %v", path, response, err)
	}
	return &Stream{a.T, response.Body, bufio.NewReader(response.Body), lastID}
}

// Next reports false at the stream's end.
func (s *Stream) Next() (e Event, ok bool) {
	for {
		line, err := s.lines.ReadString('\n')
		if err != nil {
			return e, false
		}
		switch field, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": "); {
		case field == "id":
			e.ID = value
		case field == "event":
			e.Name = value
		case field == "data":
			e.Data = value
		case field == "" && e.Name != "":
			if e.ID != "" {
				s.LastID = e.ID
			}
			return e, true
		}
	}
}

// Until reads up to the event of this name whose data holds some text, and returns all that it has read.
func (s *Stream) Until(name, text string) (events []Event) {
	s.t.Helper()
	for {
		e, ok := s.Next()
		if !ok {
			s.t.Fatalf("the stream ended with no %s that has %q, after %.2000s", name, text, events)
		}
		if events = append(events, e); e.Name == name && strings.Contains(e.Data, text) {
			return events
		}
	}
}

// Drain reads until the stream ends.
func (s *Stream) Drain() { _, _ = io.Copy(io.Discard, s.lines) }

// Close leaves the stream.
func (s *Stream) Close() { _ = s.body.Close() }
