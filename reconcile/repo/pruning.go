package repo

import (
	"context"
	"os"
	"strings"

	"tmux-ide/observe/git"
	"tmux-ide/reconcile/job"
)

// Pruning is the job that removes a finished task's branches, as far as they have landed.
// Its output names those that it keeps.
type Pruning struct {
	Worktree
	Task     string
	Branches []string
}

// Run implements job.Work.
func (p Pruning) Run(ctx context.Context, env []string) job.Result {
	return p.in(ctx, p.Name, env, func(g git.Runner, result *job.Result) error {
		record, root := p.readRecord(p.Task), g.In(p.Root)
		landed := record.Candidate != "" && root.Contains(ctx, "refs/heads/"+p.Target, record.Candidate)
		if landed && p.Intact(p.Name, g.Dir) {
			if status, err := uncommitted(ctx, g); err == nil && status.Head == record.Head && len(status.Changes) == 0 {
				moved, err := p.switchTo(ctx, g, status.Head, record.Candidate, "--detach", record.Candidate)
				result.Output = strings.Join(moved, " ")
				if err != nil {
					return err
				}
			}
		}
		for _, branch := range p.Branches {
			switch head, checkout, err := root.Tip(ctx, branch); {
			case err != nil:
				return err
			case head == "":
			case (checkout == "" || holds(p.Top(""), checkout) && !exists(checkout, ".git")) && (landed && (head == record.Head || root.Contains(ctx, record.Head, head)) || root.Contains(ctx, "refs/heads/"+p.Target, head)):
				if _, err := root.Run(ctx, "update-ref", "-d", "refs/heads/"+branch, head); err != nil {
					return err
				}
				_ = os.Remove(p.kept("bases", branch)) // one that was made by hand has none
			default:
				result.Output = strings.TrimSpace(result.Output + " " + branch)
			}
		}
		if err := os.Remove(p.recordPath(p.Task)); !os.IsNotExist(err) {
			return err
		}
		return nil
	})
}
