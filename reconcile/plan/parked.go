package plan

import (
	"time"

	"tmux-ide/observe"
	"tmux-ide/schema"
)

func isParking(w *observe.Window) bool { return w.Record.Name == schema.ParkedWindow }

// planRemovals parks the panes that are no longer declared, and later closes
// those that hold no work.
func (p *planner) planRemovals() {
	const removed = "it is no longer declared"
	for pane := range p.Session.Panes() {
		switch {
		case pane.Terminating():
		case pane.Spare || p.departing[pane] || p.leafOf[pane] != nil:
		case pane.Ours() && pane.Parked.IsZero():
			if schema.Spawned(pane.Identity.ID) || p.mayDisturbPane(pane, Name(pane), removed) {
				p.park(pane, removed+"; it keeps running", "")
			}
		case pane.Floating && pane.Ours():
			p.wait(Wait{Subject: SubjectPane, Target: Name(pane), Reason: removed + ", and stays open because it floats"})
		case isParking(pane.Window) && !pane.Floating:
			p.tendParked(pane)
		}
	}
}

func (p *planner) park(pane *observe.Pane, reason, retire string) bool {
	p.departing[pane] = p.act(ParkPane{Step{KindPark, Name(pane), reason}, pane.ID, retire})
	return p.departing[pane]
}

func (p *planner) tendParked(pane *observe.Pane) {
	const prune = "tmux-ide prune closes it"
	name := Name(pane)
	stay := func(why, remedy string) {
		p.wait(Wait{Subject: SubjectPane, Target: name, Reason: "parked: " + why, Remedy: remedy})
	}
	if a := p.agentIn(pane); p.Prune && (a == nil || a.task == "") {
		p.closePane(pane, "it is parked, and prune was run")
		return
	}
	due := p.timeoutDeadline(pane.Parked, parkTime)
	switch {
	case !pane.Ours():
		stay("it is not closed unasked", prune)
		return
	case !p.reached(due) && schema.Spawned(pane.Identity.ID):
		stay("it is kept until "+due.Format(time.TimeOnly), "spawn it again to bring it back")
		return
	case !p.reached(due):
		stay("it is kept until "+due.Format(time.TimeOnly), "declare it again to bring it back")
		return
	case p.Session.Attended(pane):
		stay("someone is in it", prune)
		return
	}
	verdict, why := p.windDown(pane)
	switch {
	case verdict == stuck:
		stay(why, prune)
	case verdict == ending || verdict == occupied:
		stay(why, "")
	case len(p.File.Problems.Of(schema.Error)) > 0:
		stay("nothing is closed while ide.yml has errors", "fix ide.yml")
	case verdict == interruptible:
		p.act(InterruptPane{Step{KindInterrupt, name, "it is parked, and " + why}, pane.ID})
	default:
		p.closePane(pane, "it is parked, and "+why)
	}
}
