package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tmux-ide/observe"
	"tmux-ide/observe/journal"
	"tmux-ide/reconcile/repo"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// branchFor is where an agent's attempt at a task is to be made. It goes on with its own
// last one. Any other gets a new branch, as an earlier one may be checked out elsewhere.
func (p *planner) branchFor(t *schema.Task, a *agent) schema.GitWork {
	work := schema.GitWork{Worktree: a.pane.Run.Worktree, Base: p.Repo.Target}
	last, worked := t.LastWork()
	if !worked {
		last = t.LastAttempt()
	}
	switch n := t.LastAttempt().Number; {
	case work.Worktree == "":
		return schema.GitWork{}
	case p.agentAt(last) == a && last.Git.Branch != "" && last.Git.Commit == "" && p.ownsBranch(t, last):
		work.Branch = last.Git.Branch
	case n == 0 || t.Status == schema.InProgress && n == 1:
		work.Branch = p.nameBranch(t.ID, a)
	default:
		work.Branch = p.nameBranch(t.ID+"-"+strconv.Itoa(n+1), a)
	}
	return work
}

// nameBranch qualifies the branch of a worker's agent by this controller: it passes through a
// remote, which other clones use with the same task ids.
func (p *planner) nameBranch(name string, a *agent) string {
	if p.away(a.AgentRef) {
		return repo.QualifyBranch(name, p.Host, p.Root, p.Fleet.Term.ID)
	}
	return p.Repo.Branch(name)
}

// ownsBranch reports whether the branch of attempt was made for this checkout. A task that came
// through git can have attempts from another checkout of the repository.
func (p *planner) ownsBranch(t *schema.Task, attempt schema.Attempt) bool {
	work := attempt.Git
	return p.away(attempt.Agent) || strings.HasPrefix(work.Branch, p.Repo.Branch(t.ID)) ||
		p.Repo.Worktrees[work.Worktree].Branch == work.Branch
}

// sentBackTo is the agent in whose worktree lies work that a reviewer or the queue has refused.
func (p *planner) sentBackTo(t *schema.Task) *agent {
	last, ok := t.LastWork()
	if !ok || last.Outcome != schema.OutcomeReturned && !last.Ruling.Rejected() {
		return nil
	}
	if a := p.agentAt(last); a != nil && !a.leaving() && a.pane.Agent.State != observe.Dead && cmp.Or(t.Assignee, a.Name) == a.Name {
		return a
	}
	return nil
}

// checkedOut reports whether the worktree of a task that has been claimed is on its branch.
func (p *planner) checkedOut(t *schema.Task) bool {
	attempt := t.LastAttempt()
	work := attempt.Git
	if work.Branch == "" {
		return true
	}
	if !p.mayUseGit(Wait{Subject: SubjectTask, Target: t.ID}) {
		return false
	}
	checkout := repo.Checkout{Worktree: p.worktree(work.Worktree, work.Base), Branch: work.Branch}
	checkout.Continues = slices.ContainsFunc(t.Attempts, func(a schema.Attempt) bool { return a.Number < attempt.Number && a.Git.Branch == work.Branch })
	if n := len(t.Attempts); n > 1 {
		before := t.Attempts[n-2].Git
		checkout.Adopts = before.Worktree == work.Worktree && before.Branch == "" && before.Commit == ""
	}
	reason := fmt.Sprintf("%s is cut from %s, in %s/%s", work.Branch, work.Base, store.WorktreesDir, work.Worktree)
	if checkout.Continues {
		reason = fmt.Sprintf("it goes on with %s, in %s/%s", work.Branch, store.WorktreesDir, work.Worktree)
	}
	result, done := p.attempt(StartJob{Step{KindBranch, t.ID, reason}, "branch " + AttemptKey(t), checkout}, SubjectTask)
	switch key := "kept " + AttemptKey(t); {
	case !done:
	case result.Failure != "":
		op := store.Op{Kind: store.OpAbort, ID: t.ID, Attempt: attempt.Number, Reason: "its branch could not be checked out: " + result.Failure}
		p.act(ChangeTask{Step{KindRelease, t.ID, op.Reason}, op})
	case result.Output != "" && p.mark(key) == "":
		text := fmt.Sprintf("Work that was left in %s's worktree is kept on %s", t.Assignee, result.Output)
		p.First = append(p.First, Note{Step: upkeep(t.ID), Marks: marks(key, "1"), Event: journal.Event{Type: journal.Kept, Agent: t.Assignee, Message: text}})
	}
	return done && result.Failure == ""
}
