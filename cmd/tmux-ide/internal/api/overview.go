package api

import (
	"context"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/observe"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/schema/progress"
	"tmux-ide/schema/state"
)

// overview is a project as the fleet shows it.
type overview struct {
	ID      string          `json:"id"`
	Name    string          `json:"name"`
	Dir     string          `json:"dir"`
	Running bool            `json:"running"`
	Paused  bool            `json:"paused"`
	Held    bool            `json:"held" doc:"Part of what git has changed in ide.yml or .tasks waits for approval"`
	Adopted bool            `json:"adopted"`
	Mission *schema.Mission `json:"mission"`
	Stats   stats           `json:"stats"`
	Goals   []goalProgress  `json:"goals"`
	Agents  []agent         `json:"agents"`
	// Urgent holds the waits that only a person can end, and Errors counts those in its files.
	Urgent []plan.Wait `json:"urgent"`
	Errors int         `json:"errors"`
}

type stats struct {
	TotalTasks   int `json:"totalTasks"`
	DoneTasks    int `json:"doneTasks"`
	Agents       int `json:"agents"`
	ActiveAgents int `json:"activeAgents"`
}

type goalProgress struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Progress int    `json:"progress" doc:"The percentage of its tasks that are done"`
}

// agent has the original's names for some of its fields beside ours.
type agent struct {
	plan.Agent
	PaneTitle string          `json:"paneTitle"`
	IsBusy    bool            `json:"isBusy"`
	TaskID    *string         `json:"taskId"`
	TaskTitle schema.Optional `json:"taskTitle"`
	Elapsed   string          `json:"elapsed,omitempty" doc:"The time on its task; left out of streams"`
	Condition string          `json:"condition" doc:"Its state, or hung or finished where that says more"`
	Need      live.Need       `json:"need" doc:"0 waits for an answer, 1 has finished, 2 is unused, 3 needs nobody"`
}

// agentsOf lists those who need a person first. With a zero now, it leaves out what time alone changes.
func agentsOf(view *reconcile.View, board *schema.Board, now time.Time) []agent {
	agents := []agent{}
	for _, ranked := range live.Rank(view) {
		a := agent{Agent: ranked.Agent, PaneTitle: ranked.Name, IsBusy: ranked.State == observe.Working, TaskID: ranked.Task, Condition: ranked.Condition(), Need: ranked.Need}
		if a.Task != nil && board.ByID[*a.Task] != nil {
			t := board.ByID[*a.Task]
			if a.TaskTitle = schema.Optional(t.Title); !now.IsZero() && !t.LastAttempt().Started.IsZero() {
				a.Elapsed = now.Sub(t.LastAttempt().Started).Round(time.Second).String()
			}
		}
		agents = append(agents, a)
	}
	return agents
}

func overviewOf(view *reconcile.View, board *schema.Board, now time.Time) overview {
	o := overview{
		ID: idOf(view.Root), Name: view.Session, Dir: view.Root, Running: view.Running(), Paused: view.Paused, Held: view.Held,
		Adopted: state.Adopted(view.Root), Mission: board.Mission, Goals: []goalProgress{}, Agents: agentsOf(view, board, now),
		Errors: len(view.Problems.Of(schema.Error)),
		Urgent: orEmpty(slices.DeleteFunc(slices.Clone(view.Waiting), func(w plan.Wait) bool { return !w.Urgent })),
	}
	o.Stats = stats{TotalTasks: len(board.Tasks), Agents: len(o.Agents)}
	for _, a := range o.Agents {
		if a.IsBusy {
			o.Stats.ActiveAgents++
		}
	}
	done, total := map[string]int{}, map[string]int{}
	for _, t := range board.Tasks {
		if total[t.Goal]++; t.Status == schema.Done {
			done[t.Goal], o.Stats.DoneTasks = done[t.Goal]+1, o.Stats.DoneTasks+1
		}
	}
	for _, g := range board.Goals {
		o.Goals = append(o.Goals, goalProgress{g.ID, g.Title, 100 * done[g.ID] / max(total[g.ID], 1)})
	}
	return o
}

// troubled adds to a view why it is out of date, if there is an error.
func troubled(view *reconcile.View, err error) *reconcile.View {
	if err == nil {
		return view
	}
	told := *view
	told.Waiting = append(slices.Clip(view.Waiting), plan.Wait{Subject: plan.SubjectSession, Target: view.Session, Reason: err.Error(), Urgent: true})
	return &told
}

// detail is all of a project.
type detail struct {
	Session    string              `json:"session"`
	Dir        string              `json:"dir"`
	Mission    *schema.Mission     `json:"mission"`
	Goals      []*schema.Goal      `json:"goals"`
	Tasks      []*schema.Task      `json:"tasks"`
	Agents     []agent             `json:"agents"`
	Milestones []*progress.Stage   `json:"milestones"`
	Validation progress.Tally      `json:"validationSummary"`
	Skills     []schema.SkillEntry `json:"skills"`
	Snapshot   pendingPlan         `json:"orchestratorSnapshot"`
	Config     schema.Orchestrator `json:"orchestratorConfig"`
}

type health struct {
	OK       bool   `json:"ok"`
	Version  string `json:"version"`
	Uptime   int64  `json:"uptime" doc:"In seconds"`
	UptimeMs int64  `json:"uptimeMs"`
}

type sessions struct {
	Sessions []overview `json:"sessions"`
}

func (s *Server) projectRoutes() {
	for _, path := range []string{"/health", "/healthz"} {
		route(s, "GET "+path, "Tell that the server is up", func(context.Context, *struct{}) (health, error) {
			up := time.Since(s.started)
			return health{true, s.version, int64(up.Seconds()), up.Milliseconds()}, nil
		})
		s.api.OpenAPI().Paths[path].Get.Security = []map[string][]string{{}}
	}
	route(s, "GET /api/sessions", "List the projects, running and stopped", s.sessions)
	projectRoute(s, "GET /", "Show a project with its goals, tasks and agents", func(ctx context.Context, p *project, _ *InProject) (detail, error) {
		view, err := p.look(ctx)
		if err != nil {
			return detail{}, err
		}
		f := p.read()
		return detail{
			view.Session, view.Root, f.board.Mission, orEmpty(f.board.Goals), orEmpty(f.board.Tasks), agentsOf(view, f.board, time.Now()),
			f.Milestones(), f.Tally(), p.Library().Entries(), planOf(view), view.Orchestrator.Redacted(),
		}, nil
	})
	s.mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		refuse(w, http.StatusNotFound, "there is no such route for "+r.Method+"; see /api/openapi.json")
	})
}

func (s *Server) sessions(ctx context.Context, _ *struct{}) (sessions, error) {
	all, err := survey(ctx, &s.projects, func(view *reconcile.View, f files) overview { return overviewOf(view, f.board, time.Now()) })
	return sessions{all}, err
}

// survey looks at every project, a few at a time.
func survey[T any](ctx context.Context, all *projects, describe func(*reconcile.View, files) T) ([]T, error) {
	listed, err := all.list(ctx)
	if err != nil {
		return nil, err
	}
	described := make([]T, len(listed))
	var group errgroup.Group
	group.SetLimit(4)
	for i, one := range listed {
		group.Go(func() error {
			return live.Survive(func() {
				p := all.at(one.Root)
				view, err := p.look(ctx)
				if err != nil { // one that is in trouble must not hide the rest
					view = troubled(&reconcile.View{Root: one.Root, Session: one.Name}, err)
				}
				described[i] = describe(view, p.read())
			})
		})
	}
	return described, group.Wait()
}
