package metrics

import (
	"net"
	"slices"
	"sort"
	"strings"
	"time"

	"tmux-ide/observe/journal"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
)

// uptime is what the journal tells of when the session was up.
type uptime struct {
	Version  string // of its file
	Seq      int64  // of the last event that was read
	Sessions []session
}

// session runs to its last sign of life, unless it is known to have ended.
type session struct {
	Span  span
	Ended bool
	Stays []stay
}

// stay is a pane's time in a session. To is zero if it stayed to the end.
type stay struct {
	Name string
	Span span
}

func readUptime(root string) (uptime, schema.Diagnostics) {
	saved, events := cacheOf[uptime](root, "uptime"), journal.Of(root)
	u, version := saved.load(), fileVersion(string(events))
	if u.Version == version {
		return u, nil
	}
	if last, _ := events.Last(1); len(last) > 0 && last[0].Seq < u.Seq {
		u.Seq = 0 // the journal was deleted, and has begun again
	}
	news, err := events.After(u.Seq)
	if err != nil {
		return u, unreadable(string(events), err)
	}
	for _, event := range news {
		u.add(event)
	}
	u.Version = version
	saved.save(u)
	return u, nil
}

func unreadable(path string, err error) schema.Diagnostics {
	return schema.Diagnostics{{Severity: schema.Warning, File: path, Message: "cannot be read: " + err.Error()}}
}

func (u *uptime) add(event journal.Event) {
	at := event.Timestamp
	u.Seq = event.Seq
	// The journal may have lost its beginning.
	if event.Type == journal.SessionStart || len(u.Sessions) == 0 {
		u.Sessions = append(u.Sessions, session{Span: span{at, at}})
	}
	s := &u.Sessions[len(u.Sessions)-1]
	if s.Ended {
		return
	}
	s.Span.To, s.Ended = later(s.Span.To, at), event.Type == journal.SessionEnd
	if event.Type != journal.Reconcile {
		return
	}
	present := slices.IndexFunc(s.Stays, func(st stay) bool { return st.Name == event.Target && st.Span.To.IsZero() })
	switch step, _, _ := strings.Cut(event.Message, " "); {
	case (step == "create-pane" || step == "move-pane") && present < 0:
		s.Stays = append(s.Stays, stay{event.Target, span{From: at}})
	case (step == "park-pane" || step == "close-pane") && present >= 0:
		s.Stays[present].Span.To = at
	}
}

// driven reports whether a loop is at work on the project. It asks nothing of it.
func driven(root string) bool {
	conn, err := net.DialTimeout("unix", state.Socket(state.Project(root)), time.Second)
	return err == nil && conn.Close() == nil
}

// closeSessions puts the original's sessions before ours, and finds an end for those
// that have none: now if it runs, and else the last thing that an agent did.
func (m *Metrics) closeSessions(original []session) {
	if ours := m.uptime.Sessions; m.running && len(ours) > 0 && !ours[len(ours)-1].Ended {
		ours[len(ours)-1].Span.To = m.now
	} else {
		m.running = false
	}
	all := append(slices.Clone(original), m.uptime.Sessions...)
	slices.SortStableFunc(all, func(a, b session) int { return a.Span.From.Compare(b.Span.From) })
	m.uptime.Sessions = all
	alive := func(work span) {
		if s := m.sessionAt(work.From); s != nil && !s.Ended && s == m.sessionAt(work.To) {
			s.Span.To = later(s.Span.To, work.To)
		}
	}
	for _, a := range m.attempts {
		// The journal has each dispatch of ours, so one that comes after it is another machine's.
		if s := m.sessionAt(a.Started); a.Outcome == schema.OutcomeDone && a.Dispatched && a.Agent.ID != "" && s != nil && !a.Started.After(s.Span.To.Add(time.Minute)) {
			alive(span{a.Started, a.Ended})
		}
	}
	for _, s := range m.spending.Spells {
		alive(span{time.UnixMilli(s.Last), time.UnixMilli(s.Last)})
	}
}

// sessionAt returns the last session that started no later than t, or nil.
func (m *Metrics) sessionAt(t time.Time) *session {
	all := m.uptime.Sessions
	if i := sort.Search(len(all), func(i int) bool { return all[i].Span.From.After(t) }); i > 0 {
		return &all[i-1]
	}
	return nil
}

// up is when any session was.
func (u uptime) up() spans {
	all := make([]span, len(u.Sessions))
	for i, s := range u.Sessions {
		all[i] = s.Span
	}
	return union(all)
}
