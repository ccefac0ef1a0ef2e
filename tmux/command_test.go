package tmux

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// awkward is text that means something to tmux's parser, its formats or a shell.
var awkward = []string{
	"plain", "two  words", " padded ", ";", "a;", `a\;`, `a\\;`, "a ; kill-server", `"`, `'`, `it's "so"`, `\`, `a\b`, `a\\b`, `\n`, `\101`,
	"$HOME", "${HOME}", `\$HOME`, `\$1`, "$", "~", "~/x", "-t", "--", "{", "}", "{ a }", "%if", "%1", "%H:%M", "a=b", "a,b", "a:b.c", "日本語", "é🙂",
	"#", "##", "a#", "# note", "#S", "#{x}", "#{session_name}", "##{session_name}", "#{", "#}", "#,", "#(touch x)", "#[y]", "##[y]", "#[", "#[#{pid}]",
}

func TestArgumentsArriveAsGiven(t *testing.T) {
	s := private(t)
	file := filepath.Join(t.TempDir(), "buffer")
	for name, runner := range map[string]Runner{"client": connect(t, s), "program": s} {
		for _, text := range append([]string{"a\nb\n", "a\\\nb", "\t\r\x1b[0m\x7f", "\xff\xfe", strings.Repeat("日;", 1000)}, awkward...) {
			// A buffer is the one thing that tmux gives back byte for byte.
			do(t, runner, Command{"set-buffer", "-b", "b", "--", text}, Command{"save-buffer", "-b", "b", file})
			if got, err := os.ReadFile(file); err != nil || string(got) != text {
				t.Errorf("%s: sent %q, and %q arrived (%v)", name, text, got, err)
			}
		}
	}
}

func TestLiteralSurvivesExpansion(t *testing.T) {
	s := private(t)
	for name, runner := range map[string]Runner{"client": connect(t, s), "program": s} {
		for _, text := range awkward {
			do(t, runner, Command{"set-option", "-F", "--", "@text", Literal(text)})
			if got := do(t, runner, Command{"display-message", "-p", "#{@text}"}); got != text {
				t.Errorf("%s: %q became %q", name, text, got)
			}
		}
	}
}

func TestSessionNameIsKept(t *testing.T) {
	c := connect(t, private(t))
	for i, text := range awkward {
		name := SessionName(text + strconv.Itoa(i))
		do(t, c, Command{"rename-session", "--", Literal(name)})
		if got := do(t, c, Command{"display-message", "-p", "#{session_name}"}); got != name {
			t.Errorf("%q became %q", name, got)
		}
	}
}

func FuzzLineIsOneLineOfASCII(f *testing.F) {
	for _, text := range awkward {
		f.Add(text + "\n\x00")
	}
	f.Fuzz(func(t *testing.T, arg string) {
		line := Line{{arg}}.String()
		if strings.ContainsFunc(line, func(r rune) bool { return r < ' ' || r > '~' }) {
			t.Fatalf("%q is written as %q", arg, line)
		}
		// Less the escapes that only tmux has, it is a Go string.
		quoted := strings.NewReplacer(`\\`, `\\`, `\$`, "$", `\~`, "~").Replace(strings.TrimSuffix(line, " "))
		if got, err := strconv.Unquote(quoted); err != nil || got != strings.ReplaceAll(arg, "\x00", "") {
			t.Errorf("%q is written as %s, which reads as %q (%v)", arg, line, got, err)
		}
	})
}
