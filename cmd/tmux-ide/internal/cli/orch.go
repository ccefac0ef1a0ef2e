package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"tmux-ide/observe"
	"tmux-ide/observe/journal"
	"tmux-ide/reconcile"
	"tmux-ide/schema"
)

// orchestration is the result of orch, in the original's shape.
type orchestration struct {
	Running bool `json:"running"`
	Config  struct {
		Enabled             bool                `json:"enabled"`
		AutoDispatch        bool                `json:"autoDispatch"`
		DispatchMode        schema.DispatchMode `json:"dispatchMode"`
		PollInterval        schema.Millis       `json:"pollInterval"`
		StallTimeout        schema.Millis       `json:"stallTimeout"`
		MaxConcurrentAgents int                 `json:"maxConcurrentAgents"`
		MasterPane          *string             `json:"masterPane"`
	} `json:"config"`
	Agents []orchAgent `json:"agents"`
	Tasks  struct {
		InProgress   []reconcile.TaskRef `json:"inProgress"`
		Pending      int                 `json:"pending"`
		RecentlyDone []reconcile.TaskRef `json:"recentlyDone"`
	} `json:"tasks"`
	Claims struct {
		Count   int      `json:"count"`
		TaskIDs []string `json:"taskIds"`
	} `json:"claims"`
	RecentEvents []journal.Event `json:"recentEvents"`
}

type orchAgent struct {
	Name        string             `json:"name"`
	PaneID      string             `json:"paneId"`
	State       observe.AgentState `json:"state"`
	CurrentTask *string            `json:"currentTask"`
}

func (a *app) orchCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "orchestrator [dir]",
		Aliases: []string{"orch", "o"},
		Short:   "Show how dispatch is going",
		Example: "  tmux-ide orch\n  tmux-ide orch --json",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			view, err := look(cmd.Context(), args)
			if err != nil {
				return err
			}
			events, err := journal.Of(view.Root).Last(10)
			if err != nil {
				return err
			}
			o := newOrchestration(view, events)
			return emit(a, o, func(w io.Writer) { o.print(w, view) })
		},
	}
}

func newOrchestration(view *reconcile.View, events []journal.Event) orchestration {
	settings := view.Orchestrator
	o := orchestration{Running: settings.Enabled && view.Driver != 0 && !view.Paused, Agents: []orchAgent{}, RecentEvents: append([]journal.Event{}, events...)}
	c := &o.Config
	c.Enabled, c.AutoDispatch, c.DispatchMode = settings.Enabled, settings.AutoDispatch, settings.DispatchMode
	c.PollInterval, c.StallTimeout, c.MaxConcurrentAgents = settings.PollInterval, settings.StallTimeout, settings.MaxConcurrentAgents
	if settings.MasterPane != "" {
		c.MasterPane = &settings.MasterPane
	}
	for _, agent := range view.Agents {
		o.Agents = append(o.Agents, orchAgent{agent.Name, agent.PaneID, agent.State, agent.Task})
	}
	o.Tasks.InProgress, o.Tasks.Pending, o.Tasks.RecentlyDone = view.Tasks.InProgress, view.Tasks.Counts[schema.Todo], view.Tasks.RecentlyDone
	o.Claims.Count, o.Claims.TaskIDs = len(view.Tasks.InProgress), []string{}
	for _, task := range view.Tasks.InProgress {
		o.Claims.TaskIDs = append(o.Claims.TaskIDs, task.ID)
	}
	return o
}

func (o orchestration) print(w io.Writer, view *reconcile.View) {
	state := "running"
	switch {
	case !o.Config.Enabled:
		state = "off"
	case view.Paused:
		state = "paused"
	case !o.Running:
		state = "not running"
	}
	fmt.Fprintf(w, "Orchestrator: %s (mode %s, up to %s at once, a nudge after %v)\n",
		state, o.Config.DispatchMode, countOf(o.Config.MaxConcurrentAgents, "agent"), o.Config.StallTimeout.Duration())
	if counts := taskCounts(view.Tasks); counts != "" {
		fmt.Fprintln(w, "Tasks:", counts)
	}
	if len(view.Agents) > 0 {
		fmt.Fprintln(w)
		printAgents(w, view.Agents)
	}
	if len(o.RecentEvents) > 0 {
		fmt.Fprintln(w)
	}
	for _, event := range o.RecentEvents {
		printEvent(w, event)
	}
}
