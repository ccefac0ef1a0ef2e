package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"tmux-ide/cmd/tmux-ide/internal/show"
	"tmux-ide/schema"
	"tmux-ide/schema/progress"
	"tmux-ide/schema/store"
)

func (a *app) milestoneCommand() *cobra.Command {
	const description = "what it delivers, as `text` for its tasks' prompts"
	report := func(verb string) func(store.Changed) error {
		return func(c store.Changed) error {
			m := c.Milestone
			return emitLine(a, m, fmt.Sprintf("%s milestone %s: %s [%s]", verb, m.ID, m.Title, m.Status))
		}
	}
	create := a.editing(store.OpCreateMilestone, 1, &cobra.Command{
		Use:     `create "TITLE"`,
		Short:   "Add a milestone to the mission",
		Example: `  tmux-ide milestone create "Catalogue" -d "Guests can browse products"`,
	}, report("Created")).described(description)
	create.number(&create.op.Fields.Order, "sequence", "", "its place as a `number`, which makes its id; the last by default")

	update := a.editing(store.OpUpdateMilestone, 1, &cobra.Command{
		Use:   "update MILESTONE",
		Short: "Change a milestone",
		Long: `Change the fields that are given. The loop keeps the status true, except that done
is your word and opens the next milestone. Its assertions must still pass for the
mission to complete.`,
		Example: "  tmux-ide milestone update M1 -s done",
	}, report("Updated")).titled().described(description).withStatus("locked, active, validating or done")
	update.number(&update.op.Fields.Order, "sequence", "", "its new place, as a `number`")

	return parent(&cobra.Command{
		Use:     "milestone",
		Aliases: []string{"ms"},
		Short:   "Divide the mission into stages",
		Long:    "A milestone's tasks wait until those of the one before are done, and its assertions pass.",
		Example: `  tmux-ide milestone create "Catalogue"
  tmux-ide task create "List products" --milestone M1 --fulfills VAL-001`,
	}, create.Command, a.milestoneListCommand(), a.milestoneShowCommand(), update.Command)
}

func (a *app) milestoneListCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the milestones in order",
		Example: "  tmux-ide milestone list",
		Args:    arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			st, err := readMission()
			if err != nil {
				return err
			}
			return emit(a, st.Milestones(), func(w io.Writer) {
				if len(st.Stages) == 1 {
					fmt.Fprintln(w, `No milestones. tmux-ide milestone create "TITLE" adds one.`)
				} else {
					printTable(w, milestoneRows(st))
				}
			})
		},
	}
}

func milestoneRows(st standing) [][]string {
	rows := [][]string{{"ID", "STATUS", "TASKS", "ASSERTIONS", "TITLE"}}
	for _, s := range st.Stages[:len(st.Stages)-1] {
		rows = append(rows, []string{
			s.Name(), string(s.Milestone.Status), fmt.Sprintf("%d/%d", len(s.Tasks)-len(s.Open), len(s.Tasks)),
			fmt.Sprintf("%d/%d", len(s.Assertions)-len(s.Unmet()), len(s.Assertions)), s.Milestone.Title,
		})
	}
	return rows
}

func (a *app) milestoneShowCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "show MILESTONE",
		Short:   "Show a milestone, its tasks and its assertions",
		Example: "  tmux-ide milestone show M1",
		Args:    arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			st, err := readMission()
			if err != nil {
				return err
			}
			m := st.board.Mission.Find(args[0])
			if m == nil {
				return store.NoMilestone(args[0])
			}
			stage := st.Stage(m.ID)
			result := struct {
				Milestone  *schema.Milestone    `json:"milestone"`
				Tasks      []*schema.Task       `json:"tasks"`
				Assertions []*progress.Standing `json:"assertions"`
			}{m, append([]*schema.Task{}, stage.Tasks...), append([]*progress.Standing{}, stage.Assertions...)}
			return emit(a, result, func(w io.Writer) {
				printHeading(w, fmt.Sprintf("Milestone %s: %s [%s]", m.ID, m.Title, m.Status), m.Description)
				printSection(w, "Tasks", taskRows(st.board, stage.Tasks))
				var rows [][]string
				for _, a := range stage.Assertions {
					rows = append(rows, assertionRow(a))
				}
				printSection(w, "Assertions", rows)
			})
		},
	}
}

func taskRows(board *schema.Board, tasks []*schema.Task) (rows [][]string) {
	for _, t := range tasks {
		status, _ := show.Status(board, t)
		rows = append(rows, []string{"  " + t.ID, status, t.Title})
	}
	return rows
}
