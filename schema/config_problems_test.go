package schema

import (
	"fmt"
	"strings"
	"testing"
)

type problemTest struct {
	name, text string
	want       []string // the start of each diagnostic
}

func problem(name, text string, want ...string) problemTest { return problemTest{name, text, want} }

func testConfigProblems(t *testing.T, tests ...problemTest) {
	t.Helper()
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			config, ds := ParseConfig("ide.yml", []byte(test.text))
			says(t, ds, test.want...)
			equal(t, config == nil, ds.Err() != nil)
		})
	}
}

func TestUnreadableConfig(t *testing.T) {
	testConfigProblems(t,
		problem("empty", "", "0:0 error: the file is empty"),
		problem("only comments", "# later\n", "0:0 error: the file is empty"),
		problem("conflict", "name: a\n<<<<<<< HEAD\nrows: []\n=======\n>>>>>>> b\n", "2:1 error: the file has git conflict markers"),
		problem("tab", "rows:\n\t- panes: []\n", "2:1 error: this line is indented with a tab"),
		problem("fence", "```yaml\nname: a\n```\n", "1:1 error: the file starts with a Markdown code fence"),
		problem("no-break space", "name:\u00a0a\nrows: []\n", "1:6 error: this is a no-break space"),
		problem("no-break indentation", "rows:\n\u00a0 - panes: [{}]\n", "2:1 error: this is a no-break space"),
		problem("no-break space that parses", oneRow("title:\u00a0a"), "3:11 error: this is a no-break space"),
		problem("colon", "name: a: b\n", "1:8 error: this colon is unexpected"),
		problem("open quote", "name: 'a\nrows: []\n", "1:7 error: this quote is never closed"),
		problem("open bracket", "rows: [a\nname: b\n", "1:7 error: this [ is not closed properly"),
		problem("indentation", oneRow("title: a\n command: b"), "4:2 error: this does not fit"),
		problem("no anchor", "name: *x\n", "1:7 error: this alias names no anchor"),
		problem("tag", oneRow("command: ! grep x"), "3:14 error: YAML reads a leading ! as a tag"),
		problem("duplicate key", oneRow("title: a\n    title: b"), `4:5 error: "title" is given twice; it is already on line 3`),
		problem("two documents", oneRow("{}")+"---\nname: b\n", "4:1 error: a second YAML document starts here"),
		problem("NUL", "name: a\x00", "1:8 error: the file has a NUL byte"),
		problem("escape byte", "name: a\x1b", "1:8 error: the file has a control character"),
		problem("Latin-1", "name: caf\xe9\n", "1:10 error: the file is not UTF-8 text"),
		problem("not a mapping", "- a\n", "1:1 error: the file cannot be a list"),
	)
}

func TestWrongValues(t *testing.T) {
	testConfigProblems(t,
		problem("all in one run", oneRow("{comand: x, role: leed, size: 120}", "{focus: maybe, replicas: 1.5}"),
			`3:6 warning: unknown key "comand" in a pane; did you mean "command"?`,
			`3:23 error: role cannot be "leed"; did you mean "lead"? The choices are lead, teammate, planner, validator and researcher`,
			`3:35 error: size cannot be "120"; expected a percentage from 1 to 100`,
			`4:13 error: focus cannot be "maybe"; expected true or false`,
			`4:30 error: replicas cannot be "1.5"; expected a whole number from 0 to 100`),
		problem("fraction", oneRow("size: 0.5"), `3:11 error: size cannot be "0.5"`),
		problem("not a number", oneRow("size: NaN"), `3:11 error: size cannot be "NaN"`),
		problem("unit", oneRow("{}")+"orchestrator: {poll_interval: 5s}", `4:31 error: poll_interval cannot be "5s"; expected milliseconds from 100 to`),
		problem("choice with a default", oneRow("{}")+"orchestrator: {dispatch_mode: x}", `4:31 error: dispatch_mode cannot be "x"; expected tasks, goals or missions`),
		problem("no layout", "name: a\n", "1:1 error: the file has no rows or windows"),
		problem("no rows", "rows: []\n", "1:7 error: rows cannot be empty"),
		problem("no panes", "rows: [{size: 50}]\n", "1:8 error: a row has no panes"),
		problem("scalar pane", oneRow("npm run dev"), `3:5 error: a pane cannot be "npm run dev"`),
		problem("no team name", oneRow("{}")+"team: {}", "4:7 error: team has no name"),
		problem("variable", oneRow("env: {A-B: 1}"), `3:11 error: "A-B" cannot be a name in env`),
		problem("control in a title", oneRow(`title: "a\eb"`), `3:12 error: title cannot be "a\x1bb"`),
		problem("escaped NUL", oneRow(`command: "a\0"`), `3:14 error: command cannot be "a\x00"`),
		problem("pattern", oneRow(`{command: x, ready: "(a"}`), "3:25 error: ready is not a valid pattern: missing closing )"),
		problem("a fault in an anchor is told once", oneRow("&p {role: x}", "*p"), `3:15 error: role cannot be "x"`),
	)
}

func TestTypesetText(t *testing.T) {
	const typeset = " warning: this has a typographic character, which is taken as it stands; type "
	testConfigProblems(t,
		problem("around a value", oneRow("title: “Dev”"), "3:12"+typeset+`" in place of U+201C '“'`),
		problem("around a command", oneRow("command: ‘make’"), "3:14"+typeset+"' in place"),
		problem("dash", oneRow("command: claude —resume"), "3:14"+typeset+"-- in place"),
		problem("space", oneRow("{}")+"before: npm\u00a0ci", "4:9"+typeset+"an ordinary space"),
		problem("space of no width", "\u200b"+oneRow("{}")),
		problem("space that is trimmed", oneRow("title: \u00a0Dev")),
		problem("meant", oneRow(`{title: "“Dev”", task: Say “hi”, command: "cat 1–2 '“a”' it’s # “b”"}`)),
	)
	_, ds := ParseTask("f", []byte(`{“id”: 1}`))
	says(t, ds, `1:2 error: this is not valid JSON; type " in place`)
	_, ds = ParseContract("f", []byte("- VAL-1: clean\n  Check: `! grep -r “TODO” src`"))
	says(t, ds, "2:3"+typeset)
}

func TestKeysThatDoNothing(t *testing.T) {
	testConfigProblems(t,
		problem("direction", "rows: [{direction: column, panes: [{}]}]", `1:9 warning: unknown key "direction" in a row; to stack panes, give one pane nested rows`),
		problem("retired", oneRow("{}")+"orchestrator: {worktree_root: x}", `4:16 warning: unknown key "worktree_root" in orchestrator; it is left over`),
		problem("misplaced", oneRow("{}")+"  title: a", `4:3 warning: unknown key "title" in a row; it belongs under panes`),
		problem("nothing near", oneRow("{}")+"theme: {shadow: red}", `4:9 warning: unknown key "shadow" in theme; the keys here are accent, border, bg and fg`),
		problem("slip with an anchor", oneRow("comand: &c x"), `3:5 warning: unknown key "comand"`),
		problem("slip with an alias", oneRow("env: &e {}", "variables: *e"), `4:5 warning: unknown key "variables"`),
		problem("colour as comment", oneRow("{}")+"theme:\n  accent: #ff0000", `5:3 warning: accent has no value, because # starts a comment; put the colour in quotes: "#ff0000"`),
		problem("unsupported, yet checked", oneRow("{}")+"tunnel: {provider: x}", "4:1 warning: tunnel is not supported", `4:20 error: provider cannot be "x"`),
	)
}

func TestProblemsBetweenValues(t *testing.T) {
	window := func(name string) string { return "- {name: " + name + ", rows: [{panes: [{}]}]}\n" }
	testConfigProblems(t,
		problem("panes over 100", oneRow("size: 70", "size: 40.5"), "4:11 error: the sizes of these panes add up to 110.5%"),
		problem("rows over 100", "rows:\n- {size: 70, panes: [{}]}\n- {size: 70, panes: [{}]}", "3:10 error: the sizes of these rows add up to 140%"),
		problem("no room", oneRow("size: 100", "{}"), "3:11 warning: the sizes of these panes add up to 100%"),
		problem("ids", oneRow("id: a", "id: a"), `4:9 error: two panes have the id "a"; the other is on line 3`),
		problem("replica ids", oneRow("{id: a, replicas: 2}", "id: a-2"), `4:9 error: two panes have the id "a-2"`),
		problem("agent titles", oneRow("{title: A, command: claude}", "{title: A, command: codex}"), `4:13 error: two agents have the title "A"`),
		problem("plain titles", oneRow("title: A", "title: A")),
		problem("master pane", oneRow("title: Lead")+"orchestrator: {master_pane: lead}", `4:29 warning: master_pane "lead" names no pane; did you mean "Lead"?`),
		problem("target", oneRow("title: Editor", "target: Editer"), `4:13 warning: target "Editer" names no pane; did you mean "Editor"?`),
		problem("type and command", oneRow("{type: tasks, command: x}"), "3:19 error: a pane cannot have both type and command"),
		problem("container", oneRow("{title: a, rows: [{panes: [{}]}]}"), "3:6 error: a pane with rows cannot have title"),
		problem("agent alone", oneRow("agent: claude"), "3:5 warning: this agent has no command"),
		problem("window names", "windows:\n"+window("a")+window("a")+window("parked"),
			`3:10 error: the window name "a" is taken; the window on line 2`, `4:10 error: the window name "parked" is taken`),
		problem("main is free without rows", "windows:\n"+window("main")),
		problem("main", oneRow("{}")+"windows:\n"+window("main"), `5:10 error: the window name "main" is taken`),
		problem("panes need a layout", "windows: [{name: a, panes: [{}]}]", "1:21 error: these panes have no layout"),
		problem("tiled size", "windows: [{name: a, layout: tiled, panes: [{size: 5}]}]", "1:45 warning: size has no effect"),
		problem("nothing left", oneRow("replicas: 0"), "1:1 error: no pane is left to open"),
	)
}

func TestConfigLimits(t *testing.T) {
	var laughs strings.Builder
	laughs.WriteString("a0: &a0 [x]\n")
	for i := range 12 {
		fmt.Fprintf(&laughs, "a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	const hundred = "replicas: 100"
	for want, yml := range map[string]string{
		"the file is too large":                        strings.Repeat("#", MaxFileBytes+1),
		"the values are nested too deeply":             "rows: " + strings.Repeat("[", 100_000),
		"the file has too many values":                 laughs.String(),
		"the aliases expand to too much text":          "a: &a " + strings.Repeat("x", 500_000) + "\nb: [" + strings.Repeat("*a,", 20) + "]",
		"this alias is inside the value that it names": "rows: &r [{panes: [{rows: *r}]}]",
		"this command is too long":                     oneRow("command: " + strings.Repeat("$(", 500_000)),
		"there are too many panes":                     oneRow(hundred, hundred, hundred, hundred, hundred, "{}", "{}"),
	} {
		if _, ds := ParseConfig("ide.yml", []byte(yml)); len(ds) != 1 || ds[0].Message != want {
			t.Errorf("got %q, want %q", listed(ds), want)
		}
	}
	cleanConfig(t, oneRow(hundred, hundred, hundred, hundred, hundred))

	_, ds := ParseConfig("ide.yml", []byte(oneRow("{}")+strings.Repeat("  - role: x\n", 130)))
	says(t, ds[maxDiagnostics:], "0:0 error: 30 more problems are not shown")
}

func TestDiagnosticCarriesItsLine(t *testing.T) {
	_, ds := ParseConfig("ide.yml", []byte("\ufeffrows:\r\n- panes: [{title: 日本, size: x}]\r\n"))
	equal(t, ds, Diagnostics{{
		Severity: Error, File: "ide.yml", Line: 2, Column: 29, Source: "- panes: [{title: 日本, size: x}]",
		Message: `size cannot be "x"`, Hint: "expected a percentage from 1 to 100",
	}})
}
