package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tmux-ide/cmd/tmux-ide/internal/daemon"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// status is the result of status.
type status struct {
	Session      string                `json:"session"`
	Running      bool                  `json:"running"`
	ConfigExists bool                  `json:"configExists"`
	Paused       bool                  `json:"paused"`
	Converged    bool                  `json:"converged"`
	Panes        []reconcile.Pane      `json:"panes"`
	Agents       []plan.Agent          `json:"agents"`
	Queue        []reconcile.Message   `json:"queue"`
	Tasks        map[schema.Status]int `json:"tasks"`
	Actions      []plan.Step           `json:"actions"`
	Waiting      []plan.Wait           `json:"waiting"`
	Problems     schema.Diagnostics    `json:"problems"`
	Daemon       daemonHealth          `json:"daemon"`
}

type daemonHealth struct {
	PID     *int `json:"pid"`
	Alive   bool `json:"alive"`
	Healthy bool `json:"healthy"` // this project is being kept converged
}

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "status [dir]",
		Short:   "Show the panes, the agents and whatever is waiting",
		Example: "  tmux-ide status\n  tmux-ide status --json | jq .waiting",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			view, err := look(cmd.Context(), args)
			if err != nil {
				return err
			}
			d, err := daemon.Query(cmd.Context())
			if err != nil {
				return err
			}
			_, err = store.Open(view.Root).ReadConfig()
			result := status{
				Session: view.Session, Running: view.Running(), ConfigExists: err == nil || schema.AsFailure(err).Code != schema.CodeConfigNotFound,
				Paused: view.Paused, Converged: view.Converged, Panes: view.Panes, Agents: view.Agents, Queue: queued(view), Tasks: view.Tasks.Counts,
				Actions: view.Actions, Waiting: view.Waiting, Problems: view.Problems,
				Daemon: daemonHealth{PID: d.PID, Alive: d.Running, Healthy: view.Driver != 0},
			}
			return emit(a, result, func(w io.Writer) { printStatus(w, view) })
		},
	}
}

func printStatus(w io.Writer, view *reconcile.View) {
	fmt.Fprintf(w, "%s: %s\n", plain(view.Session), headline(view))
	if view.Running() {
		rows := [][]string{{"  PANE", "WINDOW", "SIZE", "STATE"}}
		for _, pane := range view.Panes {
			rows = append(rows, []string{"  " + pane.Title, pane.Window, fmt.Sprintf("%dx%d", pane.Width, pane.Height), view.PaneState(pane)})
		}
		fmt.Fprintln(w)
		printTable(w, rows)
	}
	var away [][]string
	for _, agent := range view.Agents {
		if agent.Host != "" {
			away = append(away, []string{"  " + agent.Name, agent.Host, agent.Summary()})
		}
	}
	printSection(w, "On other machines", away)
	if counts := taskCounts(view.Tasks); counts != "" {
		fmt.Fprintln(w, "\nTasks:", counts)
	}
	if queue := queued(view); len(queue) > 0 {
		var rows [][]string
		for _, message := range queue {
			if pane, err := view.Find(message.To); err == nil {
				message.To = pane.Title
			}
			rows = append(rows, []string{"  " + message.To, message.Start})
		}
		fmt.Fprintln(w, "\nQueued messages:")
		printTable(w, rows)
	}
	if view.Running() && len(view.Actions) > 0 {
		fmt.Fprintln(w, "\nTo do:")
		printSteps(w, view.Actions)
	}
	if view.Running() {
		printWaiting(w, view.Waiting)
	}
	if problems := slices.Concat(view.Problems.Of(schema.Error), view.Problems.Of(schema.Warning)); len(problems) > 0 {
		fmt.Fprintln(w)
		printDiagnostics(w, problems)
	}
}

func queued(view *reconcile.View) []reconcile.Message {
	return slices.DeleteFunc(slices.Clone(view.Messages), func(m reconcile.Message) bool { return m.Receipt != "" })
}

func headline(view *reconcile.View) string {
	if !view.Running() {
		return "not running; tmux-ide starts it"
	}
	parts := []string{"running", "as declared"}
	if state.Adopted(view.Root) {
		parts[1] = "adopted"
	} else if !view.Converged {
		parts[1] = "not as declared"
	}
	if len(view.Problems.Of(schema.Error)) > 0 {
		parts = append(parts, "with errors in its files")
	}
	if view.Paused {
		parts = append(parts, "paused")
	}
	if view.Driver == 0 {
		parts = append(parts, "not watched (tmux-ide --detach watches it)")
	}
	return strings.Join(parts, ", ")
}

func taskCounts(tasks reconcile.TaskSummary) string {
	var parts []string
	for _, status := range []schema.Status{schema.Todo, schema.InProgress, schema.Review, schema.Done} {
		if n := tasks.Counts[status]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, status))
		}
	}
	return strings.Join(parts, ", ")
}
