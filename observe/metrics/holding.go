package metrics

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// holding is a line of transcripts.jsonl: an agent has a transcript. A line with only
// Noted ends all holdings before it.
type holding struct {
	Noted      time.Time       `json:"noted"`
	Transcript string          `json:"transcript,omitempty"`
	Agent      schema.AgentRef `json:"agent,omitzero"`
	Since      time.Time       `json:"since,omitzero"`
	Until      time.Time       `json:"-"`
}

func holdingsFile(root string) string { return filepath.Join(state.Project(root), "transcripts.jsonl") }

// Hold records that the replies in a transcript are an agent's, since its process
// started. It is for the project's loop, and does nothing without a transcript.
func Hold(root, transcript string, agent schema.AgentRef, since time.Time) error {
	if transcript == "" {
		return nil
	}
	keepSoon(root, time.Hour)
	return note(root, holding{Noted: time.Now(), Transcript: transcript, Agent: agent, Since: since})
}

// Release records that the session has ended: whoever goes on with one of its
// conversations does so on their own account.
func Release(root string) error {
	if _, err := os.Stat(holdingsFile(root)); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	keepSoon(root, 0)
	return note(root, holding{Noted: time.Now()})
}

func note(root string, h holding) error {
	line, err := json.Marshal(h)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(holdingsFile(root), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	// The first newline ends a line that a crash cut short.
	_, err = file.WriteString("\n" + string(line) + "\n")
	return errors.Join(err, file.Close())
}

var keeping sync.Mutex

// keepSoon reads the transcripts beside the loop, unless that was done within maxAge.
// Their programs delete them after some weeks, and nobody may have looked by then.
func keepSoon(root string, maxAge time.Duration) {
	const lastWords = 10 * time.Second // of a program that is ending
	saved, holdings, s := string(spendingCache(root)), holdingsFile(root), store.Open(root)
	time.AfterFunc(lastWords, func() {
		keeping.Lock()
		defer keeping.Unlock()
		if info, err := os.Stat(saved); err == nil && time.Since(info.ModTime()) < maxAge {
			return
		}
		if _, err := os.Stat(holdings); err == nil {
			read(s, s.Load, time.Now())
		}
	})
}
