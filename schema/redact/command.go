package redact

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// shellSyntax has the characters that a shell interprets, at once or when a program passes it an argument.
	shellSyntax = "\"'`$;&|<>(){}\\\r\n"
	operators   = ";&|(){}`\n"
	// launchers run their first operand as a program, a script or a package.
	launchers = " sh bash zsh fish dash ksh eval source . command env sudo doas xargs nohup nice time timeout watch ssh " +
		"npx bunx pnpx uvx dlx node deno bun python python3 ruby perl php if then else elif while until do ! "
)

// Command redacts a shell command for display. A person approves a command by what is displayed, so Command masks only
// data: never a program, an operator, a substitution, or text that a nested shell would read as one of those.
//
// It does not use known values. Whoever wrote the command may also have written a pane's env, and could then mask any
// word by declaring it as a token.
func Command(command string) string {
	secrets := findSecrets(command)
	if len(secrets) == 0 {
		return command
	}
	spans := limitToData(command, secrets)
	for _, value := range findLiteralAssignments(command) {
		isSecret := func(secret span) bool { return secret.name == value.name && secret.start == value.start+1 }
		if slices.ContainsFunc(secrets, isSecret) && !mayBeExecuted(command, value.name) {
			spans = append(spans, value)
		}
	}
	return applyMask(command, spans)
}

// findLiteralAssignments returns the quoted values without expansions that command assigns to variables, with their
// quotes. No shell evaluates them, so they may contain any character.
func findLiteralAssignments(command string) []span {
	// fish and POSIX shells disagree on where a string with a backslash ends.
	if !strings.ContainsAny(command, `"'`) || strings.Contains(command, `\`) {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil
	}
	var spans []span
	syntax.Walk(file, func(node syntax.Node) bool {
		assignment, isAssignment := node.(*syntax.Assign)
		if !isAssignment || assignment.Name == nil || assignment.Value == nil || len(assignment.Value.Parts) != 1 {
			return true
		}
		value := span{start: int(assignment.Value.Pos().Offset()), end: int(assignment.Value.End().Offset()), name: assignment.Name.Value}
		switch assignment.Value.Parts[0].(type) {
		case *syntax.SglQuoted:
			spans = append(spans, value)
		case *syntax.DblQuoted:
			if !strings.ContainsAny(command[value.start:value.end], "$`") {
				spans = append(spans, value)
			}
		}
		return true
	})
	return spans
}

// limitToData shortens each of secrets to the part that cannot run, and drops those that have no such part.
func limitToData(command string, secrets []span) []span {
	var spans []span
	for _, secret := range secrets {
		if isProgramPosition(command, secret) || mayBeExecuted(command, secret.name) {
			continue
		}
		value := command[secret.start:secret.end]
		length := skipUntil(value, 0, shellSyntax)
		// A nested shell splits at blanks: after NAME=a, it would run the next word.
		if !strings.HasPrefix(secret.name, "-") || containsLauncher(command) {
			length = min(length, skipUntil(value, 0, whitespace))
		}
		isComment := value[0] == '#' && isBlank(byteAt(command, secret.start-1))
		if length == 0 || isComment || value[0] == '!' || strings.HasPrefix(value, keyHeader) {
			continue
		}
		secret.end = secret.start + length
		quote := byteAt(command, secret.start-1)
		isQuoted := (quote == '"' || quote == '\'') && byteAt(command, secret.end) == quote
		if isQuoted && byteAt(command, secret.start-2) == '=' {
			secret.start--
			secret.end++
		}
		spans = append(spans, secret)
	}
	return spans
}

// isProgramPosition reports whether secret is in the first word of a command, or in the first operand of a launcher.
func isProgramPosition(command string, secret span) bool {
	prefix := linePrefix(command, secret.start)
	prefix = prefix[strings.LastIndexAny(prefix, operators)+1:]
	wordStart := strings.LastIndexAny(prefix, whitespace) + 1
	word := strings.TrimLeft(prefix[wordStart:], `"'`)
	isJSONKey := strings.HasSuffix(strings.TrimRight(word, `"`), `":`)
	if isAssignment(word) || isJSONKey {
		return false
	}
	// The flag of a launcher, or the password of the URL that it fetches, is not what it runs.
	isLauncherData := strings.HasPrefix(word, "-") || secret.name == "" && strings.Contains(word, "://")
	followsFlag := false
	words := strings.Fields(prefix[:wordStart])
	for i, previous := range slices.Backward(words) {
		previous = strings.Trim(previous, `"'`)
		switch {
		case strings.HasPrefix(previous, "-"):
			followsFlag = true
		case isAssignment(previous):
		case previous == "exec":
			return i == 0 || isListed(" npm pnpm yarn ", words[i-1])
		default:
			return !isLauncherData && isListed(launchers, path.Base(previous))
		}
	}
	return !followsFlag
}

func isAssignment(word string) bool {
	end := skipWhile(word, 0, isIdentifier)
	return end > 0 && !isDigit(word[0]) && byteAt(word, end) == '='
}

func containsLauncher(command string) bool {
	for start, end := range scanNames(command) {
		if isListed(launchers, command[start:end]) {
			return true
		}
	}
	return false
}

// mayBeExecuted reports whether the value that command assigns to name may run: name is an alias, or a variable that
// is expanded in a command that runs computed words.
func mayBeExecuted(command, name string) bool {
	if name == "" {
		return false
	}
	if strings.HasPrefix(name, "alias.") || strings.Contains(command, "alias ") {
		return true
	}
	if !strings.Contains(command, "$"+name) && !strings.Contains(command, "${"+name) && !strings.Contains(command, "${!") {
		return false
	}
	for index := range findAll(command, "$") {
		if isProgramPosition(command, span{start: index, name: name}) {
			return true
		}
	}
	return containsLauncher(command)
}
