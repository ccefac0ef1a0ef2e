package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
)

func (a *app) explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "explain TASK|PANE|MILESTONE",
		Short:   "Say why a task, a pane or the mission is waiting, and what would unblock it",
		Example: "  tmux-ide explain 006\n  tmux-ide explain Frontend\n  tmux-ide explain M1\n  tmux-ide explain mission",
		Args:    arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			view, err := look(cmd.Context(), nil)
			if err != nil {
				return err
			}
			e, err := view.Explain(args[0])
			if err != nil {
				return err
			}
			return emit(a, e, func(w io.Writer) { printExplanation(w, e) })
		},
	}
}

func printExplanation(w io.Writer, e reconcile.Explanation) {
	name := e.Target
	if e.Subject == plan.SubjectTask {
		name = "Task " + name
		status, more, _ := strings.Cut(e.State, " ")
		e.State = strings.TrimSpace(statusWords(schema.Status(status)) + " " + more)
	}
	if e.Title != "" {
		name += " (" + e.Title + ")"
	}
	fmt.Fprintln(w, plain(name+" is "+e.State+"."))
	var rows [][]string
	for _, step := range e.Actions {
		rows = append(rows, []string{"  Next:", string(step.Kind) + ", as " + step.Reason})
	}
	for _, wait := range e.Waiting {
		rows = append(rows, []string{"  Waiting:", wait.Reason}, []string{"  To unblock:", wait.Remedy})
	}
	if rows == nil {
		fmt.Fprintln(w, "  It is not waiting for anything.")
	}
	printFacts(w, rows)
}
