package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/api"
	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/schema"
)

// awaitServing waits until a daemon other than the first is back on its port.
func (u user) awaitServing(a *sandbox.API) {
	u.T.Helper()
	u.Await("the dashboard is back", func() bool {
		now := sandbox.JSON[struct{ PID, Port int }](u.Sandbox, "daemon", "status")
		return now.PID != a.PID && now.Port == a.Port
	})
}

func (u user) commandCenter(args ...string) *sandbox.API {
	u.T.Helper()
	a := &sandbox.API{T: u.T}
	_, output := u.background(append([]string{"command-center", "--json"}, args...)...)
	u.Await("it serves", func() bool { return json.Unmarshal([]byte(u.Read(output)), a) == nil })
	return a
}

// visit opens an address as a browser would, and then asks for the projects with its cookies.
func visit(a *sandbox.API, address string) (status int) {
	a.T.Helper()
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host != "127.0.0.1:"+strconv.Itoa(a.Port) {
		a.T.Fatalf("%q is not the dashboard's address", address)
	}
	opening, next := a.Request("GET "+parsed.RequestURI(), ""), a.Request("GET /api/sessions", "")
	opening.Header, next.Header = http.Header{}, http.Header{"Origin": {"http://" + parsed.Host}}
	if cookie, err := http.ParseSetCookie(a.Do(opening).Header.Get("Set-Cookie")); err == nil && cookie.HttpOnly {
		next.AddCookie(cookie)
	}
	return a.Do(next).Status
}

func TestAPIBrowserGetsNoToken(t *testing.T) {
	u := newUser(t)
	u.Write(u.home("browser"), "#!/bin/sh\necho \"$@\" > ~/opening; mv ~/opening ~/opened")
	u.Setenv("BROWSER", u.home("browser"))
	u.IDE("dashboard", "--port", "0") // outside any project
	a := u.Serve()
	u.Await("the browser is opened", func() bool { return u.Read(u.home("opened")) != "" })
	opened := strings.TrimSpace(u.Read(u.home("opened")))
	equal(u, "the token is in its arguments", strings.Contains(opened, a.Token), false)
	equal(u, "two visits", []int{visit(a, opened), visit(a, opened)}, []int{200, 401})
	equal(u, "two visits of the printed address", []int{visit(a, a.URL), visit(a, a.URL)}, []int{200, 200})
	equal(u, "the token is in the daemon's status", strings.Contains(u.IDE("daemon", "status", "--json"), a.Token), false)
}

func TestAPIPorts(t *testing.T) {
	u := newUser(t)
	taken, release := u.takePort()
	u.Write("ide.yml", shells("A")+fmt.Sprintf("dashboard: {port: %d}\n", taken))
	open := func(args ...string) (*sandbox.API, string) {
		a, result := &sandbox.API{T: t}, u.Try("tmux-ide", append([]string{"dashboard", "--no-open", "--json"}, args...)...)
		u.must(json.Unmarshal([]byte(result.Stdout), a))
		return a, result.Stderr
	}
	a, said := open()
	u.contains(said, fmt.Sprintf("port %d is taken, so the dashboard is on %d", taken, a.Port))

	stream := a.Follow(apiProject+"/stream", "")
	stream.Until("snapshot", "")
	again, said := open()
	u.contains(said, "is taken")
	equal(u, "the port when asked again", again.Port, a.Port)
	u.create("Heard on the same stream")
	stream.Until("task.changed", "Heard")

	release()
	moved, said := open()
	equal(u, "the port once it is free, and the complaint", fmt.Sprint(moved.Port, said), fmt.Sprint(taken))
	equal(u, "the old port is free", api.Free(a.Port), true)
	equal(u, "a visit", visit(moved, moved.URL), 200)
	equal(u, "doctor's check passes", u.check("port").Pass, true)
	u.refused(schema.CodeUsage, "dashboard", "--port", "70000")
}

func TestAPIStaysUpUntilItIsClosed(t *testing.T) {
	u := newUser(t)
	u.Launch(shells("A"))
	a := u.Serve()
	u.IDE("stop")
	u.contains(a.Try("GET /api/sessions", "").Body, `"running":false`)
	u.signal(a.PID, syscall.SIGKILL)
	u.awaitServing(a)
	equal(u, "the old token after a crash", a.Try("GET "+apiProject, "").Status, 200)

	front := u.commandCenter("--port", "0")
	equal(u, "a visit to command-center", visit(front, front.URL), 200)
	stream := front.Follow("/api/events", "")
	stream.Until("session_added", `"running":false`)
	equal(u, "a launch through it", front.Try("POST "+apiProject+"/launch", "").Status, 200)
	stream.Until("session_update", `"running":true`)

	u.IDE("dashboard", "--close")
	equal(u, "the port is free", api.Free(a.Port), true)
	u.Await("command-center has let go of the token", func() bool { return api.Free(front.Port) })
	u.IDE("daemon", "restart")
	equal(u, "the port after a restart", sandbox.JSON[struct{ Port int }](u.Sandbox, "daemon", "status").Port, 0)
	fresh := u.Serve()
	fresh.Token = a.Token
	equal(u, "the old token after closing", fresh.Try("GET "+apiProject, "").Status, 401)
	u.Pane("A")
}

func TestAPIRestartKeepsTheProjectsEnvironment(t *testing.T) {
	u := newUser(t)
	u.Write("ide.yml", "before: echo \"$MINE $PATH\" >> seen\n"+shells("A"))
	a := u.Serve()
	u.Setenv("MINE", "launched")
	u.IDE("--detach")
	first := u.Read("seen")
	sandbox.Call[struct{}](a, "POST "+apiProject+"/restart", "")
	equal(u, "what before saw", u.Read("seen"), first+first)
	u.contains(u.Tmux("show-environment", "-g")+u.Tmux("show-environment", "-t", "project"), "MINE=launched")
}

func TestAPITellsProjectsApart(t *testing.T) {
	u := newUser(t)
	twin := user{u.Project("elsewhere/project")}
	twin.Write("ide.yml", shells("Twin"))
	u.Write("ide.yml", shells("A"))
	twin.Serve()
	c := u.apiClient()
	ids := map[string]string{}
	for _, s := range sandbox.Call[struct{ Sessions []struct{ ID, Dir string } }](c.API, "GET /api/sessions", "").Sessions {
		ids[s.Dir] = s.ID
	}
	ours, theirs := "/api/project/"+ids[u.Dir], "/api/project/"+ids[twin.Dir]
	fleet := c.Follow("/api/events", "")
	fleet.Until("session_added", twin.Dir)
	c.expect(409, "POST P/task", `{"title": "Whose?"}`, ids[u.Dir], ids[twin.Dir])
	c.expect(201, "POST "+theirs+"/task", `{"title": "Theirs"}`)
	fleet.Until("task_update", `"sessionId":"`+ids[twin.Dir])
	c.expect(200, "GET "+ours+"/tasks", "", `"tasks":[]`)

	c.expect(200, "POST "+ours+"/launch", "", `"session":"project"`)
	c.expect(200, "GET P", "", `"dir":"`+u.Dir+`"`) // the one that runs has the name
	c.expect(409, "POST "+theirs+"/launch", "")
	c.expect(200, "POST P/stop", "")
	c.expect(200, "POST "+theirs+"/launch", "")
	c.expect(200, "GET P", "", `"dir":"`+twin.Dir+`"`)
}

func TestAPIOfAnAdoptedSession(t *testing.T) {
	u := newUser(t)
	u.Write(u.barePath()+"/claude", chatStandIn)
	u.Tmux("new-session", "-d", "-s", "project")
	u.IDE("adopt", "project")
	c := u.apiClient()
	for _, route := range c.all("{id}") {
		if strings.HasPrefix(route, "GET") && !strings.Contains(route, "{id}") {
			c.expect(map[bool]int{true: 404, false: 200}[strings.HasSuffix(route, "/mission") || strings.HasSuffix(route, "/config")], route, "")
		}
	}
	c.expect(200, "GET /api/sessions", "", `"adopted":true`)
	c.expect(200, "GET P/chat/providers", "", "only adopted")
	for route, body := range map[string]string{"task": `{"title": "x"}`, "goals": `{"title": "x"}`, "config": `{"kind": "add-row"}`, "stop": "", "restart": "", "chat/threads": ""} {
		c.expect(409, "POST P/"+route, body, "only adopted")
	}
	u.awaitPrompt("%0")
	c.expect(200, "POST P/send", `{"target": "%0", "message": "printf 4%s! 2"}`)
	u.AwaitScreen("%0", "42!")
	fleet := c.Follow("/api/events", "")
	fleet.Until("session_added", "project")
	u.IDE("unadopt", "project")
	fleet.Until("session_removed", "project")
}
