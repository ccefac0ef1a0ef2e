package approval

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"tmux-ide/observe/git"
)

// commitTimes tells the commits that were made from a file from those that git may have written it from.
type commitTimes struct {
	runner     git.Runner
	repo       git.Repo
	readReflog func() []git.ReflogEntry // calls git at most once
}

func newCommitTimes(ctx context.Context, runner git.Runner, repo git.Repo) commitTimes {
	return commitTimes{runner: runner, repo: repo, readReflog: sync.OnceValue(func() []git.ReflogEntry {
		entries, _ := runner.ReadReflog(ctx) // without a reflog, the times decide alone
		return entries
	})}
}

// mayHaveWritten reports whether a file that was last written at modified may have come from commit.
func (c commitTimes) mayHaveWritten(commit string, modified time.Time) bool {
	hasAction := func(matches func(string) bool) bool {
		return slices.ContainsFunc(c.readReflog(), func(e git.ReflogEntry) bool { return e.Commit == commit && matches(e.Action) })
	}
	switch storedAt := c.repo.StoredAt(commit); {
	case storedAt.Before(modified):
		return true
	case storedAt.Equal(modified): // within one tick of the file system's clock
		return !hasAction(isPlainCommit)
	}
	// git am writes the files from a patch, and then commits them.
	return hasAction(func(action string) bool { return action == "am" })
}

// isHeadCommittedFrom reports whether the last move of HEAD was a git commit, after the file was written at modified.
func (c commitTimes) isHeadCommittedFrom(modified time.Time) bool {
	reflog := c.readReflog()
	return len(reflog) > 0 && isPlainCommit(reflog[0].Action) && !c.repo.StoredAt(reflog[0].Commit).Before(modified)
}

func isPlainCommit(action string) bool {
	return strings.HasPrefix(action, "commit") && action != "commit (merge)"
}
