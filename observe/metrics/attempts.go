package metrics

import (
	"cmp"
	"slices"
	"time"

	"tmux-ide/schema"
)

// attempt is one of a task's, with an end even if it is open: now.
type attempt struct {
	schema.Attempt
	task      *schema.Task
	open      bool
	inherited bool  // from the original's logs
	worked    spans // none if its times are not known
}

// setbacks counts the attempts that failed, or whose work a reviewer or the merge queue sent back.
func setbacks(attempts []*attempt) (n int) {
	for _, a := range attempts {
		if a.Outcome == schema.OutcomeFailed || a.Outcome == schema.OutcomeReturned || a.Ruling.Rejected() {
			n++
		}
	}
	return n
}

func (m *Metrics) gatherAttempts(old original) {
	m.ofTask, m.unlogged = make(map[*schema.Task][]*attempt, len(m.board.Tasks)), map[string]time.Duration{}
	for name, ms := range m.store.OriginalTimes() {
		m.unlogged[name] = time.Duration(ms) * time.Millisecond
	}
	for _, t := range m.board.Tasks {
		inherited := old.attemptsAt(t)
		all := slices.Concat(inherited, t.Attempts)
		// What ends a task that the original left in progress has no start of its own.
		if n := len(inherited); n > 0 && n < len(all) && all[n-1].Outcome == "" && all[n].Started.IsZero() {
			all[n].Started, all[n].Agent, all[n].Dispatched = all[n-1].Started, all[n-1].Agent, true
			all, inherited = slices.Delete(all, n-1, n), inherited[:n-1]
		}
		for i, record := range all {
			a := &attempt{Attempt: record, task: t, inherited: i < len(inherited)}
			switch {
			case a.Outcome == schema.OutcomeAborted:
				continue
			case a.inherited && a.Outcome == schema.OutcomeDone:
				m.unlogged[a.Agent.Name] -= a.Ended.Sub(a.Started)
			case !a.Ended.IsZero():
			case i+1 < len(all):
				a.Ended = cmp.Or(all[i+1].Started, all[i+1].Ended)
			case a.Outcome == "" && t.Status == schema.InProgress:
				a.Ended, a.open = m.now, true
			default: // the file was edited by hand
				a.Ended = t.Updated
			}
			a.Ended = later(a.Started, a.Ended)
			m.attempts, m.ofTask[t] = append(m.attempts, a), append(m.ofTask[t], a)
		}
	}
	slices.SortStableFunc(m.attempts, func(a, b *attempt) int { return a.Started.Compare(b.Started) })
}

// timeAttempts stops an agent's clock while its session is down.
func (m *Metrics) timeAttempts() {
	up := m.uptime.up()
	for _, a := range m.attempts {
		whole, s := span{a.Started, a.Ended}, m.sessionAt(a.Started)
		switch {
		case a.Started.IsZero():
		case !a.Dispatched && a.Agent.Incarnation == "": // a person's
			a.worked = spans{whole}
		case s != nil && s.Span.holds(a.Started):
			a.worked = up.within(whole)
		case a.open || a.inherited && a.Outcome == "": // in a session that we know nothing of
			a.worked = spans{{a.Started, later(a.Started, earlier(a.task.Updated, a.Ended))}}
		default:
			a.worked = spans{whole}
		}
	}
}

// finisher is who did a task that is done.
func (m *Metrics) finisher(t *schema.Task) schema.AgentRef {
	if all := m.ofTask[t]; len(all) > 0 && all[len(all)-1].Outcome == schema.OutcomeDone && all[len(all)-1].Agent.Name != "" {
		return all[len(all)-1].Agent
	}
	return schema.AgentRef{Name: t.Assignee}
}

// finished is when a task that is done became so.
func (m *Metrics) finished(t *schema.Task) time.Time {
	if all := m.ofTask[t]; len(all) > 0 && all[len(all)-1].Outcome == schema.OutcomeDone {
		return all[len(all)-1].Closed()
	}
	return t.Finished()
}
