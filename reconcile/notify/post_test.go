package notify

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"tmux-ide/observe/journal"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
)

// driver stands for a loop, on a clock that runs only while all else waits. Real sockets
// would stop that clock, so its receivers are reached through pipes.
type driver struct {
	*Post
	t       *testing.T
	outlets []schema.Outlet
	seq     int64

	mu  sync.Mutex
	got map[string][]string // by path: each try's message, and its second
}

func drive(t *testing.T, answer http.HandlerFunc, test func(*driver)) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	if err := os.MkdirAll(state.Project("/shop"), 0o700); err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		d, began := &driver{t: t, got: map[string][]string{}}, time.Now()
		pipes := &pipes{conns: make(chan net.Conn), closed: make(chan struct{})}
		server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var event journal.Event
			body, _ := io.ReadAll(r.Body)
			_ = json.Unmarshal(body, &event)
			d.mu.Lock()
			d.got[r.URL.Path] = append(d.got[r.URL.Path], event.Message+"@"+strconv.Itoa(int(time.Since(began).Seconds())))
			d.mu.Unlock()
			answer(w, r)
		})}
		go func() { _ = server.Serve(pipes) }()
		usual := http.DefaultTransport
		http.DefaultTransport = &http.Transport{DialContext: pipes.dial}
		defer func() { http.DefaultTransport, _ = usual, server.Close() }()
		d.open()
		test(d)
		d.Close()
	})
}

type pipes struct {
	conns  chan net.Conn
	closed chan struct{}
}

func (p *pipes) dial(context.Context, string, string) (net.Conn, error) {
	ours, theirs := net.Pipe()
	p.conns <- theirs
	return ours, nil
}

func (p *pipes) Accept() (net.Conn, error) {
	select {
	case conn := <-p.conns:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p *pipes) Close() error   { close(p.closed); return nil }
func (p *pipes) Addr() net.Addr { return &net.TCPAddr{} }

func (d *driver) open() {
	d.Post = Read("/shop")
	d.Open(d.seq)
}

func (d *driver) declare(paths ...string) {
	d.outlets = nil
	for _, path := range paths {
		d.outlets = append(d.outlets, schema.Outlet{Key: path, Format: schema.FormatJSON, URL: schema.Template("http://127.0.0.1" + path)})
	}
	d.log()
}

// log is a pass that has these events.
func (d *driver) log(messages ...string) {
	var events []journal.Event
	for _, message := range messages {
		d.seq++
		events = append(events, journal.Event{Seq: d.seq, Timestamp: time.Now(), Type: journal.Dispatch, Message: message})
	}
	origin := &Origin{Wake: func() {}, Environment: func(context.Context) ([]string, error) { return []string{"A=1"}, nil }}
	if err := errors.Join(d.journal.Append(events), d.Keep(d.outlets, d.seq, origin)); err != nil {
		d.t.Fatal(err)
	}
	synctest.Wait()
}

func (d *driver) expect(path, tries string, health Health) {
	d.t.Helper()
	synctest.Wait()
	d.mu.Lock()
	defer d.mu.Unlock()
	if diff := cmp.Diff(tries, strings.Join(d.got[path], " ")) + cmp.Diff(health, d.Health()[path]); diff != "" {
		d.t.Fatalf("%s:\n%s", path, diff)
	}
}

func TestRetriesAreBoundedAndDelayNoOtherOutlet(t *testing.T) {
	var limited sync.Once
	drive(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/slow":
			<-r.Context().Done()
		case "/failing":
			w.WriteHeader(http.StatusBadGateway)
		case "/gone":
			w.WriteHeader(http.StatusNotFound)
		case "/moved":
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		case "/limited":
			limited.Do(func() {
				w.Header().Set("Retry-After", "30")
				w.WriteHeader(http.StatusTooManyRequests)
			})
		}
	}, func(d *driver) {
		d.declare("/slow", "/failing", "/gone", "/moved", "/limited", "/well")
		d.log("a", "b")
		time.Sleep(time.Hour)
		d.expect("/well", "a@0 b@0", Health{})
		d.expect("/limited", "a@0 a@30 b@30", Health{})
		d.expect("/failing", "a@0 a@1 a@5 a@20 a@80 b@80 b@81 b@85 b@100 b@160", Health{Failures: 10, Lost: 2, Cause: "it answered 502 Bad Gateway"})
		d.expect("/slow", "a@0 a@6 a@15 a@35 a@100 b@105 b@111 b@120 b@140 b@205", Health{Failures: 10, Lost: 2, Cause: "it did not answer within 5s"})
		d.expect("/gone", "a@0 b@0", Health{Failures: 2, Lost: 2, Cause: "it answered 404 Not Found"})
		d.expect("/moved", "a@0 b@0", Health{Failures: 2, Lost: 2, Cause: "it answered 307 Temporary Redirect, and redirects are not followed"})
		d.expect("/elsewhere", "", Health{})
	})
}

func TestAnOutletGetsOnlyWhatHappensWhileItIsDeclared(t *testing.T) {
	drive(t, func(http.ResponseWriter, *http.Request) {}, func(d *driver) {
		d.log("before")
		d.declare("/hook")
		d.log("a")
		d.declare()
		d.log("between")
		d.declare("/hook")
		d.log("b")
		d.expect("/hook", "a@0 b@0", Health{})
	})
}

func TestARestartGoesOnWhereItLeftOff(t *testing.T) {
	var hang sync.Once
	drive(t, func(_ http.ResponseWriter, r *http.Request) {
		if r.ContentLength > 200 {
			hang.Do(func() { <-r.Context().Done() })
		}
	}, func(d *driver) {
		long := strings.Repeat("b", 200)
		d.declare("/hook")
		d.log("a", long, "c")
		d.Close()
		d.open()
		d.log("d")
		d.expect("/hook", "a@0 "+long+"@0 "+long+"@2 c@2 d@2", Health{})

		// What has waited for more than a day is no news.
		d.Close()
		d.seq++
		_ = d.journal.Append([]journal.Event{{Seq: d.seq, Timestamp: time.Now().Add(-25 * time.Hour), Type: journal.Stall, Message: "stale"}})
		d.open()
		clear(d.got)
		d.log("e")
		d.expect("/hook", "e@2", Health{})
	})
}
