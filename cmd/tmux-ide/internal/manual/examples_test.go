package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"mvdan.cc/sh/v3/syntax"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
)

func TestMain(m *testing.M) { os.Exit(sandbox.Main(m)) }

// notRun has the starts of the examples that a test cannot run.
var notRun = []string{
	"make ",                  // installs packages, and runs these tests
	"export REDIS_URL=",      // names another machine
	"tmux-ide logs --follow", // never ends
}

// example is one command of a page.
type example struct {
	command string
	output  *string // that a transcript shows
}

// examplesIn lists the commands of a page's sh blocks and transcripts, in order.
func examplesIn(t *testing.T, page string) (examples []example) {
	for _, block := range regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```").FindAllStringSubmatch(page, -1) {
		switch language, text := block[1], block[2]; {
		case strings.HasPrefix(text, "$ "):
			for _, exchange := range regexp.MustCompile(`(?m)^\$ `).Split(text, -1)[1:] {
				command, output, _ := strings.Cut(exchange, "\n")
				examples = append(examples, example{command, &output})
			}
		case language == "sh":
			script, err := syntax.NewParser().Parse(strings.NewReader(text), "")
			if err != nil {
				t.Fatalf("%v in:\n%s", err, text)
			}
			for _, statement := range script.Stmts {
				examples = append(examples, example{command: text[statement.Pos().Offset():statement.End().Offset()]})
			}
		}
	}
	return examples
}

// TestExamplesRun types each page's examples into one shell, on a machine of its own.
// testdata/reader.txtar has the rest of what a reader has, and does.
func TestExamplesRun(t *testing.T) {
	reader, err := txtar.ParseFile("testdata/reader.txtar")
	if err != nil {
		t.Fatal(err)
	}
	eachPage(t, func(t *testing.T, path, page string) {
		t.Parallel()
		examples := slices.DeleteFunc(examplesIn(t, page), func(e example) bool {
			checkCalls(t, e.command) // all that can be done for one that is not run
			return slices.ContainsFunc(notRun, func(start string) bool { return strings.HasPrefix(e.command, start) })
		})
		if len(examples) == 0 {
			return
		}
		s, before := sandbox.New(t), make([]string, len(examples))
		for _, file := range reader.Files {
			if name, inHome := strings.CutPrefix(file.Name, "~/"); inHome {
				s.Write(filepath.Join(s.Home, name), string(file.Data))
			} else if start, ours := strings.CutPrefix(file.Name, filepath.Base(path)+": "); ours {
				i := slices.IndexFunc(examples, func(e example) bool { return strings.HasPrefix(e.command, start) })
				if i < 0 {
					t.Fatalf("no example starts with %q, as reader.txtar has it", start)
				}
				before[i] = string(file.Data)
			}
		}
		if own := matches("(?ms)^```yaml\n(rows:.*?)^```", page); own != nil {
			s.Write(filepath.Join(s.Home, "shop/ide.yml"), own[0])
		}
		if strings.Contains(page, "$REDIS_URL") {
			s.Setenv("REDIS_URL", "redis://"+s.StartRedis().Addr)
		}

		script := "set -ex -o pipefail\n. ~/begin\n"
		for i, e := range examples {
			script += fmt.Sprintf("%s{ %s\n} >~/output-%d\n", before[i], e.command, i)
		}
		s.Run("bash", "-c", script)
		for i, e := range examples {
			if e.output == nil {
				continue
			}
			if diff := cmp.Diff(*e.output, s.Read(fmt.Sprint(s.Home, "/output-", i))); diff != "" {
				t.Errorf("%s (-shown +printed):\n%s", e.command, diff)
			}
		}
	})
}
