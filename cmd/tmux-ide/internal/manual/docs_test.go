package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"tmux-ide/cmd/tmux-ide/internal/cli"
	"tmux-ide/schema"
)

const repository = "../../../.."

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func eachPage(t *testing.T, check func(t *testing.T, path, text string)) {
	paths, _ := filepath.Glob(repository + "/docs/*.md")
	for _, path := range append(paths, repository+"/README.md", repository+"/CHANGELOG.md") {
		t.Run(filepath.Base(path), func(t *testing.T) { check(t, path, read(t, path)) })
	}
}

// matches returns the first group of each match.
func matches(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func blocks(language, text string) []string { return matches("(?ms)^```"+language+"\n(.*?)^```", text) }

func TestCommandsPageIsCurrent(t *testing.T) {
	if read(t, repository+"/docs/commands.md") != commandsPage() {
		t.Error("docs/commands.md is out of date; run make docs")
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	slug := func(heading string) string {
		return strings.ReplaceAll(regexp.MustCompile(`[^\w\- ]`).ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
	}
	eachPage(t, func(t *testing.T, path, text string) {
		if name := filepath.Base(path); strings.Contains(path, "/docs/") && !strings.Contains(read(t, repository+"/README.md"), "(docs/"+name) {
			t.Errorf("the README does not lead to %s", name)
		}
		for _, link := range matches(`\]\(([\w./#-]+)\)`, text) {
			file, anchor, _ := strings.Cut(link, "#")
			target := filepath.Join(filepath.Dir(path), file)
			if file == "" {
				target = path
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", link, err)
			} else if anchor != "" && !slices.ContainsFunc(matches(`(?m)^#+ (.*)`, read(t, target)), func(h string) bool { return slug(h) == anchor }) {
				t.Errorf("%s: there is no such heading", link)
			}
		}
	})
}

// TestYAMLExamplesAreValid completes an example that shows only panes, or only settings.
func TestYAMLExamplesAreValid(t *testing.T) {
	const rows = "rows:\n  - panes:\n      - {title: Lead, command: claude, role: lead}\n"
	eachPage(t, func(t *testing.T, _, text string) {
		for _, example := range blocks("yaml", text) {
			switch {
			case strings.HasPrefix(example, "- "):
				example = rows + regexp.MustCompile(`(?m)^(.)`).ReplaceAllString(example, "      $1")
			case strings.HasPrefix(example, " ") || !regexp.MustCompile(`(?m)^(rows|windows):`).MatchString(example):
				example = rows + example
			}
			if _, problems := schema.ParseConfig("ide.yml", []byte(example)); len(problems) > 0 {
				t.Errorf("%v in:\n%s", problems, example)
			}
		}
	})
}

// jsonSchema is the part of a JSON Schema that names keys.
type jsonSchema struct {
	Properties   map[string]jsonSchema
	Defs         map[string]jsonSchema `json:"$defs"`
	Definitions  map[string]jsonSchema
	Items        *jsonSchema
	AnyOf, AllOf []jsonSchema
}

func (s jsonSchema) keys() (keys []string) {
	inner := slices.Concat(s.AnyOf, s.AllOf)
	for key, property := range s.Properties {
		keys, inner = append(keys, key), append(inner, property)
	}
	for _, definitions := range []map[string]jsonSchema{s.Defs, s.Definitions} {
		for _, definition := range definitions {
			inner = append(inner, definition)
		}
	}
	if s.Items != nil {
		inner = append(inner, *s.Items)
	}
	for _, part := range inner {
		keys = append(keys, part.keys()...)
	}
	return keys
}

func TestConfigurationAndSchemaHaveTheSameKeys(t *testing.T) {
	var config jsonSchema
	data, err := json.Marshal(schema.Formats()[0].JSONSchema())
	if err == nil {
		err = json.Unmarshal(data, &config)
	}
	if err != nil {
		t.Fatal(err)
	}
	keys, page := config.keys(), read(t, repository+"/docs/configuration.md")
	tables, _, _ := strings.Cut(page, "## Keys without effect")
	for _, cell := range matches("(?m)^\\| (`[^|]*)\\|", tables) {
		for _, key := range matches("`[a-z_]*?\\.?([a-z_]+)`", cell) {
			if !slices.Contains(keys, key) && !strings.Contains(cell, "claude") && !strings.Contains(cell, "codex") {
				t.Errorf("the schema has no key %s", key)
			}
		}
	}
	// A key may be explained on a page that this one leads to.
	for _, linked := range matches(`\]\(([\w-]+\.md)`, page) {
		page += read(t, repository+"/docs/"+linked)
	}
	words := matches(`(\w+)`, page)
	for _, key := range keys {
		if !slices.Contains(words, key) {
			t.Errorf("the manual does not explain %s", key)
		}
	}
}

// checkCalls tries each call of tmux-ide in a script on the command line's parser.
func checkCalls(t *testing.T, script string) {
	t.Helper()
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		t.Fatalf("%v in:\n%s", err, script)
	}
	for node := range syntax.Preorder(file) {
		call, ok := node.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 || call.Args[0].Lit() != "tmux-ide" {
			continue
		}
		var args []string
		for _, word := range call.Args[1:] {
			arg, _ := expand.Literal(&expand.Config{}, word) // what a command would print is left empty
			args = append(args, arg)
		}
		cmd, rest, err := cli.Commands().Find(args)
		if err == nil {
			cmd.InitDefaultHelpFlag()
			err = cmd.ParseFlags(rest)
		}
		if err == nil {
			err = cmd.ValidateArgs(cmd.Flags().Args())
		}
		if err != nil {
			t.Errorf("tmux-ide %q: %v", args, err)
		}
	}
}

func TestCommandLinesInTheHelpParse(t *testing.T) {
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		checkCalls(t, cmd.Example)
		for _, sub := range cmd.Commands() {
			check(sub)
		}
	}
	check(cli.Commands())
}
