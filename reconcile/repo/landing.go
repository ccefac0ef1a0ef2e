package repo

import (
	"cmp"
	"context"
	"errors"

	"tmux-ide/observe/git"
	"tmux-ide/reconcile/job"
	"tmux-ide/schema"
)

// Landing is the job that takes a task's work onto the Target: it is rebased and passes the
// gate in the queue's Worktree, and the branch is fast-forwarded to exactly what passed.
type Landing struct {
	Worktree
	Task   string
	Source string // the agent's worktree
	Branch string // empty if the agent claimed the task by hand
	Scope  schema.Scope
	Gate   job.Shell // none if it has no Command
}

// errMoved means that someone has committed to the Target during the landing.
var errMoved = errors.New("the branch keeps moving")

// Run implements job.Work.
func (l Landing) Run(ctx context.Context, env []string) job.Result {
	return l.in(ctx, Queue, env, func(g git.Runner, result *job.Result) (err error) {
		for range 3 {
			if result.Commit, err = l.land(ctx, g); !errors.Is(err, errMoved) {
				break
			}
		}
		return err
	})
}

// land returns the commit that the Target has moved to, or none if there was nothing to land.
func (l Landing) land(ctx context.Context, g git.Runner) (string, error) {
	root, r := g.In(l.Root), l.readRecord(l.Task)
	work, err := l.submission(ctx, root)
	if len(r.Files) > 0 && (r.Head == work.head || errors.Is(err, errGone)) && root.Contains(ctx, "refs/heads/"+l.Target, r.Candidate) {
		return r.Candidate, l.finishAdvance(ctx, root, r)
	}
	if err = cmp.Or(err, work.unfinished); err != nil {
		return "", err
	}
	tip, checkout, err := l.tip(ctx, root)
	if err != nil {
		return "", err
	}
	// While it waits, it is not gated again for each task that passes it.
	if r.Head == work.head && r.Blocked && checkout != "" {
		if err := l.overlap(ctx, root.In(checkout), r.Files); err != nil {
			return "", err
		}
	}
	if r.Head != work.head || r.Tip != tip || r.Gate != l.Gate.Command {
		r = record{Head: work.head, Tip: tip, Gate: l.Gate.Command}
		if r.Candidate, r.Files, err = l.candidate(ctx, g, work.head, tip); err != nil {
			return "", err
		}
	}
	if len(r.Files) == 0 && work.bereft {
		return "", errGone
	}
	r.Blocked = false
	if err := l.write(r); err != nil || len(r.Files) == 0 {
		return "", err
	}
	return r.Candidate, l.advance(ctx, root, r)
}
