package plan

import (
	"cmp"
	"fmt"
	"time"

	"tmux-ide/observe"
	"tmux-ide/observe/journal"
	"tmux-ide/schema"
)

const (
	// restTime is how long an agent must be idle for its turn to count as over. A screen can
	// look idle for a moment in mid-turn, and more work may be on its way.
	restTime = time.Second
	// attentionTime is how long after their last key a person is taken to be looking on.
	attentionTime = time.Minute
)

// announce tells people of an agent, unless one of them is looking at it.
func (p *planner) announce(a *agent, event journal.Event) (told bool) {
	if p.Session.Attended(a.pane) && !p.reached(p.Session.Touched.Add(attentionTime)) {
		return false
	}
	event.Agent, event.Target = a.Name, a.Name
	p.keep(Note{Step: upkeep(a.Name), Event: event})
	p.keep(Alert{upkeep(a.Name), event.Message, p.humans(), true})
	return true
}

// countWork is for an agent that leaves a state.
func (a *agent) countWork(now time.Time) {
	switch d := &a.delivery; d.State {
	case observe.Working:
		d.Worked += schema.Millis(max(now.Sub(d.Since).Milliseconds(), 1))
	case observe.Dead, observe.Starting:
		d.Worked = 0
	}
}

// announceRest tells of an agent that has worked and now waits for more. The end of a task
// or a duty has an event of its own.
func (p *planner) announceRest(a *agent) {
	d, held := &a.delivery, cmp.Or(a.task, a.duty)
	if held != "" && held != d.Held {
		d.Held, d.Worked = held, 0
	}
	ended := d.Held != held
	if d.Worked == 0 && !ended || d.State != observe.Idle || d.Receipt == observe.ReceiptAwaited || !p.reached(d.Since.Add(restTime)) {
		return
	}
	if !ended && !a.isExec() && d.Worked >= p.Config.Notifications.FinishedAfter {
		event := journal.Event{Type: journal.AgentFinished, TaskID: a.task, DurationMs: int64(d.Worked)}
		event.Message = fmt.Sprintf("%s has finished after %s", a.Name, roughly(d.Worked.Duration()))
		if held != "" {
			event.Message = fmt.Sprintf("%s has stopped after %s, and still %s", a.Name, roughly(d.Worked.Duration()), a.busy())
		}
		p.announce(a, event)
	}
	d.Held, d.Worked = held, 0
}

// announceHandIn is for an attempt whose end is news. A ruling or a landing comes later, and
// is not the agent's doing.
func (p *planner) announceHandIn(t *schema.Task) {
	attempt := t.LastAttempt()
	took := attempt.Ended.Sub(attempt.Started)
	a := p.findAgent(func(a *agent) bool { return a.ID == attempt.Agent.ID })
	if a == nil || attempt.Outcome != schema.OutcomeDone || !attempt.Closed().Equal(attempt.Ended) {
		return
	}
	if attempt.Started.IsZero() || took < p.Config.Notifications.FinishedAfter.Duration() {
		return
	}
	what := "task"
	if attempt.Submits == schema.SubmitsPlan {
		what = "the plan for task"
	}
	p.announce(a, journal.Event{
		Type: journal.AgentFinished, TaskID: t.ID, Attempt: attempt.Number, DurationMs: took.Milliseconds(),
		Message: fmt.Sprintf("%s has finished %s %s after %s: %s", a.Name, what, t.ID, roughly(took), t.Title),
	})
}
