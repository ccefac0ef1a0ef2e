package repo

import (
	"context"
	"strings"

	"tmux-ide/observe/git"
)

// usesLFS reports whether Git LFS is configured here, and tracks any path in rev.
func usesLFS(ctx context.Context, g git.Runner, rev string) bool {
	if _, err := g.Run(ctx, "config", "--get-regexp", `^filter\.lfs\.`); err != nil {
		return false
	}
	_, err := g.Run(ctx, "grep", "--quiet", "--fixed-strings", "filter=lfs", rev, "--", ":(top,glob)**/.gitattributes")
	return err == nil
}

// uploadLFS does the work of LFS's pre-push hook, which a push with --no-verify skips.
func uploadLFS(ctx context.Context, g git.Runner, remote, rev string) error {
	if !usesLFS(ctx, g, rev) {
		return nil
	}
	return overNetwork(ctx, g, []string{"lfs", "push", "--", remote, rev})
}

// downloadLFS fetches the LFS objects of ref from remote. The smudge filter would ask the default
// remote, and only for the versions that are checked out.
func downloadLFS(ctx context.Context, g git.Runner, remote, ref string) error {
	if !usesLFS(ctx, g, ref) {
		return nil
	}
	commits, err := g.Run(ctx, "rev-list", "--max-count=200", ref, "--not", "--exclude="+ref, "--all", "--")
	if err != nil {
		return err
	}
	fetch := []string{"lfs", "fetch", "--", remote, ref}
	if overNetwork(ctx, g, append(fetch, strings.Fields(commits)...)) == nil {
		return nil
	}
	// The remote may lack an object of an earlier commit, without which ref can still be checked out.
	return overNetwork(ctx, g, fetch)
}
