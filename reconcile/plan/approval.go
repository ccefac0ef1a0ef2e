package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"tmux-ide/observe"
	"tmux-ide/schema"
	"tmux-ide/schema/redact"
	"tmux-ide/schema/state"
)

// Approvals says which items of the desired state may take effect. The zero value approves all.
type Approvals struct {
	// Pending lists the items that git brought, and those whose origin is still being looked up.
	Pending []Item
	// ConfigPending means that some of them are in ide.yml. Approved then holds the digests of its other items.
	ConfigPending bool
	Approved      map[string]bool
	// Retained holds the DeclarationKeys that git took out of ide.yml. RetainAll stands for every key.
	Retained  map[string]bool
	RetainAll bool
	// Undecided means that a lookup is running, whose result will wake the loop.
	Undecided bool
	// ContractChanges describes how the contract differs from the approved one, and GateChange
	// does so for the gate.
	ContractChanges []string
	GateChange      string
}

// Allows reports whether the item of ide.yml with this digest is approved.
func (a Approvals) Allows(digest string) bool { return !a.ConfigPending || a.Approved[digest] }

// Complete reports whether no item and no removal waits for approval.
func (a Approvals) Complete() bool {
	return len(a.Pending) == 0 && len(a.Retained) == 0 && !a.RetainAll
}

const (
	unapproved     = "git changed ide.yml, so this waits for reconcile"
	unapprovedWork = "git brought it, so it waits for reconcile"
	approve        = "check tmux-ide reconcile --dry-run, then run tmux-ide reconcile"
)

// previewsApproval reports whether this is the dry run of a command that approves everything.
func (p *planner) previewsApproval() bool { return p.Explicit && p.DryRun }

// planApprovals holds the tasks that git brought, and tells a person of them. A dry run instead
// lists what reconcile would approve, since not every item leads to an action at once.
func (p *planner) planApprovals() {
	if p.Approvals.Undecided {
		p.wait(Wait{Subject: SubjectFile, Target: "git", Reason: "the origin of a change is being looked up", Brief: true})
	}
	var work []Item
	for _, item := range p.Approvals.Pending {
		switch {
		case item.Subject == SubjectPane || item.Subject == SubjectOutlet: // their own steps and waits show these
		case p.previewsApproval():
			reason := "git brought it, and reconcile approves it: " + redact.Command(item.Description)
			p.wait(Wait{Subject: item.Subject, Target: item.Target, Reason: reason, Drift: true})
		case item.Subject == SubjectTask || item.Subject == SubjectGoal || item.Target == missionTarget,
			strings.HasPrefix(item.Target, verdictPrefix):
			work = append(work, item)
		}
	}
	if len(work) > 0 {
		p.holdUnapprovedTasks(work)
		p.reportUnapprovedWork(work)
	}
}

func (p *planner) holdUnapprovedTasks(work []Item) {
	board := *p.Board
	board.Held = maps.Clone(board.Held)
	for _, item := range work {
		t := board.ByID[item.Target]
		if _, held := board.Held[item.Target]; held || t == nil || item.Subject != SubjectTask {
			continue
		}
		hold := schema.Hold{Kind: schema.HoldUnapproved, Reason: unapprovedWork, Remedy: approve}
		if t.Status == schema.InProgress {
			hold.Agent = holder(t)
		}
		board.Held[t.ID] = hold
	}
	p.Board = &board
}

func (p *planner) reportUnapprovedWork(work []Item) {
	if !p.Config.Orchestrator.Enabled {
		return
	}
	// One episode lasts until all of it is approved or gone, however many pulls add to it.
	const episode = "unapproved work"
	if p.Approvals.Undecided {
		p.mark("told " + episode)
		return
	}
	name := Wait{Subject: work[0].Subject, Target: work[0].Target}.Name()
	if len(work) > 1 {
		name = fmt.Sprintf("%s and %d more", name, len(work)-1)
	}
	p.needsPerson(episode, Wait{Subject: SubjectFile, Target: ".tasks", Reason: "git brought " + name + ", which waits for reconcile", Remedy: approve, Drift: true})
}

// mayAssign reports whether a goal, the mission or a verdict's evidence may go to an agent, and otherwise has w wait.
func (p *planner) mayAssign(w Wait) bool {
	isPending := slices.ContainsFunc(p.Approvals.Pending, func(item Item) bool { return item.Subject == w.Subject && item.Target == w.Target })
	if !isPending || p.previewsApproval() {
		return true
	}
	p.wait(Wait{Subject: w.Subject, Target: w.Target, Reason: unapprovedWork, Remedy: approve})
	return false
}

// mayStart reports whether a pane's command has the user's approval.
func (p *planner) mayStart(l *leaf) bool {
	if p.approved(l) {
		return true
	}
	p.wait(p.unapproved(SubjectPane, l.name, "it has a new command"))
	return false
}

// unapproved is the wait of something that git has brought.
func (p *planner) unapproved(subject Subject, target, news string) Wait {
	return Wait{Subject: subject, Target: target, Reason: news + "; " + unapproved, Remedy: approve, Drift: true, Brief: p.Approvals.Undecided}
}

func (p *planner) approved(l *leaf) bool {
	profileApproved := l.ownProfile == "" || p.allowed(state.Digest("profile", l.ownProfile))
	return l.harmless() || profileApproved && (schema.Spawned(l.ID) || p.allowed(l.approval()))
}

// allowed reports whether the item of ide.yml with this digest may take effect.
func (p *planner) allowed(digest string) bool {
	return p.Approvals.Allows(digest) || p.previewsApproval()
}

// mayDisturbPane reports whether a pane whose declaration is gone or changed may be parked or restarted.
func (p *planner) mayDisturbPane(pane *observe.Pane, target, change string) bool {
	retained := p.Approvals.RetainAll || p.Approvals.Retained[paneKey(pane.Identity.Title, pane.Run.Spec)]
	if retained && !p.previewsApproval() && len(p.File.Problems.Of(schema.Error)) == 0 {
		p.wait(p.unapproved(SubjectPane, target, change))
		return false
	}
	return p.mayDisturb(target, change)
}

// mayDisturb reports whether ide.yml is stable enough to act on what it lacks. A file that is
// half saved, or half merged, is not.
func (p *planner) mayDisturb(target, change string) bool {
	w := Wait{Subject: SubjectPane, Target: target, Drift: true}
	switch {
	case len(p.File.Problems.Of(schema.Error)) > 0:
		w.Reason, w.Remedy = "ide.yml has errors", "fix ide.yml"
	case p.Explicit:
		return true
	case p.File.GitBusy:
		w.Reason, w.Remedy = "git is in mid-operation", "finish or abort it, or run tmux-ide reconcile"
		p.reached(p.now.Add(settleTime))
	case !p.reached(p.File.Changed.Add(settleTime)):
		w.Reason, w.Brief = "ide.yml was saved a moment ago", true
	default:
		return true
	}
	w.Reason = change + "; " + w.Reason
	p.wait(w)
	return false
}
