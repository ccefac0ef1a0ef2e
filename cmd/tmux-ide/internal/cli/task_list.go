package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"tmux-ide/cmd/tmux-ide/internal/show"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

func (a *app) taskListCommand() *cobra.Command {
	var filter store.Fields
	cmd := &cobra.Command{
		Use:     "list",
		Aliases: []string{"ls"},
		Short:   "List tasks, the most urgent first",
		Long: `List tasks by priority, then id. A todo task is shown as blocked while its
dependencies are not done, and any task as held while it is set apart. Files
with errors are named on stderr, and the rest are listed.`,
		Example: `  tmux-ide task list
  tmux-ide task list -s todo -g 01 --json`,
		Args: arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			s, err := boardStore()
			if err != nil {
				return err
			}
			board := s.Load()
			a.nameProblems(board.Problems.Of(schema.Error))
			if slices.Contains(board.Unreadable, string(store.TaskFolder)) {
				return exitCode(1) // an empty list would say that there are no tasks
			}
			if filter.Goal != nil {
				*filter.Goal = s.GoalID(*filter.Goal)
			}
			tasks := selectTasks(board, filter)
			return emit(a, tasks, func(w io.Writer) { printTasks(w, board, tasks) })
		},
	}
	flags := fieldFlags{cmd.Flags(), &filter}
	flags.status("only tasks with this `status`: todo, in-progress, review or done")
	flags.text(&filter.Goal, "goal", "g", "only tasks of the goal with this `id`")
	return cmd
}

func selectTasks(board *schema.Board, filter store.Fields) []*schema.Task {
	tasks := make([]*schema.Task, 0, len(board.Tasks))
	for _, t := range board.Tasks {
		if (filter.Status == nil || t.Status == *filter.Status) && (filter.Goal == nil || t.Goal == *filter.Goal) {
			tasks = append(tasks, t)
		}
	}
	slices.SortStableFunc(tasks, func(x, y *schema.Task) int { return cmp.Compare(x.Priority, y.Priority) })
	return tasks
}

func printTasks(w io.Writer, board *schema.Board, tasks []*schema.Task) {
	if len(tasks) == 0 {
		fmt.Fprintln(w, "No tasks.")
		return
	}
	rows := [][]string{{"ID", "STATUS", "PRIORITY", "ASSIGNEE", "TITLE"}}
	for _, t := range tasks {
		status, why := show.Status(board, t)
		title := t.Title
		if why != "" {
			title += " (" + why + ")"
		}
		rows = append(rows, []string{t.ID, status, strconv.Itoa(t.Priority), cmp.Or(t.Assignee, "-"), title})
	}
	printTable(w, rows)
}
