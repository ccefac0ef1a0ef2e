package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"tmux-ide/observe/metrics"
	"tmux-ide/schema/store"
)

func (a *app) metricsCommand() *cobra.Command {
	cmd := measuring(a, (*metrics.Metrics).Summary, printMetrics, &cobra.Command{
		Use:     "metrics",
		Aliases: []string{"met"},
		Short:   "Show where the time, retries and tokens went",
		Long: `Times come from the tasks' attempts and the journal, and tokens from the
transcripts of Claude Code and Codex. Money is shown where you have set
orchestrator.prices, or the agent has reported it. Neither tmux nor the daemon
is needed. In JSON, rates are from 0 to 1.`,
		Example: `  tmux-ide metrics
  tmux-ide metrics tasks
  tmux-ide metrics --json | jq .usage`,
	})
	cmd.AddCommand(
		measuring(a, (*metrics.Metrics).Agents, printAgentMetrics, &cobra.Command{
			Use:   "agents",
			Short: "Show each agent's time, tasks and tokens",
			Long: `An agent is active while it holds a task, and idle for the rest of the time that
its pane is in a session. Time with the session down counts as neither.`,
			Example: "  tmux-ide metrics agents\n  tmux-ide metrics agents --json",
		}),
		measuring(a, (*metrics.Metrics).Tasks, printTaskMetrics, &cobra.Command{
			Use:     "tasks",
			Short:   "Show each task's time, attempts and tokens",
			Long:    "The table leaves out the tasks that nobody has started. JSON has them all.",
			Example: "  tmux-ide metrics tasks\n  tmux-ide metrics tasks --json | jq 'max_by(.usage.total)'",
		}),
		measuring(a, (*metrics.Metrics).Evaluate, printEvaluation, &cobra.Command{
			Use:     "eval",
			Short:   "Name the bottlenecks, and rank the agents",
			Example: "  tmux-ide metrics eval\n  tmux-ide metrics eval --json",
		}),
		a.timelineCommand(), a.historyCommand(),
	)
	return cmd
}

// measuring makes cmd print one view of the project's metrics.
func measuring[T any](a *app, view func(*metrics.Metrics) T, text func(io.Writer, T), cmd *cobra.Command) *cobra.Command {
	cmd.Args = arguments(0, 0)
	cmd.RunE = func(*cobra.Command, []string) error {
		s, err := measuredStore()
		if err != nil {
			return err
		}
		m := metrics.Load(s)
		a.nameProblems(m.Problems)
		value := view(m)
		return emit(a, value, func(w io.Writer) { text(w, value) })
	}
	return cmd
}

// measuredStore is taskStore, but wants a project: elsewhere, zeros would mislead.
func measuredStore() (*store.Store, error) {
	s, err := boardStore()
	if err == nil {
		_, err = store.Find(s.Root())
	}
	return s, err
}

func (a *app) timelineCommand() *cobra.Command {
	const screenful = 24
	var since seconds
	view := func(m *metrics.Metrics) []metrics.Sample {
		from, most := time.Time{}, screenful
		if since > 0 {
			from = time.Now().Add(-time.Duration(since))
		}
		if a.json {
			most = metrics.MaxSamples
		}
		return m.Timeline(from, most)
	}
	cmd := measuring(a, view, printTimeline, &cobra.Command{
		Use:   "timeline",
		Short: "Show finished tasks and busy agents over time",
		Long: fmt.Sprintf(`A step is 5 minutes, or as much longer as keeps the table to %d rows and JSON to
%d samples. Steps in which no session was up and nothing happened are left out.`, screenful, metrics.MaxSamples),
		Example: "  tmux-ide metrics timeline\n  tmux-ide metrics timeline --since 2h --json",
	})
	cmd.Flags().Var(&since, "since", "only this much of the past, such as 90m or 48h")
	return cmd
}

func (a *app) historyCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "history",
		Short:   "List the finished missions",
		Example: "  tmux-ide metrics history\n  tmux-ide metrics history --json",
		Args:    arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			s, err := measuredStore()
			if err != nil {
				return err
			}
			records, problems := s.History()
			a.nameProblems(problems)
			return emit(a, records, func(w io.Writer) { printHistory(w, records) })
		},
	}
}
