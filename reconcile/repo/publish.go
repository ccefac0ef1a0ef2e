package repo

import (
	"cmp"
	"context"
	"errors"
	"path"
	"regexp"
	"strconv"
	"strings"

	"tmux-ide/observe/git"
	"tmux-ide/reconcile/job"
	"tmux-ide/schema"
)

// Publication is the job that pushes a branch, never by force, and opens a pull request for
// it if it has a Title. Its output ends with the address of that.
type Publication struct {
	Dir         string
	Remote      string // by FindPushRemote, if empty
	Branch      string
	Base        string // the repository's default branch, if empty
	Title, Body string
}

// publish takes every value from a variable, so that each stays text. A pull request that
// is there already, as after a crash, is the one that was wanted. gh needs OWNER:BRANCH for a
// fork, and does not find the pull request by that name in the base repository itself.
const publish = `
if [ -n "$title" ] && ! command -v gh >/dev/null; then echo "gh is not installed"; exit 1; fi
submodules=$(git config push.recurseSubmodules || { [ "$(git config --bool submodule.recurse)" = true ] && echo on-demand; })
git push --quiet "--recurse-submodules=${submodules:-check}" -- "$remote" "refs/heads/$branch:refs/heads/$branch" || exit
[ -n "$title" ] || exit 0
head=$branch
if [ -n "$owner" ]; then
	base_owner=$(gh repo view --json owner --jq .owner.login) || exit
	[ "$(echo "$base_owner" | tr A-Z a-z)" = "$(echo "$owner" | tr A-Z a-z)" ] || head=$owner:$branch
fi
gh pr create "--head=$head" ${base:+"--base=$base"} "--title=$title" "--body=$body" ||
	gh pr view --json url,state --jq 'select(.state == "OPEN") | .url' -- "$head" 2>/dev/null | grep .`

// hostedURL matches SCHEME://HOST/OWNER/NAME and HOST:OWNER/NAME.
var hostedURL = regexp.MustCompile(`^(?:[\w+]+://[^/]+/|[^/:]+:/?)([^/]+)/[^/]+/?$`)

// findRemoteOwner returns the account that owns the repository to which remote pushes, or "" for a local path.
func findRemoteOwner(ctx context.Context, g git.Runner, remote string) string {
	for _, key := range []string{"pushurl", "url"} {
		url, err := g.Run(ctx, "config", "remote."+remote+"."+key)
		if err != nil {
			continue
		}
		if match := hostedURL.FindStringSubmatch(url); match != nil {
			return match[1]
		}
		break
	}
	return ""
}

// FindPushRemote returns the remote to which git is configured to push branch, or else origin.
func FindPushRemote(ctx context.Context, g git.Runner, branch string) string {
	own, _ := g.Run(ctx, "config", "branch."+branch+".pushRemote") // either may be unset
	fallback, _ := g.Run(ctx, "config", "remote.pushDefault")
	return cmp.Or(own, fallback, "origin")
}

// Run implements job.Work.
func (p Publication) Run(ctx context.Context, env []string) job.Result {
	g := git.Runner{Dir: p.Dir, Env: env}
	if p.Remote == "" {
		p.Remote = FindPushRemote(ctx, g, p.Branch)
	}
	variables := map[string]string{
		"remote": p.Remote, "owner": findRemoteOwner(ctx, g, p.Remote), "branch": p.Branch, "base": p.Base,
		"title": p.Title, "body": p.Body, "GIT_TERMINAL_PROMPT": "0", "GH_PROMPT_DISABLED": "1",
	}
	result := job.Shell{Command: publish, Dir: p.Dir, Timeout: NetworkTimeout, Env: variables}.Run(ctx, env)
	if result.Failure != "" && result.Output != "" {
		result.Failure = result.Output
	}
	result.Transient = result.Failure != ""
	return result
}

// PullRequest reads the result of a Publication with a Title.
func PullRequest(result job.Result) (*schema.ProofPR, error) {
	if result.Failure != "" {
		return nil, errors.New(result.Failure)
	}
	url := result.Output[strings.LastIndexByte(result.Output, '\n')+1:]
	number, err := strconv.Atoi(path.Base(url))
	if err != nil {
		return nil, errors.New("gh did not name the pull request: " + result.Output)
	}
	return &schema.ProofPR{Number: number, URL: url, Status: "open"}, nil
}
