package cli

import (
	"reflect"
	"strings"

	"github.com/spf13/cobra"

	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

func (a *app) taskCreateCommand() *cobra.Command {
	op := store.Op{Kind: store.OpCreate}
	cmd := &cobra.Command{
		Use:   `create "TITLE"`,
		Short: "Add a task",
		Example: `  tmux-ide task create "Add a login form"
  tmux-ide task create "Test the form" -p 1 --depends 1 --specialty frontend`,
		Args: arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			if strings.TrimSpace(args[0]) == "" {
				return schema.Failf(schema.CodeUsage, "a task needs a title")
			}
			op.Fields.Title = &args[0]
			return a.runTaskOp(op, taskLine("Created"))
		},
	}
	flags := fieldFlags{cmd.Flags(), &op.Fields}
	flags.describing()
	flags.assignee()
	return cmd
}

func (a *app) taskUpdateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "update ID",
		Short: "Change any of a task's fields, or its status",
		Long: `Change the fields that are given and keep the rest; an empty value clears a field.
Any change of status is allowed, and opens or closes attempts as claim, done,
unassign and reopen do.`,
		Example: `  tmux-ide task update 3 -p 1 -a Backend
  tmux-ide task update 3 -s review --proof '{"tests": {"passed": 12, "total": 12}}'
  tmux-ide task update 3 --depends ""`,
	}
	flags := a.updating(cmd)
	flags.assignee()
	flags.reporting()
	flags.status("the new `status`: todo, in-progress, review or done")
	return cmd
}

func (a *app) taskEditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "edit ID",
		Short: "Change what a task asks for",
		Long:  "Change the fields that are given and keep the rest. A new title renames the file.",
		Example: `  tmux-ide task edit 3 --title "Add a sign-in form"
  tmux-ide task edit 3 -t ui,auth --depends 1,2`,
	}
	a.updating(cmd)
	return cmd
}

// updating gives cmd what update and edit have in common.
func (a *app) updating(cmd *cobra.Command) fieldFlags {
	op := store.Op{Kind: store.OpUpdate}
	cmd.Args = arguments(1, 1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if reflect.ValueOf(op.Fields).IsZero() {
			return schema.Failf(schema.CodeUsage, "nothing to change; see %s --help", cmd.CommandPath())
		}
		if title := op.Fields.Title; title != nil && strings.TrimSpace(*title) == "" {
			return schema.Failf(schema.CodeUsage, "a task needs a title")
		}
		if op.ID = args[0]; op.Fields.Status != nil {
			op.Agent = schema.AgentRef{Name: claimant("").Name}
		}
		return a.runTaskOp(op, taskLine("Updated"))
	}
	flags := fieldFlags{cmd.Flags(), &op.Fields}
	flags.title()
	flags.describing()
	return flags
}

func (a *app) taskDeleteCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "delete ID",
		Short:   "Remove a task",
		Long:    "Remove a task's file. Its id is not given out again, and tasks that depend on it\nwait until they are edited.",
		Example: "  tmux-ide task delete 3",
		Args:    arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			task, err := applyTaskOp(store.Op{Kind: store.OpDelete, ID: args[0]})
			if err != nil {
				return err
			}
			return emitLine(a, map[string]string{"deleted": task.ID}, taskLine("Deleted")(task))
		},
	}
}
