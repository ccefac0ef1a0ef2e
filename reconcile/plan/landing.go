package plan

import (
	"cmp"
	"slices"
	"time"

	"tmux-ide/reconcile/job"
	"tmux-ide/reconcile/repo"
	"tmux-ide/schema"
	"tmux-ide/schema/redact"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// handedIn reports whether a task's work lies in a worktree, waiting for approval or to land.
func handedIn(t *schema.Task) bool {
	return t.Status == schema.Review && t.WaitingFor != schema.GateHuman && t.LastAttempt().Git.Worktree != ""
}

// landingRetry is how often a landing that the user's own changes hold up looks at them again.
const landingRetry = 2 * time.Second

// planLandings runs the merge queue: one task at a time, in the order in which they were
// handed in. One that has to wait for the user steps aside.
func (p *planner) planLandings() {
	var starts []StartJob
	var tasks []*schema.Task
	for _, t := range slices.SortedStableFunc(slices.Values(p.handed), func(a, b *schema.Task) int { return a.LastAttempt().Closed().Compare(b.LastAttempt().Closed()) }) {
		if t.WaitingFor == schema.GateLanding && p.arrived(t) && p.mayLand(t) {
			starts, tasks = append(starts, p.landing(t)), append(tasks, t)
		}
	}
	turn := slices.IndexFunc(starts, func(s StartJob) bool { known, started := p.Jobs[s.Job]; return started && !known.Done })
	for i, t := range tasks {
		known, started := p.Jobs[starts[i].Job]
		switch wait := (Wait{Subject: SubjectTask, Target: t.ID, Reason: "it cannot land yet"}); {
		case known.Done && !known.Transient:
			p.Wanted = append(p.Wanted, starts[i].Job)
			p.landed(t, known.Result)
		case turn == i || turn < 0 && (!started || p.dueAgain(known, landingRetry)):
			turn = i
			p.insist(starts[i], wait, landingRetry)
		case started:
			p.stuck(starts[i], wait)
		default:
			wait.Reason = "it is in the merge queue, behind task " + tasks[turn].ID
			p.wait(wait)
		}
	}
}

func gateDigest(command string) string { return state.Digest("gate", command) }

func (p *planner) mayLand(t *schema.Task) bool {
	wait := Wait{Subject: SubjectTask, Target: t.ID}
	switch gate := p.Config.Orchestrator.Gate; {
	case p.Config.Orchestrator.DryRun:
		wait.Reason = "it would land, but orchestrator.dry_run is on"
		p.wait(wait)
	case p.Approvals.GateChange != "" && p.Approvals.Undecided:
		wait.Reason, wait.Brief = "ide.yml was saved a moment ago", true
		p.wait(wait)
	case p.Approvals.GateChange != "":
		wait.Reason, wait.Remedy = "it cannot land: "+p.Approvals.GateChange, "if that is right, run tmux-ide reconcile"
		p.needsPerson("gate "+gateDigest(gate), wait)
	default:
		return p.mayUseGit(wait)
	}
	return false
}

func (p *planner) landing(t *schema.Task) StartJob {
	attempt, o := t.LastAttempt(), p.Config.Orchestrator
	work := repo.Landing{
		Worktree: p.worktree(repo.Queue, attempt.Git.Base), Task: t.ID, Source: p.worktreeOf(attempt), Branch: attempt.Git.Branch,
		Scope: p.mergeScope(attempt), Gate: job.Shell{Command: o.Gate, Env: taskEnv(p.Board, t), Timeout: o.CheckTimeout.Duration()},
	}
	reason := "its work is rebased"
	if o.Gate != "" {
		reason += " and must pass " + redact.Command(o.Gate)
	}
	return StartJob{Step{KindLand, t.ID, reason + ", then " + work.Target + " is fast-forwarded"}, "land " + AttemptKey(t) + " " + gateDigest(o.Gate), work}
}

func (p *planner) landed(t *schema.Task, result job.Result) {
	target := cmp.Or(t.LastAttempt().Git.Base, p.Repo.Target)
	op := store.Op{Kind: store.OpLand, ID: t.ID, Attempt: t.LastAttempt().Number, Git: schema.GitWork{Base: target, Commit: result.Commit}}
	switch {
	case result.Gone:
		p.act(ChangeTask{Step{KindRelease, t.ID, result.Failure}, store.Op{Kind: store.OpRelease, ID: t.ID}})
	case result.Failure != "":
		op.Kind, op.Reason = store.OpReturn, "the merge queue sent it back: "+result.Failure
		p.act(ChangeTask{Step{KindRetry, t.ID, op.Reason}, op})
	case result.Commit == "":
		p.act(ChangeTask{Step{KindUpdateTask, t.ID, "it is done, with nothing to land"}, op})
	default:
		p.act(ChangeTask{Step{KindUpdateTask, t.ID, "it is done: it has landed on " + target}, op})
	}
}
