package contract

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// shellOf is the program for a block in this language, and empty if that is no shell.
func shellOf(language string) string {
	switch language {
	case "", "sh", "shell", "console", "text":
		return "sh"
	case "bash", "zsh":
		return language
	}
	return ""
}

// script turns a block into a command for sh that stops at its first failure.
func script(shell, code string) string {
	if code = strings.TrimSpace(code); code == "" {
		return ""
	}
	if file, err := syntax.NewParser().Parse(strings.NewReader(code), ""); err != nil {
		code = "set -e\n" + code // the shell will say what is wrong, if anything is
	} else if len(file.Stmts) == 0 {
		return ""
	} else if _, simple := file.Stmts[0].Cmd.(*syntax.CallExpr); len(file.Stmts) > 1 || !simple {
		// set -e passes over a negated command, and over a failure before &&.
		for _, s := range slices.Backward(file.Stmts[:len(file.Stmts)-1]) {
			end := s.End().Offset()
			if s.Semicolon.IsValid() {
				end = s.Semicolon.Offset()
			}
			list, _ := s.Cmd.(*syntax.BinaryCmd)
			if (s.Negated || list != nil && list.Op == syntax.AndStmt) && !s.Background && !strings.Contains(code[s.Pos().Offset():end], "<<") {
				code = code[:end] + " || exit" + code[end:]
			}
		}
		code = "set -e\n" + code
	}
	if shell != "sh" {
		return shell + " -c '" + strings.ReplaceAll(code, "'", `'\''`) + "'"
	}
	return code
}

// together is the command that runs each of these, until one fails. It does not join them
// with &&, to the left of which set -e has no effect.
func together(commands []string) string {
	if len(commands) < 2 {
		return strings.Join(commands, "")
	}
	return "(\n" + strings.Join(commands, "\n); [ $? = 0 ] || exit; (\n") + "\n)"
}
