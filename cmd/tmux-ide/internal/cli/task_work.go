package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"tmux-ide/reconcile/spool"
	"tmux-ide/schema"
	"tmux-ide/schema/redact"
	"tmux-ide/schema/store"
)

const attemptUsage = "refuse unless this `number` is the open attempt"

func (a *app) taskClaimCommand() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use:   "claim ID",
		Short: "Start work on a task",
		Long: `Open a new attempt at a task, for this pane's agent or else for $USER.
It is refused if someone else has the task or its dependencies are not done.`,
		Example: `  tmux-ide task claim 3
  tmux-ide task claim 3 -a Backend`,
		Args: arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			return a.runTaskOp(store.Op{Kind: store.OpClaim, ID: args[0], Agent: claimant(name)}, func(t *schema.Task) string {
				return "Task " + t.ID + " claimed by " + t.Assignee + ": " + t.Title
			})
		},
	}
	cmd.Flags().StringVarP(&name, "assign", "a", "", "claim it for the agent with this `name`")
	return cmd
}

func (a *app) taskUnassignCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "unassign ID",
		Short:   "Put a task back in the queue, without spending a retry",
		Example: "  tmux-ide task unassign 3",
		Args:    arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			return a.runTaskOp(store.Op{Kind: store.OpRelease, ID: args[0]}, taskLine("Unassigned"))
		},
	}
}

func (a *app) taskDoneCommand() *cobra.Command {
	op := store.Op{Kind: store.OpDone}
	var pr bool
	cmd := &cobra.Command{
		Use:   "done ID",
		Short: "Finish a task",
		Long: `Finish a task, which releases the tasks that depend on it. Running it twice is
harmless. An agent whose own attempt has already ended is refused. Where review is
on, this hands the work in, and task approve finishes it.`,
		Example: `  tmux-ide task done 3
  tmux-ide task done 3 --proof "12 tests pass" --summary "Prices are integer cents"`,
		Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if op.ID = args[0]; pr {
				spool.Request{Task: &op}.RedactReport(redact.FromContext(cmd.Context())) // the summary becomes the pull request's body
				return a.doneWithPR(cmd.Context(), op)
			}
			return a.runTaskOp(op, doneLine)
		},
	}
	fieldFlags{cmd.Flags(), &op.Fields}.reporting()
	cmd.Flags().BoolVar(&pr, "pr", false, "push its branch, and open a pull request with gh")
	cmd.Flags().IntVar(&op.Attempt, "attempt", 0, attemptUsage)
	return cmd
}

func (a *app) taskFailCommand() *cobra.Command {
	op := store.Op{Kind: store.OpFail}
	cmd := &cobra.Command{
		Use:   "fail ID [REASON...]",
		Short: "Give up an attempt, so that the task is retried",
		Long: `End the attempt as failed. The task is retried after 10 s, then twice as long each
time, up to 5 minutes. When its retries are spent it waits in review for a person.`,
		Example: `  tmux-ide task fail 3 --reason "the API returns 500"
  tmux-ide task fail 3 the API returns 500`,
		Args: arguments(1, unlimited),
		RunE: func(_ *cobra.Command, args []string) error {
			op.ID, op.Reason = args[0], strings.TrimSpace(op.Reason+" "+strings.Join(args[1:], " "))
			return a.runTaskOp(op, failedLine)
		},
	}
	cmd.Flags().StringVar(&op.Reason, "reason", "", "`text` that tells the next attempt what went wrong")
	cmd.Flags().IntVar(&op.Attempt, "attempt", 0, attemptUsage)
	return cmd
}

func failedLine(t *schema.Task) string {
	if t.Status == schema.Review {
		return fmt.Sprintf("Task %s failed, and has no retries left; it waits in review: %s", t.ID, t.Title)
	}
	return fmt.Sprintf("Task %s failed; retry %d of %d in %s: %s", t.ID, t.RetryCount, t.MaxRetries, t.NextRetryAt.Sub(t.Updated), t.Title)
}

func (a *app) taskReopenCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "reopen ID",
		Short: "Start a task afresh",
		Long: `Make a task todo and unassigned, with all its retries. This also ends the hold on
a task whose file git has rewound.`,
		Example: "  tmux-ide task reopen 3",
		Args:    arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			return a.runTaskOp(store.Op{Kind: store.OpReopen, ID: args[0]}, taskLine("Reopened"))
		},
	}
}
