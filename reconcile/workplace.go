package reconcile

import (
	"cmp"
	"context"
	"strings"

	"tmux-ide/reconcile/repo"
	"tmux-ide/reconcile/spool"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// Workplace is where someone commits or rebases, and what follows from who they are.
type Workplace struct {
	Root     string
	Worktree string // empty in the project's own checkout
	Caller   schema.AgentRef
	Board    *schema.Board
	Config   *schema.Config // may be nil
	Env      []string       // set by the loop, and nil in the caller's own process
}

// task is the one that the caller is working on, or the zero Task.
func (w Workplace) task() *schema.Task {
	for _, t := range w.Board.Tasks {
		attempt := t.LastAttempt()
		mine := w.Caller.Incarnation != "" && attempt.Agent.Incarnation == w.Caller.Incarnation || w.Worktree != "" && attempt.Git.Worktree == w.Worktree ||
			w.Caller.Name != "" && attempt.Agent.Incarnation == "" && t.Assignee == w.Caller.Name
		if mine && t.Status == schema.InProgress {
			return t
		}
	}
	return &schema.Task{}
}

// Serve commits or rebases.
func (w Workplace) Serve(ctx context.Context, request spool.Request) (reply spool.Reply, err error) {
	if request.Commit != nil {
		reply.Committed, err = w.commit(ctx, *request.Commit)
	} else {
		reply.Said, err = w.rebase(ctx)
	}
	return reply, gitFailure(err)
}

func (w Workplace) commit(ctx context.Context, c repo.Commit) (done repo.Committed, err error) {
	task := w.task()
	c.Background = w.Env != nil
	pane := w.Config.PaneOf(task.Assignee, w.Caller.Name, w.Caller.ID)
	c.Root, c.Scope, c.Task = w.Root, pane.Scope, cmp.Or(c.Task, task.ID)
	if pane.Agent == "" { // the agent was removed from ide.yml
		c.Scope = task.LastAttempt().Scope
	}
	if w.Worktree == "" {
		// A pane that ide.yml does not have was spawned, or has been given another title.
		c.Shared = w.Caller.Incarnation != "" && pane.Agent != schema.AgentNone
		return c.Make(ctx, w.Env)
	}
	project, _ := repo.Locate(w.Root) // outside a repository, no worktree is intact
	c.Top = project.Top(w.Worktree)
	c.Dir, err = store.RealPath(c.Dir)
	if err != nil || !strings.HasPrefix(c.Dir+"/", c.Top+"/") || !project.Intact(w.Worktree, c.Top) {
		return done, schema.Failf(schema.CodeUsage, "commit from within your own worktree, %s", project.Top(w.Worktree))
	}
	c.Root = project.Dir(w.Worktree)
	return c.Make(ctx, w.Env)
}

func (w Workplace) rebase(ctx context.Context) (string, error) {
	project, _ := repo.Locate(w.Root) // as in commit
	if w.Worktree == "" || !project.Intact(w.Worktree, project.Top(w.Worktree)) {
		return "", schema.Failf(schema.CodeUsage, "rebase is for an agent's worktree; anywhere else, use git")
	}
	target := w.task().LastAttempt().Git.Base
	if target == "" {
		target = (&repo.Observer{Root: w.Root}).Look(ctx, w.Board.Mission, false).Target
	}
	return repo.Rebase(ctx, project, w.Worktree, target, w.Env)
}

func gitFailure(err error) error {
	if err != nil && schema.AsFailure(err).Code == schema.CodeInternal {
		return schema.Failf(schema.CodeGit, "%v", err)
	}
	return err
}
