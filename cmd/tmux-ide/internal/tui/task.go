package tui

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/cmd/tmux-ide/internal/show"
	"tmux-ide/cmd/tmux-ide/internal/tui/draw"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
)

// taskPage is all that there is to say of one task.
type taskPage struct {
	m  *model
	id string
	pager
	// why holds what each task that is to do waits for, which a snapshot leaves out.
	why fetched[*reconcile.View, []plan.Wait]
}

func (m *model) openTask(root, id string) {
	if m.isTop() {
		m.choose(root)
	}
	p := &taskPage{m: m, id: id}
	p.why.pause = time.Second
	m.open(p)
}

func (m *model) opening(root string, t *schema.Task) binding {
	return binding{"enter", "details", "show the task's details", func() { m.openTask(root, t.ID) }}
}

func (p *taskPage) draw(width, height int) []draw.Line {
	s, _ := p.m.project()
	t, waits := s.Board.ByID[p.id], s.View.Waiting
	if t == nil {
		return p.show("Task "+p.id, nil, draw.Grey.Wrap(cmp.Or(s.Board.Held[p.id].Reason, "It is gone."), width), width, height)
	}
	if t.Status == schema.Todo && s.View.Running() {
		p.why.want(p.m, s.View, func() []plan.Wait {
			if view, err := reconcile.Do(p.m.ctx, s.View.Root, reconcile.Request{Op: reconcile.OpLook}); err == nil {
				return slices.DeleteFunc(view.Waiting, func(w plan.Wait) bool { return w.Target != p.id })
			}
			return nil
		})
		waits = p.why.value
	}
	lines := slices.Concat(draw.Hang(draw.Space(2), draw.Bold.Wrap(t.Title, width-2)), []draw.Line{nil}, p.m.details(s, t, waits, width))
	return p.show("Task "+t.ID, nil, lines, width, height)
}

func (p *taskPage) keys() (keys []binding) {
	s, _ := p.m.project()
	t := s.Board.ByID[p.id]
	if t == nil {
		return nil
	}
	if i := slices.IndexFunc(s.View.Agents, func(a plan.Agent) bool { return a.Name == t.Assignee }); i >= 0 {
		keys = append(keys, p.m.reaching(s.View.Root, s.View.Agents[i], "go to the pane of its agent"))
	}
	return slices.Concat(keys, p.m.rulings(s, t), []binding{p.m.editing(s.View.Root + "/" + t.File)}, p.scrolling())
}

// details puts the facts after the description or, where it is wide, beside it.
func (m *model) details(s live.Snapshot, t *schema.Task, waits []plan.Wait, width int) []draw.Line {
	each := width - 2
	if width >= wide {
		each = (width-draw.Gap)/2 - 2
	}
	var text, facts []draw.Line
	if t.Description != "" {
		text = append(draw.Plain.Wrap(t.Description, each), nil)
	}
	var attempts [][]draw.Line
	for _, a := range t.Attempts {
		attempts = append(attempts, []draw.Line{
			draw.Grey.Of("Attempt " + strconv.Itoa(a.Number)), draw.Blue.Of(a.Agent.Name), draw.Grey.Of(when(!a.Started.IsZero(), m.age(a.Started)+" ago")), draw.Plain.Of(show.Outcome(a)),
		})
	}
	_, history := draw.Table(make([]draw.Column, 4), attempts, each)
	pairs := show.TaskFacts(s.Board, t)
	for _, w := range waits {
		if w.Subject == plan.SubjectTask && w.Target == t.ID {
			pairs = slices.Insert(pairs, 1, []string{"Waits", w.Reason})
		}
	}
	const label = 12
	for _, pair := range pairs {
		if pair[1] != "" {
			facts = append(facts, draw.Hang(draw.Grey.Of(pair[0]).Fit(label), draw.Plain.Wrap(pair[1], each-label))...)
		}
	}
	if width >= wide {
		return draw.Hang(draw.Space(2), draw.Beside(facts, each+2, slices.Concat(text, history)))
	}
	return draw.Hang(draw.Space(2), slices.Concat(text, facts, make([]draw.Line, min(len(history), 1)), history))
}
