package observe

import (
	"slices"
	"strings"
	"time"

	"tmux-ide/observe/screen"
	"tmux-ide/schema"
	"tmux-ide/tmux/suspend"
)

// allowForDelivery looks for a receipt, and keeps an agent from counting as idle
// in the moment between taking a message and showing it.
func (e *evidence) allowForDelivery() {
	a, d := &e.agent, e.Delivery
	printed, reported := e.LastOutput.After(d.At), e.Run.Report.At.After(d.At)
	// An agent can react while no loop runs, so here only suspensions are excluded.
	suspensions := suspend.History{Intervals: e.suspensions.Intervals}
	deadline := func(timeout time.Duration) time.Time { return suspensions.Deadline(d.At, timeout, e.now) }
	hasPassed := func(timeout time.Duration) bool {
		return suspend.IsFuture(d.At, e.now) || !e.now.Before(deadline(timeout))
	}
	settled := hasPassed(250 * time.Millisecond)
	known := e.profile != nil && e.profile.Empty != "" && (e.reading.Input || e.reading.Rule != nil || len(e.self.clues) > 0)
	awaitsInput := a.State == Idle && !e.terminal.Unread
	showsText := a.Draft && (e.reading.Pasted || e.showsSent())
	// A built-in profile covers all of its program's screens, so this one is half drawn and proves nothing.
	known = known || a.State == Unknown && slices.Contains(schema.BuiltInProfiles, e.Identity.Agent)
	if d.Receipt == ReceiptAwaited {
		switch {
		case d.EnterPending:
			a.Received = a.State == Working && e.reading.Rule != nil && !a.Draft // a person has pressed Enter
			a.AcceptsEnter = awaitsInput && (showsText || !a.Draft)
		case known:
			// Looking busy may be the tail of the turn before, so its own record goes first.
			busy := (a.State == Working || a.State == Blocked) && (!e.self.confirms || d.Command || hasPassed(ReceiptTime/2))
			// Without hooks, all that a quick turn leaves is a later time of going idle.
			busy = busy || !e.self.confirms && e.self.idleSince.After(d.At)
			a.Received = e.self.prompted.After(d.At) || reported || busy && !a.Draft || d.Command && printed && settled && e.reading.Empty
		default:
			stillInInput := awaitsInput && showsText && strings.TrimSpace(e.Screen.Before) != "" && !reported
			a.Received = !e.terminal.Unread && (printed || reported || settled) && !stillInInput
		}
		e.recheckSoon(d.At)
	}
	isUnconfirmed := d.Receipt == ReceiptAwaited && !a.Received || d.Receipt == ReceiptUnconfirmed
	a.Unsent = isUnconfirmed && awaitsInput && showsText
	reacted := reported || printed && (known || e.Identity.Ready != "")
	switch {
	case a.State != Idle && a.State != Limited:
	case d.Receipt == ReceiptAwaited && !a.Received:
		a.State, a.Evidence = Working, "it has yet to take the message that it was given"
	case !reacted && !hasPassed(reactionTime):
		a.State, a.Evidence = Working, "it was just given a message"
		e.recheck(deadline(reactionTime))
	}
}

// showsSent reports whether the input ends, at the cursor, as the last delivery did.
func (e *evidence) showsSent() bool {
	before, _, _ := strings.Cut(e.Screen.Text, screen.Cursor)
	return e.Screen.After == "" && e.endsAsSent(before)
}

func (e *evidence) endsAsSent(text string) bool {
	sent := screen.Squash(e.sent)
	return sent != "" && strings.HasSuffix(screen.Squash(text), sent[max(len(sent)-24, 0):])
}
