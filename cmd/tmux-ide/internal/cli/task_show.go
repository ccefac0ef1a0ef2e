package cli

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"tmux-ide/cmd/tmux-ide/internal/show"
	"tmux-ide/schema"
)

// taskContext is a task with what it belongs to.
type taskContext struct {
	Mission *schema.Mission `json:"mission"`
	Goal    *schema.Goal    `json:"goal"`
	Task    *schema.Task    `json:"task"`
}

func (a *app) taskShowCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "show ID",
		Short: "Show a task and its attempts",
		Example: `  tmux-ide task show 3
  tmux-ide task show 003 --json`,
		Args: arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			board, task, err := focusTask(args[0])
			if err != nil {
				return err
			}
			return emit(a, taskContext{board.Mission, board.Goal(task.Goal), task}, func(w io.Writer) { printTask(w, board, task) })
		},
	}
}

func focusTask(id string) (*schema.Board, *schema.Task, error) {
	s, err := boardStore()
	if err != nil {
		return nil, nil, err
	}
	return s.Focus(id)
}

func printTask(w io.Writer, board *schema.Board, t *schema.Task) {
	fmt.Fprintf(w, "Task %s: %s\n", plain(t.ID), plain(t.Title))
	if t.Description != "" {
		fmt.Fprintf(w, "\n%s\n", plainLines(strings.TrimRight(t.Description, "\n")))
	}
	fmt.Fprintln(w)
	printFacts(w, show.TaskFacts(board, t))
	if len(t.Attempts) == 0 {
		return
	}
	rows := [][]string{{"ATTEMPT", "AGENT", "STARTED", "ENDED", "OUTCOME"}}
	for _, attempt := range t.Attempts {
		rows = append(rows, []string{
			strconv.Itoa(attempt.Number), cmp.Or(attempt.Agent.Name, "-"), cmp.Or(taskTime(attempt.Started), "-"),
			cmp.Or(taskTime(attempt.Ended), "-"), show.Outcome(attempt),
		})
	}
	fmt.Fprintln(w)
	printTable(w, rows)
}
