package program

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Entry returns the word that a shell must find for command to run one of programs, or else
// its last program: claude for `FOO=1 claude`, and npx for `npx @openai/codex`. It is empty
// if only running the command would tell. alone means that nothing before it can have
// changed the folder or PATH.
func Entry(command string, programs []string) (word string, alone bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return "", false
	}
	calls, found := 0, false
	syntax.Walk(file, func(node syntax.Node) bool {
		call, ok := node.(*syntax.CallExpr)
		if !ok || found {
			return !found
		}
		words := make([]string, len(call.Args))
		for i, arg := range call.Args {
			words[i] = literal(arg.Parts)
		}
		calls++
		if runs := unwrap(words, 0); len(runs) > 0 {
			word, alone = firstWord(words), calls == 1 && !strings.Contains(command, "PATH")
			found = slices.ContainsFunc(runs, func(name string) bool { return slices.Contains(programs, name) })
		}
		return false
	})
	if strings.Contains(word, "$") {
		return "", false
	}
	return strings.TrimPrefix(word, `\`), alone
}

// firstWord looks through the wrappers that every system has.
func firstWord(words []string) string {
	for slices.Contains([]string{"env", "exec", "command", "nohup", "nice"}, words[0]) {
		rest, _ := wrappedBy(words[0], words[1:])
		if len(rest) == 0 {
			break
		}
		words = rest
	}
	return words[0]
}
