package observe

import (
	"slices"
	"sync"
	"time"

	"tmux-ide/tmux"
)

// slowestPace bounds how often a pane that never stops printing wakes the loop.
const slowestPace = 500 * time.Millisecond

// Activity turns pane output into wake-ups without reading all of it. A pane's
// first output pauses its stream, which tmux then discards, and only the panes
// that we look at are ever continued. The longer one keeps printing, the later
// that happens, so a flood costs next to nothing and a prompt is seen at once.
type Activity struct {
	mu    sync.Mutex
	post  func(tmux.Command)
	panes map[string]*stream
}

type stream struct {
	watched bool
	paused  bool
	last    time.Time     // of output
	resumed time.Time     // when it was last continued
	delay   time.Duration // from pause to continue
}

// Muted has the client that first attaches start with no output, which is off until
// Listen can answer it. pause-after has tmux drop what we fall behind with.
func Muted(first tmux.Line) tmux.Line {
	first[0] = slices.Insert(first[0], 1, "-f", "no-output,pause-after=5")
	return first
}

// Listen follows the panes of a client that started Muted. wake is called for the
// output of a watched pane, and for every other event.
func (a *Activity) Listen(client *tmux.Client, wake func(tmux.Event)) {
	a.attach(client.Post)
	client.Notify(func(event tmux.Event) {
		if event.Name == tmux.EventOutput && !a.output(event.Target, time.Now()) || event.Name == "pause" || event.Name == "continue" {
			return
		}
		wake(event)
	})
	client.Post(tmux.Command{"refresh-client", "-f", "!no-output"})
}

func (a *Activity) attach(post func(tmux.Command)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.post, a.panes = post, map[string]*stream{}
}

// output notes that a pane printed, and reports whether the loop should look.
func (a *Activity) output(pane string, now time.Time) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.post == nil {
		return false
	}
	s := a.stream(pane)
	s.last = now
	if s.paused {
		return false
	}
	s.paused = true
	a.post(tmux.Command{"refresh-client", "-A", pane + ":pause"})
	if now.Sub(s.resumed) > slowestPace {
		s.delay = 0
	} else {
		s.delay = min(2*s.delay+time.Millisecond, slowestPace)
	}
	return s.watched
}

// Pause stops a pane's output until it is next looked at.
func (a *Activity) Pause(pane string) { a.output(pane, time.Now()) }

// Hurry makes every watched pane quick to report again. After a task is
// finished, say, its agent is about to show a prompt.
func (a *Activity) Hurry() {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, s := range a.panes {
		s.delay = 0
	}
}

func (a *Activity) stream(pane string) *stream {
	if a.panes[pane] == nil {
		a.panes[pane] = &stream{}
	}
	return a.panes[pane]
}

// watch asks to hear of the pane's next output. It reports whether the pane is
// known to have printed nothing since the last call and, if it is not being
// listened to yet, when to call again.
func (a *Activity) watch(p *Pane, now time.Time) (unchanged bool, again time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.post == nil {
		return false, time.Time{}
	}
	s := a.stream(p.ID)
	if s.last.IsZero() {
		s.last = p.LastOutput
	}
	p.LastOutput = s.last
	if s.watched {
		p.Unheard = now
	}
	if s.watched && !s.paused {
		p.Unheard = s.resumed
		return true, time.Time{}
	}
	// One that was not watched may be paused without our knowing, if it printed
	// before it was first listed.
	s.watched, s.paused = true, true
	due := s.last.Add(s.delay)
	if s.delay == slowestPace {
		due = due.Truncate(slowestPace) // busy panes share one pass
	}
	if s.delay > 0 && due.After(now) {
		return false, due
	}
	s.paused, s.resumed = false, now
	a.post(tmux.Command{"refresh-client", "-A", p.ID + ":continue"})
	return false, time.Time{}
}

// keep pauses the panes of now that the last pass did not look at, and forgets
// those that are gone. It does not wait for them to print: tmux 3.2 crashes if a
// pane dies with output queued for a control client.
func (a *Activity) keep(last, now *Session) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.post == nil {
		return
	}
	looked := map[string]bool{}
	for p := range last.Panes() {
		looked[p.ID] = p.Screen != nil
	}
	live, pause := map[string]*stream{}, tmux.Command{"refresh-client"}
	for p := range now.Panes() {
		s := a.stream(p.ID)
		if s.watched = s.watched && looked[p.ID]; !s.watched && !s.paused {
			s.paused, pause = true, append(pause, "-A", p.ID+":pause")
		}
		live[p.ID] = s
	}
	if a.panes = live; len(pause) > 1 {
		a.post(pause)
	}
}
