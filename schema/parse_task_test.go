package schema

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
)

func TestTaskDefaults(t *testing.T) {
	task := cleanTask(t, `{"id": "009", "title": "a <b> & c"}`)
	equal(t, task, &Task{ID: "009", Title: "a <b> & c", Status: Todo, Priority: 2, MaxRetries: 5, File: "task.json"})
	printed, err := task.MarshalJSON()
	equal(t, err, nil)
	equal(t, string(printed), `{"id":"009","title":"a <b> & c","description":"","status":"todo","priority":2,`+
		`"assignee":null,"goal":null,"milestone":null,"specialty":null,"tags":[],"depends_on":[],"fulfills":[],`+
		`"retryCount":0,"maxRetries":5,"lastError":null,"nextRetryAt":null,"proof":null,"salientSummary":null,`+
		`"discoveredIssues":[],"created":null,"updated":null}`)
}

func TestTasksAsAgentsWriteThem(t *testing.T) {
	morning := time.Date(2026, 1, 2, 9, 0, 0, 0, time.UTC)
	for fields, change := range map[string]func(*Task){
		`"assigned": " Ann "`:                         func(t *Task) { t.Assignee = "Ann" },
		`"assignee": null, "assigned_to": "Ann"`:      func(t *Task) { t.Assignee = "Ann" },
		`"assignee": "Ann", "assigned": "Ann"`:        func(t *Task) { t.Assignee = "Ann" },
		`"depends_on": [9, "009", null]`:              func(t *Task) { t.DependsOn = []string{"9", "009"} },
		`"depends_on": [], "dependsOn": 3`:            func(t *Task) { t.DependsOn = []string{"3"} },
		`"dependencies": "001, 002"`:                  func(t *Task) { t.DependsOn = []string{"001", "002"} },
		`"status": "in_progress"`:                     func(t *Task) { t.Status = InProgress },
		`"Status": "In Progress"`:                     func(t *Task) { t.Status = InProgress },
		`"status": "completed"`:                       func(t *Task) { t.Status = Done },
		`"status": "pending"`:                         func(*Task) {},
		`"status": "done", "waitingFor": "human"`:     func(t *Task) { t.Status = Done },
		`"priority": "1", "max_retries": 0.0`:         func(t *Task) { t.Priority, t.MaxRetries = 1, 0 },
		`"proof": "tests pass"`:                       func(t *Task) { t.Proof = &Proof{Notes: "tests pass"} },
		`"proof": {"note": "old", "pr": 7}`:           func(t *Task) { t.Proof = &Proof{Notes: "old", PR: &ProofPR{Number: 7}} },
		`"specialty": ["api", "db"], "goal": 1`:       func(t *Task) { t.Specialty, t.Goal = "api,db", "1" },
		`"discoveredIssues": "slow, and flaky"`:       func(t *Task) { t.DiscoveredIssues = []string{"slow, and flaky"} },
		`"created": "2026-01-02T10:00:00+01:00"`:      func(t *Task) { t.Created = morning },
		`"updatedAt": "2026-01-02 09:00", "goal": ""`: func(t *Task) { t.Updated = morning },
		`"description": "cut \ud83d"`:                 func(t *Task) { t.Description = "cut \ufffd" },
		`"version": 2, "_id": "x", "notes": [1, 2]`: func(t *Task) {
			t.Extra = map[string]json.RawMessage{"version": []byte(`2`), "_id": []byte(`"x"`), "notes": []byte(`[1,2]`)}
		},
	} {
		t.Run(fields, func(t *testing.T) {
			want := cleanTask(t, `{"id": "9", "title": "x"}`)
			change(want)
			equal(t, cleanTask(t, `{"id": 9, "title": "x", `+fields+`}`), want)
		})
	}
}

func TestTaskProblems(t *testing.T) {
	with := func(fields string) string { return "{\"id\": \"1\", \"title\": \"x\",\n" + fields + "}" }
	for _, test := range []problemTest{
		problem("empty", "\n", "0:0 error: the file is empty"),
		problem("conflict", "{\n<<<<<<< HEAD\n", "2:1 error: the file has git conflict markers"),
		problem("cut short", "{\"id\": \"1\",\n", "1:12 error: the JSON ends too early"),
		problem("last comma", with(`"goal": "1",`), "2:12 error: this is not valid JSON; remove this comma"),
		problem("leading zero", `{"id": 009}`, "1:9 error: this is not valid JSON; a number cannot start with 0"),
		problem("two values", with(`"goal": "1"`)+"\n{}", "3:1 error: there is more text after the JSON value"),
		problem("twice", with(`"id": "2"`), `2:1 error: "id" is given twice`),
		problem("a list", "[]", "1:1 error: the task cannot be a list"),
		problem("bare", "{}", "1:1 error: the task has no id", "1:1 error: the task has no title"),
		problem("unsafe id", `{"id": "../x", "title": " "}`, `1:8 error: id cannot be "../x"`, `1:25 error: title cannot be " "`),
		problem("dependency", with(`"depends_on": [{"id": 1}]`), `2:16 error: a dependency cannot be`),
		problem("status", with(`"status": "blocked"`), `2:11 error: status cannot be "blocked"; expected todo, in-progress, review or done`),
		problem("priority", with(`"priority": "high"`), `2:13 error: priority cannot be "high"`),
		problem("date", with(`"created": "01/02/2026"`), `2:12 error: created cannot be "01/02/2026"`),
		problem("two names", with(`"assignee": "A", "assigned": "B"`), `2:18 error: "assigned" and "assignee" name the same field but differ`),
		problem("newer", with(`"_version": 2`), "2:13 error: a newer tmux-ide wrote this file"),
		problem("near miss", with(`"depend_on": []`), `2:1 warning: unknown field "depend_on" is kept but not used; did you mean "depends_on"?`),
		problem("no near miss", with(`"branch": "b", "creator": "c", "type": "d", "dispatchId": null`)),
		problem("deep", with(`"x": `+strings.Repeat("[", 1000)), "2:70 error: the values are nested too deeply"),
	} {
		t.Run(test.name, func(t *testing.T) {
			task, ds := ParseTask("task.json", []byte(test.text))
			says(t, ds, test.want...)
			equal(t, task == nil, ds.Err() != nil)
		})
	}
}

func TestLocate(t *testing.T) {
	const task = "{\n  \"title\": \"é\", \"id\": \"1\",\n  \"dependsOn\": [\"2\", \"3\"],\n  \"tags\": \"a,b\",\n  \"more\": [{\"id\": 1}]\n}"
	for path, want := range map[string]string{
		"id": "f:2:23", "depends_on 1": "f:3:22", "depends_on 7": "f:3:16", "tags 1": "f:4:11",
		"more 0 id": "f:5:19", "status": "f:1:1", "": "f:1:1",
	} {
		if got := Locate("f", []byte(task), strings.Fields(path)...).Position(); got != want {
			t.Errorf("%q is at %s, want %s", path, got, want)
		}
	}
	equal(t, Locate("f", []byte(task), "tags").Source, `  "tags": "a,b",`)
	equal(t, Locate("f", []byte("{"), "id"), Diagnostic{File: "f"})
}
