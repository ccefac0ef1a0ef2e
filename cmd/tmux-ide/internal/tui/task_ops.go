package tui

import (
	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/cmd/tmux-ide/internal/show"
	"tmux-ide/reconcile/spool"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// apply carries out op beside the program, as it may wait for a lock. If it fails, again is
// called, so that what was typed is not lost.
func (m *model) apply(root string, op store.Op, done func(*schema.Task), again func()) {
	type result struct {
		task *schema.Task
		err  error
	}
	later(m, func() result {
		spool.Request{Task: &op}.RedactReport(live.Secrets(m.ctx, root))
		task, err := store.Open(root).Apply(op)
		return result{task, err}
	}, func(r result) {
		if r.err == nil {
			done(r.task)
			return
		}
		if m.report(r.err); again != nil && m.prompt == nil {
			again()
		}
	})
}

func (m *model) creating(root string, created func(*schema.Task)) binding {
	var title, description string
	var askTitle func()
	create := func(text string) {
		description = text
		m.apply(root, store.Op{Kind: store.OpCreate, Fields: store.Fields{Title: new(title), Description: &text}}, func(t *schema.Task) {
			if m.tell("Created task " + t.ID + ": " + t.Title); created != nil {
				created(t)
			}
		}, askTitle)
	}
	askTitle = func() {
		label := "New task:"
		if s, ok := m.snapshots[root]; ok && len(m.projects) > 1 {
			label = "New task in " + s.View.Session + ":"
		}
		m.ask(label, title, func(text string) {
			if title = text; title != "" {
				m.ask("Description, if any:", description, create)
			}
		})
	}
	return binding{"n", "new task", "create a task", func() {
		if state.Adopted(root) {
			m.refuse("This session is only adopted, and has no tasks.")
			return
		}
		askTitle()
	}}
}

// rulings are what a person can decide of a task. Each asks first, since keys meant for
// another pane often land in this one. A ruling names the attempt that was on the screen.
func (m *model) rulings(s live.Snapshot, t *schema.Task) []binding {
	root, named := s.View.Root, "task "+t.ID+", "+t.Title
	op := store.Op{ID: t.ID, Attempt: t.LastAttempt().Number, Agent: schema.AgentRef{Name: m.Person}}
	ruled := func(t *schema.Task) { m.tell(show.Ruled(t)) }
	failed, inReview := t.WaitingFor == schema.GateHuman, t.Status == schema.Review && t.WaitingFor != schema.GateLanding
	ifInReview := func(run func()) func() {
		if inReview {
			return run
		}
		return func() { m.refuse("Task " + t.ID + " does not wait for approval.") }
	}
	var reject func()
	reject = func() {
		m.ask("What must change in "+t.ID+"?", op.Reason, func(reason string) {
			if op.Kind, op.Reason = store.OpReject, reason; reason == "" {
				m.refuse("It was not rejected, as that needs a reason.")
				return
			}
			m.apply(root, op, ruled, reject)
		})
	}
	retry := func() {
		question := "Retry " + named + "?"
		if t.Status == schema.InProgress {
			m.refuse("Task " + t.ID + " is in progress; tmux-ide task unassign " + t.ID + " takes it back.")
			return
		} else if t.Status != schema.Todo && !failed {
			question = "Start " + named + ", afresh?"
		}
		m.confirm(question, func() {
			m.apply(root, store.Op{Kind: store.OpReopen, ID: t.ID}, func(t *schema.Task) { m.tell("Reopened task " + t.ID + ": " + t.Title) }, nil)
		})
	}
	retriable := failed || t.Status == schema.Todo && t.RetryCount > 0 || s.Board.Held[t.ID].Kind == schema.HoldRewound
	return []binding{
		{"r", when(retriable, "retry"), "retry a task now, with all its retries", retry},
		{"a", when(inReview, "approve"), "approve a task, or its plan, that is in review", ifInReview(func() {
			m.confirm("Approve "+when(t.LastAttempt().Submits == schema.SubmitsPlan, "the plan for ")+named+"?", func() {
				op.Kind = store.OpApprove
				m.apply(root, op, ruled, nil)
			})
		})},
		{"x", when(inReview && !failed, "reject"), "reject it, with a reason", ifInReview(reject)},
	}
}
