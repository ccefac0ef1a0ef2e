package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/schema/progress"
)

// missionStatus is the result of mission status.
type missionStatus struct {
	progress.Summary
	Waiting []plan.Wait `json:"waiting"`
}

func (a *app) missionStatusCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Short:   "Show how far the mission has come, and what it waits for",
		Example: "  tmux-ide mission status\n  tmux-ide mission status --json | jq .waiting",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			st, err := readMission()
			if err != nil {
				return err
			}
			result := missionStatus{st.Summary(), st.waits(cmd.Context())}
			return emit(a, result, func(w io.Writer) { result.print(w, st) })
		},
	}
}

// waits are the loop's if one is running, and otherwise what the files show.
func (st standing) waits(ctx context.Context) []plan.Wait {
	if view, err := reconcile.Ask(ctx, st.store.Root()); err == nil {
		// Of the tasks, only those that will not go on by themselves.
		waits := slices.DeleteFunc(view.Waiting, func(w plan.Wait) bool {
			return w.Subject != plan.SubjectMission && !w.Urgent && w.Subject != plan.SubjectAction
		})
		if len(waits) > 0 {
			return waits
		}
	}
	waits := []plan.Wait{}
	add := func(target, reason, remedy string) {
		if reason != "" {
			waits = append(waits, plan.Wait{Subject: plan.SubjectMission, Target: target, Reason: reason, Remedy: remedy})
		}
	}
	for _, file := range st.board.Unreadable {
		add("mission", file+" cannot be read", "fix what tmux-ide validate shows")
	}
	switch stage, status := st.Stages[st.Current()], st.board.Mission.Status; {
	case status == schema.Planning:
		add("mission", "it is being planned", "run tmux-ide mission plan-complete")
	case status == schema.Complete && !st.board.Mission.Verified && !st.Last().Met():
		add("mission", "it was marked complete, although "+st.Last().Obstacle(), "")
	default:
		_, deadlock, remedy := st.Deadlock(st.Current())
		add(stage.Name(), cmp.Or(deadlock, stage.Obstacle()), remedy)
	}
	if st.config != nil && st.config.Orchestrator.DispatchMode != schema.DispatchMissions && st.board.Mission.Status != schema.Complete {
		add("mission", "dispatch_mode is "+string(st.config.Orchestrator.DispatchMode)+", so milestones neither gate nor advance", "set orchestrator.dispatch_mode: missions")
	}
	return waits
}

func (s missionStatus) print(w io.Writer, st standing) {
	fmt.Fprintf(w, "Mission: %s [%s]\n", plain(s.Title), s.Status)
	fmt.Fprintf(w, "%d of %s done, %d of %s done, %d of %s passing\n", s.Milestones.Done, countOf(s.Milestones.Total, "milestone"),
		s.Tasks.Done, countOf(s.Tasks.Total, "task"), s.Validation.Passing, countOf(s.Validation.Total, "assertion"))
	if len(st.Stages) > 1 {
		fmt.Fprintln(w)
		printTable(w, milestoneRows(st))
	}
	var rows [][]string
	for _, a := range st.Last().Unmet() {
		rows = append(rows, assertionRow(a))
	}
	printSection(w, "Not passing", rows)
	printWaiting(w, s.Waiting)
}
