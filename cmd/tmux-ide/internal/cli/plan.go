package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"tmux-ide/cmd/tmux-ide/internal/show"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
)

// maxWaitingTasks is how many waiting tasks a listing shows. --json has them all.
const maxWaitingTasks = 15

func printSteps(w io.Writer, steps []plan.Step) {
	var rows [][]string
	for _, step := range steps {
		rows = append(rows, []string{"  " + show.Sign(step.Kind) + " " + string(step.Kind), step.Target, step.Reason})
	}
	printTable(w, rows)
}

func planSummary(view *reconcile.View, dryRun bool) string {
	counts := map[string]int{}
	for _, step := range view.Actions {
		counts[show.Sign(step.Kind)]++
	}
	switch {
	case len(view.Actions) > 0 && dryRun:
		return fmt.Sprintf("Plan: %d to add, %d to change, %d to remove.", counts["+"], counts["~"], counts["-"])
	case len(view.Actions) > 0:
		return fmt.Sprintf("Applied: %d added, %d changed, %d removed.", counts["+"], counts["~"], counts["-"])
	case view.Converged:
		return "No changes. The session is as declared."
	}
	return "No changes can be made yet."
}

func printWaiting(w io.Writer, waiting []plan.Wait) {
	if len(waiting) == 0 {
		return
	}
	var rows [][]string
	tasks := 0
	for _, wait := range slices.SortedStableFunc(slices.Values(waiting), plan.CompareWaits) {
		if wait.Subject == plan.SubjectTask {
			if tasks++; tasks > maxWaitingTasks {
				continue
			}
		}
		if first, _, long := strings.Cut(wait.Reason, "\n"); long && wait.Subject == plan.SubjectTask {
			wait.Reason = first + " (tmux-ide explain " + wait.Target + " has the rest)"
		}
		rows = append(rows, []string{"  " + wait.Name(), wait.Reason})
		if wait.Remedy != "" && wait.Subject != plan.SubjectTask {
			rows = append(rows, []string{"", "(" + wait.Remedy + ")"})
		}
	}
	fmt.Fprintln(w, "\nWaiting:")
	printTable(w, rows)
	if tasks > maxWaitingTasks {
		fmt.Fprintf(w, "  and %d more tasks; tmux-ide explain ID tells of one\n", tasks-maxWaitingTasks)
	}
}
