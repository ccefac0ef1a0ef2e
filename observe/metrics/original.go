package metrics

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"

	"tmux-ide/observe/journal"
	"tmux-ide/observe/transcript"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// original is what the logs of the original tmux-ide tell. It kept no attempts.
type original struct {
	Version  string
	Sessions []session
	Attempts map[string][]schema.Attempt // by task
}

func readOriginal(s *store.Store) original {
	logs, saved := s.OriginalLogs(), cacheOf[original](s.Root(), "original")
	if logs.Version == "" {
		return original{}
	}
	if o := saved.load(); o.Version == logs.Version {
		return o
	}
	var events []journal.Event
	logs.Each(func(line []byte) {
		// Its commands log these two whether or not a session is up.
		var e journal.Event
		if transcript.Decode(bytes.TrimPrefix(line, []byte("\ufeff")), &e) && !e.Timestamp.IsZero() && e.Type != journal.Send && e.Type != journal.Notify {
			events = append(events, journal.Event{Timestamp: e.Timestamp, Type: e.Type, TaskID: e.TaskID, Agent: e.Agent, DurationMs: e.DurationMs})
		}
	})
	slices.SortStableFunc(events, func(a, b journal.Event) int { return a.Timestamp.Compare(b.Timestamp) })
	o := original{Version: logs.Version, Attempts: map[string][]schema.Attempt{}}
	var u uptime
	for _, event := range slices.Compact(events) {
		if u.add(event); event.TaskID != "" {
			o.Attempts[event.TaskID] = follow(o.Attempts[event.TaskID], event)
		}
	}
	o.Sessions = u.Sessions
	saved.save(o)
	return o
}

// follow brings a task's attempts up to an event.
func follow(attempts []schema.Attempt, event journal.Event) []schema.Attempt {
	open := len(attempts) > 0 && attempts[len(attempts)-1].Outcome == ""
	end := func(outcome schema.Outcome) {
		if open {
			attempts[len(attempts)-1].Ended, attempts[len(attempts)-1].Outcome = event.Timestamp, outcome
		}
	}
	begin := func() {
		attempts = append(attempts, schema.Attempt{Agent: schema.AgentRef{Name: event.Agent}, Dispatched: true, Started: event.Timestamp})
	}
	switch event.Type {
	case journal.Dispatch, journal.ResearchDispatch:
		end(schema.OutcomeReleased)
		begin()
	case journal.Retry, journal.Failure:
		end(schema.OutcomeFailed)
	case journal.Completion:
		if !open && event.DurationMs > 0 {
			begin()
			open = true
		}
		if end(schema.OutcomeDone); event.DurationMs > 0 {
			attempts[len(attempts)-1].Started = event.Timestamp.Add(-time.Duration(event.DurationMs) * time.Millisecond)
		}
	}
	return attempts
}

// attemptsAt returns those that a task had before its own.
func (o original) attemptsAt(t *schema.Task) []schema.Attempt {
	// The original gives the id of a deleted task out again.
	attempts := slices.DeleteFunc(slices.Clone(o.Attempts[t.ID]), func(a schema.Attempt) bool {
		return a.Started.Before(t.Created.Add(-time.Second))
	})
	var dispatched time.Time
	if raw := t.Extra["dispatchAt"]; len(attempts) == 0 && raw != nil && t.Status == schema.InProgress && json.Unmarshal(raw, &dispatched) == nil && !dispatched.IsZero() {
		attempts = []schema.Attempt{{Agent: schema.AgentRef{Name: t.Assignee}, Dispatched: true, Started: dispatched}}
	}
	return attempts
}
