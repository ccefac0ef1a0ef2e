package tmux

import (
	"bufio"
	"bytes"
	"io"
	"strings"
)

// Event is a control-mode notification.
type Event struct {
	Name   string // without its %, such as "layout-change"
	Target string // the first argument: a pane, window or session id
}

// Events that callers tell apart.
const (
	EventOutput = "output" // Target printed something
	EventExit   = "exit"   // the client has ended; always the last event
)

const maxLine = 16 << 20

// parse reads control-mode output until it ends. It calls answer for each
// command that this client sent, the first greeting of them on its command
// line, and notify for each notification.
func parse(r io.Reader, greeting int, answer func(output []string, failed bool), notify func(Event)) {
	scanner := bufio.NewScanner(r)
	scanner.Buffer(make([]byte, 64<<10), maxLine)
	scanner.Split(scanLines)
	var guard string // "time number flags" of the open block
	var output []string
	for scanner.Scan() {
		word, rest, _ := bytes.Cut(scanner.Bytes(), []byte(" "))
		switch name := string(word); {
		case guard == "" && name == "%begin":
			guard, output = string(rest), nil
		case guard == "":
			if event, ok := parseEvent(name, rest); ok {
				notify(event)
			}
		case (name == "%end" || name == "%error") && string(rest) == guard:
			// The user's hooks print blocks too, with flags of 0.
			if greeting > 0 || !strings.HasSuffix(guard, " 0") {
				answer(output, name == "%error")
			}
			guard, greeting = "", max(greeting-1, 0)
		default:
			output = append(output, scanner.Text())
		}
	}
}

// scanLines keeps the carriage return that bufio.ScanLines would drop: it is part of a value.
func scanLines(data []byte, _ bool) (advance int, line []byte, err error) {
	if line, _, whole := bytes.Cut(data, []byte("\n")); whole {
		return len(line) + 1, line, nil
	}
	return 0, nil, nil
}

func parseEvent(word string, rest []byte) (Event, bool) {
	name, ok := strings.CutPrefix(word, "%")
	if name == "extended-output" {
		name = EventOutput
	}
	target, _, _ := bytes.Cut(rest, []byte(" "))
	return Event{Name: name, Target: string(target)}, ok && name != EventExit
}
