package reconcile

import (
	"context"
	"slices"
	"time"

	"tmux-ide/observe"
	"tmux-ide/reconcile/apply"
	"tmux-ide/schema"
	"tmux-ide/schema/redact"
	"tmux-ide/tmux/suspend"
)

const (
	// redactorTTL is how long a Redactor is reused before the session's environment is read again.
	redactorTTL        = 5 * time.Second
	environmentTimeout = 2 * time.Second
)

// redactorCache holds a Redactor and what it was built from.
type redactorCache struct {
	redactor   *redact.Redactor
	config     *schema.Config
	sessionID  string
	sessionEnv []string
	expires    time.Time
}

// loadRedactor is the loop's redact.Source. It covers ide.yml and the environments of the session and of this process.
func (l *Loop) loadRedactor() *redact.Redactor {
	cache := &l.redactorCache
	if l.sessionID != "" && (cache.sessionID != l.sessionID || time.Now().After(cache.expires)) {
		ctx, cancel := suspend.WithTimeout(context.Background(), environmentTimeout)
		defer cancel()
		env, err := apply.Environment(ctx, l.runner(), l.root, l.sessionID)
		if err == nil { // the session may have just ended
			cache.sessionEnv, cache.redactor = env, nil
		}
		cache.sessionID, cache.expires = l.sessionID, time.Now().Add(redactorTTL)
	}
	return l.buildRedactor()
}

// buildRedactor is loadRedactor without the query to tmux.
func (l *Loop) buildRedactor() *redact.Redactor {
	cache := &l.redactorCache
	if cache.redactor == nil || cache.config != l.source.config {
		cache.config = l.source.config
		cache.redactor = cache.config.NewRedactor(append(slices.Clip(l.env), cache.sessionEnv...))
	}
	return cache.redactor
}

// loadJournalRedactor spares a launch the query to tmux: the session's environment is that of the launching process.
func (l *Loop) loadJournalRedactor() *redact.Redactor {
	if !l.staying {
		return l.buildRedactor()
	}
	return l.loadRedactor()
}

// redactScreens redacts the screens that a plan may quote, which are those of panes whose command has ended.
func (l *Loop) redactScreens(session *observe.Session) {
	for pane := range session.Panes() {
		if pane.Screen != nil && (pane.Run.Exit != nil || pane.Dead) {
			pane.Screen.Redact(l.loadRedactor, pane.Width)
		}
	}
}
