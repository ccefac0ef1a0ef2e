package repo

import (
	"context"
	"os"
	"strings"

	"tmux-ide/observe/git"
	"tmux-ide/schema/progress"
)

// submission is what an agent has handed in.
type submission struct {
	head       string
	unfinished error // what it has left undone
	bereft     bool  // the worktree is not the one that it worked in, so only its commits are left
}

func (l Landing) submission(ctx context.Context, root git.Runner) (s submission, err error) {
	var status git.Status
	if l.Intact(l.Source, l.Top(l.Source)) {
		if status, err = uncommitted(ctx, root.In(l.Top(l.Source))); err != nil {
			return s, err
		}
	}
	here, movedOn := status.Head != "", strings.HasPrefix(status.Branch, BranchPrefix) && status.Branch != l.Branch
	s.head = status.Head
	if l.Branch != "" && status.Branch != l.Branch {
		var checkout string
		s.head, checkout, err = root.Tip(ctx, l.Branch)
		if err != nil {
			return s, err
		}
		if l.belongsToOtherProject(checkout) {
			return submission{}, errGone
		}
		if s.head != "" && here && !movedOn && root.Contains(ctx, status.Head, s.head) {
			s.head = status.Head // it has gone on from there, off the branch
		}
		cut, err := os.Stat(l.kept("bases", l.Branch)) // a branch from another machine has none
		s.bereft = err == nil && (!here || cut.ModTime().UnixNano() < l.standing(l.Source).Made)
	}
	switch {
	case s.head == "":
		return s, errGone
	case movedOn && l.Branch == "":
		s.unfinished = fault("your worktree was on the branch of another task, " + status.Branch + ", so nothing was taken from it")
	case !here || movedOn:
	case git.Find(l.Top(l.Source)).MidRebase():
		s.unfinished = fault("your worktree is in the middle of a rebase; tmux-ide rebase goes on with it")
	case len(status.Changes) > 0:
		s.unfinished = fault("your worktree has uncommitted changes: " + progress.Some(status.Paths()) + ". Commit them with tmux-ide commit, or undo them")
	case s.head != status.Head && !s.bereft && !root.Contains(ctx, "refs/heads/"+l.Target, status.Head):
		s.unfinished = fault("your worktree had left the branch " + l.Branch + ", at commit " + status.Head[:12] + ". Bring your work onto that branch")
	}
	return s, nil
}
