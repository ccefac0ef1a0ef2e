package plan

import (
	"cmp"
	"slices"

	"tmux-ide/observe"
	"tmux-ide/reconcile/fleet"
	"tmux-ide/reconcile/prompt"
	"tmux-ide/reconcile/repo"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// This file is a worker's part in a fleet. Its board is the tasks that it has been sent, and
// each ChangeTask goes to the controller.

// DropTask forgets a task that the worker has done with.
type DropTask struct {
	Step
	Task *schema.Task
}

func (p *planner) planWorker() {
	p.Holding = map[string]fleet.Holding{}
	for _, t := range p.Board.Tasks {
		holding := fleet.Holding{Stage: fleet.StageOf(t)}
		switch _, held := p.Board.Held[t.ID]; {
		case held:
			p.wait(Wait{Subject: SubjectTask, Target: t.ID, Reason: p.Board.Held[t.ID].Reason})
		case t.Status == schema.InProgress:
			p.supervise(t)
		case t.LastAttempt().Git.Branch == "" || p.Config.Fleet == nil:
		case t.Status == schema.Done:
			p.clear(t)
		default:
			p.handIn(t, &holding)
		}
		p.Holding[t.ID] = holding
	}
	if p.Config.Fleet != nil {
		p.reportLink()
	}
	p.removeWorktrees()
	p.planMessages()
}

// fetched reports whether the commit that a task's branch starts from is here.
func (p *planner) fetched(t *schema.Task) bool {
	work := t.LastAttempt().Git
	if p.Fleet.Worker == "" || work.Branch == "" || p.Config.Fleet == nil {
		return true
	}
	fetch := repo.Transfer{Root: p.Root, Remote: p.Config.Fleet.Remote, Fetches: true, From: work.Base, To: work.Base}
	return p.transfer(t, Step{KindFetch, t.ID, "the commit that it starts from is fetched"}, fetch)
}

func (p *planner) handIn(t *schema.Task, holding *fleet.Holding) {
	attempt := t.LastAttempt()
	work := repo.Handing{
		Landing: repo.Landing{Worktree: p.worktree(attempt.Git.Worktree, attempt.Git.Base), Task: t.ID, Source: attempt.Git.Worktree, Branch: attempt.Git.Branch},
		Remote:  p.Config.Fleet.Remote, To: fleet.WorkBranch(attempt),
	}
	wait := Wait{Subject: SubjectTask, Target: t.ID, Reason: "its work cannot be pushed to " + work.Remote}
	if result, done := p.insist(StartJob{Step{KindPush, t.ID, "its work is pushed as " + work.To}, "hand in " + AttemptKey(t), work}, wait, maxRetryDelay); done {
		holding.Pushed, holding.Fault = result.Failure == "", result.Failure
	}
}

func (p *planner) clear(t *schema.Task) {
	git := t.LastAttempt().Git
	work := repo.Clearing{Worktree: p.worktree(git.Worktree, git.Base), Remote: p.Config.Fleet.Remote, Branch: git.Branch}
	for _, attempt := range t.Attempts {
		work.Pushed = append(work.Pushed, fleet.WorkBranch(attempt))
	}
	if a := p.agentAt(t.LastAttempt()); a != nil {
		a.tidying = t.ID
	}
	if _, done := p.await(StartJob{Step{KindRemoveBranch, t.ID, "it has landed, so its branches go"}, "clear " + AttemptKey(t), work}, SubjectTask); done {
		p.keep(DropTask{upkeep(t.ID), t})
	}
}

// planNotices lists this machine's agents for the fleet.
func (p *planner) planNotices() {
	if p.Config.Fleet == nil {
		return
	}
	for _, a := range p.agents {
		seen := a.pane.Agent
		notice := fleet.Agent{
			ID: a.ID, Name: a.Name, Incarnation: a.Incarnation, State: seen.State, Since: a.delivery.Since, Evidence: seen.Evidence, Draft: seen.Draft,
			Worktree: a.pane.Run.Worktree, Conversation: seen.Conversation.ID, Pane: schema.Pane{Agent: a.pane.Identity.Agent, Role: a.pane.Identity.Role},
		}
		if t := p.Board.ByID[cmp.Or(a.task, a.submitted)]; t != nil {
			notice.Work = prompt.Notice(t.ID + ": " + t.Title)
		} else {
			notice.Work = a.duty
		}
		switch l := a.leaf; {
		case a.leaving():
			notice.Unfit = "is being closed"
		case !p.takesTasks(l) && l.Role != schema.RoleResearcher:
			notice.Unfit = "takes no tasks"
		case a.isExec() && !p.approved(l) || p.Session.Paused:
			notice.Unfit = "is held up on its own machine"
		case seen.State == observe.Idle:
			notice.Unfit = a.deaf()
			if a.tidying != "" {
				notice.Unfit = a.busy()
			}
		}
		if l := a.leaf; l != nil {
			notice.Pane.Specialty, notice.Pane.Skill, notice.Pane.Task, notice.Pane.Scope = l.Specialty, l.Skill, l.Task, l.Scope
		}
		p.Notices = append(p.Notices, notice)
	}
}

// Awaiting is a worker's board with the tasks held whose results are on their way.
func Awaiting(board *schema.Board, petitions []fleet.Petition) *schema.Board {
	with := *board
	with.Held = map[string]schema.Hold{}
	for _, petition := range petitions {
		if op := petition.Request.Task; op != nil && slices.Contains(EndingOps, op.Kind) && board.ByID[op.ID] != nil && op.Attempt == board.ByID[op.ID].LastAttempt().Number {
			with.Held[op.ID] = schema.Hold{Kind: "reported", Reason: "its result is kept here until the controller has it", Agent: holder(board.ByID[op.ID])}
		}
	}
	return &with
}

// EndingOps are those that end an attempt.
var EndingOps = []store.OpKind{store.OpDone, store.OpFail, store.OpRelease, store.OpAbort}
