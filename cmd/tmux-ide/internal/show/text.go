// Package show words and draws what more than one front end shows.
package show

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"tmux-ide/reconcile/plan"
)

// Plain makes text that others wrote safe to print on one line of a terminal.
// Line breaks and tabs become spaces, and whatever could move the cursor or
// reorder the line becomes U+FFFD.
func Plain(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r <= '~':
			return r
		case r == '\n' || r == '\r' || r == '\t' || r == '\u2028' || r == '\u2029':
			return ' '
		case unicode.IsControl(r) || r >= '\u202A' && r <= '\u202E' || r >= '\u2066' && r <= '\u2069':
			return unicode.ReplacementChar
		default:
			return r
		}
	}, s)
}

// PlainLines is Plain for text that keeps its line breaks.
func PlainLines(s string) string {
	lines := strings.Split(strings.ReplaceAll(s, "\r\n", "\n"), "\n")
	for i, line := range lines {
		lines[i] = Plain(line)
	}
	return strings.Join(lines, "\n")
}

// Count words a number of things, as in 2 tasks.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Time is local, and empty for the zero time.
func Time(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Local().Format(time.DateTime)
}

// Sign marks a step as one that adds, changes or removes.
func Sign(kind plan.Kind) string {
	switch kind {
	case plan.KindCreateSession, plan.KindCreateWindow, plan.KindCreate, plan.KindDispatch,
		plan.KindAssign, plan.KindRemediate, plan.KindResearch, plan.KindSchedule, plan.KindWorktree, plan.KindBranch, plan.KindPullRequest:
		return "+"
	case plan.KindPark, plan.KindInterrupt, plan.KindClose, plan.KindRemoveWorktree, plan.KindRemoveBranch:
		return "-"
	default:
		return "~"
	}
}
