package api

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// pipes is a listener with no network and no buffers, so that a test's clock can run by itself.
type pipes struct {
	conns  chan net.Conn
	closed sync.Once
}

func (p *pipes) Accept() (net.Conn, error) {
	if conn, open := <-p.conns; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (p *pipes) Close() error   { p.closed.Do(func() { close(p.conns) }); return nil }
func (p *pipes) Addr() net.Addr { return &net.TCPAddr{} }

// rig serves one stream, which tells what it is given, and panics at "panic".
type rig struct {
	*testing.T
	pipes
	tell chan string
}

func withRig(t *testing.T, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{T: t, pipes: pipes{conns: make(chan net.Conn)}, tell: make(chan string)}
		s := &Server{ctx: t.Context()}
		server := http.Server{Handler: survive(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			if request.URL.Path == "/panic" {
				panic("a fault")
			}
			s.stream(w, request, "", r.produce)
		}))}
		go func() { _ = server.Serve(&r.pipes) }()
		defer func() { _ = server.Close() }()
		test(r)
	})
}

func (r *rig) produce(ctx context.Context, h *hub) {
	var events []event
	for {
		h.publish(events, 7, func(resumed int64) []event { return []event{newEvent("snapshot", resumed)} })
		select {
		case text := <-r.tell:
			if events = []event{newEvent("told", text)}; text == "panic" {
				panic("a fault")
			}
		case <-ctx.Done():
			return
		}
	}
}

type client struct {
	net.Conn
	status int
	lines  *bufio.Reader
	lastID string
}

func (r *rig) get(path, lastID string) *client {
	ours, theirs := net.Pipe()
	r.conns <- theirs
	fmt.Fprintf(ours, "GET %s HTTP/1.1\r\nHost: localhost\r\nLast-Event-ID: %s\r\n\r\n", path, lastID)
	response, err := http.ReadResponse(bufio.NewReader(ours), nil)
	if err != nil {
		r.Fatal(err)
	}
	return &client{ours, response.StatusCode, bufio.NewReader(response.Body), lastID}
}

// expect reads an event, or "end".
func (r *rig) expect(c *client, want string) {
	r.Helper()
	got := ""
	for !strings.Contains(got, "data: ") && !strings.HasSuffix(got, "end") {
		line, err := c.lines.ReadString('\n')
		if id, isID := strings.CutPrefix(line, "id: "); isID {
			c.lastID = strings.TrimSpace(id)
		} else if got += line; err != nil {
			got += "end"
		}
	}
	if !strings.Contains(strings.NewReplacer("\ndata:", "", `"`, "").Replace(got), want) {
		r.Fatalf("want %.40s, got %.80q", want, got)
	}
}

func TestClientThatNeverReadsIsDroppedAndStallsNobody(t *testing.T) {
	withRig(t, func(r *rig) {
		stuck, keen, began := r.get("/", ""), r.get("/", ""), time.Now()
		r.expect(keen, "snapshot")
		for i := range 100 {
			r.tell <- fmt.Sprint(i)
			r.expect(keen, fmt.Sprint("told ", i))
		}
		if time.Since(began) > 0 {
			r.Errorf("the others waited %v", time.Since(began))
		}
		r.expect(keen, "ping")
		if rest, err := io.ReadAll(stuck.lines); err == nil || strings.Contains(string(rest), "told") {
			r.Errorf("it was still served: %q", rest)
		}
	})
}

func TestResumingWithinTheBacklogAndAfterIt(t *testing.T) {
	withRig(t, func(r *rig) {
		first := r.get("/", "")
		r.expect(first, "snapshot -1")
		r.tell <- "one"
		r.expect(first, "told one")
		r.tell <- "two"
		r.expect(r.get("/", first.lastID), "told two")

		synctest.Wait()
		for range 3 {
			r.tell <- strings.Repeat("x", backlog/2)
		}
		synctest.Wait()
		r.expect(first, "told two")
		r.expect(first, "end") // since it has missed some
		r.expect(r.get("/", first.lastID), "snapshot 7")
	})
}

func TestNothingIsLeftAfterClientsLeave(t *testing.T) {
	withRig(t, func(r *rig) {
		measure := func() (goroutines int, heap int64) {
			synctest.Wait()
			runtime.GC()
			runtime.GC() // which empties the pools
			var stats runtime.MemStats
			runtime.ReadMemStats(&stats)
			return runtime.NumGoroutine(), int64(stats.HeapAlloc)
		}
		goroutines, heap := measure()
		for range 500 {
			c := r.get("/", "")
			r.expect(c, "snapshot")
			r.tell <- strings.Repeat("x", 10_000)
			r.expect(c, "told")
			_ = c.Close()
		}
		if now, used := measure(); now > goroutines+1 || used-heap > 3*backlog {
			r.Errorf("while the stream lingers: %d goroutines and %d bytes more", now-goroutines, used-heap)
		}
		time.Sleep(linger + time.Second)
		if now, used := measure(); now > goroutines || used-heap > backlog/2 {
			r.Errorf("in the end: %d goroutines and %d bytes more", now-goroutines, used-heap)
		}
	})
}

func TestPanicEndsOnlyItsRequestOrStream(t *testing.T) {
	withRig(t, func(r *rig) {
		c := r.get("/", "")
		r.expect(c, "snapshot")
		if status := r.get("/panic", "").status; status != http.StatusInternalServerError {
			r.Errorf("got status %d", status)
		}
		r.tell <- "panic"
		r.expect(c, "end")
		time.Sleep(10 * time.Second)
		r.expect(r.get("/", c.lastID), "snapshot 7")
	})
}
