package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

func (a *app) goalCommand() *cobra.Command {
	report := func(format string) func(store.Changed) error {
		return func(c store.Changed) error { return emitLine(a, c.Goal, fmt.Sprintf(format, c.Goal.ID, c.Goal.Title)) }
	}
	create := goalFlags(a.editing(store.OpCreateGoal, 1, &cobra.Command{
		Use:     `create "TITLE"`,
		Short:   "Add a goal",
		Example: `  tmux-ide goal create "Product API" -p 1 --acceptance "GET /products has pages"`,
	}, report("Created goal %s: %s")))
	update := goalFlags(a.editing(store.OpUpdateGoal, 1, &cobra.Command{
		Use:     "update GOAL",
		Short:   "Change a goal; an empty value clears a field",
		Example: "  tmux-ide goal update 1 -p 2 --milestone M2",
	}, report("Updated goal %s: %s"))).titled().withStatus("todo, in-progress or done")
	done := a.editing(store.OpUpdateGoal, 1, &cobra.Command{
		Use:     "done GOAL",
		Short:   "Close a goal, whatever its tasks say",
		Example: "  tmux-ide goal done 1",
	}, report("Goal %s done: %s"))
	done.op.Fields.Status = new(string(schema.Done))
	remove := a.editing(store.OpDeleteGoal, 1, &cobra.Command{
		Use:     "delete GOAL",
		Short:   "Remove a goal, and keep its tasks",
		Example: "  tmux-ide goal delete 1",
	}, func(c store.Changed) error {
		return emitLine(a, map[string]string{"deleted": c.Goal.ID}, "Deleted goal "+c.Goal.ID+": "+c.Goal.Title)
	})
	return parent(&cobra.Command{
		Use:     "goal",
		Aliases: []string{"g"},
		Short:   "Group tasks under what they are to achieve",
		Long: `Each goal is a JSON file in .tasks/goals. Its acceptance goes into its tasks' prompts,
and the loop closes it when they are done.`,
		Example: `  tmux-ide goal create "Product API" --acceptance "GET /products has pages"
  tmux-ide task create "List products" -g 01`,
	}, create.Command, a.goalListCommand(), a.goalShowCommand(), update.Command, done.Command, remove.Command)
}

func goalFlags(e missionEdit) missionEdit {
	f := &e.op.Fields
	e.number(&f.Priority, "priority", "p", "a `number`; lower is more urgent")
	e.text(&f.Acceptance, "acceptance", "", "`text` that says how to tell that it is reached")
	e.text(&f.Specialty, "specialty", "", "a comma-separated `list` of specialties that suit it")
	e.text(&f.Milestone, "milestone", "", "the `id` of the milestone of those of its tasks that name none")
	e.text(&f.Assignee, "assign", "a", "the `name` of the agent that should pursue it, in goals mode")
	return e.described("the `text` that says what it is")
}

func (a *app) goalListCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the goals",
		Example: "  tmux-ide goal list",
		Args:    arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			s, err := boardStore()
			if err != nil {
				return err
			}
			board := s.Load()
			a.printProblems(board, ".tasks/goals")
			return emit(a, append([]*schema.Goal{}, board.Goals...), func(w io.Writer) { printGoals(w, board) })
		},
	}
}

func printGoals(w io.Writer, board *schema.Board) {
	if len(board.Goals) == 0 {
		fmt.Fprintln(w, `No goals. tmux-ide goal create "TITLE" adds one.`)
		return
	}
	done, total := map[string]int{}, map[string]int{}
	for _, t := range board.Tasks {
		if total[t.Goal]++; t.Status == schema.Done {
			done[t.Goal]++
		}
	}
	rows := [][]string{{"ID", "STATUS", "PRI", "TASKS", "ASSIGNEE", "TITLE"}}
	for _, g := range board.Goals {
		rows = append(rows, []string{g.ID, string(g.Status), strconv.Itoa(g.Priority), fmt.Sprintf("%d/%d", done[g.ID], total[g.ID]), cmp.Or(string(g.Assignee), "-"), g.Title})
	}
	printTable(w, rows)
}

func (a *app) goalShowCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "show GOAL",
		Short:   "Show a goal and its tasks",
		Example: "  tmux-ide goal show 1",
		Args:    arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			s, err := boardStore()
			if err != nil {
				return err
			}
			g, err := s.Goal(args[0])
			if err != nil {
				return err
			}
			board := s.Load()
			result := struct {
				Goal  *schema.Goal   `json:"goal"`
				Tasks []*schema.Task `json:"tasks"`
			}{g, slices.DeleteFunc(append([]*schema.Task{}, board.Tasks...), func(t *schema.Task) bool { return t.Goal != g.ID })}
			return emit(a, result, func(w io.Writer) {
				printHeading(w, fmt.Sprintf("Goal %s: %s [%s]", g.ID, g.Title, g.Status), g.Description)
				fmt.Fprintln(w)
				printFacts(w, [][]string{
					{"Acceptance", g.Acceptance}, {"Priority", strconv.Itoa(g.Priority)}, {"Milestone", string(g.Milestone)},
					{"Specialty", string(g.Specialty)}, {"Assignee", string(g.Assignee)},
				})
				printSection(w, "Tasks", taskRows(board, result.Tasks))
			})
		},
	}
}
