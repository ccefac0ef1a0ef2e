package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"tmux-ide/cmd/tmux-ide/internal/show"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

func (a *app) taskApproveCommand() *cobra.Command {
	return a.ruling(store.OpApprove, "a remark, as `text`", &cobra.Command{
		Use:   "approve ID [REMARK...]",
		Short: "Accept a task, or its plan, that is in review",
		Long: `Finish a task that is in review or, if that is for its plan, let its author start.
The author cannot approve its own work.`,
		Example: "  tmux-ide task approve 3",
	})
}

func (a *app) taskRejectCommand() *cobra.Command {
	return a.ruling(store.OpReject, "`text` that says what must change", &cobra.Command{
		Use:     "reject ID [REASON...]",
		Short:   "Send a task, or its plan, back with a reason",
		Long:    "The task is dispatched again at once, to its author if that is free. This spends a retry.",
		Example: `  tmux-ide task reject 3 --reason "the last page is empty"`,
	})
}

func (a *app) ruling(kind store.OpKind, reason string, cmd *cobra.Command) *cobra.Command {
	op := store.Op{Kind: kind}
	cmd.Args = arguments(1, unlimited)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		op.ID, op.Reason = args[0], strings.TrimSpace(op.Reason+" "+strings.Join(args[1:], " "))
		op.Agent.Name = claimant("").Name
		return a.runTaskOp(op, show.Ruled)
	}
	cmd.Flags().StringVar(&op.Reason, "reason", "", reason)
	cmd.Flags().IntVar(&op.Attempt, "attempt", 0, "refuse unless this `number` is the attempt in review")
	return cmd
}

// doneLine tells an agent to stop where its work, or its plan, has only been handed in.
func doneLine(t *schema.Task) string {
	switch {
	case t.Status == schema.Done:
		return "Task " + t.ID + " done: " + t.Title
	case t.LastAttempt().Submits == schema.SubmitsPlan:
		return "The plan for task " + t.ID + " waits for approval; do not start until you get the task again: " + t.Title
	}
	if t.WaitingFor == schema.GateLanding {
		return "Task " + t.ID + " is in the merge queue; you are told if it does not land: " + t.Title
	}
	return "Task " + t.ID + " is in review, and waits for " + string(t.WaitingFor) + ": " + t.Title
}
