package sim

import (
	"slices"

	"tmux-ide/reconcile/job"
	"tmux-ide/reconcile/plan"
)

// startJob stands for the shell that runs a hook or a check.
func (w *world) startJob(start plan.StartJob) {
	shell, isShell := start.Work.(job.Shell)
	if !isShell { // a termination, which finds no process in the model
		w.loop.jobs[start.Job] = &job.State{Done: true}
		w.after(0, func() {})
		return
	}
	running, result := &job.State{}, job.Result{Took: w.seconds(1, 20)}
	a, t := w.assertion(shell.Env["TMUX_IDE_ASSERTION"]), w.task(start.Target)
	switch {
	case w.trouble(0.03):
		result = job.Result{Failure: "timed out", Took: shell.Timeout}
	case a != nil && a.defects > 0, a == nil && w.trouble(0.15):
		result.Failure = "exit status 1"
	}
	run := checkRun{result.Failure == "", w.era, !slices.ContainsFunc(w.milestones, func(m *milestone) bool { return !m.closed && !m.overridden })}
	l := w.loop
	l.jobs[start.Job] = running
	w.after(result.Took, func() {
		if w.loop != l || l.jobs[start.Job] != running {
			return // it was killed
		}
		*running = job.State{Done: true, Result: result}
		switch w.log("%s, for %s: %s", shell.Command, start.Target, result); {
		case a != nil:
			a.run = run
		case shell.Command == w.config.Orchestrator.BeforeRun:
			t.prepared = run.passed
		default:
			t.tidied = true
		}
	})
}
