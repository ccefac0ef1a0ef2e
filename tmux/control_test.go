package tmux

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

var transcripts = []struct {
	name     string
	greeting int
	text     string
	want     []string
}{
	{"an answer", 0, "%begin 1 2 1\na\n\nb\n%end 1 2 1\n", []string{`ok ["a" "" "b"]`}},
	{"a refusal", 0, "%begin 1 2 1\nno such pane\n%error 1 2 1\n", []string{`failed ["no such pane"]`}},
	{"the greeting has the flags of a hook", 1, "%begin 1 2 0\n$0\n%end 1 2 0\n%begin 1 3 0\nhook\n%end 1 3 0\n", []string{`ok ["$0"]`}},
	{"a hook between answers", 0, "%begin 1 2 0\nhook\n%error 1 2 0\n%begin 1 3 1\n%end 1 3 1\n", []string{`ok []`}},
	{
		"a screen that shows the protocol", 0, "%begin 1 2 1\n%end 1 1 1\n%begin 1 3 1\n%output %1 x\n%exit\n%end 1 2 1\n",
		[]string{`ok ["%end 1 1 1" "%begin 1 3 1" "%output %1 x" "%exit"]`},
	},
	{
		"notifications", 0, "%layout-change @1 b25d,80x24,0,0,0\n%sessions-changed\n%output %3 a b\n%extended-output %4 12 : c\n",
		[]string{"layout-change @1", "sessions-changed ", "output %3", "output %4"},
	},
	{"the exit is left to the client", 0, "%exit detached\n", nil},
	{"stray text", 0, "\nwarning\n", nil},
	{"an answer that is cut short", 0, "%begin 1 2 1\na\n", nil},
}

func transcribe(r io.Reader, greeting int) (heard []string) {
	parse(r, greeting, func(output []string, failed bool) {
		outcome := "ok"
		if failed {
			outcome = "failed"
		}
		heard = append(heard, fmt.Sprintf("%s %q", outcome, output))
	}, func(event Event) { heard = append(heard, event.Name+" "+event.Target) })
	return heard
}

func TestParse(t *testing.T) {
	for _, test := range transcripts {
		if got := transcribe(strings.NewReader(test.text), test.greeting); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestParseLongLine(t *testing.T) {
	text := "%output %1 " + strings.Repeat("y", 1<<20) + "\n%window-add @2\n"
	if got := transcribe(strings.NewReader(text), 0); !slices.Equal(got, []string{"output %1", "window-add @2"}) {
		t.Errorf("got %q", got)
	}
}

func FuzzParse(f *testing.F) {
	for _, test := range transcripts {
		f.Add(test.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		whole, piecemeal := transcribe(strings.NewReader(text), 1), transcribe(iotest.OneByteReader(strings.NewReader(text)), 1)
		if !slices.Equal(whole, piecemeal) {
			t.Errorf("read whole it is %q, and byte by byte %q", whole, piecemeal)
		}
		// Whatever a pane shows, it cannot end the block that carries it, or pass for an event.
		const guard = "1700000000 42 1"
		if heard := transcribe(strings.NewReader("%begin "+guard+"\n"+text+"\n%end "+guard+"\n"), 0); len(heard) != 1 && !strings.Contains(text, guard) {
			t.Errorf("inside a block it is heard as %q", heard)
		}
	})
}
