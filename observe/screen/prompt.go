package screen

import (
	"regexp"
	"strings"
)

// bareEnding matches a line that ends as prompts do: in a sign, and not in a
// word or an operator. The last form is the default prompt of Oh My Zsh.
var bareEnding = regexp.MustCompile(`^\s*$|[$#%>❯›»]\s*$|[:?\])λ\p{So}][ \x{a0}]+$|^➜  \S+ $`)

// AtPrompt reports whether the cursor stands at a prompt with nothing typed,
// judged without knowing the prompt. In doubt, it is a draft.
func (s *Screen) AtPrompt() bool {
	// A prompt on the right-hand side leaves a gap; a draft after Home does not.
	return bareEnding.MatchString(s.Before) && (s.After == "" || strings.HasPrefix(s.After, "  "))
}

// Prompt looks for a known prompt where the next input would go: on the cursor's
// line or, when that is blank, on the last line above it.
func (s *Screen) Prompt(ready *regexp.Regexp) (shown, draft bool) {
	line := s.Before + s.After
	onCursor := !blank(line)
	if above := s.Tail(1); !onCursor && len(above) > 0 {
		line = above[0]
	}
	trimmed := strings.TrimRight(line, " ")
	for _, text := range []string{line, trimmed, trimmed + " "} {
		if found := ready.FindStringIndex(text); found != nil && blank(text[found[1]:]) {
			return true, false
		}
	}
	draft = onCursor && beginsWithPrompt(line, ready)
	return draft, draft
}

// beginsWithPrompt tries each word boundary, since the pattern may end in $.
func beginsWithPrompt(line string, ready *regexp.Regexp) bool {
	for i, char := range line {
		if char == ' ' && (ready.MatchString(line[:i]) || ready.MatchString(line[:i+1])) {
			return true
		}
	}
	return ready.MatchString(line)
}
