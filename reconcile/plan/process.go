package plan

import (
	"fmt"
	"strings"
	"time"

	"tmux-ide/observe"
	"tmux-ide/schema"
	"tmux-ide/schema/redact"
)

// steadyTime is how long after its start a process no longer counts as part of
// a crash loop.
const steadyTime = 2 * maxRetryDelay

// planProcesses sees that each declared pane runs what is declared.
func (p *planner) planProcesses() {
	for _, l := range p.leaves {
		pane := l.pane
		if pane != nil && pane.Terminating() {
			continue
		}
		changed := pane != nil && pane.Run.Spec != l.spec || l.uprooted
		if l.unready && (pane == nil || changed || pane.Dead || pane.Run.Exit != nil) {
			if !l.isolated {
				p.wait(Wait{Subject: SubjectPane, Target: l.name, Reason: "its dir does not exist: " + l.dir, Remedy: "create the folder, or change dir", Drift: true})
			}
			if pane == nil || !pane.Dead {
				continue
			}
		}
		switch {
		case pane == nil:
		case changed && !pane.Dead && pane.Run.Spec == "":
			p.replace(l, "its folder is ready")
		case l.uprooted && !pane.Dead:
			p.replace(l, "its worktree was deleted, and has been made again")
		case changed && !pane.Dead:
			p.replace(l, "its command, dir or env changed")
		case !pane.Interrupted.IsZero() && !pane.Running():
			p.replace(l, "it was interrupted, and is declared again")
		case pane.Dead || pane.Run.Exit != nil && l.Agent != schema.AgentExec:
			p.revive(l)
		case !pane.Interrupted.IsZero() && p.timedOut(pane.Interrupted, graceTime):
			p.keep(SetOption{upkeep(l.name), pane.ID, observe.OptionInterrupted, ""})
		}
	}
}

// replace ends a pane's process with care, and starts the declared one.
func (p *planner) replace(l *leaf, reason string) {
	// A shell that only holds the place is no work to protect from a half-saved file.
	holdsPlace := l.pane.Run.Spec == ""
	if !p.mayStart(l) || !holdsPlace && !p.mayDisturbPane(l.pane, l.name, reason) {
		return
	}
	pane, step := l.pane, Step{KindRestart, l.name, reason}
	if l.Command != "" {
		step.Reason += "; runs " + redact.Command(l.Command)
	}
	switch verdict, why := p.windDown(pane); verdict {
	case closable:
		p.restartPane(l, observe.Termination{Reason: step.Reason})
	case interruptible:
		p.act(InterruptPane{step, pane.ID})
	case ending, occupied:
		p.wait(Wait{Subject: SubjectPane, Target: l.name, Reason: reason + "; " + why, Drift: true, Brief: verdict == ending})
	case stuck:
		if p.park(pane, reason+", but "+why, l.name+" (old)") {
			delete(p.leafOf, pane)
			l.pane = nil
		}
	}
}

// revive starts again what has ended by itself, if it should, ever more slowly.
func (p *planner) revive(l *leaf) {
	pane, run := l.pane, l.pane.Run
	reason := "its shell has ended"
	// A command that was taken over may have no shell around it.
	if !pane.Dead || run.Job == pane.PID && run.Job != 0 && run.Spec == l.spec {
		reason = fmt.Sprintf("it exited with status %d", run.Exit.Status)
		if l.Restart == schema.RestartNever || l.Restart == schema.RestartOnFailure && !run.Exit.Failed() {
			return
		}
	}
	if !p.mayStart(l) {
		return
	}
	restarts := run.Restarts
	if p.now.Sub(run.At) > steadyTime {
		restarts = 0
	}
	due := run.At.Add(backoff(time.Second, restarts))
	wait := Wait{Subject: SubjectPane, Target: l.name}
	switch verdict, why := p.windDown(pane); {
	case !p.reached(due):
		wait.Reason = fmt.Sprintf("%s; restart %d is due at %s", reason, restarts+1, due.Format(time.TimeOnly))
	case verdict != closable:
		wait.Reason, wait.Remedy = reason+"; it is not restarted while "+why, "leave its shell at an empty prompt, or close the pane"
	default:
		p.restartPane(l, observe.Termination{Reason: reason, RestartCount: restarts + 1})
		return
	}
	if pane.Screen != nil {
		if tail := pane.Screen.Tail(3); len(tail) > 0 {
			wait.Reason += "; last output: " + strings.Join(tail, " | ")
		}
	}
	p.wait(wait)
}

// verdict is how near a pane is to being closed with nothing lost.
type verdict int

const (
	closable      verdict = iota
	interruptible         // its command should be asked to end
	ending                // it will be clear within seconds
	occupied              // it is an agent at work
	stuck                 // only a person can say
)

// rcTime is how long a shell may take over its rc files. After that, one that
// has not begun its command has been put to some other use.
const rcTime = 30 * time.Second

// windDown judges a pane of ours whose process is no longer wanted.
func (p *planner) windDown(pane *observe.Pane) (verdict, string) {
	run := pane.Run
	switch {
	case pane.Dead:
		return closable, "its shell has ended"
	case pane.Identity.Agent == schema.AgentExec && pane.IsAgent():
	case run.Command != "" && !run.Begun && p.now.Sub(run.At) < rcTime:
		return closable, "its command has not begun"
	case !pane.Running():
		return p.windDownShell(pane)
	}
	if a := p.agentIn(pane); a != nil {
		switch state := pane.Agent.State; {
		case a.task != "":
			return occupied, "it finishes task " + a.task + " first"
		case a.submitted != "":
			return occupied, "its task " + a.submitted + " has yet to land"
		case pane.Agent.Draft:
			return stuck, "it holds a draft"
		case pane.Agent.Background:
			return stuck, "it has commands running in the background"
		case state == observe.Idle:
			return closable, "the agent is idle"
		case state != observe.Starting && state != observe.Unknown:
			return occupied, "it is " + string(state)
		case state == observe.Unknown && pane.Identity.Agent != schema.AgentGeneric:
			return stuck, "its state is unknown"
		}
	}
	// A program that reads keys, such as an editor, may hold unsaved work. It gets Ctrl-C as a
	// key, and stays if it does not exit on that. Any other program is terminated.
	switch {
	case pane.Interrupted.IsZero() && pane.Shell == observe.ShellUnseen:
		p.Inspect = append(p.Inspect, pane)
		return ending, "its terminal has not been inspected"
	case pane.Interrupted.IsZero() && !pane.ReadsKeys:
		return closable, "its command is running"
	case pane.Interrupted.IsZero():
		return interruptible, "its command is running"
	case !p.timedOut(pane.Interrupted, graceTime):
		return ending, "its command was interrupted, and has not ended yet"
	}
	return stuck, "its command reads keys and survived Ctrl-C, so it may hold unsaved work"
}

func (p *planner) windDownShell(pane *observe.Pane) (verdict, string) {
	why := "a program that was started by hand runs in it"
	switch pane.Shell {
	case observe.ShellIdle:
		return closable, "its shell is idle"
	case observe.ShellUnseen:
		p.Inspect = append(p.Inspect, pane)
		return ending, "its shell has not been inspected"
	case observe.ShellDraft:
		why = "its shell holds a draft"
	case observe.ShellBusy:
	}
	// A shell that is reading its rc files looks busy too, and ends that quietly.
	started := pane.Run.At
	if pane.Run.Exit != nil {
		started = pane.Run.Exit.At
	}
	if !p.timedOut(started, graceTime) {
		p.reached(p.now.Add(graceTime / 20))
		return ending, why
	}
	return stuck, why
}
