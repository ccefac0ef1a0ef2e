package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"tmux-ide/observe"
	"tmux-ide/observe/journal"
	"tmux-ide/reconcile/prompt"
	"tmux-ide/schema"
)

// duty is work that the board calls for and that is no task. Whoever has it is known
// from its pane's record, so it is given anew when that agent is gone.
type duty struct {
	prompt.Duty
	round string // differs each time that it is called for
	// tiers say who may do it. Only the first that any declared agent fits is used.
	tiers []func(*leaf) bool
	wait  Wait // what waits for it, and how a person can do it instead
	event journal.Event

	holder *agent
	// taken is called in each pass in which an agent has it, or gets it.
	taken func(*agent)
}

func (d duty) key() string { return d.Name() + "#" + d.round }

// markKey names the mark that lists the incarnations which have been given it.
func (d duty) markKey() string { return "duty " + d.key() }

// nobodyAsked keeps that mark in being, with an empty list.
const nobodyAsked = " "

// maxAsked is how many agents are given one duty before a person is asked.
const maxAsked = 3

func hasRole(role schema.Role) func(*leaf) bool { return func(l *leaf) bool { return l.Role == role } }

func (p *planner) holderOf(d duty) *agent {
	return p.findAgent(func(a *agent) bool {
		return a.delivery.Duty == d.key() && a.pane.Agent.State != observe.Dead && !a.restarting()
	})
}

func (p *planner) planDuties() {
	for i := range p.duties {
		d := &p.duties[i]
		if d.holder = p.holderOf(*d); d.holder != nil {
			d.holder.duty = d.Name()
		}
	}
	for i, a := range p.agents {
		p.Agents[i].Duty = a.duty
		// While a file has errors, what it called for may well be called for still.
		if a.duty == "" && len(p.Board.Unreadable) == 0 && !p.File.GitBusy {
			a.delivery.Duty = ""
		}
	}
	for _, d := range p.duties {
		asked := strings.Fields(p.mark(d.markKey()))
		list := func(names string) {
			p.First = append(p.First, Note{Step: upkeep(d.wait.Target), Marks: marks(d.markKey(), names)})
		}
		switch {
		case d.holder != nil:
			if len(asked) == 0 { // the loop died between the prompt and the note of it
				list(d.holder.Incarnation)
			}
			p.superviseDuty(d, d.holder)
		case p.Reset && len(asked) > 0:
			list(nobodyAsked) // for the passes to come, as no agent may be free in this one
			p.giveDuty(d, nil)
		default:
			p.giveDuty(d, asked)
		}
	}
}

// eligible lists the agents of the duty's first tier that has any, and reports whether one has.
func (p *planner) eligible(d duty) (agents []*agent, declared bool) {
	for _, fits := range d.tiers {
		if !slices.ContainsFunc(p.leaves, func(l *leaf) bool { return l.Agent != schema.AgentNone && fits(l) }) {
			continue
		}
		return slices.DeleteFunc(slices.Clone(p.agents), func(a *agent) bool {
			return a.leaving() || !fits(a.leaf) || a.isExec() && !p.approved(a.leaf)
		}), true
	}
	return nil, false
}

func (p *planner) giveDuty(d duty, asked []string) {
	w := d.wait
	because := func(why string) Wait { w.Reason += "; " + why; return w }
	agents, declared := p.eligible(d)
	fresh := slices.DeleteFunc(slices.Clone(agents), func(a *agent) bool {
		returns := a.restarting() || a.pane.Agent.State == observe.Dead && a.leaf.Restart != schema.RestartNever
		return slices.Contains(asked, a.Incarnation) && !a.isExec() && !returns
	})
	switch off := p.switchedOff(); {
	case (d.Kind == prompt.Goal || d.Kind == prompt.Planning) && !p.mayAssign(w):
		return
	case off.Reason != "":
		p.wait(because(off.Reason))
		return
	case !declared:
		p.needsPerson(d.key(), because("no agent is declared that could see to it"))
		return
	case len(asked) >= maxAsked || len(fresh) == 0 && len(agents) > 0:
		w.Remedy += "; tmux-ide reconcile asks the agents again"
		p.needsPerson(d.key(), because("the agents that were asked did not see to it"))
		return
	}
	a, refusal := p.firstFree(fresh, d.Kind == prompt.Review)
	if a == nil {
		p.wait(because(refusal.Reason))
		return
	}
	d.event.Target, d.event.Agent, d.event.Message = a.Name, a.Name, fmt.Sprintf("%s was given %s: %s", a.Name, d.Name(), w.Reason)
	action := Assign{
		Step: Step{KindAssign, w.Target, fmt.Sprintf("%s gets %s: %s", a.Name, d.Name(), w.Reason)}, Duty: d.Duty, Pane: a.pane.ID, Agent: a.AgentRef, Delivery: a.next(),
		Then: Note{Event: d.event, Marks: marks(d.markKey(), strings.Join(append(asked, a.Incarnation), " "))},
	}
	if action.Delivery.Duty, action.Delivery.Nudges = d.key(), 0; a.isExec() {
		action.Exec = new(p.process(a.leaf))
	}
	if p.Config.Orchestrator.Isolation == schema.IsolateWorktree {
		action.Landed = p.Repo.Landed()
	}
	if !p.act(action) {
		return
	}
	if a.duty, a.spokenTo = d.Name(), true; d.taken != nil {
		d.taken(a)
	}
}

// superviseDuty nudges an agent that has gone quiet, and after that lets the duty go.
func (p *planner) superviseDuty(d duty, a *agent) {
	if d.taken != nil {
		d.taken(a)
	}
	w, seen := d.wait, a.pane.Agent
	w.Reason += fmt.Sprintf("; %s has it, and is %s", a.Name, seen.State)
	p.wait(w)
	timeout := p.Config.Orchestrator.StallTimeout.Duration()
	quiet := fmt.Sprintf("%s has shown no activity on %s for %s", a.Name, d.Name(), roughly(timeout))
	switch exit, why := a.pane.Run.Exit, a.unnudgeable(); {
	case a.isExec() && exit != nil:
		if p.reached(exit.At.Add(outputTime)) {
			p.dropDuty(a)
		}
	case seen.State == observe.Blocked || seen.State == observe.Limited: // planHealth tells of these
	case why == "" && !a.delivery.Limited.IsZero():
		p.remind(d, a, a.Name+"'s usage limit has passed", a.delivery.Nudges)
	case !p.timedOut(p.lastSign(a), timeout):
	case why != "":
		a.concern = cmp.Or(a.concern, quiet+", and cannot be nudged: it "+why)
	case a.delivery.Nudges < maxNudges:
		p.remind(d, a, quiet, a.delivery.Nudges+1)
	default:
		p.dropDuty(a)
	}
}

func (p *planner) remind(d duty, a *agent, reason string, nudges int) {
	p.nudge(a, "Reminder: "+d.Line(p.Board, p.Config), journal.Event{Message: reason}, nudges)
}

func (p *planner) dropDuty(a *agent) {
	a.delivery.Duty = ""
	p.reached(p.now.Add(time.Millisecond)) // for the pass that finds someone else
}
