package schema

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"sync"

	"tmux-ide/schema/internal/document"
	"tmux-ide/schema/internal/rules"
)

var (
	//go:embed config.cue
	configCUE string
	//go:embed common.cue
	commonCUE string
	//go:embed task.cue
	taskCUE string
	//go:embed mission.cue
	missionCUE string
)

// Each source is compiled when a file first needs it.
var (
	configRules  = sync.OnceValue(func() *rules.Schema { return rules.Compile(configCUE) })
	taskRules    = sync.OnceValue(func() *rules.Schema { return rules.Compile(commonCUE + taskCUE) })
	missionRules = sync.OnceValue(func() *rules.Schema { return rules.Compile(commonCUE + missionCUE) })
)

// maxDiagnostics keeps a file that is wrong throughout from flooding the screen.
const maxDiagnostics = 100

// diagnose lists a document's problems in the order of their positions. A fault
// in a YAML anchor is listed once, however often the anchor is used.
func diagnose(file string, doc *document.Document) Diagnostics {
	slices.SortStableFunc(doc.Problems, func(a, b document.Problem) int {
		return cmp.Or(a.Line-b.Line, a.Column-b.Column, cmp.Compare(a.Message, b.Message))
	})
	problems := slices.Compact(doc.Problems)
	var ds Diagnostics
	for _, p := range problems[:min(len(problems), maxDiagnostics)] {
		d := at(file, doc, p.Pos)
		d.Severity, d.Message, d.Hint = Severity(p.Severity), p.Message, p.Hint
		ds = append(ds, d)
	}
	if len(problems) > maxDiagnostics {
		rest := problems[maxDiagnostics:]
		more := Diagnostic{Severity: Warning, File: file, Message: fmt.Sprintf("%d more problems are not shown", len(rest))}
		if slices.ContainsFunc(rest, func(p document.Problem) bool { return p.Severity == document.Error }) {
			more.Severity = Error
		}
		ds = append(ds, more)
	}
	return ds
}

func at(file string, doc *document.Document, pos document.Pos) Diagnostic {
	const longest = 4 << 10 // or a file of one line would be repeated with each problem
	d := Diagnostic{File: file, Line: pos.Line, Column: pos.Column}
	if line := doc.Line(pos.Line); len(line) <= longest {
		d.Source = line
	}
	return d
}

// Locate returns a Diagnostic with only its position and source filled in, for
// the value that path leads to in a JSON file. A list index is given as digits.
// Where the path ends early it points at the last value found, and in a file that
// cannot be parsed it has no line.
func Locate(file string, data []byte, path ...string) Diagnostic {
	doc := document.JSON(data)
	if doc.Root == nil {
		return Diagnostic{File: file}
	}
	found := doc.Root.Nearest(path...)
	// A task's field may have been written under another name.
	task := taskRules().Check(doc, "#Task", "the task")
	if clean := task.Nearest(path...); clean != task && clean.Kind != document.Invalid {
		found = clean
	}
	return at(file, doc, found.Pos)
}
