package convert

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"tmux-ide/observe"
	"tmux-ide/observe/proc"
)

// title is what a person has called a pane, and not what tmux or a prompt has.
func (e *exporter) title(pane *observe.Pane) string {
	if name := label(e.Details[pane.ID].Name); name != "" {
		return name
	}
	title := label(pane.Title)
	host, _, _ := strings.Cut(e.Host, ".")
	last := title[strings.LastIndexByte(title, ' ')+1:] // fish puts the folder after the command
	if title == e.Host || title == host || strings.Contains(title, "@"+host) || strings.IndexAny(title, "/~") == 0 || strings.IndexAny(last, "/~") == 0 {
		return ""
	}
	// An agent puts a spinner before its title.
	if glyph, rest, ok := strings.Cut(title, " "); ok && strings.IndexFunc(glyph, isSpinner) == 0 {
		return rest
	}
	return title
}

func isSpinner(r rune) bool {
	return unicode.Is(unicode.Braille, r) || strings.ContainsRune("✳◐◓◑◒", r)
}

// commandLine is what to type to start a job again. It is empty for a shell at its prompt.
func commandLine(job [][]string) string {
	var stages []string
	for _, args := range job {
		if proc.IsShell(args[0]) || strings.HasPrefix(args[0], "-") || args[0] == os.Getenv("SHELL") {
			switch {
			case !slices.ContainsFunc(args[1:], func(arg string) bool { return !strings.HasPrefix(arg, "-") }):
				return ""
			case len(job) == 1 && len(args) == 3 && args[1] == "-c": // as tmux starts a command
				return strings.ToValidUTF8(args[2], "\uFFFD")
			}
		}
		var words []string
		for _, arg := range asTyped(args) {
			words = append(words, shellWord(arg, len(words) == 0))
		}
		stages = append(stages, strings.Join(words, " "))
	}
	return strings.Join(stages, " | ")
}

// asTyped undoes what the kernel and programs do to a command's arguments.
func asTyped(args []string) []string {
	if _, err := exec.LookPath(args[0]); err != nil && strings.Contains(args[0], " ") && strings.Join(args[1:], "") == "" {
		if _, err := os.Stat(args[0]); err != nil && strings.TrimSpace(args[0]) != "" {
			return strings.Fields(args[0]) // it has set its own title, as npm does
		}
	}
	// A script on PATH runs as its interpreter, with its own path next.
	if len(args) > 1 && filepath.IsAbs(args[1]) && startsWith(args[1], args[0]) {
		return slices.Concat([]string{filepath.Base(args[1])}, args[2:])
	}
	return args
}

// startsWith reports whether script is on PATH, and names the interpreter in its first line.
func startsWith(script, interpreter string) bool {
	if found, _ := exec.LookPath(filepath.Base(script)); found != script {
		return false
	}
	f, err := os.Open(script)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }()
	head := make([]byte, 256)
	n, _ := f.Read(head)
	line, _, _ := strings.Cut(string(head[:n]), "\n")
	line, isScript := strings.CutPrefix(line, "#!")
	return isScript && slices.Contains(strings.Fields(line), interpreter)
}

func shellWord(arg string, first bool) string {
	probe := arg
	if !first {
		probe = strings.ReplaceAll(arg, "=", "-") // only a first word can be an assignment
	}
	if quoted, err := syntax.Quote(probe, syntax.LangBash); err == nil && quoted == probe && arg[0] != '=' {
		return arg
	}
	quoted, _ := syntax.Quote(arg, syntax.LangBash) // it fails only on a NUL, which no argument has
	return quoted
}
