//go:build bench

package bench

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
)

const benchProject = "/api/project/project"

// serveBacklog launches a project with 24 panes, a mission and its tasks, and has the daemon serve it.
func serveBacklog(b *testing.B, tasks int) (*sandbox.Sandbox, *sandbox.API) {
	s := newProject(b)
	writeBacklog(s, tasks)
	s.Write("flood.sh", "printf '> '; while read -r line; do printf '> '; done\n")
	s.Write(".tasks/validation-contract.md", "- VAL-1: it has pages\n")
	s.IDE("mission", "create", "A shop")
	s.IDE("milestone", "create", "Pages")
	s.IDE("goal", "create", "Sell")
	s.Launch(floodable)
	awaitAgents(s, 4)
	return s, s.Serve()
}

func forEachSize(b *testing.B, run func(b *testing.B, tasks int)) {
	for _, tasks := range []int{100, 1000} {
		b.Run(fmt.Sprint(tasks), func(b *testing.B) { run(b, tasks) })
	}
}

// BenchmarkStream times a save of a task's file until the last of 100 clients has its event.
func BenchmarkStream(b *testing.B) {
	const clients, saves = 100, 60
	forEachSize(b, func(b *testing.B, tasks int) {
		s, a := serveBacklog(b, tasks)
		heard := make(chan struct{}, clients)
		for range clients {
			stream := a.Follow(benchProject+"/stream", "")
			stream.Until("snapshot", "")
			go func() {
				for e, open := stream.Next(); open; e, open = stream.Next() {
					if e.Name == "task.changed" && strings.Contains(e.Data, `"title":"Saved `) {
						heard <- struct{}{}
					}
				}
			}()
		}
		var times samples
		for i := range saves {
			rest()
			start := time.Now()
			s.Write(".tasks/tasks/001-build.json", fmt.Sprintf(`{"id": "001", "title": "Saved %d times", "status": "done"}`, i))
			for range clients {
				select {
				case <-heard:
				case <-time.After(time.Minute):
					b.Fatal("a client did not hear of a save")
				}
			}
			times.add(time.Since(start))
		}
		goal{median: 25}.judge(b, fmt.Sprintf("File change to SSE event: 100 clients, %d tasks", tasks), times)
	})
}

// BenchmarkRoutes times each GET of the OpenAPI document, a stream up to its first event, and each
// change of a file. The rest start programs or type, as the commands that are timed elsewhere do.
func BenchmarkRoutes(b *testing.B) {
	forEachSize(b, func(b *testing.B, tasks int) {
		_, a := serveBacklog(b, tasks)
		b.ReportMetric(0, "ns/op")
		thread := sandbox.Call[struct{ Thread struct{ ID string } }](a, "POST "+benchProject+"/chat/threads", `{"provider": "claude"}`).Thread.ID
		fill := strings.NewReplacer("{session}", "project", "goals/{id}", "goals/01", "milestones/{id}", "milestones/M1", "threads/{id}", "threads/"+thread, "{id}", "001")
		times := map[string]*samples{}
		call := func(route, body string) {
			start := time.Now()
			if answer := a.Try(fill.Replace(route), body); answer.Status >= 300 {
				b.Fatalf("%s: %+v", route, answer)
			} else if answer.Header.Get("Content-Type") == "text/event-stream" {
				start = time.Now()
				stream := a.Follow(fill.Replace(strings.TrimPrefix(route, "GET ")), "")
				stream.Next()
				stream.Close()
			}
			name := strings.Replace(route, "/api/project/{session}", "P", 1)
			if times[name] == nil {
				times[name] = new(samples)
			}
			times[name].add(time.Since(start))
		}
		paths := sandbox.Call[struct {
			Paths map[string]map[string]struct{}
		}](a, "GET /api/openapi.json", "").Paths
		const project = "POST /api/project/{session}"
		for i := range 15 {
			for path, methods := range paths {
				if _, reads := methods["get"]; reads {
					call("GET "+path, "")
				}
			}
			title := fmt.Sprintf(`{"title": "Round %d"}`, i)
			for _, path := range []string{"/task/{id}", "/goals/{id}", "/milestones/{id}", "/chat/threads/{id}", "/goals"} {
				call(project+path, title)
			}
			call(project+"/chat/threads", `{"provider": "claude"}`)
			call(project+"/validation/assert/VAL-1", `{"status": "passing"}`)
			call(project+"/config", fmt.Sprintf(`{"kind": "set", "path": "orchestrator.stall_timeout", "value": "%d"}`, 300_000+i))
			call(project+"/task", `{"title": "More", "depends_on": ["`+taskID(tasks)+`"]}`)
			call(project+"/task/{id}", `{"status": "in-progress", "assignee": "Ada", "review": true}`)
			call(project+"/task/{id}/done", "")
			call(project+"/task/{id}/approve", "")
		}
		for _, route := range slices.Sorted(maps.Keys(times)) {
			note(fmt.Sprintf("%s, %d tasks", route, tasks), times[route].String())
		}
	})
}

// BenchmarkIdleDashboard measures the daemon while a page is open on the board, or on the panes.
func BenchmarkIdleDashboard(b *testing.B) {
	for _, view := range []struct{ name, stream string }{{"board", "/stream"}, {"panes", "/screens?project=1"}} {
		b.Run(view.name, func(b *testing.B) {
			s, a := serveBacklog(b, 100)
			for _, path := range []string{"/api/events", benchProject + view.stream} {
				go a.Follow(path, "").Drain()
			}
			for _, path := range []string{"", "/metrics", "/graph", "/chat/threads"} {
				sandbox.Call[struct{}](a, "GET "+benchProject+path, "")
			}
			measureIdle(b, s, "24 panes, with the dashboard's "+view.name+" open")
		})
	}
}
