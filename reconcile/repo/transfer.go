package repo

import (
	"cmp"
	"context"
	"time"

	"tmux-ide/observe/git"
	"tmux-ide/reconcile/job"
)

// These jobs carry a task's branch between the machines of a fleet, through a remote. They
// write only to branches of ours there.

// NetworkTimeout bounds each git command that talks to a fleet's remote, and a Publication.
const NetworkTimeout = 5 * time.Minute

// Transfer is the job that pushes or fetches the branch From as the branch To.
type Transfer struct {
	Root, Remote string
	Fetches      bool
	From, To     string
}

// Run implements job.Work.
func (t Transfer) Run(ctx context.Context, env []string) job.Result {
	began := time.Now()
	if err := t.transfer(ctx, git.Runner{Dir: t.Root, Env: env}); err != nil {
		return job.Result{Failure: err.Error(), Transient: true, Took: time.Since(began)}
	}
	return job.Result{}
}

func (t Transfer) transfer(ctx context.Context, g git.Runner) error {
	from, to := "refs/heads/"+t.From, "refs/heads/"+t.To
	refspec := "+" + from + ":" + to
	if !t.Fetches {
		if err := uploadLFS(ctx, g, t.Remote, from); err != nil {
			return err
		}
		return overNetwork(ctx, g, push(t.Remote, refspec))
	}
	fetch := []string{
		"fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--no-recurse-submodules", "--refmap=",
		"--", t.Remote, refspec,
	}
	if err := overNetwork(ctx, g, fetch); err != nil {
		return err
	}
	return downloadLFS(ctx, g, t.Remote, to)
}

// push runs no hook: the gate is where this work is judged. Call uploadLFS first.
func push(remote string, refspecs ...string) []string {
	args := []string{"push", "--quiet", "--no-verify", "--no-follow-tags", "--recurse-submodules=no", "--", remote}
	return append(args, refspecs...)
}

func overNetwork(ctx context.Context, g git.Runner, args []string) error {
	g.Lock, g.Timeout = nil, NetworkTimeout // without the lock, it is interrupted at once
	_, err := g.Run(ctx, args...)
	return err
}

// Handing is a worker's job that pushes finished work as the branch To. Its failure is
// the agent's fault unless it is transient.
type Handing struct {
	Landing
	Remote, To string
}

// Run implements job.Work.
func (h Handing) Run(ctx context.Context, env []string) job.Result {
	return h.in(ctx, h.Source, env, func(g git.Runner, _ *job.Result) error {
		work, err := h.submission(ctx, g.In(h.Root))
		if err = cmp.Or(err, work.unfinished); err != nil {
			return err
		}
		if err := retainSubmodules(ctx, g, findRepository(h.Root)); err != nil {
			return err
		}
		if err := uploadLFS(ctx, g.In(h.Root), h.Remote, work.head); err != nil {
			return err
		}
		return overNetwork(ctx, g.In(h.Root), push(h.Remote, "+"+work.head+":refs/heads/"+h.To))
	})
}

// Clearing is a worker's job that removes the branches of work that has landed, here and on
// the remote. Its Target is the branch that the work started from.
type Clearing struct {
	Worktree
	Remote, Branch string
	Pushed         []string // the last is what has landed
}

// Run implements job.Work.
func (c Clearing) Run(ctx context.Context, env []string) job.Result {
	return c.in(ctx, c.Name, env, func(g git.Runner, _ *job.Result) error {
		root := g.In(c.Root)
		status, err := uncommitted(ctx, g)
		landed, _ := root.Run(ctx, "rev-parse", "--quiet", "--verify", "refs/remotes/"+c.Remote+"/"+c.Pushed[len(c.Pushed)-1]) // without it, the branch is kept
		if err == nil && status.Branch == c.Branch && status.Head == landed && len(status.Changes) == 0 {
			base, _, err := root.Tip(ctx, c.Target)
			if err != nil {
				return err
			}
			if _, err := c.switchTo(ctx, g, status.Head, base, "--detach", base); err != nil {
				return err
			}
			_, _ = root.Run(ctx, "branch", "--delete", "--force", "--", c.Branch, c.Target) // what is left does no harm
		}
		refspecs := []string{":refs/heads/" + c.Target}
		for _, branch := range c.Pushed {
			refspecs = append(refspecs, ":refs/heads/"+branch)
		}
		return overNetwork(ctx, root, push(c.Remote, refspecs...))
	})
}
