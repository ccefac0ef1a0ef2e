package plan

import (
	"tmux-ide/observe"
	"tmux-ide/observe/journal"
	"tmux-ide/observe/proc"
	"tmux-ide/reconcile/job"
	"tmux-ide/schema"
)

// A pane is closed or respawned only after its processes have exited. That takes several passes:
// BeginTermination marks the pane, a job sends the signals, and planTerminations then closes or
// respawns it. The mark is a tmux option, so a restart of the loop continues the termination.

// BeginTermination marks a pane whose processes are to be ended.
type BeginTermination struct {
	Step
	Pane        string
	Termination observe.Termination
}

// closePane closes a pane, after its processes have exited.
func (p *planner) closePane(pane *observe.Pane, reason string) {
	step := Step{Kind: KindClose, Target: Name(pane), Reason: reason}
	if p.requireExit(pane, step, observe.Termination{}) {
		p.act(ClosePane{Step: step, Pane: pane.ID})
	}
}

// restartPane starts the declared command of l, after the pane's processes have exited.
func (p *planner) restartPane(l *leaf, restart observe.Termination) {
	step := Step{Kind: KindRestart, Target: l.name, Reason: restart.Reason}
	if p.backingOff(step) {
		return
	}
	l.starting = true
	if p.requireExit(l.pane, step, restart) {
		p.respawn(l, step, restart)
	}
}

func (p *planner) respawn(l *leaf, step Step, restart observe.Termination) {
	launch := p.launch(l, restart.RestartCount, restart.Fresh)
	launch.Start.Stalled = restart.StalledAttempt
	p.act(RespawnPane{Step: step, Pane: l.pane.ID, Launch: launch})
}

// requireExit reports whether pane has no process left to end, and otherwise begins to end them.
func (p *planner) requireExit(pane *observe.Pane, step Step, termination observe.Termination) bool {
	switch {
	case pane.Shell == observe.ShellUnseen:
		p.Inspect = append(p.Inspect, pane)
	case pane.HasProcesses:
		termination.Reason = step.Reason
		p.act(BeginTermination{Step: step, Pane: pane.ID, Termination: termination})
	default:
		return true
	}
	return false
}

// planTerminations continues the terminations that earlier passes began. A pause does not suspend them.
func (p *planner) planTerminations() {
	for pane := range p.Session.Panes() {
		switch {
		case pane.Terminating():
			p.continueTermination(pane)
		case pane.Identity.Agent == schema.AgentExec && pane.Run.Attempt != "" && pane.Run.Exit != nil:
			p.terminateAfterTask(pane)
		}
	}
}

func (p *planner) continueTermination(pane *observe.Pane) {
	l := p.leafOf[pane]
	step := Step{Kind: KindClose, Target: Name(pane), Reason: pane.Termination.Reason}
	if l != nil {
		l.starting = true
		step.Kind, step.Target = KindRestart, l.name
	}
	result, done := p.awaitTermination(pane.ID, pane, pane.ProcessTarget())
	if !done {
		p.wait(Wait{Subject: SubjectPane, Target: step.Target, Reason: step.Reason + "; its processes are being ended", Drift: true, Brief: true})
		return
	}
	if l != nil && !p.mayStart(l) { // its shell may be put to use meanwhile, so a later restart inspects it again
		p.keep(SetOption{Step: upkeep(l.name), Pane: pane.ID, Option: observe.OptionTermination})
		return
	}
	if p.backingOff(step) {
		return
	}
	if result.Failure != "" {
		event := journal.Event{Type: journal.Error, Target: step.Target, Message: "Ending " + step.Target + ": " + result.Failure}
		p.keep(Note{Step: upkeep(step.Target), Event: event})
	}
	p.asked = append(p.asked, step)
	if l == nil {
		p.act(ClosePane{Step: step, Pane: pane.ID})
		return
	}
	p.respawn(l, step, pane.Termination)
}

// terminateAfterTask ends what the command of an exec agent has left running, before its next task.
func (p *planner) terminateAfterTask(pane *observe.Pane) {
	a := p.agentIn(pane)
	if a == nil || a.delivery.Terminated {
		return
	}
	target := pane.ProcessTarget()
	target.ExcludeForeground = true // the placeholder that waits for the next task
	_, a.delivery.Terminated = p.awaitTermination("task", pane, target)
	if a.delivery.Terminated {
		p.Wanted = p.Wanted[:len(p.Wanted)-1] // the pane's record replaces the job's result
	} else {
		a.unfit = "has processes from its last task that are being ended"
		p.wait(Wait{Subject: SubjectPane, Target: a.Name, Reason: "it " + a.unfit, Brief: true})
	}
}

func (p *planner) awaitTermination(scope string, pane *observe.Pane, target proc.Target) (result job.Result, done bool) {
	key := "terminate " + scope + " " + pane.Run.Incarnation
	p.Wanted = append(p.Wanted, key)
	known, started := p.Jobs[key]
	if !started {
		p.terminationJobs = append(p.terminationJobs, StartJob{Step: upkeep(Name(pane)), Job: key, Work: job.Termination{Target: target}})
	}
	return known.Result, known.Done
}
