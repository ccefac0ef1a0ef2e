package observe

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"tmux-ide/schema"
	"tmux-ide/schema/redact"
)

// readMarkers looks for the last marker in the agent's output.
func (e *evidence) readMarkers() {
	markers := e.Identity.Markers
	if markers.Done == "" && markers.Blocked == "" {
		return
	}
	if e.now.Sub(e.LastOutput) < time.Second {
		e.recheckSoon(e.LastOutput) // the log follows the screen
	}
	done, blocked := findMarker(markers.Done, e.output, e.sent), findMarker(markers.Blocked, e.output, e.sent)
	if e.agent.Finished = done > blocked; blocked > done {
		e.agent.GaveUp = strings.TrimSpace(e.output[blocked])
	}
}

// logTime is the most that a log is given to catch up with the screen.
const logTime = 5 * time.Second

// allowForLog keeps an agent from counting as idle while a marker is on its screen
// and not yet in its log. There it would seem to answer the next delivery, or come
// after an exit status has been taken for the result.
func (e *evidence) allowForLog() {
	a, markers := &e.agent, e.Identity.Markers
	if a.State != Idle || e.Screen == nil || markers == (schema.Markers{}) || e.Delivery.At.IsZero() || e.now.Sub(e.LastOutput) >= logTime {
		return
	}
	lines := e.Screen.Tail(5)
	if e.Identity.Agent == schema.AgentExec { // each task has a clear screen
		lines = append(slices.Clone(e.Screen.Above), e.Screen.Before)
	}
	for end := len(lines); end > 0; end-- {
		if e.endsAsSent(strings.Join(lines[:end], "")) {
			lines = lines[end:] // what stands above our echo is older
			break
		}
	}
	for _, marker := range []string{markers.Done, markers.Blocked} {
		if findMarker(marker, lines, e.sent) >= 0 && findMarker(marker, e.output, e.sent) < 0 {
			a.State, a.Evidence = Working, "its last output has yet to reach its log"
			e.recheckSoon(e.LastOutput)
		}
	}
}

// findMarker returns the index of the last line that starts with the marker, or -1.
// A line does not count if it has the surroundings that the marker has in sent:
// that is an echo, however it was wrapped or framed.
func findMarker(marker string, lines []string, sent string) int {
	if marker == "" {
		return -1
	}
	const context = 4 // lines, enough for echoContext in the narrowest pane
	for i := len(lines) - 1; i >= 0; i-- {
		lead, rest, found := strings.Cut(lines[i], marker)
		if !found || letters(lead) != "" || strings.IndexFunc(rest, isWord) == 0 {
			continue
		}
		before := strings.Join(lines[max(i-context, 0):i], "")
		after := rest + strings.Join(lines[i+1:min(i+1+context, len(lines))], "")
		if !isEcho(marker, before, after, sent) {
			return i
		}
	}
	return -1
}

// echoContext is how many letters on each side must agree.
const echoContext = 12

func isEcho(marker, before, after, sent string) bool {
	parts := strings.Split(sent, marker)
	for i := 1; i < len(parts); i++ {
		head, tail := letters(strings.Join(parts[:i], marker)), letters(strings.Join(parts[i:], marker))
		before, after := letters(unmaskBefore(before, head)), letters(unmaskAfter(after, tail))
		head, tail = head[max(len(head)-echoContext, 0):], tail[:min(len(tail), echoContext)]
		// The rest of an echo may be yet to come.
		if strings.HasSuffix(before, head) && (strings.HasPrefix(after, tail) || strings.HasPrefix(tail, after) && (head != "" || before == "")) {
			return true
		}
	}
	return false
}

// unmaskBefore returns head if before is its redacted echo, and otherwise before. The log masks a secret that the prompt
// has in full, so only the letters on each side of the last mask can be compared.
func unmaskBefore(before, head string) string {
	fragments := strings.Split(before, redact.Mask)
	if len(fragments) == 1 {
		return before
	}
	rest, matches := strings.CutSuffix(head, letters(fragments[len(fragments)-1]))
	preceding := letters(fragments[len(fragments)-2])
	if matches && rest != "" && strings.Contains(rest, preceding[max(len(preceding)-echoContext, 0):]) {
		return head
	}
	return before
}

// unmaskAfter is unmaskBefore for the text that follows a marker.
func unmaskAfter(after, tail string) string {
	visible, _, isMasked := strings.Cut(after, redact.Mask)
	if isMasked && strings.HasPrefix(tail, letters(visible)) {
		return tail
	}
	return after
}

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }

func letters(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !isWord(r) }), "")
}
