package notify

import (
	"context"
	"time"

	"tmux-ide/observe/journal"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
)

// Route is an outlet with all that it takes to reach it.
type Route interface {
	// String describes it without its address.
	String() string
	// send makes one try. Only the desktop is given more than one event.
	send(ctx context.Context, session string, events []journal.Event) error
}

// passingError is a failure that is worth another try.
type passingError struct {
	cause string
	after time.Duration // that the receiver has asked for
}

func (e *passingError) Error() string { return e.cause }

// Resolve fails if a variable or a program is missing from env.
func Resolve(outlet schema.Outlet, env []string) (Route, error) {
	values := state.Variables(env)
	getenv := func(name string) string { return values[name] }
	if outlet.Format == schema.FormatDesktop {
		return findDesktop(env, getenv, !outlet.Optional)
	}
	return resolveWebhook(outlet, getenv)
}

// Test sends an event that is in no journal, whatever the outlet's filter.
func Test(ctx context.Context, route Route, session string) error {
	return route.send(ctx, session, []journal.Event{{Timestamp: time.Now(), Type: journal.Test, Message: "This is a test, from tmux-ide doctor --notify"}})
}

// Remedy says what to do about an outlet that cannot be resolved, or else one that fails.
func Remedy(outlet schema.Outlet, unusable bool) string {
	const then = "; tmux-ide doctor --notify tries it, and tmux-ide reconcile clears this"
	switch {
	case outlet.Format == schema.FormatDesktop:
		return "see that your desktop shows notifications, or set notifications.desktop: false"
	case unusable:
		return "export what it needs in the shell that launches the project, and run tmux-ide restart"
	case outlet.Format == schema.FormatTelegram:
		return "check its url and chat_id" + then
	}
	return "check its url and what receives it" + then
}
