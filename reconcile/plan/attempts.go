package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"tmux-ide/observe"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// AttemptKey is how a pane's Delivery names an attempt.
func AttemptKey(t *schema.Task) string { return t.ID + "#" + strconv.Itoa(t.LastAttempt().Number) }

// planAttempts follows each attempt from its claim to its end.
func (p *planner) planAttempts() {
	p.trackClockReset()
	for _, t := range p.Board.Tasks {
		if hold, held := p.Board.Held[t.ID]; held {
			if hold.Deferred && !p.File.GitBusy {
				p.restoreDeferredResult(t)
			}
			continue
		}
		p.settle(t)
		if t.Status == schema.InProgress {
			p.syncScope(t)
			p.supervise(t)
		} else if p.submitted(t) && p.arrived(t) {
			p.askReviewer(t)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(p.Memory.Attempts)) {
		if _, held := p.Board.Held[id]; !held && p.Board.ByID[id] == nil && len(p.Board.Tasks) > 0 {
			p.keep(Note{Step: upkeep(id), Task: id})
		}
	}
}

// restoreDeferredResult writes the result that came while the task's file was missing.
func (p *planner) restoreDeferredResult(t *schema.Task) {
	step := Step{Kind: KindUpdateTask, Target: t.ID, Reason: "its file is back, and gets the result that was reported meanwhile"}
	if p.act(ChangeTask{Step: step, Op: store.Op{Kind: store.OpRestore, ID: t.ID}}) {
		// The attempt was forgotten with the file, and its end is yet to be journaled.
		p.keep(Note{Step: upkeep(t.ID), Task: t.ID, Open: max(t.LastAttempt().Number, 1)})
	}
}

// supervise looks after a task that is in progress.
func (p *planner) supervise(t *schema.Task) {
	ref, attempt := holder(t), t.LastAttempt()
	a := p.agentFor(ref)
	wait := Wait{Subject: SubjectTask, Target: t.ID}
	switch {
	case p.away(ref):
		p.superviseRemote(t)
	case ref.Incarnation == "":
		p.adopt(t, a)
	case a != nil && a.relieved:
	case a == nil || a.pane.Agent.State == observe.Dead:
		p.orphan(t, a)
	case a.isExec() && !attempt.Dispatched && a.pane.Run.Attempt != "" && a.pane.Run.Exit != nil:
		p.orphan(t, a) // it claimed this itself, so its exit status is for other work
	case a.leaf != nil && a.leaf.uprooted:
		p.act(ChangeTask{Step{KindRelease, t.ID, a.Name + "'s worktree was deleted"}, store.Op{Kind: store.OpRelease, ID: t.ID, Attempt: attempt.Number}})
	case p.conclude(t, a):
	case t.Assignee != a.Name && p.Fleet.Worker == "":
		op := store.Op{Kind: store.OpUpdate, ID: t.ID, Attempt: attempt.Number, Agent: a.AgentRef, Fields: store.Fields{Assignee: &a.Name}}
		p.act(ChangeTask{Step{KindUpdateTask, t.ID, "its agent is now titled " + a.Name}, op})
	case a.task != t.ID:
	case p.Session.Paused && len(p.queue(a)) > 0: // what the pause holds up must not keep a message back
	case attempt.Dispatched && a.pane.Delivery.Attempt != AttemptKey(t):
		if !p.prepared(t) {
			return
		}
		if why := a.deaf(); why != "" {
			wait.Reason = fmt.Sprintf("its prompt has not been sent: %s %s", a.Name, why)
			p.wait(wait)
			return
		}
		if !p.touches(a) && (p.Fleet.Worker == "" || !p.freshen(a)) {
			p.send(a, Dispatch{Step: Step{KindDispatch, t.ID, a.Name + " holds it, and has not had its prompt"}, Task: t.ID, Attempt: attempt.Number})
		}
	case p.Config.Orchestrator.Enabled:
		p.watchForStall(t, a)
	}
}

// conclude ends the attempt of an agent that does not run `task done` itself, when
// its exit status or a marker in its output says how it went.
func (p *planner) conclude(t *schema.Task, a *agent) bool {
	const lastWords = 10 // lines
	seen, exit := a.pane.Agent, a.pane.Run.Exit
	op := store.Op{Kind: store.OpFail, ID: t.ID, Attempt: t.LastAttempt().Number}
	var reason string
	switch marked := a.pane.Identity.Markers != (schema.Markers{}); {
	case a.delivery.Attempt != AttemptKey(t):
		return false
	case seen.Finished:
		op.Kind, reason = store.OpDone, a.Name+" printed "+a.pane.Identity.Markers.Done
	case !a.isExec() || exit == nil:
		return false
	case (marked || exit.Status != 0) && !p.reached(exit.At.Add(outputTime)), seen.State == observe.Working: // its log is behind
		return true
	case seen.GaveUp != "":
		op.Blocked, reason = true, a.Name+" printed "+seen.GaveUp
	case exit.Status == 0:
		op.Kind, reason = store.OpDone, a.Name+"'s process exited with status 0"
	default:
		reason = fmt.Sprintf("%s's process exited with status %d", a.Name, exit.Status)
		if a.pane.Screen != nil {
			reason = strings.Join(append([]string{reason}, append(a.pane.Screen.Tail(lastWords), a.pane.Screen.CursorLine())...), "\n")
		}
	}
	step := Step{KindUpdateTask, t.ID, "it is done: " + reason}
	if op.Kind == store.OpFail {
		op.Reason, step = strings.TrimSpace(reason), Step{KindRetry, t.ID, reason}
	}
	p.act(ChangeTask{step, op})
	return true
}

// outputTime is how long the last output of a process may take to reach its screen.
const outputTime = 300 * time.Millisecond

// adopt deals with a claim that has only a name. If that is an agent's, the
// agent knows nothing of it yet.
func (p *planner) adopt(t *schema.Task, a *agent) {
	if !p.dispatching() {
		return
	}
	i := slices.IndexFunc(p.leaves, func(l *leaf) bool { return l.name == t.Assignee })
	_, byOriginal := t.Extra["dispatchId"]
	switch {
	case i >= 0 && p.takesTasks(p.leaves[i]):
		why := "has not started"
		if a != nil {
			if why = a.deaf(); a.task != t.ID {
				why = a.busy()
			}
		}
		if why == "" && p.dispatch(t, a, "it is assigned to "+a.Name+", who has not had its prompt") {
			return
		}
		p.wait(Wait{Subject: SubjectTask, Target: t.ID, Reason: fmt.Sprintf("it is assigned to %s, who %s", t.Assignee, cmp.Or(why, "could not be given it"))})
	case byOriginal && len(t.Attempts) == 0:
		reason := fmt.Sprintf("the original tmux-ide gave it to %s, who takes no tasks here", t.Assignee)
		p.act(ChangeTask{Step{KindRelease, t.ID, reason}, store.Op{Kind: store.OpRelease, ID: t.ID}})
	}
}

// orphan takes a task back from an agent that is gone. That spends a retry only
// if the agent broke down, and not if someone stopped it.
func (p *planner) orphan(t *schema.Task, a *agent) {
	attempt := t.LastAttempt()
	wasAgent := slices.ContainsFunc(p.leaves, func(l *leaf) bool { return l.uid == attempt.Agent.ID && l.Agent != schema.AgentNone })
	if !attempt.Dispatched && (!wasAgent || !p.Config.Orchestrator.Enabled) {
		return // a person claimed it from a shell
	}
	name, broke := attempt.Agent.Name, true
	reason := name + "'s pane is gone"
	switch {
	case attempt.Agent.Host != p.Host || a == nil && attempt.Started.Before(p.Session.Record.Created):
		reason, broke = name+" had it in a session that is not this one", false
	case a != nil:
		reason = name + " died: " + a.pane.Agent.Evidence
		if exit := a.pane.Run.Exit; exit != nil && !exit.Failed() {
			reason, broke = name+" was quit", false
		}
	}
	op := store.Op{Kind: store.OpRelease, ID: t.ID, Attempt: attempt.Number}
	step := Step{KindRelease, t.ID, reason}
	if broke {
		op.Kind, op.Reason, step.Kind = store.OpFail, reason, KindRetry
	}
	p.act(ChangeTask{step, op})
}

// Stopped plans what follows the end of a session: its agents' tasks go back to
// the board, with no retry spent.
func Stopped(board *schema.Board, last *observe.Session) []Action {
	var actions []Action
	for _, t := range board.Tasks {
		for pane := range last.Panes() {
			if t.Status == schema.InProgress && pane.IsAgent() && holder(t).Incarnation == pane.Run.Incarnation {
				op := store.Op{Kind: store.OpRelease, ID: t.ID, Attempt: t.LastAttempt().Number}
				actions = append(actions, ChangeTask{Step{KindRelease, t.ID, "the session has ended"}, op})
			}
		}
	}
	return actions
}
