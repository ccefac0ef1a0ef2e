package plan

import (
	"cmp"
	"slices"
	"time"

	"tmux-ide/observe"
	"tmux-ide/reconcile/fleet"
	"tmux-ide/schema"
)

// Agent describes an agent to people and scripts.
type Agent struct {
	Name         string             `json:"name"`
	PaneID       string             `json:"paneId"`
	Host         string             `json:"host,omitempty"` // the worker that it is on, if not this machine
	Kind         schema.AgentKind   `json:"kind"`
	State        observe.AgentState `json:"state"`
	Since        time.Time          `json:"since"` // when it entered that state
	Task         *string            `json:"task"`
	Duty         string             `json:"duty,omitempty"` // work that is no task, such as review-003
	ID           string             `json:"id"`
	Worktree     string             `json:"worktree,omitempty"`
	Role         schema.Role        `json:"role,omitempty"`
	Draft        bool               `json:"draft,omitempty"`
	Evidence     string             `json:"evidence"`
	Clues        []observe.Clue     `json:"clues"`
	Prompted     time.Time          `json:"prompted,omitzero"`
	Told         time.Time          `json:"told,omitzero"` // when we last typed into it
	Conversation string             `json:"conversation,omitempty"`
	ContextUsed  float64            `json:"contextUsed,omitempty"` // as a share of the window
	Queued       int                `json:"queued,omitempty"`      // messages that wait for it
}

// Place is its pane's id, or the worker that it is on.
func (a Agent) Place() string { return cmp.Or(a.PaneID, "on "+a.Host) }

// Summary is its state and its work, in a few words.
func (a Agent) Summary() string {
	text := string(a.State)
	if a.Draft {
		text += ", with a draft"
	}
	if a.Task != nil {
		text += ", task " + *a.Task
	}
	if a.Duty != "" {
		text += ", " + a.Duty
	}
	return text
}

// agent is an agent's pane, with the work that it holds.
type agent struct {
	schema.AgentRef
	pane      *observe.Pane
	leaf      *leaf  // nil once it is no longer declared
	task      string // the id of the task that it holds
	duty      string // the name of the one that it has
	tidying   string // a finished task whose after_run or branches it waits for
	submitted string // the task whose work lies in its worktree, handed in
	// offered is a worker's word on it, if it is on one, and unfit why it can take no task.
	offered *fleet.Agent
	unfit   string
	// spokenTo means that this pass types into it, which a pass does only once.
	spokenTo bool
	approved bool
	relieved bool // this pass takes its task back
	// delivery is the pane's record as this pass leaves it.
	delivery observe.Delivery
	concern  string // what people should be told of it
}

func (p *planner) findAgents() {
	for pane := range p.Session.Panes() {
		if !pane.IsAgent() {
			continue
		}
		a := &agent{pane: pane, leaf: p.leafOf[pane], delivery: pane.Delivery, approved: true}
		a.AgentRef = schema.AgentRef{Name: Name(pane), Host: p.Host, ID: pane.Identity.UID, Incarnation: pane.Run.Incarnation}
		if a.leaf != nil {
			a.approved = a.leaf.ownProfile == "" || p.approved(a.leaf)
		}
		if !a.leaving() {
			a.Name = a.leaf.name
		}
		if a.delivery.State != pane.Agent.State {
			a.countWork(p.now)
			a.delivery.State, a.delivery.Since = pane.Agent.State, p.now
		}
		p.agents = append(p.agents, a)
		p.reached(pane.Agent.Until)
	}
	p.findRemoteAgents()
	hold := func(id string, holder schema.AgentRef) {
		if a := p.agentFor(holder); a != nil && (a.task == "" || id < a.task) {
			a.task = id
		}
	}
	for id, held := range p.Board.Held {
		hold(id, held.Agent)
	}
	for _, t := range p.Board.Tasks {
		if t.Status == schema.InProgress && p.Board.Held[t.ID].Kind == "" {
			hold(t.ID, holder(t))
		}
		if handedIn(t) && p.Board.Held[t.ID].Kind == "" {
			p.handed = append(p.handed, t)
			if a := p.agentAt(t.LastAttempt()); a != nil {
				a.submitted = t.ID
			}
		}
	}
	for _, a := range slices.Concat(p.agents, p.remote) {
		seen := a.pane.Agent
		report := Agent{
			Name: a.Name, PaneID: a.pane.ID, Kind: a.pane.Identity.Agent, State: seen.State, Since: a.delivery.Since, ID: a.ID,
			Worktree: a.pane.Run.Worktree, Role: a.pane.Identity.Role, Draft: seen.Draft, Evidence: seen.Evidence, Queued: len(p.queue(a)),
			Clues: seen.Clues, Prompted: seen.Prompted, Told: a.delivery.At, Conversation: seen.Conversation.ID, ContextUsed: seen.ContextUsed,
		}
		if task := cmp.Or(a.task, a.submitted); task != "" {
			report.Task = &task
		}
		if a.offered != nil {
			report.Host, report.Kind, report.Role, report.Clues = a.Host, a.leaf.Agent, a.leaf.Role, []observe.Clue{}
		}
		p.Agents = append(p.Agents, report)
	}
}

// holder is who has a task that is in progress. A claim made by editing the
// file has only a name.
func holder(t *schema.Task) schema.AgentRef {
	if attempt := t.LastAttempt(); attempt.Number > 0 && attempt.Outcome == "" && attempt.Agent.Incarnation != "" {
		return attempt.Agent
	}
	return schema.AgentRef{Name: t.Assignee}
}

func (p *planner) agentFor(ref schema.AgentRef) *agent {
	if p.away(ref) {
		return p.remoteByID[ref.ID] // its own machine follows its restarts
	}
	return p.findAgent(func(a *agent) bool {
		if ref.Incarnation != "" {
			return a.Incarnation == ref.Incarnation
		}
		return ref.Name != "" && (a.Name == ref.Name || Name(a.pane) == ref.Name)
	})
}

func (p *planner) agentIn(pane *observe.Pane) *agent {
	return p.findAgent(func(a *agent) bool { return a.pane == pane })
}

func (p *planner) findAgent(match func(*agent) bool) *agent {
	if i := slices.IndexFunc(p.agents, match); i >= 0 {
		return p.agents[i]
	}
	return nil
}

// isLead prefers master_pane to the role, as the original does.
func (p *planner) isLead(l *leaf) bool {
	if master := p.Config.Orchestrator.MasterPane; master != "" && slices.ContainsFunc(p.leaves, func(l *leaf) bool { return l.name == master }) {
		return l.name == master
	}
	return l.Role == schema.RoleLead
}

// takesTasks reports whether a declared pane is one that tasks go to.
func (p *planner) takesTasks(l *leaf) bool {
	switch l.Role {
	case schema.RoleLead, schema.RoleValidator, schema.RoleResearcher:
		return false
	default:
		return l.Agent != schema.AgentNone && l.name != p.Config.Orchestrator.MasterPane
	}
}

// deaf says why nothing can be typed into the agent now, or is empty if it can.
func (a *agent) deaf() string {
	switch seen := a.pane.Agent; {
	case a.spokenTo:
		return "is being given a message"
	case a.restarting():
		return "is being restarted"
	case !a.approved:
		return "has a profile that git changed, which waits for reconcile"
	case seen.Draft:
		return "has a draft in its input"
	case seen.State == observe.Unknown:
		return "is in an unknown state, as " + seen.Evidence
	case seen.State != observe.Idle:
		return "is " + string(seen.State)
	case a.delivery.Receipt == observe.ReceiptAwaited:
		return "has yet to take its last message"
	}
	return a.unfit
}

// busy says what work keeps the agent from more, or is empty if none does.
func (a *agent) busy() string {
	switch {
	case a.task != "":
		return "has task " + a.task
	case a.duty != "":
		return "has " + a.duty
	case a.tidying != "":
		return "waits for the tidying up after task " + a.tidying
	}
	return ""
}

func (p *planner) atWork() (n int) {
	for _, agents := range [][]*agent{p.agents, p.remote} {
		for _, a := range agents {
			if a.task != "" || a.duty != "" {
				n++
			}
		}
	}
	return n
}

// leaving reports whether the agent is to be closed once it is free.
func (a *agent) leaving() bool {
	return a.leaf == nil || a.leaf.spec != a.pane.Run.Spec || a.leaf.uprooted
}

func (a *agent) restarting() bool { return a.leaf != nil && a.leaf.starting || a.pane.Terminating() }

func (a *agent) isExec() bool { return a.pane.Identity.Agent == schema.AgentExec }
