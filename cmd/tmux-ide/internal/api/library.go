package api

import (
	"context"
	"time"

	"tmux-ide/reconcile/prompt"
	"tmux-ide/schema"
	"tmux-ide/schema/progress"
	"tmux-ide/schema/store"
)

type skillList struct {
	Skills []schema.SkillEntry `json:"skills"`
}

type planList struct {
	Plans []schema.PlanDoc `json:"plans"`
}

type research struct {
	State      progress.Research  `json:"state"`
	ActiveTask *schema.Task       `json:"activeTask"`
	Findings   []progress.Finding `json:"findings"`
}

type researchFields struct {
	Type        schema.Topic `json:"type" pattern:"\\S"`
	Description string       `json:"description,omitempty"`
}

func (s *Server) libraryRoutes() {
	projectRoute(s, "GET /skills", "List the skills", func(_ context.Context, p *project, _ *InProject) (skillList, error) {
		return skillList{p.Library().Entries()}, nil
	})
	projectRoute(s, "GET /plans", "List the documents in plans/", func(_ context.Context, p *project, _ *InProject) (planList, error) {
		return planList{orEmpty(p.Plans())}, nil
	})
	reading(s, "/research", "Show the research in hand, and its findings", func(f files) (research, error) {
		r := progress.ResearchOf(f.board, f.config.Settings().Research, time.Now())
		return research{r, r.ActiveTask, r.RecentFindings}, nil
	})
	projectRoute(s, "POST /research/trigger 201", "Create a research task", func(_ context.Context, p *project, in *posted[researchFields]) (changedTask, error) {
		return changeTask(p, store.Op{Kind: store.OpCreate, Fields: prompt.Research(in.Body.Type, in.Body.Description)})
	})
}
