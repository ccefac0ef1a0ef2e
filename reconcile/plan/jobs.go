package plan

import (
	"time"

	"tmux-ide/reconcile/job"
	"tmux-ide/reconcile/repo"
)

// await returns a job's result once it has one, and otherwise sees that it is running.
func (p *planner) await(start StartJob, subject Subject) (job.Result, bool) {
	p.Wanted = append(p.Wanted, start.Job)
	known, started := p.Jobs[start.Job]
	switch {
	case known.Done:
	case started:
		p.wait(Wait{Subject: subject, Target: start.Target, Reason: string(start.Kind) + " is under way: " + start.Reason})
	case p.Passing:
		p.wait(Wait{Subject: subject, Target: start.Target, Reason: "the loop is to " + string(start.Kind) + ": " + start.Reason})
	default:
		p.act(start)
	}
	return known.Result, known.Done
}

// attempt is await for a job that is given a few tries, as it may meet someone else's git.
func (p *planner) attempt(start StartJob, subject Subject) (job.Result, bool) {
	const retries = 2
	known := p.Jobs[start.Job]
	if !known.Transient || known.Tries >= retries {
		return p.await(start, subject)
	}
	return p.insist(start, Wait{Subject: subject, Target: start.Target, Reason: string(start.Kind) + " is tried again"}, time.Second)
}

// insist is await for a job that is run until it succeeds, at least once in each period.
// Between tries, w waits with the last failure.
func (p *planner) insist(start StartJob, w Wait, period time.Duration) (job.Result, bool) {
	known := p.Jobs[start.Job]
	if !known.Transient {
		return p.await(start, w.Subject)
	}
	if p.stuck(start, w); p.dueAgain(known, period) {
		start.Step = upkeep(start.Target)
		p.keep(start)
	}
	return job.Result{}, false
}

func (p *planner) stuck(start StartJob, w Wait) {
	p.Wanted = append(p.Wanted, start.Job)
	known := p.Jobs[start.Job]
	w.Reason += ": " + known.Failure
	// One failure is mostly a race with someone's git, but a timeout is not.
	timedOut := known.Took >= min(p.gitTimeout(), repo.NetworkTimeout)
	if w.Subject == SubjectWorktree || known.Tries < 2 && !timedOut {
		p.wait(w)
	} else {
		p.needsPerson(start.Job, w)
	}
}

// dueAgain also keeps a job that is slow to fail from taking over the machine.
func (p *planner) dueAgain(known job.State, period time.Duration) bool {
	delay := min(backoff(250*time.Millisecond, known.Tries+1), period)
	if known.Tries > 0 {
		delay = max(delay, min(10*known.Took, maxRetryDelay))
	}
	return known.Done && !p.Passing && p.reached(known.Ended.Add(delay))
}
