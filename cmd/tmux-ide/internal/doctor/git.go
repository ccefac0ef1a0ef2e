package doctor

import (
	"cmp"
	"context"
	"os/exec"
	"strings"

	"tmux-ide/observe/git"
	"tmux-ide/reconcile/repo"
	"tmux-ide/schema"
)

func (s *subject) checkGit(ctx context.Context) []Check {
	const install = "install git 2.33 or later"
	settings := s.config.Settings()
	worktrees := settings.Isolation == schema.IsolateWorktree
	needed := worktrees || settings.PullRequest
	version, err := versionOf(ctx, "git", "--version")
	if err != nil {
		return []Check{fail("git", err.Error(), install).needed(needed)}
	}
	if older(version, 2, 33) {
		return []Check{fail("git", version+" is too old for worktrees and tmux-ide commit", install).needed(needed)}
	}
	g := git.Runner{Dir: s.Root}
	checks := []Check{pass("git", version).needed(needed), checkIdentity(ctx, g).needed(worktrees)}
	if worktrees {
		checks = append(checks, s.checkWorktrees(ctx))
	}
	if worktrees && settings.Push != "" || settings.PullRequest {
		checks = append(checks, checkRemote(ctx, g, cmp.Or(settings.Push, "origin")))
	}
	if settings.PullRequest {
		checks = append(checks, checkGh())
	}
	return checks
}

func checkIdentity(ctx context.Context, g git.Runner) Check {
	const label = "git identity"
	var who string
	for _, role := range []string{"GIT_COMMITTER_IDENT", "GIT_AUTHOR_IDENT"} {
		ident, err := g.Run(ctx, "var", role)
		if err != nil {
			return fail(label, "git does not know who you are, so it cannot commit", "run git config --global user.name NAME, and the same for user.email")
		}
		who = ident[:strings.LastIndex(ident, ">")+1]
	}
	return pass(label, who)
}

func (s *subject) checkWorktrees(ctx context.Context) Check {
	observer := repo.Observer{Root: s.Root}
	state := observer.Look(ctx, s.board.Mission, s.running() == nil)
	if state.Trouble != "" {
		return fail("worktrees", state.Trouble, state.Remedy+", or set orchestrator.isolation: shared")
	}
	return pass("worktrees", "work lands on "+state.Target)
}

// checkRemote does not give its address, which may hold a token.
func checkRemote(ctx context.Context, g git.Runner, remote string) Check {
	if _, err := g.Run(ctx, "remote", "get-url", "--", remote); err != nil {
		return fail("git remote", "there is no remote "+remote+" to push to", "run git remote add "+remote+" ADDRESS")
	}
	return pass("git remote", remote)
}

func checkGh() Check {
	path, err := exec.LookPath("gh")
	if err != nil {
		return fail("gh", "not on PATH, and pull_request needs it", "install the GitHub CLI, and run gh auth login")
	}
	return pass("gh", path)
}
