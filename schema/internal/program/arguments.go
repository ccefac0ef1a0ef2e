package program

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var scriptOption = regexp.MustCompile(`^-[a-z]*c$`)

// AddArguments returns command with more arguments for the first of the programs
// that it runs: first right after its name, and last after its own. A command
// that is one call of some other program is taken for a wrapper that passes its
// arguments on, and gets both at the end. It reports whether they found a place.
//
// last is for resuming a conversation, so with it an opening prompt is left out.
func AddArguments(command string, programs, first, last []string) (string, bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return command, false
	}
	var calls []*syntax.CallExpr
	syntax.Walk(file, func(node syntax.Node) bool {
		call, ok := node.(*syntax.CallExpr)
		if ok && len(call.Args) > 0 {
			calls = append(calls, call)
		}
		return !ok
	})
	insert := func(at syntax.Pos, words []string) {
		var text strings.Builder
		for _, word := range words {
			quoted, _ := syntax.Quote(word, syntax.LangBash) // fails only for a NUL, which the schema refuses
			text.WriteString(" " + quoted)
		}
		command = command[:at.Offset()] + text.String() + command[at.Offset():]
	}
	for _, call := range calls {
		words := make([]string, len(call.Args))
		for i, arg := range call.Args {
			words[i] = literal(arg.Parts)
		}
		runs := unwrap(words, 0)
		i := slices.IndexFunc(words, func(word string) bool { return len(runs) == 1 && base(word) == runs[0] })
		if i > 0 && scriptOption.MatchString(words[i-1]) {
			continue // the script of sh -c, which takes no arguments from outside
		}
		known := i >= 0 && slices.Contains(programs, runs[0])
		if !known && (i < 0 || len(calls) > 1) {
			continue
		}
		end := call.End()
		if n := len(words); len(last) > 0 && endsInPrompt(words[i:]) {
			end = call.Args[n-2].End()
			command = command[:end.Offset()] + command[call.End().Offset():]
		}
		insert(end, last)
		if known {
			end = call.Args[i].End()
		}
		insert(end, first)
		return command, true
	}
	return command, false
}

var (
	bareOption = regexp.MustCompile(`^--$|^--(dangerously-.*|yolo|full-auto|verbose)$|^--[^=]+=`)
	listOption = regexp.MustCompile(`(?i)^--(.*tools|add-dir|mcp-config)$`)
)

// endsInPrompt reports whether a program's last argument is a sentence that is
// plainly not the value of an option.
func endsInPrompt(words []string) bool {
	n := len(words)
	if n < 2 || !strings.ContainsAny(words[n-1], " \n") || strings.HasPrefix(words[n-1], "-") {
		return false
	}
	if previous := words[n-2]; strings.HasPrefix(previous, "-") {
		return bareOption.MatchString(previous)
	}
	return !slices.ContainsFunc(words, listOption.MatchString)
}
