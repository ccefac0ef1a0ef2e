package git

import (
	"context"
	"strings"
	"time"
)

// Tip returns a branch's commit, which is empty if there is no such branch, and the folder
// in which it is checked out, if any.
func (r Runner) Tip(ctx context.Context, branch string) (commit, checkout string, err error) {
	if repo, top := FindTop(r.Dir); repo.read("HEAD") == "ref: refs/heads/"+branch {
		if commit = repo.head(); commit != "" {
			return commit, top, nil
		}
	}
	out, err := r.Run(ctx, "for-each-ref", "--format=%(refname) %(objectname) %(worktreepath)", "refs/heads/"+branch)
	for line := range strings.SplitSeq(out, "\n") {
		if rest, ok := strings.CutPrefix(line, "refs/heads/"+branch+" "); ok {
			commit, checkout, _ = strings.Cut(rest, " ")
		}
	}
	return commit, checkout, err
}

// Head is the commit that is checked out.
func (r Runner) Head(ctx context.Context) (string, error) {
	if commit := Find(r.Dir).head(); commit != "" {
		return commit, nil
	}
	return r.Run(ctx, "rev-parse", "--verify", "HEAD")
}

// head spares us starting git. It is empty unless the commit is in a ref's own file.
func (r Repo) head() string {
	text := r.read("HEAD")
	if ref, ok := strings.CutPrefix(text, "ref: "); ok {
		text = Repo(r.Common()).read(ref)
	}
	if len(text) < 40 || strings.Trim(text, "0123456789abcdef") != "" {
		return ""
	}
	return text
}

// Contains reports whether commit is part of the history of rev.
func (r Runner) Contains(ctx context.Context, rev, commit string) bool {
	_, err := r.Run(ctx, "merge-base", "--is-ancestor", commit, rev)
	return err == nil
}

// Trunk asks a remote for its default branch. It is empty if the remote does not say.
func (r Runner) Trunk(ctx context.Context, remote string) (string, error) {
	r.Timeout = time.Minute
	out, err := r.Run(ctx, "ls-remote", "--symref", "--", remote, "HEAD")
	ref, _, _ := strings.Cut(out, "\t")
	if branch, ok := strings.CutPrefix(ref, "ref: refs/heads/"); ok {
		return branch, nil
	}
	return "", err
}
