package api

import (
	"context"
	"slices"
	"time"

	"tmux-ide/observe"
	"tmux-ide/observe/journal"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
)

// pendingPlan is what the loop is about to do, and what waits.
type pendingPlan struct {
	Running   bool               `json:"running"`
	Paused    bool               `json:"paused"`
	Watched   bool               `json:"watched"`
	Held      bool               `json:"held" doc:"Part of what git has changed in ide.yml or .tasks waits for approval"`
	Converged bool               `json:"converged"`
	Actions   []plan.Step        `json:"actions"`
	Waiting   []plan.Wait        `json:"waiting"`
	Problems  schema.Diagnostics `json:"problems"`
}

func planOf(v *reconcile.View) pendingPlan {
	return pendingPlan{v.Running(), v.Paused, v.Driver != 0, v.Held, v.Converged, orEmpty(v.Actions), orEmpty(v.Waiting), orEmpty(v.Problems)}
}

type paneList struct {
	Panes []pane `json:"panes"`
}

// pane has the original's names for some of its fields beside ours.
type pane struct {
	reconcile.Pane
	Name           string `json:"name"`
	CurrentCommand string `json:"currentCommand"`
	Type           string `json:"type" enum:"agent,shell"`
}

func panesOf(view *reconcile.View) []pane {
	panes := []pane{}
	for _, p := range view.Panes {
		kind := "shell"
		if view.AgentIn(p) != nil {
			kind = "agent"
		}
		panes = append(panes, pane{p, p.Title, p.Command, kind})
	}
	return panes
}

type eventList struct {
	Events []datedEvent `json:"events"`
}

type datedEvent struct {
	journal.Event
	Relative string `json:"relative"`
}

type loopHealth struct {
	Ticking          bool            `json:"ticking"`
	LastTickMs       int64           `json:"lastTickMs" doc:"How long a look at the project has just taken"`
	Inflight         int             `json:"inflight"`
	IdleAgents       int             `json:"idleAgents"`
	QueuedDispatches int             `json:"queuedDispatches"`
	LastError        schema.Optional `json:"lastError"`
	TotalDispatched  int             `json:"totalDispatched"`
	TotalCompleted   int             `json:"totalCompleted"`
	TotalFailed      int             `json:"totalFailed"`
}

// looking adds a GET that is answered from the loop's view.
func looking[Out any](s *Server, path, summary string, handle func(*project, *reconcile.View) Out) {
	projectRoute(s, "GET "+path, summary, func(ctx context.Context, p *project, _ *InProject) (out Out, err error) {
		view, err := p.look(ctx)
		if err != nil {
			return out, err
		}
		return handle(p, view), nil
	})
}

func (s *Server) sessionRoutes() {
	looking(s, "/panes", "List the panes", func(_ *project, view *reconcile.View) paneList { return paneList{panesOf(view)} })
	looking(s, "/plan", "Show what the loop is about to do, and what waits", func(_ *project, view *reconcile.View) pendingPlan { return planOf(view) })
	projectRoute(s, "GET /explain/{id}", "Say why a task, a pane or a milestone waits", func(ctx context.Context, p *project, in *WithID) (reconcile.Explanation, error) {
		view, err := p.look(ctx)
		if err != nil {
			return reconcile.Explanation{}, err
		}
		return view.Explain(in.ID)
	})
	projectRoute(s, "GET /events", "List the latest events, newest first", func(_ context.Context, p *project, _ *InProject) (eventList, error) {
		events, err := journal.Of(p.Root()).Last(50)
		list := eventList{[]datedEvent{}}
		for _, event := range slices.Backward(events) {
			list.Events = append(list.Events, datedEvent{event, time.Since(event.Timestamp).Round(time.Second).String() + " ago"})
		}
		return list, err
	})
	projectRoute(s, "GET /orchestrator/health", "Count what the loop has in hand", loopHealthOf)
	s.typingRoutes()
	s.lifecycleRoutes()
}

func loopHealthOf(ctx context.Context, p *project, _ *InProject) (loopHealth, error) {
	began := time.Now()
	view, err := p.look(ctx)
	if err != nil {
		return loopHealth{}, err
	}
	counts := view.Tasks.Counts
	h := loopHealth{
		Ticking: view.Driver != 0 && !view.Paused, LastTickMs: time.Since(began).Milliseconds(),
		Inflight: counts[schema.InProgress], QueuedDispatches: counts[schema.Todo], TotalCompleted: counts[schema.Done],
	}
	for _, a := range view.Agents {
		if a.State == observe.Idle && a.Task == nil {
			h.IdleAgents++
		}
	}
	for _, w := range view.Waiting {
		if w.Subject == plan.SubjectAction {
			h.LastError = schema.Optional(w.Reason)
		}
	}
	for _, t := range p.read().board.Tasks {
		for _, attempt := range t.Attempts {
			if attempt.Dispatched {
				h.TotalDispatched++
			}
			if attempt.Outcome == schema.OutcomeFailed {
				h.TotalFailed++
			}
		}
	}
	return h, nil
}
