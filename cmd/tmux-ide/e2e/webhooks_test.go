package e2e

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe/journal"
)

// receiver is a loopback server that notes what it is sent.
type receiver struct {
	*httptest.Server
	u     user
	mu    sync.Mutex
	posts map[string][]post // by path
}

type post struct {
	header http.Header
	body   string
	event  journal.Event
}

func (u user) receiver(answer http.HandlerFunc) *receiver {
	r := &receiver{u: u, posts: map[string][]post{}}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		p := post{header: request.Header, body: string(body)}
		_ = json.Unmarshal(body, &p.event) // a chat's message is no event
		r.mu.Lock()
		r.posts[request.URL.Path] = append(r.posts[request.URL.Path], p)
		r.mu.Unlock()
		if answer != nil {
			answer(w, request)
		}
	}))
	u.T.Cleanup(func() {
		u.Try("tmux-ide", "daemon", "stop") // before its port is free for another test
		r.Close()
	})
	return r
}

func (r *receiver) got(path string) []post {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.posts[path])
}

// await returns all posts to a path, once one has some text.
func (r *receiver) await(path, text string) (posts []post) {
	r.u.T.Helper()
	r.u.Await(path+" has been sent "+text, func() bool {
		posts = r.got(path)
		return slices.ContainsFunc(posts, func(p post) bool { return strings.Contains(p.body, text) })
	})
	return posts
}

func describe(posts []post) (events []string) {
	for _, p := range posts {
		events = append(events, strings.TrimSpace(string(p.event.Type)+" "+p.event.TaskID))
	}
	return events
}

// webhooks ends an ide.yml. The port is one of the test's own, for doctor.
func webhooks(hooks ...string) string {
	return orchestratorOn + "  port: 0\n  webhooks:\n    - {" + strings.Join(hooks, "}\n    - {") + "}\n"
}

func TestWebhookBodiesAndFilters(t *testing.T) {
	u := newUser(t)
	r := u.receiver(nil)
	// The daemon is another project's, and has none of these variables.
	user{u.Project("first")}.Launch(shells("Shell"))
	u.Setenv("HOOK", r.URL+"/all\r")
	u.Setenv("SIGNING", "hunter2")
	u.Setenv("BOT", "12:ab")
	u.launchTeam(oneRow(standIn("Ann", "quick", "role: teammate")) + "notifications: {finished_after: 0}\n" + webhooks(
		`url: "${HOOK}", secret: "${SIGNING}"`,
		"url: "+r.URL+"/original, events: [task.dispatched, task.completed, completion]",
		"url: "+r.URL+"/slack, format: slack",
		`url: "`+r.URL+`/bot${BOT}/sendMessage", format: telegram, chat_id: -100123`))
	u.create("Tell <!channel> *all* & more")

	equal(u, "under the original's names", describe(r.await("/original", "completion")), []string{"task.dispatched 001", "completion 001"})
	took := regexp.MustCompile(`after \S+:`)
	chat := func(path string) string {
		// Ann reports nothing while she works, so she seems to have stopped if task done is slow.
		posts := slices.DeleteFunc(r.await(path, "has finished"), func(p post) bool { return strings.Contains(p.body, "Ann has stopped") })
		return took.ReplaceAllString(posts[0].body, "after T:")
	}
	equal(u, "Slack's", chat("/slack"),
		`{"text":"project: Ann has finished task 001 after T: Tell &lt;!channel&gt; *all* &amp; more","mrkdwn":false,"unfurl_links":false,"unfurl_media":false}`)
	equal(u, "Telegram's", chat("/bot12:ab/sendMessage"),
		`{"chat_id":"-100123","text":"project: Ann has finished task 001 after T: Tell <!channel> *all* & more","link_preview_options":{"is_disabled":true}}`)

	equal(u, "a test passes", u.check("webhook 2", "--notify").Pass, true)
	r.await("/original", "webhook.test")

	// With no filter it gets the whole journal, in order, from the start to the end.
	u.IDE("stop")
	var events []journal.Event
	for _, p := range r.await("/all", "session_end") {
		mac := hmac.New(sha256.New, []byte("hunter2"))
		mac.Write([]byte(p.body))
		equal(u, "headers", []string{p.header.Get("Content-Type"), p.header.Get("User-Agent"), p.header.Get("X-Signature-256")},
			[]string{"application/json", "tmux-ide-webhook/1.0", fmt.Sprintf("sha256=%x", mac.Sum(nil))})
		equal(u, "its time has milliseconds", regexp.MustCompile(`^\{"timestamp":"[^"]+\.\d{3}Z"`).MatchString(p.body), true)
		if p.event.Type != journal.Test {
			events = append(events, p.event)
		}
	}
	equal(u, "events", events, sandbox.JSON[[]journal.Event](u.Sandbox, "events"))
}

// refusingAddress is a loopback port that the test holds, and on which nothing listens.
func (u user) refusingAddress() string {
	fd, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	u.must(err)
	syscall.CloseOnExec(fd)
	u.T.Cleanup(func() {
		u.Try("tmux-ide", "daemon", "stop")
		_ = syscall.Close(fd)
	})
	u.must(syscall.Bind(fd, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	bound, err := syscall.Getsockname(fd)
	u.must(err)
	return net.JoinHostPort("127.0.0.1", fmt.Sprint(bound.(*syscall.SockaddrInet4).Port))
}

func TestWebhooksThatAreSlowFailingAndDown(t *testing.T) {
	u := newUser(t)
	var mended atomic.Bool
	r := u.receiver(func(w http.ResponseWriter, request *http.Request) {
		switch path := request.URL.Path; {
		case mended.Load():
		case path == "/hunter-slow":
			<-request.Context().Done()
		case path == "/hunter-failing":
			http.Error(w, "cannot serve "+path, http.StatusInternalServerError)
		}
	})
	const only = ", events: [dispatch, completion], secret: hunter2"
	u.launchTeam(oneRow(standIn("Ann", "quick", "role: teammate")) + webhooks(
		"url: "+r.URL+"/hunter-slow"+only, "url: "+r.URL+"/hunter-failing"+only, "url: http://"+u.refusingAddress()+"/hunter-down"+only,
		"url: "+r.URL+"/well"+only, `url: "${UNSET_HOOK}"`))
	u.create("First, with TOKEN=opensesame")
	u.awaitTask("001", "done")
	r.await("/well", "TOKEN=***")
	all := []string{"dispatch 001", "completion 001"}
	equal(u, "the one that is well", describe(r.await("/well", "completion")), all)
	r.await("/hunter-slow", "dispatch")
	u.awaitReason("webhook 2", "it answered 500")
	u.awaitReason("webhook 3", "it could not be reached")
	u.awaitReason("webhook 5", "UNSET_HOOK is not set")
	u.contains(u.check("webhook 2").Detail, "it answered 500")
	for _, args := range []string{"status", "status --json", "inspect --json", "config", "events --json", "daemon logs", "doctor --json", "orch --json"} {
		if result := u.Try("tmux-ide", strings.Fields(args)...); strings.Contains(result.Stdout+result.Stderr, "hunter") {
			t.Errorf("tmux-ide %s shows a secret:\n%+v", args, result)
		}
	}

	// After a crash each goes on from where it was, and only what was on its way comes twice.
	daemon := u.daemonPID()
	u.signal(daemon, syscall.SIGKILL)
	mended.Store(true)
	u.create("Second")
	all = append(all, "dispatch 002", "completion 002")
	equal(u, "the one that is well", describe(r.await("/well", "002 was finished")), all)
	for _, path := range []string{"/hunter-slow", "/hunter-failing"} {
		equal(u, path, slices.Compact(describe(r.await(path, "002 was finished"))), all)
	}
	u.Await("status no longer names the one that is mended", func() bool { return !strings.Contains(u.IDE("status"), "webhook 2") })
}

func TestAWebhookFromGitWaitsForReconcile(t *testing.T) {
	u := newUser(t)
	r := u.receiver(nil)
	u.Setenv("DEPLOY_KEY", "hunter2")
	team, ours := oneRow(standIn("Ann", "quick", "role: teammate")), "url: "+r.URL+"/ours, events: completion"
	u.Write("ide.yml", team+webhooks(ours, `url: "`+r.URL+`/theirs?${DEPLOY_KEY}", events: completion`))
	u.commit()
	u.git("branch", "theirs")
	u.Write("ide.yml", team+webhooks(ours))
	u.commit()
	u.launchTeam(team + webhooks(ours))

	u.git("checkout", "-q", "theirs")
	u.awaitReason("webhook 2", "reads DEPLOY_KEY; git changed ide.yml")
	u.contains(u.IDE("reconcile", "--dry-run"), "webhook 2", "DEPLOY_KEY")
	equal(u, "a test passes", u.check("webhook 2", "--notify").Pass, false)
	u.create("Before")
	r.await("/ours", "Before")

	u.IDE("reconcile")
	u.create("After")
	equal(u, "what it got", describe(r.await("/theirs", "After")), []string{"completion 002"})
}
