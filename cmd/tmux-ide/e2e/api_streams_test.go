package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
)

func countEvents(events []sandbox.Event, name, text string) int {
	return len(slices.DeleteFunc(slices.Clone(events), func(e sandbox.Event) bool { return e.Name != name || !strings.Contains(e.Data, text) }))
}

func TestAPIStreamsTellOfEachChange(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(teammate("Ann")) + orchestratorOn)
	a := u.Serve()
	project, fleet := a.Follow(apiProject+"/stream", ""), a.Follow("/api/events", "")
	project.Until("snapshot", `"paneTitle":"Ann"`)
	equal(u, "the fleet's first event", fleet.Until("session_added", `"name":"project"`)[0].Name, "reset")

	u.Write(".tasks/tasks/001.json", `{"id": "001", "title": "Line one\n\nevent: forged"}`)
	project.Until("task.changed", `"id":"001","op":"`)
	project.Until("event.appended", `"type":"dispatch"`)
	fleet.Until("agent_status", `"taskId":"001"`)
	u.IDE("task", "done", "001")
	fleet.Until("task_update", `"status":"done"`)
	u.IDE("task", "delete", "001")
	project.Until("task.changed", `"op":"delete"`)
	u.IDE("mission", "create", "A shop")
	project.Until("mission.changed", "A shop")
	u.IDE("milestone", "create", "Pages")
	project.Until("milestone.changed", `"op":"create"`)
	u.IDE("goal", "create", "Sell")
	project.Until("goal.changed", "Sell")
	u.Write(".tasks/validation-contract.md", "- VAL-1: it has pages\n")
	project.Until("validation.changed", "VAL-1")
	u.Write("ide.yml", "rows: 7\n")
	project.Until("session.changed", `"errors":1`)

	u.Write("ide.yml", "name: shop/front\n"+oneRow(teammate("Ann")))
	project.Until("session.changed", `"name":"shop/front"`)
	fleet.Until("session_update", `"name":"shop/front"`)
	equal(u, "its new name", a.Try("GET /api/project/shop%2Ffront/panes", "").Status, 200)
	u.IDE("stop")
	project.Until("agent.changed", `"status":"gone"`)
	fleet.Until("session_update", `"running":false`)
	u.IDE("--detach")
	project.Until("agent.changed", `"status":"idle"`)
	fleet.Until("session_update", `"running":true`)
}

func TestAPIStreamResumes(t *testing.T) {
	u := newUser(t)
	u.Launch(shells("A"))
	a := u.Serve()
	const path = apiProject + "/stream"
	stream, witness := a.Follow(path, ""), a.Follow(path, "")
	stream.Until("snapshot", "")
	u.create("First")
	stream.Until("task.changed", "First")
	stream.Close()
	u.create("Second")
	witness.Until("task.changed", "Second")

	stream = a.Follow(path, stream.LastID)
	missed := stream.Until("task.changed", "Second")
	equal(u, "snapshots and repeats", countEvents(missed, "snapshot", "")+countEvents(missed, "task.changed", "First"), 0)

	u.IDE("daemon", "stop")
	stream.Drain()
	u.IDE("task", "done", "001")
	u.IDE("daemon", "restart")
	u.pass()
	stream = a.Follow(path, stream.LastID)
	stream.Until("snapshot", `"status":"done"`)
	missed = stream.Until("event.appended", `"type":"completion"`)
	equal(u, "events that are told twice", len(missed), 1)

	for _, id := range []string{"nonsense", "x.-1.-1", strings.Split(stream.LastID, ".")[0] + ".99999.0"} {
		equal(u, "the first event after "+id, len(a.Follow(path, id).Until("snapshot", "Second")), 1)
	}
}

func TestAPIPrometheus(t *testing.T) {
	u := newUser(t)
	const name = `a "b" {é} c`
	u.launchTeam("name: " + quoted(name) + "\n" + oneRow(teammate("Ann")) + orchestratorOn)
	u.Write(".tasks/validation-contract.md", "- VAL-1: it has pages\n")
	u.create("First")
	u.awaitHeard("Ann", "Task 001")
	u.IDE("task", "done", "001")
	u.create("Second")
	u.awaitHeard("Ann", "Task 002")

	// A stopped project, whose model has a name that needs care.
	other := user{u.Project("other")}
	other.Write("ide.yml", "name: stopped\n"+shells("A"))
	other.Write(other.home("said.jsonl"), `{"type":"assistant","timestamp":"2025-01-01T00:00:01Z","message":{"id":"m","model":"x\\\"\ny","usage":{"input_tokens":5,"output_tokens":300}}}`+"\n")
	other.Write(other.projectState()+"/transcripts.jsonl",
		`{"noted": "2025-01-01T00:00:00Z", "since": "2025-01-01T00:00:00Z", "transcript": "`+other.home("said.jsonl")+`", "agent": {"name": "A", "id": "a"}}`+"\n")
	a := other.Serve()

	parser := expfmt.NewTextParser(model.LegacyValidation)
	text := a.Try("GET /metrics", "").Body
	families, err := parser.TextToMetricFamilies(strings.NewReader(text))
	u.must(err)
	var samples []string
	for family, all := range families {
		for _, m := range all.Metric {
			sample := family
			for _, label := range m.Label {
				if label.GetName() != "id" {
					sample += "|" + label.GetValue()
				}
			}
			samples = append(samples, fmt.Sprint(sample, " ", m.GetGauge().GetValue()+m.GetCounter().GetValue()))
		}
	}
	for _, want := range []string{
		"running|NAME 1", "running|stopped 0", "tasks|NAME|done 1", "tasks|NAME|in-progress 1", "tasks|NAME|todo 0", "agents|NAME|dead 0",
		"assertions|NAME|pending 1", "attempts|NAME|done 1", "attempts|NAME|running 1", "tokens_total|stopped|x\\\"\ny|output 300",
	} {
		if !slices.Contains(samples, "tmux_ide_"+strings.Replace(want, "NAME", name, 1)) {
			t.Errorf("there is no %q in:\n%s", want, text)
		}
	}
}
