package tui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/cmd/tmux-ide/internal/show"
	"tmux-ide/cmd/tmux-ide/internal/tui/draw"
	"tmux-ide/observe"
	"tmux-ide/observe/metrics"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// costsPage is where the time and the tokens went.
type costsPage struct {
	m *model
	sheet
	costs fetched[reckoning, costs]
}

type costs struct {
	metrics.Summary
	tasks []metrics.Task // that were started, the dearest first
}

// reckoning changes when the costs may have.
type reckoning struct {
	view   *reconcile.View
	source *schema.Source
	period time.Time
}

func (p *costsPage) reckon(s live.Snapshot) {
	key := reckoning{view: s.View, source: s.Source}
	// Tokens and time add up with no event, but only while someone works.
	if slices.ContainsFunc(s.View.Agents, func(a plan.Agent) bool { return a.State == observe.Working }) {
		const period = 5 * time.Second
		key.period = p.m.now.Truncate(period)
		p.m.redrawAt(key.period.Add(period))
	}
	p.costs.pause = 250 * time.Millisecond
	p.costs.want(p.m, key, func() costs {
		all := metrics.Read(store.Open(s.View.Root), s.Board, s.Config(), time.Now())
		tasks := slices.DeleteFunc(all.Tasks(), func(t metrics.Task) bool { return t.DurationMs == nil && t.Usage.Total == 0 })
		slices.SortStableFunc(tasks, func(a, b metrics.Task) int {
			return cmp.Or(cmp.Compare(b.Usage.Total, a.Usage.Total), cmp.Compare(took(b), took(a)))
		})
		return costs{all.Summary(), tasks}
	})
}

func took(t metrics.Task) int64 { return *cmp.Or(t.DurationMs, new(int64)) }

func (p *costsPage) draw(width, height int) []draw.Line {
	s, read := p.m.project()
	if read {
		p.reckon(s)
	}
	if !p.costs.has || p.costs.key.view.Root != s.View.Root {
		return nil
	}
	c := p.costs.value
	number := func(title string, optional bool) draw.Column {
		return draw.Column{Title: title, Right: true, Optional: optional}
	}
	spent := []draw.Column{number("tokens", false), number("cost", false)}
	agents := sectionOf("Agents", append([]draw.Column{{}, {Optional: true}, number("busy", false), number("active", true), number("done", false), number("retries", true)}, spent...),
		c.Agents, func(a metrics.Agent) string { return a.Name }, func(a metrics.Agent) row {
			return row{cells: append([]draw.Line{
				draw.Bold.Of(a.Name), draw.Meter(int(a.Utilization*100), 100, 10), draw.Plain.Of(show.Percent(a.Utilization)), draw.Plain.Of(show.Lapse(a.ActiveTimeMs)),
				draw.Plain.Of(strconv.Itoa(a.TaskCount)), draw.Plain.Of(strconv.Itoa(a.RetryCount)),
			}, usageCells(a.Usage)...)}
		}).or("No agent has worked yet.")
	models := sectionOf("Models", append([]draw.Column{{}, number("in", true), number("out", true), number("cached", true)}, spent...),
		c.Usage.Models, func(u metrics.ModelUsage) string { return u.Model }, func(u metrics.ModelUsage) row {
			return row{cells: append([]draw.Line{
				draw.Bold.Of(u.Model), draw.Plain.Of(show.Amount(u.Input)), draw.Plain.Of(show.Amount(u.Output)), draw.Plain.Of(show.Amount(u.CacheRead + u.CacheWrite)),
			}, usageCells(metrics.Usage{Total: u.Total, CostUSD: u.CostUSD})...)}
		})
	tasks := sectionOf("Tasks", append([]draw.Column{{}, {}, number("tries", true), number("time", false)}, spent...),
		c.tasks, func(t metrics.Task) string { return t.ID }, func(t metrics.Task) row {
			return row{
				append([]draw.Line{draw.Grey.Of(t.ID), draw.Plain.Of(t.Title), draw.Plain.Of(strconv.Itoa(t.Attempts)), draw.Plain.Of(show.Lapse(took(t)))}, usageCells(t.Usage)...),
				[]binding{p.m.opening(s.View.Root, &schema.Task{ID: t.ID})},
			}
		}).in(side(width))
	tasks.filler = true
	p.set(agents, models, tasks)

	total := usageCells(c.Usage)
	headline := draw.Join(" · ", draw.Green.Bold().Of(total[1].Text()), draw.Bold.Of(when(total[0] != nil, total[0].Text()+" tokens")),
		draw.Plain.Of(fraction(c.Tasks.Completed, c.Tasks.Total)+" tasks done"), draw.Grey.Of(when(strings.Contains(draw.Join("", total...).Text(), "+"), "+ means known in part")),
		draw.Grey.Of(when(c.Usage.Total > 0 && c.Usage.CostUSD == nil, "orchestrator.prices gives a cost")))
	above := []draw.Line{headline, nil}[:min(height/8, 2)]
	return append(above, p.render(width, height-len(above))...)
}

// usageCells gives tokens and cost, with a plus on what is known only in part.
func usageCells(u metrics.Usage) []draw.Line {
	return []draw.Line{
		draw.Plain.Of(when(u.Total > 0, show.Amount(u.Total)+when(u.Partial, "+"))),
		draw.Green.Of(when(u.CostUSD != nil, show.Dollars(u.CostUSD)+when(u.CostPartial, "+"))),
	}
}

func (p *costsPage) keys() []binding { return p.bindings(p.m) }
