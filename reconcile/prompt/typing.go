package prompt

import (
	"slices"
	"strings"
	"unicode"
)

var unkeyed = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x1b", "␛")

// Typable returns text without what a terminal would take for a key. An escape
// could even end a bracketed paste early, so it is shown as ␛.
func Typable(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, unkeyed.Replace(strings.ToValidUTF8(text, "\uFFFD")))
	return strings.TrimRight(text, "\n")
}

// Inert keeps an agent from reading text as anything but a prompt. Even in a
// paste, a leading ! runs a shell command unasked and a leading / is a command, as
// is the word exit alone.
// A final \ turns Enter into a newline and, in an agent that completes words, a
// final @file or $name opens a menu that takes the Enter.
func Inert(text string, completes bool) string {
	trimmed := strings.TrimSpace(text)
	quits := completes && slices.Contains([]string{"exit", "quit", ":q", ":q!", ":wq", ":wq!"}, strings.ToLower(trimmed))
	if strings.IndexAny(trimmed, "!/#?&") == 0 || quits {
		text = "Message: " + text
	}
	if completes || strings.HasSuffix(text, `\`) {
		text += " "
	}
	return text
}

// Pointer stands in for a message that is too long for an agent's input.
func Pointer(path string) string {
	return "This message is too long for one line. Read it, and act on it: " + path
}
