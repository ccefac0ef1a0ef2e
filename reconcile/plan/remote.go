package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"tmux-ide/observe"
	"tmux-ide/reconcile/fleet"
	"tmux-ide/reconcile/repo"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// This file is the controller's part in a fleet. A worker's agents are chosen for tasks
// like any other. From the claim on, the worker's own loop looks after the attempt, and
// the controller only sees that it holds what it should.

// SendOrder gives a worker an order. For a task, the prompt is added on the way.
type SendOrder struct {
	Step
	Worker, Key string
	Order       fleet.Order
	Agent       schema.AgentRef
	Offered     fleet.Agent
}

// findRemoteAgents gives each a pane and a declaration that exist only here.
func (p *planner) findRemoteAgents() {
	p.remoteByID = map[string]*agent{}
	for _, name := range slices.Sorted(maps.Keys(p.Fleet.Workers)) {
		worker := p.Fleet.Workers[name]
		if worker.Leaving {
			continue
		}
		for i := range worker.Agents {
			offered := &worker.Agents[i]
			a := &agent{approved: true, offered: offered, unfit: offered.Unfit}
			a.AgentRef = schema.AgentRef{Name: offered.Name, Host: name, ID: schema.RemoteID(offered.ID, name), Incarnation: offered.Incarnation}
			a.leaf = &leaf{Pane: &offered.Pane, name: a.Name, uid: a.ID}
			a.pane = &observe.Pane{Agent: observe.Agent{State: offered.State, Draft: offered.Draft, Evidence: offered.Evidence}}
			a.pane.Run.Worktree, a.delivery.Since = offered.Worktree, offered.Since
			switch {
			case !p.Fleet.Up() || !worker.Present:
				a.pane.Agent = observe.Agent{State: observe.Unknown, Evidence: "its machine is out of reach"}
			case worker.Follows.ID != p.Fleet.Term.ID:
				a.unfit = "follows another controller"
			case (offered.Worktree != "") != (p.Config.Orchestrator.Isolation == schema.IsolateWorktree):
				a.unfit = "has another isolation than ours, in its own ide.yml"
			}
			p.remote, p.remoteByID[a.ID] = append(p.remote, a), a
		}
	}
}

// away reports whether an agent is on another machine.
func (p *planner) away(ref schema.AgentRef) bool { return ref.Remote() && p.Fleet.Worker == "" }

// mayReturn reports whether an agent's id is that of a worker which is only out of reach.
func (p *planner) mayReturn(id string) bool {
	i := strings.LastIndexByte(id, '@')
	if p.remoteByID[id] != nil || i < 0 || p.Fleet.Worker != "" {
		return p.remoteByID[id] != nil
	}
	return !p.lost(id[i+1:]) && !p.Fleet.Workers[id[i+1:]].Present
}

// lost reports whether a worker is known to be gone, as opposed to out of reach.
func (p *planner) lost(worker string) bool {
	known, heard := p.Fleet.Workers[worker]
	switch {
	case p.Config.Fleet == nil:
		return true
	case !p.Fleet.Up():
		return false
	case heard:
		return known.Leaving
	}
	return p.timedOut(p.Fleet.Settled.Add(-p.Fleet.TTL), p.Fleet.TTL)
}

// ours returns a worker that can be given orders.
func (p *planner) ours(worker string) (fleet.Worker, bool) {
	w := p.Fleet.Workers[worker]
	return w, p.Fleet.Up() && w.Present && w.Follows.ID == p.Fleet.Term.ID
}

func (p *planner) superviseRemote(t *schema.Task) {
	attempt := t.LastAttempt()
	worker := attempt.Agent.Host
	if p.lost(worker) {
		p.act(ChangeTask{Step{KindRelease, t.ID, attempt.Agent.Name + "'s machine, " + worker + ", is gone"}, store.Op{Kind: store.OpRelease, ID: t.ID, Attempt: attempt.Number}})
		return
	}
	w, ok := p.ours(worker)
	if !ok {
		p.wait(Wait{Subject: SubjectTask, Target: t.ID, Reason: fmt.Sprintf("%s has it, and %s is out of reach", attempt.Agent.Name, worker)})
		return
	}
	if work := attempt.Git; work.Branch != "" && w.Holding[t.ID].Stage != fleet.StageOf(t) {
		push := repo.Transfer{Root: p.Root, Remote: p.Config.Fleet.Remote, From: work.Base, To: fleet.BaseBranch(work)}
		if !p.transfer(t, Step{KindPush, t.ID, fmt.Sprintf("%s is pushed as %s, for %s to start from", push.From, push.To, worker)}, push) {
			return
		}
	}
	p.assignRemote(t)
}

func (p *planner) transfer(t *schema.Task, step Step, work repo.Transfer) bool {
	wait := Wait{Subject: SubjectTask, Target: t.ID, Reason: "its branch cannot pass through the remote " + work.Remote}
	if !p.mayUseGit(wait) {
		return false
	}
	_, done := p.insist(StartJob{step, string(step.Kind) + " " + AttemptKey(t), work}, wait, maxRetryDelay)
	return done
}

// assignRemote sees that a worker has the task as it now is.
func (p *planner) assignRemote(t *schema.Task) {
	ref, stage := t.LastAttempt().Agent, fleet.StageOf(t)
	if w, ok := p.ours(ref.Host); !ok || w.Holding[t.ID].Stage == stage {
		return
	}
	order := SendOrder{Step: upkeep(t.ID), Worker: ref.Host, Key: stage, Order: fleet.Order{Assign: &fleet.Assignment{Task: t}}, Agent: ref}
	if a := p.agentFor(ref); a != nil && t.Status == schema.InProgress {
		order.Step, order.Offered = Step{KindDispatch, t.ID, ref.Name + " holds it, and " + ref.Host + " has not had its prompt"}, *a.offered
	}
	p.order(order)
}

func (p *planner) order(order SendOrder) {
	order.Key = order.Worker + " " + order.Key
	switch {
	case !p.reached(p.Fleet.Sent[order.Key].Add(fleet.Resend)):
	case order.Kind == KindUpkeep:
		p.keep(order)
	default:
		p.act(order)
	}
}

// arrived reports whether the work of a task that is handed in can be seen on this machine.
func (p *planner) arrived(t *schema.Task) bool {
	attempt := t.LastAttempt()
	worker := attempt.Agent.Host
	if !attempt.Agent.Remote() || attempt.Git.Branch == "" || p.Config.Fleet == nil {
		return true
	}
	p.assignRemote(t)
	held, lost := p.Fleet.Workers[worker].Held(t), p.lost(worker)
	fetch := repo.Transfer{Root: p.Root, Remote: p.Config.Fleet.Remote, Fetches: true, From: fleet.WorkBranch(attempt), To: attempt.Git.Branch}
	step := Step{KindFetch, t.ID, "its work is fetched from " + fetch.From}
	switch tried := p.Jobs[string(step.Kind)+" "+AttemptKey(t)]; {
	case held.Fault != "":
		op := store.Op{Kind: store.OpReturn, ID: t.ID, Attempt: attempt.Number, Reason: "the merge queue sent it back: " + held.Fault}
		p.act(ChangeTask{Step{KindRetry, t.ID, op.Reason}, op})
	case lost && tried.Done && tried.Transient:
		p.act(ChangeTask{Step{KindRelease, t.ID, worker + " is gone, and its work is not on the remote"}, store.Op{Kind: store.OpRelease, ID: t.ID}})
	case held.Pushed || lost || tried.Done:
		return p.transfer(t, step, fetch)
	default:
		p.wait(Wait{Subject: SubjectTask, Target: t.ID, Reason: worker + " has yet to push its work"})
	}
	return false
}

// planFleet takes back what workers should no longer hold, and gives them their messages.
func (p *planner) planFleet() {
	if p.Config.Fleet == nil {
		return
	}
	p.reportLink()
	for _, name := range slices.Sorted(maps.Keys(p.Fleet.Workers)) {
		w, ok := p.ours(name)
		if !ok && w.Present && w.Follows.Epoch >= p.Fleet.Term.Epoch && p.Fleet.Up() {
			p.needsPerson("follows "+name, Wait{Subject: SubjectFleet, Target: name, Reason: "it follows another controller, on " + w.Follows.Host, Remedy: "if that one is gone for good, run tmux-ide reconcile"})
		}
		if !ok {
			continue
		}
		for _, id := range slices.Sorted(maps.Keys(w.Holding)) {
			t, held := p.Board.ByID[id], p.Board.Held[id]
			switch theirs := t != nil && t.LastAttempt().Agent.Host == name; {
			case held.Kind != "" || t == nil && p.File.GitBusy, theirs && (holder(t).Remote() && t.Status == schema.InProgress || handedIn(t)):
			case theirs && t.Status == schema.Done && !t.LastAttempt().Git.Settled.IsZero():
				p.assignRemote(t) // so that it clears the branches away
			default:
				p.order(SendOrder{Step: upkeep(id), Worker: name, Key: "drop " + w.Holding[id].Stage, Order: fleet.Order{Drop: id}})
			}
		}
	}
	for _, a := range p.remote {
		if a.pane.Agent.State == observe.Blocked {
			p.needsPerson(a.ID+" "+a.delivery.Since.String(), Wait{Subject: SubjectPane, Target: a.Name, Reason: "it is blocked: " + a.pane.Agent.Evidence, Remedy: "answer it in its pane, on " + a.Host})
		}
	}
	p.relayMessages()
	p.planQueues()
}

func (p *planner) reportLink() {
	wait := Wait{Subject: SubjectFleet, Target: "fleet", Reason: p.Fleet.Trouble}
	switch {
	case !p.allowed(p.Config.Fleet.Digest()):
		wait = p.unapproved(wait.Subject, wait.Target, "its settings are new")
	case p.Fleet.Deposed:
		wait.Remedy = "stop this session and run tmux-ide join; or, once that one has stopped, tmux-ide reconcile"
		p.needsPerson("deposed", wait)
		return
	case wait.Reason != "":
		wait.Remedy = "work goes on here, and the rest catches up when it is back"
	case p.Fleet.Worker != "" && p.Fleet.Up() && !p.Fleet.Led:
		wait.Reason, wait.Remedy = "no controller is in charge", "run tmux-ide on the machine that holds .tasks"
	default:
		return
	}
	p.wait(wait)
}

func (p *planner) relayMessages() {
	for _, m := range p.Memory.Messages {
		a := p.remoteByID[m.To]
		if !m.Open() || a == nil {
			continue
		}
		key := cmp.Or(m.Key, strconv.FormatInt(m.Seq, 10))
		w, ok := p.ours(a.Host)
		switch receipt, has := w.Receipts[key]; {
		case !ok:
		case !has && m.Receipt == "":
			message := &fleet.Message{Key: key, To: a.offered.ID, Text: m.Text, NoEnter: m.NoEnter}
			p.order(SendOrder{Step: Step{KindSend, a.Name, "a message is queued for it"}, Worker: a.Host, Key: key, Order: fleet.Order{Message: message}})
		case !has:
			p.keep(Settle{upkeep(a.Name), m.To, m.Seq, observe.ReceiptUnconfirmed})
		case receipt != m.Receipt:
			p.keep(Settle{upkeep(a.Name), m.To, m.Seq, receipt})
		}
	}
}
