package prompt

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Reporting lists the sub-commands of tmux-ide that agents may run without asking.
// They read or report on work; none runs a command or types into a pane.
var Reporting = [][]string{
	{"dispatch"}, {"status"}, {"explain"},
	{"task", "list"}, {"task", "show"}, {"task", "done"}, {"task", "fail"}, {"task", "approve"}, {"task", "reject"},
	{"mission", "show"}, {"mission", "status"}, {"mission", "plan-complete"}, {"milestone", "list"}, {"milestone", "show"},
	{"goal", "list"}, {"goal", "show"}, {"goal", "done"},
	{"validate", "show"}, {"validate", "report"}, {"validate", "coverage"}, {"validate", "assert"},
	{"agent", "list"}, {"agent", "report"},
}

// plainWord is what every shell leaves as it is without quotes.
var plainWord = regexp.MustCompile(`^[\w.,:/@%+-][\w.,:/@%+=-]*$`)

// OnlyReports says whether a shell command is one call of a Reporting sub-command
// and nothing else: no second command, redirection, assignment or expansion.
func OnlyReports(command string) bool {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil || len(file.Stmts) != 1 || strings.ContainsAny(command, "\r\x00") {
		return false
	}
	statement := file.Stmts[0]
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Assigns) > 0 || len(statement.Redirs) > 0 || statement.Background || statement.Coprocess || statement.Negated {
		return false
	}
	// The parser drops comments, and an interactive zsh has none.
	if strings.Trim(command[:call.Pos().Offset()]+command[call.End().Offset():], " \t\n") != "" {
		return false
	}
	var words []string
	for _, arg := range call.Args {
		if slices.ContainsFunc(arg.Parts, expands) {
			return false
		}
		// --pr pushes, however it is quoted or continued on another line.
		if strings.HasPrefix(strings.NewReplacer(`"`, "", "'", "", "\\\n", "").Replace(command[arg.Pos().Offset():arg.End().Offset()])+"=", "--pr=") {
			return false
		}
		words = append(words, arg.Lit())
	}
	return slices.ContainsFunc(Reporting, func(sub []string) bool {
		return len(words) > len(sub) && words[0] == "tmux-ide" && slices.Equal(words[1:len(sub)+1], sub)
	})
}

func expands(part syntax.WordPart) bool {
	switch part := part.(type) {
	case *syntax.Lit:
		return !plainWord.MatchString(part.Value)
	case *syntax.SglQuoted:
		return part.Dollar || strings.Contains(part.Value, `\`) // fish reads \' as a quote
	case *syntax.DblQuoted:
		return part.Dollar || slices.ContainsFunc(part.Parts, func(inner syntax.WordPart) bool {
			text, literal := inner.(*syntax.Lit)
			return !literal || strings.Contains(text.Value, "$")
		})
	}
	return true
}
