package screen

import (
	"strings"
	"testing"

	"tmux-ide/schema/redact"
)

func TestRedactJoinsWrappedRows(t *testing.T) {
	const width = 12
	source := func() *redact.Redactor { return new(redact.Redactor).WithValues("hunter2-Zq9x-long") }
	for rows, expected := range map[string]string{
		"first\ngot hunter2-\nZq9x-long\n$ ": "first\ngot ***\n$ ",
		"run --token\nabc\n$ ":               "run --token ***\n$ ",
		"got hunter2-\nZq9x-long":            "got ***\n",
		"Zq9x-long\n":                        "***\n",
		"TOKEN=abc":                          "TOKEN=***",
	} {
		lines := strings.Split(rows, "\n")
		s := Screen{Above: lines[:len(lines)-1], Before: lines[len(lines)-1]}
		s.Redact(source, width)
		if actual := strings.Join(append(s.Tail(5), s.CursorLine()), "\n"); actual != expected {
			t.Errorf("%q was redacted as %q, expected %q", rows, actual, expected)
		}
	}
}
