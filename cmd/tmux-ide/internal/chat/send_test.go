package chat

import (
	"strings"
	"testing"
)

func TestPromptKeepsTheEndOfALongThread(t *testing.T) {
	half := strings.Repeat(".", maxContext/2)
	prompt := promptOf([]Message{{Role: User, Text: "first" + half}, {Role: Assistant, Text: "second" + half}, {Role: User, Text: "third"}, {Role: Assistant}}, "last")
	got := strings.ReplaceAll(strings.TrimPrefix(prompt, preamble), half, "")
	if want := "(Earlier messages are left out.)\n\n<assistant>\nsecond\n</assistant>\n\n<user>\nthird\n</user>\n\n<user>\nlast\n</user>\n"; got != want {
		t.Errorf("got %.300q", got)
	}
}
