package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/cmd/tmux-ide/internal/tui"
	"tmux-ide/observe/journal"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
)

// overview is the result of top.
type overview struct {
	Agents   []rankedAgent   `json:"agents"` // those who need a person first
	Projects []projectReport `json:"projects"`
}

type rankedAgent struct {
	live.Agent
	Waits bool `json:"waits"` // for a person
}

// projectReport has only the name and the folder of a project that is stopped.
type projectReport struct {
	live.Project
	Paused   bool                  `json:"paused"`
	Watched  bool                  `json:"watched"`
	Tasks    map[schema.Status]int `json:"tasks,omitzero"`
	Actions  []plan.Step           `json:"actions,omitzero"`
	Waiting  []plan.Wait           `json:"waiting,omitzero"`
	Problems schema.Diagnostics    `json:"problems,omitzero"`
	Events   []journal.Event       `json:"events,omitzero"`
	Error    string                `json:"error,omitempty"`
}

func (a *app) topCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "top [dir]",
		Short: "Watch every project and agent, those who need you first",
		Long: `Show all projects and agents, and one project's tasks, mission, plan, events and
costs, as they change. Enter goes to an agent's pane, and ? lists the keys. Without
a terminal, or with --json, it prints one snapshot.`,
		Example: `  tmux-ide top
  tmux bind-key T display-popup -E -w 90% -h 90% tmux-ide top
  tmux-ide top --json | jq '.agents[] | select(.waits)'`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			root, err := projectRoot(args)
			if err != nil && len(args) > 0 {
				return err
			}
			if a.json || !drawable() {
				// A stream would keep quiet about this, and try again.
				projects, err := live.List(cmd.Context())
				if err != nil {
					return schema.Failf(schema.CodeTmux, "%v", err)
				} else if a.json {
					return writeJSON(a.stdout, overviewOf(cmd.Context(), projects))
				}
			}
			return a.display(cmd.Context(), tui.Options{Root: root})
		},
	}
}

func overviewOf(ctx context.Context, projects []live.Project) overview {
	const events = 20
	result, views := overview{Agents: []rankedAgent{}, Projects: make([]projectReport, len(projects))}, make([]*reconcile.View, len(projects))
	var looks sync.WaitGroup
	for i, project := range projects {
		report := &result.Projects[i]
		if report.Project = project; !project.Running {
			continue
		}
		looks.Go(func() {
			s := live.Look(ctx, project.Root)
			v := s.View
			views[i], *report = v, projectReport{project, v.Paused, v.Driver != 0, v.Tasks.Counts, v.Actions, v.Waiting, v.Problems, s.Events[max(len(s.Events)-events, 0):], ""}
			if s.Err != nil {
				report.Error = s.Err.Error()
			}
		})
	}
	looks.Wait()
	for _, agent := range live.Rank(slices.DeleteFunc(views, func(v *reconcile.View) bool { return v == nil })...) {
		result.Agents = append(result.Agents, rankedAgent{agent, agent.Need != live.NeedsNobody})
	}
	return result
}

func drawable() bool { return interactive() && os.Getenv("TERM") != "dumb" }

// display runs top or a widget or, without a terminal, prints it once.
func (a *app) display(ctx context.Context, options tui.Options) error {
	if a.json || !drawable() {
		lines := tui.Print(ctx, options)
		return emit(a, map[string][]string{"lines": lines}, func(w io.Writer) {
			for _, line := range lines {
				fmt.Fprintln(w, line)
			}
		})
	}
	const interrupted exitCode = 130
	options.Person = userName()
	err := tui.Run(ctx, options)
	if errors.Is(err, tui.ErrInterrupted) {
		return interrupted
	}
	return err
}
