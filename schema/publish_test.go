package schema

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"path"
	"testing"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/cuecontext"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"

	"tmux-ide/examples"
)

// validators gives, by format, what a JSON Schema validator says of a file's text.
func validators(t *testing.T) map[string]func(text string) error {
	t.Helper()
	all := map[string]func(string) error{}
	for _, format := range Formats() {
		data, err := json.Marshal(format.JSONSchema())
		equal(t, err, nil)
		doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
		equal(t, err, nil)
		compiler := jsonschema.NewCompiler()
		equal(t, compiler.AddResource("schema.json", doc), nil)
		compiled := compiler.MustCompile("schema.json") // which checks it against the draft
		all[format.Name] = func(text string) error {
			var value any // as the validator takes it
			if err := yaml.Unmarshal([]byte(text), &value); err != nil {
				t.Fatalf("%v in %s", err, text)
			}
			return compiled.Validate(value)
		}
	}
	return all
}

func TestJSONSchemaAcceptsTheExamples(t *testing.T) {
	validate := validators(t)
	for _, format := range Formats() {
		names, err := fs.Glob(examples.Files, path.Join("*", format.Files))
		equal(t, err, nil)
		if len(names) == 0 && (format.Name == "ide" || format.Name == "task") {
			t.Errorf("no example has %s", format.Files)
		}
		for _, name := range names {
			data, _ := fs.ReadFile(examples.Files, name)
			if err := validate[format.Name](string(data)); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestJSONSchemaAgreesWithTheParsers(t *testing.T) {
	validate := validators(t)
	parse := map[string]func([]byte) Diagnostics{
		"ide":        func(data []byte) Diagnostics { _, ds := ParseConfig("f", data); return ds },
		"task":       func(data []byte) Diagnostics { _, ds := ParseTask("f", data); return ds },
		"mission":    func(data []byte) Diagnostics { _, ds := ParseMission("f", data); return ds },
		"goal":       func(data []byte) Diagnostics { _, ds := ParseGoal("f", data); return ds },
		"validation": func(data []byte) Diagnostics { _, ds := ParseValidationState("f", data); return ds },
	}
	judge := func(valid bool, format string, texts ...string) {
		t.Helper()
		for _, text := range texts {
			ds, err := parse[format]([]byte(text)), validate[format](text)
			if clean := len(ds.Of(Error))+len(ds.Of(Warning)) == 0; clean != valid || (err == nil) != valid {
				t.Errorf("%s\nthe parser says %q\nthe validator says %v", text, listed(ds), err)
			}
		}
	}
	pane := func(keys string) string { return oneRow("{" + keys + "}") }
	top := func(keys string) string { return pane("") + keys }
	task := func(fields string) string { return `{"id": "001", "title": "A", ` + fields + `}` }

	judge(true, "ide", tidyConfig,
		pane("size: 70%"), pane("size: 70"), pane("size: 33.3 %"), pane("size: 100%"), pane("size: '1'"),
		pane("title: 1.10, command: false, dir: ~"), pane("title: , size: '', env: null"), pane("x-note: [1]"),
		pane("env: {PORT: 3000, ON: true, GONE: null}"), pane("focus: yes"), pane("focus: Off"), pane("focus: 1"),
		pane("role: Lead, restart: on_failure"), pane("type: warroom"), pane("specialty: [api, db]"), pane("replicas: '2'"),
		pane("rows: [{panes: [{rows: [{panes: [{title: Deep}]}]}]}]"),
		top("theme: {accent: 75, bg: Dark Slate Gray, fg: '#FF8800', border: color8}"),
		top("orchestrator: {poll_interval: 100, review: true}"), top("orchestrator: {review: plan}"),
		top("profiles: {aider: {args: --yes, rules: [{state: blocked, screen: x}]}}"),
		top("schedules: [{every: 5 minutes, task: Tidy up}, {every: 2h, task: {title: A, tags: 'a,b'}}]"))
	judge(false, "ide", "rows: []", "rows: [{size: 50}]", "rows: {panes: [{}]}", "[]", oneRow("npm run dev"),
		pane("size: 101%"), pane("size: 100.5%"), pane("size: 0%"), pane("size: 120"), pane("size: half"),
		pane("comand: x"), pane("role: boss"), pane("role: Boss"), pane("focus: maybe"), pane("focus: 2"),
		pane("replicas: 1.5"), pane("replicas: 101"), pane("env: {A-B: 1}"), pane("env: {A: [1]}"),
		pane(`title: "a\eb"`), pane(`command: "a\0"`), pane("command: [make]"),
		pane("rows: [{panes: [{rows: [{panes: [{role: boss}]}]}]}]"),
		top("team: {}"), top("theme: {accent: reddish}"), top("theme: {accent: colour256}"), top("windows: [{rows: [{panes: [{}]}]}]"),
		top("orchestrator: {poll_interval: 99}"), top("orchestrator: {poll_interval: 5s}"), top("orchestrator: {review: maybe}"),
		top("profiles: {aider: {rules: [{state: asleep, screen: x}]}}"), top("schedules: [{every: often, task: A}]"))

	judge(true, "task", fullTask, `{"id": 7, "title": "A"}`, task(`"goal": null, "theirs": {}`), task(`"status": "Completed"`),
		task(`"depends_on": "1, 2"`), task(`"depends_on": [1]`), task(`"proof": "it works"`), task(`"proof": {"pr": 12}`),
		task(`"created": "2026-01-31"`))
	judge(false, "task", `{"id": "001"}`, `{"id": "a b", "title": "A"}`, `{"id": "1", "title": " "}`, task(`"status": "soon"`),
		task(`"priority": "high"`), task(`"_version": 2`), task(`"created": "today"`), task(`"proof": {"tests": {"passed": 1}}`))
	judge(true, "mission", `{"title": "A", "branch": null, "milestones": [{"id": "M1", "title": "B", "status": "active"}]}`)
	judge(false, "mission", `{"status": "locked"}`, `{"milestones": [{"id": "M1"}]}`)
	judge(true, "goal", `{"id": "01", "title": "A", "status": "in-progress"}`)
	judge(false, "goal", `{"id": "01", "title": "A", "status": "review"}`)
	judge(true, "validation", `{"assertions": {"VAL-1": "pass", "VAL-2": {"status": "failing", "evidence": null}}}`)
	judge(false, "validation", `{"assertions": {"VAL-1": {"status": "fine"}}}`)
}

func TestPrintedCUECompilesAlone(t *testing.T) {
	for _, format := range Formats() {
		value := cuecontext.New().CompileString(format.CUE()).LookupPath(cue.ParsePath(format.Definition))
		if !value.Exists() {
			t.Errorf("%s: %v", format.Name, value.Err())
		}
	}
}
