package tui

import (
	"cmp"
	"slices"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/show"
	"tmux-ide/cmd/tmux-ide/internal/tui/draw"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
)

// planPage is what the loop has yet to do, and why.
type planPage struct {
	m *model
	sheet
	// approved is the plan as it would be once reconcile had approved what git changed.
	approved fetched[*reconcile.View, []plan.Step]
}

func (p *planPage) draw(width, height int) []draw.Line {
	m := p.m
	s, read := m.project()
	if !read {
		return nil
	}
	v, title, steps := s.View, "Plan", s.View.Actions
	if p.approved.pause = time.Second; v.Held {
		p.approved.want(m, v, func() []plan.Step {
			if view, err := reconcile.Do(m.ctx, v.Root, reconcile.Request{Op: reconcile.OpLook, Intent: plan.Intent{Explicit: true, Reset: true}}); err == nil {
				return view.Actions
			}
			return nil // ide.yml has errors, which are listed
		})
		if p.approved.has && p.approved.key.Root == v.Root {
			title, steps = "What tmux-ide reconcile would do", p.approved.value
		}
	}
	pending := sectionOf(title, make([]draw.Column, 3), steps, plan.Step.Key, func(step plan.Step) row {
		sign := show.Sign(step.Kind)
		style := map[string]draw.Style{"+": draw.Green, "~": draw.Amber, "-": draw.Red}[sign]
		return row{
			[]draw.Line{style.Of(sign + " " + string(step.Kind)), draw.Bold.Of(step.Target), draw.Plain.Of(step.Reason)},
			[]binding{m.reading(step.Key(), step.Reason)},
		}
	}).or(cmp.Or(when(v.Converged, "No changes. The session is as declared."), "No changes can be made yet."))
	pending.note = condition(s)
	queued := slices.DeleteFunc(slices.Clone(v.Messages), func(q reconcile.Message) bool { return q.Receipt != "" })
	messages := sectionOf("Queued messages", make([]draw.Column, 2), queued, func(q reconcile.Message) string { return q.Key + q.Start }, func(q reconcile.Message) row {
		pane, _ := v.Find(q.To) // or its id has to do
		return row{cells: []draw.Line{draw.Bold.Of(cmp.Or(pane.Title, q.To)), draw.Plain.Of(q.Start)}}
	})
	p.set(pending, m.waitsSection(v.Waiting), messages, m.problemsSection(v.Problems))
	return p.render(width, height)
}

func (p *planPage) keys() []binding { return p.bindings(p.m) }

func (m *model) waitsSection(waits []plan.Wait) *section {
	waits = slices.SortedStableFunc(slices.Values(waits), plan.CompareWaits)
	return sectionOf("Waiting", make([]draw.Column, 2), waits, func(w plan.Wait) string { return w.Name() + w.Reason }, func(w plan.Wait) row {
		mark := draw.Amber.Of("◐")
		if w.Urgent {
			mark = draw.Red.Bold().Of("▲")
		}
		return row{
			[]draw.Line{draw.Join(" ", mark, draw.Bold.Of(w.Name())), draw.Join(" · ", draw.Plain.Of(w.Reason), draw.Grey.Of(w.Remedy))},
			[]binding{m.reading(w.Name(), w.Reason, w.Remedy)},
		}
	})
}

func (m *model) problemsSection(problems schema.Diagnostics) *section {
	styles := map[schema.Severity]draw.Style{schema.Error: draw.Red.Bold(), schema.Warning: draw.Amber, schema.Note: draw.Grey}
	problems = slices.Concat(problems.Of(schema.Error), problems.Of(schema.Warning), problems.Of(schema.Note))
	return sectionOf("Problems", make([]draw.Column, 3), problems, schema.Diagnostic.Error, func(d schema.Diagnostic) row {
		return row{
			[]draw.Line{styles[d.Severity].Of(string(d.Severity)), draw.Bold.Of(d.Position()), draw.Join(" · ", draw.Plain.Of(d.Message), draw.Grey.Of(d.Hint))},
			[]binding{m.reading(d.Position(), d.Message, d.Hint), m.editing(m.Root + "/" + d.File)},
		}
	})
}
