package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"tmux-ide/observe"
	"tmux-ide/reconcile/fleet"
	"tmux-ide/schema"
	"tmux-ide/schema/progress"
	"tmux-ide/schema/state"
)

// Plan is the outcome of comparing desired with observed state.
type Plan struct {
	// First is upkeep that goes before the actions, so that the journal is in order.
	First []Action
	// Actions change the workspace or the tasks, in this order.
	Actions []Action
	// Upkeep follows them. It keeps labels and our own records current, and is
	// no sign of drift.
	Upkeep  []Action
	Waiting []Wait
	// Inspect lists panes that must be inspected before the plan is complete.
	Inspect []*observe.Pane
	// Wake is when time alone will change the plan; zero if it will not.
	Wake time.Time

	// Wanted holds the keys of the jobs to keep. Any other is ended.
	Wanted []string
	// Outlets are the places that events may go to.
	Outlets []schema.Outlet

	// These are for a fleet: this machine's agents, the lists to take items from, and the
	// tasks that a worker holds.
	Notices []fleet.Agent
	Lists   []string
	Holding map[string]fleet.Holding

	Agents   []Agent
	Drawings []Drawing
}

// Wait is something that is not as declared, or not done, and why.
type Wait struct {
	Target  string  `json:"target"`
	Reason  string  `json:"reason"`
	Remedy  string  `json:"remedy,omitempty"` // what the user can do about it
	Subject Subject `json:"subject"`
	// Drift means that the workspace differs from ide.yml in the meantime.
	Drift bool `json:"drift,omitempty"`
	// Urgent means that nothing but a person will end it.
	Urgent bool `json:"urgent,omitempty"`
	// Brief means that it will end within seconds, by itself.
	Brief bool `json:"-"`
}

// Subject is the sort of thing that waits.
type Subject string

// The subjects.
const (
	SubjectFile     Subject = "file"
	SubjectSession  Subject = "session"
	SubjectWindow   Subject = "window"
	SubjectPane     Subject = "pane"
	SubjectTask     Subject = "task"
	SubjectGoal     Subject = "goal"
	SubjectMission  Subject = "mission" // or a milestone
	SubjectSchedule Subject = "schedule"
	SubjectWorktree Subject = "worktree"
	SubjectOutlet   Subject = "outlet" // the desktop or a webhook
	SubjectFleet    Subject = "fleet"
	SubjectAction   Subject = "action"
)

// Converged reports whether nothing is to be done and the workspace is as declared.
func (p *Plan) Converged() bool { return len(p.Actions) == 0 && !p.Drifts() }

// Drifts reports whether the workspace will still differ from ide.yml after the actions.
func (p *Plan) Drifts() bool {
	return slices.ContainsFunc(p.Waiting, func(w Wait) bool { return w.Drift })
}

// Times that the rules of the loop give.
const (
	settleTime    = 500 * time.Millisecond // from a save to its removals and restarts
	parkTime      = 10 * time.Second       // from parking to closing
	graceTime     = 5 * time.Second        // for a command to end after Ctrl-C
	maxRetryDelay = time.Minute
)

// planner holds one call of Make.
type planner struct {
	Desired
	Observed
	Intent
	Plan
	now time.Time

	windows    []*window
	leaves     []*leaf
	leafOf     map[*observe.Pane]*leaf
	agents     []*agent
	remote     []*agent // the workers'
	remoteByID map[string]*agent
	// departing holds the panes that this plan takes out of their window.
	departing map[*observe.Pane]bool
	asked     []Step // those that a pause does not suspend
	// terminationJobs holds the jobs to start for terminations, which go on during a pause.
	terminationJobs []Action

	progress *progress.Progress // nil unless a mission gates the tasks
	current  int                // the index of its stage
	holdUp   Wait               // what that waits for
	settling []*schema.Task     // those that are done, while what follows from that is not
	handed   []*schema.Task     // handed in from worktrees
	pruning  []string           // the worktrees whose last task has landed, and which are still on its branch
	duties   []duty
	read     map[string]bool // the marks that are still in use
}

// Make plans one pass.
func Make(desired Desired, observed Observed, intent Intent, now time.Time) *Plan {
	p := &planner{Desired: desired, Observed: observed, Intent: intent, now: now, departing: map[*observe.Pane]bool{}, read: map[string]bool{}}
	p.planOutlets()
	if state.Adopted(p.Root) {
		p.planAdopted()
		return &p.Plan
	}
	p.First = append(p.First, p.Taken...)
	p.declare()
	p.planSession()
	p.planApprovals()
	p.matchPanes()
	p.matchWindows()
	p.assignWorktrees()
	p.findAgents()

	p.planTerminations()
	p.planProcesses()
	p.planRemovals()
	p.planLayout()
	p.planIdentities()
	p.planShellStartup()

	p.planHealth()
	if p.Fleet.Worker != "" {
		p.planWorker()
	} else {
		p.planWork()
	}
	p.forgetMarks()

	if p.Session.Paused && !p.Reset {
		p.suspend()
	}
	p.Upkeep = append(p.Upkeep, p.terminationJobs...)
	p.planRecords()
	p.planLabels()
	p.planNotices()
	return &p.Plan
}

// planWork is for the machine that holds the tasks.
func (p *planner) planWork() {
	p.planAttempts()
	p.planLandings()
	p.planAfterRuns()
	p.planGitChores()
	p.removeWorktrees()
	p.planMessages()
	p.planFleet()
	p.planMission()
	p.planGoals()
	p.planDuties()
	p.planDispatch()
	p.planResearch()
	p.planSchedules()
}

// act adds an action, unless it has failed too recently to be tried again.
func (p *planner) act(action Action) bool {
	if p.backingOff(action.Summary()) {
		return false
	}
	p.Actions = append(p.Actions, action)
	return true
}

func (p *planner) backingOff(step Step) bool {
	failure, failed := p.Failures[step.Key()]
	// The first retry is quick: the usual cause is a change that raced with the pass.
	if !failed || p.reached(failure.At.Add(backoff(20*time.Millisecond, failure.Count))) {
		return false
	}
	reason := fmt.Sprintf("%s failed, and will be tried again: %s", step.Kind, failure.Error)
	p.wait(Wait{Subject: SubjectAction, Target: step.Target, Reason: reason, Drift: true})
	return true
}

// backoff doubles first for each of count failures after the first.
func backoff(first time.Duration, count int) time.Duration {
	if count == 0 {
		return 0
	}
	return min(first<<min(count-1, 20), maxRetryDelay)
}

func (p *planner) keep(action Action) { p.Upkeep = append(p.Upkeep, action) }

func upkeep(target string) Step { return Step{Kind: KindUpkeep, Target: target} }

func (p *planner) wait(w Wait) { p.Waiting = append(p.Waiting, w) }

// reached reports whether it is t yet, and otherwise asks to be woken then.
func (p *planner) reached(t time.Time) bool {
	if !p.now.Before(t) {
		return true
	}
	if p.Wake.IsZero() || t.Before(p.Wake) {
		p.Wake = t
	}
	return false
}

// suspend turns the actions into waits, but for what the user has just asked.
func (p *planner) suspend() {
	actions := p.Actions
	p.First, p.Actions, p.Upkeep = nil, nil, nil
	for _, action := range actions {
		step := action.Summary()
		if p.Prune && step.Kind == KindClose || step.Kind == KindSend || slices.Contains(p.asked, step) {
			p.Actions = append(p.Actions, action)
			continue
		}
		reason := fmt.Sprintf("paused before %s (%s)", step.Kind, step.Reason)
		p.wait(Wait{Subject: SubjectAction, Target: step.Target, Reason: reason, Remedy: "run tmux-ide resume", Drift: true})
	}
}

// CompareWaits orders waits for reading: the workspace first, then tasks by id.
func CompareWaits(a, b Wait) int {
	switch {
	case a.Subject == SubjectTask && b.Subject == SubjectTask:
		return cmp.Or(len(a.Target)-len(b.Target), cmp.Compare(a.Target, b.Target))
	case a.Subject == SubjectTask:
		return 1
	case b.Subject == SubjectTask:
		return -1
	}
	return 0
}
