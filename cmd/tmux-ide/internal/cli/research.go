package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tmux-ide/reconcile/prompt"
	"tmux-ide/schema"
	"tmux-ide/schema/progress"
	"tmux-ide/schema/store"
)

func (a *app) researchCommand() *cobra.Command {
	return parent(&cobra.Command{
		Use:   "research",
		Short: "Have the researcher look into something",
		Long: `Research is a task for the pane with role: researcher, whose findings are added to
.tmux-ide/library. orchestrator.research has the loop call for it.`,
		Example: "  tmux-ide research trigger test-coverage\n  tmux-ide research status",
	}, a.researchStatusCommand(), a.researchTriggerCommand())
}

func (a *app) researchTriggerCommand() *cobra.Command {
	var more string
	cmd := &cobra.Command{
		Use:   "trigger TYPE",
		Short: "Create a research task now",
		Long: `Create a research task, whatever the cooldowns. These types have a question and a
file of their own: architecture-audit, codebase-analysis, test-coverage,
contract-audit and code-review. The name of a trigger, or any other word, will do too.`,
		Example: `  tmux-ide research trigger codebase-analysis
  tmux-ide research trigger payments -d "Which provider suits us?"`,
		Args: arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			topic := strings.ToLower(strings.TrimSpace(args[0]))
			if topic == "" {
				return schema.Failf(schema.CodeUsage, "research needs a type")
			}
			return a.runTaskOp(store.Op{Kind: store.OpCreate, Fields: prompt.Research(schema.Topic(topic), more)}, taskLine("Created"))
		},
	}
	cmd.Flags().StringVarP(&more, "description", "d", "", "`text` that says more of what to find out")
	return cmd
}

func (a *app) researchStatusCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Short:   "Show the research in hand, recent findings and cooldowns",
		Example: "  tmux-ide research status",
		Args:    arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			st, err := readStanding()
			if err != nil {
				return err
			}
			r := progress.ResearchOf(st.board, st.config.Settings().Research, time.Now())
			return emit(a, r, func(w io.Writer) { printResearch(w, r) })
		},
	}
}

func printResearch(w io.Writer, r progress.Research) {
	if t := r.ActiveTask; t != nil {
		fmt.Fprintf(w, "Task %s is %s: %s\n", t.ID, statusWords(t.Status), plain(t.Title))
	} else {
		fmt.Fprintln(w, "No research is in hand.")
	}
	var findings, cooldowns [][]string
	for _, f := range r.RecentFindings {
		findings = append(findings, []string{"  " + f.TaskID, string(f.Topic), prompt.Notice(f.Summary)})
	}
	for _, topic := range slices.Sorted(maps.Keys(r.Cooldowns)) {
		c, next := r.Cooldowns[topic], "ready"
		if c.RemainingMs > 0 {
			next = "ready in " + schema.Millis(c.RemainingMs).Duration().Round(time.Second).String()
		}
		cooldowns = append(cooldowns, []string{"  " + string(topic), "last at " + taskTime(c.LastAt.Time), next})
	}
	printSection(w, "Recent findings", findings)
	printSection(w, "Cooldowns", cooldowns)
}
