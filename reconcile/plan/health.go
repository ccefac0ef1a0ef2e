package plan

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"tmux-ide/observe"
	"tmux-ide/observe/journal"
	"tmux-ide/reconcile/prompt"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// maxNudges is how many reminders an agent gets before it is restarted.
const maxNudges = 2

// planHealth looks after each agent, whether or not it has a task.
func (p *planner) planHealth() {
	for _, a := range p.agents {
		seen := a.pane.Agent
		if seen.State == observe.Limited && a.delivery.Limited.IsZero() {
			a.delivery.Limited = p.now
			p.reached(p.now.Add(time.Millisecond)) // to learn when it ends
		}
		if seen.State == observe.Working && a.delivery.Receipt != observe.ReceiptAwaited {
			a.delivery.Limited = time.Time{}
		}
		a.delivery.Up = a.delivery.Up || seen.State == observe.Idle
		p.awaitReceipt(a)

		silent := p.missesHeartbeats(a)
		switch {
		case a.pane.ID == p.Restart:
			before := len(p.Actions)
			p.restartAgent(a, "agent restart was run", store.OpRelease, p.Fresh)
			for _, action := range p.Actions[before:] {
				p.asked = append(p.asked, action.Summary())
			}
		case seen.State == observe.Blocked:
			a.concern = a.Name + " needs you: " + seen.Evidence
			p.wait(Wait{Subject: SubjectPane, Target: a.Name, Reason: "it is blocked: " + seen.Evidence, Remedy: "answer it in its pane", Urgent: true})
		case seen.State == observe.Limited:
			a.concern = a.Name + " has met a usage limit"
			p.wait(Wait{Subject: SubjectPane, Target: a.Name, Reason: "it is limited: " + seen.Evidence})
		case silent:
			p.restartAgent(a, "it has sent no heartbeat for "+roughly(p.Config.Orchestrator.HeartbeatTimeout.Duration()), store.OpFail, false)
		case a.task != "": // watchForStall has it
		case p.frozen(a, seen.Active):
			a.concern = a.Name + " seems to have hung: its screen has stood still in mid-turn"
			p.wait(Wait{Subject: SubjectPane, Target: a.Name, Reason: a.concern, Remedy: "look at its pane, or run tmux-ide agent restart", Urgent: true})
		case !a.delivery.Limited.IsZero() && !state.Adopted(p.Root) && a.delivery.Duty == "" && a.pane.Identity.Profile != "" && a.deaf() == "":
			reason := a.Name + "'s usage limit has passed"
			event := journal.Event{Type: journal.Stall, Agent: a.Name, Message: reason + ", and it was told to go on"}
			p.deliver(a, Deliver{Step: Step{KindNudge, a.Name, reason}, Text: prompt.GoOn, Delivery: a.next(), Event: event})
		}
	}
}

// missesHeartbeats counts only the time in which they could have come and been
// heard: not that spent on a person or a limit.
func (p *planner) missesHeartbeats(a *agent) bool {
	seen, report, d := a.pane.Agent, a.pane.Run.Report, &a.delivery
	// An agent that has outdated its report, as by ending its turn, owes none.
	holds := slices.ContainsFunc(seen.Clues, func(c observe.Clue) bool { return c.Source == observe.SourceReport })
	if !holds || !report.Beats(d.At) {
		d.Excused = false
		return false
	}
	wasExcused := d.Excused
	if d.Excused = seen.State == observe.Blocked || seen.State == observe.Limited || seen.Draft; d.Excused {
		return false
	}
	if wasExcused {
		d.Listening = p.now
	}
	return p.timedOut(p.latestTime(report.At, d.Listening), p.Config.Orchestrator.HeartbeatTimeout.Duration())
}

// restartAgent ends an agent's attempt with op, terminates it and starts it again.
func (p *planner) restartAgent(a *agent, reason string, op store.OpKind, fresh bool) {
	step := Step{KindRestart, a.Name, reason}
	if a.leaf == nil || a.restarting() || !p.mayStart(a.leaf) || p.backingOff(step) {
		return
	}
	restart := observe.Termination{Reason: reason, Fresh: fresh}
	if t := p.Board.ByID[a.task]; t != nil {
		p.takeBack(t, a, op, a.Name+" was restarted: "+reason)
		if op == store.OpRelease && a.pane.ID != p.Restart {
			restart.StalledAttempt = t.ID + "#" + strconv.Itoa(t.LastAttempt().Number+1)
		}
	}
	p.restartPane(a.leaf, restart)
}

func (p *planner) takeBack(t *schema.Task, a *agent, op store.OpKind, reason string) {
	kind := KindRelease
	if op == store.OpFail {
		kind = KindRetry
	}
	a.relieved = p.act(ChangeTask{Step{kind, t.ID, reason}, store.Op{Kind: op, ID: t.ID, Attempt: t.LastAttempt().Number, Reason: reason}})
}

// watchForStall escalates while an agent does nothing about its task: two nudges,
// a restart, and then another agent.
func (p *planner) watchForStall(t *schema.Task, a *agent) {
	seen, timeout := a.pane.Agent, p.Config.Orchestrator.StallTimeout.Duration()
	last := p.lastSign(a, t.LastAttempt().Started)
	if last.Sub(a.delivery.At) > max(timeout, time.Minute) {
		a.delivery.Nudges = 0 // the last one led to real work
	}
	quiet := fmt.Sprintf("%s has shown no activity on task %s for %s", a.Name, t.ID, roughly(timeout))
	restarted, why := a.pane.Run.Stalled == AttemptKey(t), a.unnudgeable()

	switch {
	case seen.State == observe.Blocked || seen.State == observe.Limited:
		p.wait(Wait{Subject: SubjectTask, Target: t.ID, Reason: a.Name + " is " + string(seen.State) + ": " + seen.Evidence, Remedy: "look at its pane"})
	case why == "" && !a.delivery.Limited.IsZero():
		p.nudge(a, prompt.Nudge(t), journal.Event{TaskID: t.ID, Message: a.Name + "'s usage limit has passed"}, a.delivery.Nudges)
	case !p.timedOut(last, timeout):
	case p.frozen(a, last):
		op := store.OpRelease
		if restarted {
			op = store.OpFail
		}
		p.restartAgent(a, "its screen has stood still in mid-turn", op, false)
	case why != "":
		a.concern = quiet + ", and cannot be nudged: it " + why
		p.wait(Wait{Subject: SubjectTask, Target: t.ID, Reason: a.concern, Remedy: "look at its pane"})
	case !restarted && a.delivery.Nudges < maxNudges:
		p.nudge(a, prompt.Nudge(t), journal.Event{TaskID: t.ID, Message: quiet}, a.delivery.Nudges+1)
	case !restarted && !a.leaving():
		p.restartAgent(a, "it has ignored two nudges on task "+t.ID, store.OpRelease, false)
	default:
		a.concern = quiet + ", despite nudges and a restart, and has lost the task"
		p.takeBack(t, a, store.OpFail, a.Name+" stalled, and neither nudges nor a restart helped")
	}
}

// lastSign is when the agent was last given work, or showed that it is at it.
func (p *planner) lastSign(a *agent, others ...time.Time) time.Time {
	report := a.pane.Run.Report
	if report.State == observe.Working {
		others = append(others, report.At)
	}
	return p.latestTime(append(others, a.delivery.At, a.pane.Agent.Active, report.Since)...)
}

// unnudgeable says why a quiet agent is to be left alone, or is empty if it is not.
func (a *agent) unnudgeable() string {
	// A restart would start its commands a second time. It wakes when they end.
	if a.pane.Agent.Background {
		return "waits for a command in the background"
	}
	return a.deaf()
}

// frozen reports whether an agent has hung in mid-turn. The programs that we know
// animate while they work; any other may be quietly running a long test.
func (p *planner) frozen(a *agent, lastActive time.Time) bool {
	seen, settings := a.pane.Agent, p.Config.Orchestrator
	animates := seen.State == observe.Working && !seen.Draft && slices.Contains(schema.BuiltInProfiles, a.pane.Identity.Agent)
	timeout := max((maxNudges+1)*settings.StallTimeout.Duration(), settings.HeartbeatTimeout.Duration())
	return animates && p.timedOut(lastActive, timeout)
}

// nudge takes an event whose message is the reason.
func (p *planner) nudge(a *agent, text string, event journal.Event, nudges int) {
	delivery, reason := a.next(), event.Message
	delivery.Nudges = nudges
	event.Type, event.Agent, event.Message = journal.Stall, a.Name, reason+", and it was nudged"
	p.deliver(a, Deliver{Step: Step{KindNudge, a.Name, reason}, Text: text, Delivery: delivery, Event: event})
}

// freshen starts a new conversation if the agent's has had its share of work, and
// reports whether it did.
func (p *planner) freshen(a *agent) bool {
	settings, tasks := p.Config.Orchestrator, a.delivery.Tasks
	var reason string
	switch used := schema.Percent(100 * a.pane.Agent.ContextUsed); {
	case tasks == 0 || a.isExec():
		return false
	case settings.FreshAfterTasks > 0 && tasks >= settings.FreshAfterTasks:
		reason = fmt.Sprintf("fresh_after_tasks is %d", settings.FreshAfterTasks)
	case settings.FreshAboveContext > 0 && used >= settings.FreshAboveContext:
		reason = fmt.Sprintf("it has used %.0f%% of its context window", used)
	default:
		return false
	}
	profile := p.Config.Profile(a.pane.Identity.Profile)
	if profile == nil || profile.Clear == "" {
		p.restartAgent(a, reason, store.OpRelease, true)
		return a.restarting()
	}
	delivery := a.next()
	delivery.Tasks, delivery.Command = 0, true
	event := journal.Event{Type: journal.Reconcile, Target: a.Name, Message: a.Name + " starts a fresh conversation: " + reason}
	p.deliver(a, Deliver{Step: Step{KindFresh, a.Name, reason}, Text: profile.Clear, Delivery: delivery, Event: event})
	return a.spokenTo
}

// humans lists the terminals that people have attached, to any session, if they want messages.
func (p *planner) humans() []string {
	if !p.Config.Notifications.Tmux {
		return nil
	}
	clients := slices.Clone(p.Session.Humans)
	for _, other := range p.Others {
		clients = append(clients, other.Humans...)
	}
	return clients
}
