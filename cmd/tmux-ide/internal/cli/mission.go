package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

func (a *app) missionCommand() *cobra.Command {
	return parent(&cobra.Command{
		Use:     "mission",
		Aliases: []string{"m"},
		Short:   "Set the mission, and see how far it has come",
		Long: `The mission is .tasks/mission.json. Its description goes into every prompt. With
dispatch_mode: missions its milestones are done in order, and it is complete only
when every assertion of the contract passes.`,
		Example: `  tmux-ide mission set "Guest checkout" -d "Acceptance: a guest can buy one item"
  tmux-ide mission status`,
	},
		a.missionSetCommand("set", schema.Active, "Start a mission that you plan yourself"),
		a.missionSetCommand("create", schema.Planning, "Start a mission for the lead to plan"),
		a.missionShowCommand(), a.missionStatusCommand(), a.missionUpdateCommand(), a.planCompleteCommand(), a.missionClearCommand(),
		a.missionGraphCommand(),
	)
}

const missionDescription = "the outcome and its acceptance, as `text` for every prompt"

func (a *app) missionSetCommand(name string, status schema.Phase, short string) *cobra.Command {
	e := a.editing(store.OpSetMission, 1, &cobra.Command{
		Use:   name + ` "TITLE"`,
		Short: short,
		Long: short + `. One that is there goes to .tasks/archive, with
its milestones and verdicts. Goals, tasks and the contract stay.`,
		Example: "  tmux-ide mission " + name + ` "Guest checkout" -d "Acceptance: a guest can buy one item"`,
	}, func(c store.Changed) error {
		return emit(a, c.Mission, func(w io.Writer) {
			if c.Archive != "" {
				fmt.Fprintln(w, "The previous mission is archived in", plain(c.Archive))
			}
			fmt.Fprintf(w, "Mission set: %s [%s]\n", plain(c.Mission.Title), c.Mission.Status)
		})
	}).described(missionDescription)
	e.op.Fields.Status = new(string(status))
	e.text(&e.op.Fields.Branch, "branch", "", "the `branch` that its work lands on")
	return e.Command
}

func (a *app) missionUpdateCommand() *cobra.Command {
	e := a.editing(store.OpUpdateMission, 0, &cobra.Command{
		Use:     "update",
		Short:   "Change the mission, and keep its milestones",
		Example: `  tmux-ide mission update -d "Acceptance: a guest can buy several items"`,
	}, func(c store.Changed) error {
		return emitLine(a, c.Mission, "Updated the mission: "+c.Mission.Title)
	}).titled().described(missionDescription).withStatus("planning, active, validating or complete")
	e.text(&e.op.Fields.Branch, "branch", "", "the `branch` that its work lands on")
	return e.Command
}

func (a *app) planCompleteCommand() *cobra.Command {
	return a.editing(store.OpCompletePlan, 0, &cobra.Command{
		Use:     "plan-complete",
		Short:   "End the planning, and start the first milestone",
		Example: "  tmux-ide mission plan-complete",
	}, func(c store.Changed) error {
		st, err := readStanding()
		if err != nil {
			return err
		}
		a.printProblems(st.board, store.ContractFile)
		coverage := st.Coverage()
		result, err := schema.With(c.Mission, map[string][]string{"coverageGaps": coverage.Unclaimed})
		if err != nil {
			return err
		}
		return emit(a, result, func(w io.Writer) {
			fmt.Fprintln(w, "The mission is active:", plain(c.Mission.Title))
			for _, gap := range coverage.Gaps() {
				fmt.Fprintln(w, "Coverage gap:", plain(gap))
			}
		})
	}).Command
}

func (a *app) missionClearCommand() *cobra.Command {
	return a.editing(store.OpClearMission, 0, &cobra.Command{
		Use:     "clear",
		Short:   "Move the mission to .tasks/archive",
		Example: "  tmux-ide mission clear",
	}, func(c store.Changed) error {
		result := struct {
			Cleared bool   `json:"cleared"`
			Archive string `json:"archive,omitempty"`
		}{true, c.Archive}
		if c.Archive == "" {
			return emitLine(a, result, "There is no mission.")
		}
		return emitLine(a, result, "The mission is archived in "+c.Archive)
	}).Command
}

func (a *app) missionShowCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "show",
		Short:   "Show the mission and its milestones",
		Example: "  tmux-ide mission show",
		Args:    arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			s, err := boardStore()
			if err != nil {
				return err
			}
			m, err := s.Mission()
			if err != nil {
				return err
			}
			return emit(a, m, func(w io.Writer) {
				printHeading(w, fmt.Sprintf("Mission: %s [%s]", m.Title, m.Status), m.Description)
				var rows [][]string
				for _, milestone := range m.InOrder() {
					rows = append(rows, []string{"  " + milestone.ID, string(milestone.Status), milestone.Title})
				}
				printSection(w, "Milestones", rows)
			})
		},
	}
}
