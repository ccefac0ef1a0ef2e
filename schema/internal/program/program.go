// Package program finds out which programs a shell command runs.
package program

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Names lists the programs that command runs, in order, without their folders
// or versions. It looks through wrappers such as env, npx and sh -c, and leaves
// out shells and the built-ins that only prepare one, so that a command which
// just opens a shell has no names.
func Names(command string) []string { return names(command, 0) }

func names(command string, depth int) []string {
	const deepest = 4 // of sh -c within sh -c
	if depth > deepest {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return unwrap(strings.Fields(command), depth) // the syntax of another shell, such as fish
	}
	var found []string
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			words := make([]string, len(node.Args))
			for i, arg := range node.Args {
				words[i] = literal(arg.Parts)
			}
			found = append(found, unwrap(words, depth)...)
			return false
		case *syntax.FuncDecl, *syntax.Word: // neither takes over the terminal
			return false
		}
		return true
	})
	return found
}

// literal removes a word's quotes, and leaves its expansions unexpanded.
func literal(parts []syntax.WordPart) string {
	var word strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			word.WriteString(part.Value)
		case *syntax.SglQuoted:
			word.WriteString(part.Value)
		case *syntax.DblQuoted:
			word.WriteString(literal(part.Parts))
		case *syntax.ParamExp:
			if part.Param != nil {
				word.WriteString("$" + part.Param.Value)
			}
		default:
			word.WriteString("$_")
		}
	}
	return word.String()
}

// wrappers run the rest of their arguments as a command.
var wrappers = []struct {
	words    string
	valued   string // the options that take a value
	operands int    // before the command
}{
	{"env", "-u -C --unset --chdir", 0},
	{"exec", "-a", 0},
	{"command", "", 0},
	{"nohup", "", 0},
	{"nice", "-n", 0},
	{"caffeinate", "-t -w", 0},
	{"sudo", "-u -g --user --group", 0},
	{"timeout", "-k -s", 1},
	{"direnv exec", "", 1},
	{"mise exec", "", 0},
	{"npx", "-p --package", 0},
	{"bunx", "-p --package", 0},
	{"bun x", "-p --package", 0},
	{"npm exec", "-p --package", 0},
	{"pnpm exec", "", 0},
	{"pnpm dlx", "--package", 0},
	{"yarn dlx", "-p --package", 0},
	{"uv run", "--with", 0},
}

// unwrap names the programs behind one simple command.
func unwrap(words []string, depth int) []string {
	for len(words) > 0 {
		name := base(words[0])
		switch name {
		case "cd", "pushd", "source", ".", "set", "unset", "clear", "umask", "ulimit":
			return nil
		case "sh", "bash", "zsh", "fish", "dash", "ksh", "csh", "tcsh", "nu", "pwsh", "$SHELL":
			return shell(words[1:], depth)
		}
		rest, wrapped := wrappedBy(name, words[1:])
		if !wrapped {
			return []string{name}
		}
		words = rest
	}
	return nil
}

func wrappedBy(name string, args []string) ([]string, bool) {
	if name == "command" && len(args) > 0 && strings.EqualFold(args[0], "-v") {
		return nil, false // only looks the program up
	}
	for _, w := range wrappers {
		switch first, second, _ := strings.Cut(w.words, " "); {
		case first != name:
		case second == "":
			return skipOptions(args, w.valued, w.operands), true
		case len(args) > 0 && args[0] == second:
			return skipOptions(args[1:], w.valued, w.operands), true
		}
	}
	return nil, false
}

func skipOptions(args []string, valued string, operands int) []string {
	for len(args) > 0 {
		switch arg := args[0]; {
		case len(args) > 1 && slices.Contains(strings.Fields(valued), arg):
			args = args[1:]
		case strings.HasPrefix(arg, "-") || strings.Contains(arg, "="):
		case operands > 0:
			operands--
		default:
			return args
		}
		args = args[1:]
	}
	return nil
}

// shell names what a shell with these arguments runs: its -c command or its script.
func shell(args []string, depth int) []string {
	rest := skipOptions(args, "-o -O --rcfile --init-file", 0)
	for i, arg := range args[:len(args)-len(rest)] {
		short := strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--")
		if short && strings.Contains(arg, "c") && i+1 < len(args) {
			return names(args[i+1], depth+1)
		}
	}
	if len(rest) == 0 {
		return nil
	}
	return []string{base(rest[0])}
}

// base turns /usr/bin/codex and @openai/codex@latest into codex.
func base(word string) string {
	name := strings.TrimPrefix(path.Base(word), `\`)
	if at := strings.IndexByte(name, '@'); at > 0 {
		name = name[:at]
	}
	return name
}
