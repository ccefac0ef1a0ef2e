package e2e

import (
	"testing"

	"tmux-ide/observe/journal"
	"tmux-ide/schema"
)

// ghScript takes only the flags that gh's manual has for these two commands. It keeps each
// pull request as a file.
const ghScript = `verb="$1 $2"; shift 2
while [ $# -gt 0 ]; do
	case "$verb $1" in
	"pr create --head="* | "pr create --base="* | "pr create --title="* | "pr create --body="*) name=${1%%=*}; export "gh_${name#--}=${1#*=}" ;;
	"pr view --json" | "pr view --jq") shift ;;
	"pr view --") shift; gh_head=$1 ;;
	*) echo "unknown flag: $1" >&2; exit 1 ;;
	esac
	shift
done
file="$HOME/pr-${gh_head##*/}"
if [ "$verb" = "pr create" ]; then
	[ -e "$file" ] && echo "a pull request for branch $gh_head already exists" >&2 && exit 1
	git -C "$HOME/remote" rev-parse -q --verify "$gh_head" >/dev/null || exit
	printf '%s\n' "$gh_base" "$gh_title" "$gh_body" >"$file"
fi
[ -e "$file" ] && echo https://example.org/shop/pull/7
`

func (u user) addRemote() {
	u.install("gh", ghScript)
	u.sh("git init -q --bare -b main ~/remote; git remote add origin ~/remote")
}

const pushed = "git -C ~/remote for-each-ref --format='%(refname:short) %(subject)'"

func TestPushIsNeverForcedAndMissionOpensAPullRequest(t *testing.T) {
	u := newCoders(t)
	u.addRemote()
	u.IDE("mission", "set", "Paging $(touch pwned)", "-d", "-Two\nlines", "--branch", "paging")
	u.IDE("mission", "update", "--status", "active")
	u.assign("001", once("save one one"))
	u.create("Second", "--depends", "1")
	config := oneRow(coder("Ann")) + worktreesOn + "  dispatch_mode: missions\n"
	u.launchCoders(1, config)
	u.awaitHeard("Ann", "Task 002")
	u.shows(pushed, "")

	u.sh("git push -q origin $(git commit-tree -p main -m Theirs main^{tree}):refs/heads/paging")
	u.Write("ide.yml", config+"  push: true\n  pull_request: true\n")
	u.have("Ann", "save two two; tmux-ide task done 2")
	u.awaitReason("paging", "it could not be pushed")
	u.shows(pushed, "paging Theirs")
	u.sh("git -C ~/remote branch -qD paging")
	u.IDE("reconcile")
	u.Await("the pull request is open", func() bool { return len(u.events(journal.Pushed, "is open: https://example.org/shop/pull/7")) == 1 })
	equal(u, "the pull request", u.Read(u.home("pr-paging")), "main\nMission: Paging $(touch pwned)\n-Two\nlines\n")
	u.shows(pushed, "paging two")
}

func TestTaskDoneWithPullRequest(t *testing.T) {
	u := newCoders(t)
	u.addRemote()
	u.launchCoders(1, oneRow(coder("Ann"))+worktreesOn)
	u.create("Work")
	u.awaitHeard("Ann", "Task 001")
	u.have("Ann", "save one one")
	u.refused(schema.CodeStaleAttempt, "task", "done", "1", "--pr", "--attempt", "5")
	u.shows(pushed, "")
	equal(u, "the status", u.have("Ann", "tmux-ide task done 1 --pr --summary Made"), "0")
	u.awaitTask("001", "done")
	u.contains(u.IDE("task", "show", "1"), "https://example.org/shop/pull/7")
	equal(u, "the pull request", u.Read(u.home("pr-001")), "main\nTask 001: Work\nMade\n")
	u.shows(pushed, "tmux-ide/001 one")
}

func TestPullRequestFromASharedCheckout(t *testing.T) {
	u := newCoders(t)
	u.addRemote()
	u.create("Work")
	done := func() string { return u.IDE("task", "done", "1", "--pr", "--json") }
	u.contains(done(), `"status": "done"`, "origin has no default branch")
	u.sh("git push -q origin main; git commit -q --allow-empty -m Private")
	u.contains(done(), "main is the default branch of origin")
	u.shows(pushed, "main Work")
	u.git("switch", "-qc", "topic")
	for range 2 { // the second finds the first
		u.contains(done(), `"number": 7`)
	}
	u.shows(pushed, "main Work topic Private")
}
