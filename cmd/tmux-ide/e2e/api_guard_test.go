package e2e

import (
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"
)

func TestAPIGuardsEveryRoute(t *testing.T) {
	u := newUser(t)
	u.barePath()
	u.Write("ide.yml", shells("A"))
	u.create("Mine")
	c := u.apiClient()
	before, port := u.IDE("task", "list", "--json"), strconv.Itoa(c.Port)
	with := func(headers ...string) func(*http.Request) {
		return func(r *http.Request) {
			for i := 0; i < len(headers); i += 2 {
				r.Header.Set(headers[i], headers[i+1])
			}
		}
	}
	refusals := []struct {
		what   string
		status int
		change func(*http.Request)
	}{
		{"no token", 401, with("Authorization", "")},
		{"an empty token", 401, with("Authorization", "Bearer ")},
		{"a wrong token", 401, with("Authorization", "Bearer "+c.Token[1:])},
		{"a wrong cookie", 401, with("Authorization", "", "Cookie", "tmux-ide-"+port+"=x")},
		{"a wrong token in the address", 401, func(r *http.Request) { r.Header.Del("Authorization"); r.URL.RawQuery = "token=x&code=" }},
		{"a foreign Host", 403, func(r *http.Request) { r.Host = "localhost.example.org:" + port }},
		{"a foreign Origin", 403, with("Origin", "http://example.org")},
		{"the Origin of another port", 403, with("Origin", "http://127.0.0.1:1")},
		{"an opaque Origin", 403, with("Origin", "null")},
		{"a preflight", 403, func(r *http.Request) {
			with("Origin", "http://example.org", "Access-Control-Request-Method", r.Method)(r)
			r.Method = http.MethodOptions
		}},
		{"a body that is said to be too long", 413, func(r *http.Request) {
			r.ContentLength, r.Body = 3<<20, io.NopCloser(strings.NewReader(strings.Repeat(" ", 3<<20)))
			r.Header.Set("Expect", "100-continue")
		}},
	}
	for _, route := range append(c.all("001"), "GET /api/openapi.json", "GET /", "GET /web/index.html", "GET /nothing") {
		for _, refusal := range refusals {
			request, want := c.Request(route, ""), refusal.status
			if refusal.change(request); want == 401 && strings.HasPrefix(route, "GET /health") {
				want = 200
			}
			if answer := c.Do(request); answer.Status != want || answer.Header.Get("Access-Control-Allow-Origin")+answer.Header.Get("Set-Cookie") != "" {
				t.Errorf("%s with %s: got %+v", route, refusal.what, answer)
			}
		}
		// Another page can have a browser send a GET with no Origin.
		request := c.Request(route, "")
		if with("Sec-Fetch-Site", "same-site")(request); route != "GET /" && c.Do(request).Status != 403 {
			t.Errorf("%s is open to a page on another port", route)
		}
	}

	for route, operation := range c.routes {
		if operation.RequestBody == nil {
			continue
		}
		request := c.Request(strings.NewReplacer("{session}", "project", "{id}", "001").Replace(route), "")
		request.ContentLength, request.Body = -1, io.NopCloser(strings.NewReader(strings.Repeat(" ", 2<<20+1)))
		if answer := c.Do(request); answer.Status != 413 {
			t.Errorf("%s with a long body in chunks: got %+v", route, answer)
		}
	}
	equal(u, "the tasks", u.IDE("task", "list", "--json"), before)
	equal(u, "the panes", len(u.Panes()), 0)
	u.contains(c.Try("GET /nothing", "").Body, `"code":"NOT_FOUND"`)
}

func TestAPINamesAreNoPaths(t *testing.T) {
	u := newUser(t)
	u.barePath()
	other := user{u.Project("other")} // which is not served
	other.Write("ide.yml", shells("A"))
	other.create("Private")
	u.Write("ide.yml", shells("A"))
	u.IDE("mission", "create", "A shop")
	u.create("Mine")
	u.Write(".tasks/outside.json", `{"id": "outside", "title": "Private"}`)
	c := u.apiClient()
	thread := newChatThread(c.API)

	escape := strings.NewReplacer("/", "%2F", ".", "%2E", "\x00", "%00", "*", "%2A").Replace
	body := func(route string) string {
		for end, body := range map[string]string{
			"/messages": `{"text": "x"}`, "/inject": `{"text": "x"}`, "/send": `{"target": "A", "message": "x"}`, "/trigger": `{"type": "x"}`, "/config": `{"kind": "add-row"}`,
		} {
			if strings.HasSuffix(route, end) {
				return body
			}
		}
		if strings.Contains(route, "/assert/") {
			return `{"status": "passing"}`
		}
		return "{}"
	}
	for _, id := range []string{"..", ".", "../outside", "../outside.json", "../../../other/.tasks/tasks/001", other.Path(".tasks/tasks/001"), "001\x00", "*"} {
		for _, route := range c.all(escape(id)) {
			if strings.Contains(route, escape(id)) {
				if answer := c.Try(route, body(route)); answer.Status != 404 && answer.Status != 400 || strings.Contains(answer.Body, "Private") {
					t.Errorf("%s: got %+v", route, answer)
				}
			}
		}
	}
	for _, name := range []string{"other", "../other", other.Dir} {
		for _, route := range c.all("001") {
			if strings.Contains(route, apiProject) {
				c.expect(404, strings.Replace(route, apiProject, "/api/project/"+escape(name), 1), body(route), "SESSION_NOT_FOUND")
			}
		}
	}
	for _, path := range []string{"/health/../api/sessions", "/health/%2E%2E/api/sessions", "/health/"} {
		request := c.Request("GET "+path, "")
		request.Header.Del("Authorization")
		equal(u, path+" without a token", c.Do(request).Status, 401)
	}
	for _, path := range []string{"/web/%2E%2E/web.go", "/web/..%2Fide.yml", "/web/" + escape(u.Path("ide.yml"))} {
		equal(u, path, c.Try("GET "+path, "").Status, 404)
	}
	_, err := os.Stat(u.Path(".tasks/outside.json"))
	u.must(err)
	equal(u, "the thread", thread.Try("GET "+thread.path, "").Status, 200)
}

func TestAPIKeepsSecrets(t *testing.T) {
	u := newUser(t)
	u.barePath()
	config := `
before: API_TOKEN=hush1 true
auth: {method: ssh, secret: hush2}
tunnel: {provider: ngrok, authtoken: hush3}
orchestrator:
  enabled: true
  before_run: NPM_TOKEN=hush4 false
  after_run: "true https://ada:hush5@example.org/"
  services: {db: {command: PGPASSWORD=hush6 true, healthcheck: "true postgres://ada:hush7@db/"}}
  webhooks: [{url: "https://` + u.refusingAddress() + `/hooks/hush8", secret: hush9}]
` + oneRow(teammate("Ann", "env: {API_KEY: hush10}"), "title: Job, command: GH_TOKEN=hush11 false")
	u.Write("ide.yml", config)
	c := u.apiClient()
	streams := map[string]string{"/api/events": "task_update", apiProject + "/stream": "task.changed"}
	check := func(when string) {
		for _, route := range c.all("001") {
			if !strings.HasPrefix(route, "GET") {
				continue
			}
			if body := c.Try(route, "").Body; strings.Contains(body, "hush") {
				t.Errorf("%s, %s has %.120s", when, route, body[max(strings.Index(body, "hush")-100, 0):])
			}
		}
		for path, name := range streams {
			stream := c.Follow(path, "")
			events := stream.Until(map[string]string{"task_update": "orchestrator_state", "task.changed": "snapshot"}[name], "")
			u.create("Marker "+when+name, "--depends", "001")
			for _, e := range append(events, stream.Until(name, "Marker "+when+name)...) {
				if i := strings.Index(e.Data, "hush"); i >= 0 {
					t.Errorf("%s, %s has %.120s", when, e.Name, e.Data[max(i-100, 0):])
				}
			}
		}
	}
	u.create("Work")
	check("stopped")
	u.commit()
	u.launchTeam(config)
	u.Await("the hook has failed", func() bool { return strings.Contains(u.IDE("task", "show", "001", "--json"), "before_run") })
	check("running")

	u.git("checkout", "-b", "next")
	u.IDE("pause")
	u.Write("ide.yml", strings.ReplaceAll(config, "hush", "hush-new")+"      - {title: More, command: MY_SECRET=hush12 true}\n")
	check("paused")
	u.git("commit", "-m", "More", "ide.yml")
	u.git("checkout", "main")
	u.IDE("resume")
	u.git("checkout", "next")
	u.Await("the change is held", func() bool { return strings.Contains(c.Try("GET "+apiProject+"/plan", "").Body, `"held":true`) })
	check("held")

	u.Write("ide.yml", config+"      - {title: Bad, size: huge, env: {API_KEY: hush13}}\n")
	check("invalid")
	if body := c.expect(400, "POST P/config", `{"kind": "set", "path": "auth.token_expiry", "value": "1"}`); strings.Contains(body, "hush") {
		t.Errorf("a refused edit has %s", body)
	}
	u.Write("ide.yml", config+"password: [hush14\n")
	check("unreadable")
}
