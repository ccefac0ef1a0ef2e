package e2e

import (
	"strings"
	"testing"

	"tmux-ide/observe/journal"
)

func TestSecondCheckoutHasItsOwnBranches(t *testing.T) {
	u := newCoders(t)
	other := user{u.Project("hotfix")}
	u.git("worktree", "add", "-qb", "hotfix", other.Dir)
	u.launchCoders(1, oneRow(coder("Ann"))+worktreesOn)
	other.launchCoders(1, oneRow(coder("Bob"))+worktreesOn)
	u.create("Feature")
	other.create("Fix")
	u.awaitHeard("Ann", "Task 001")
	other.awaitHeard("Bob", "Task 001")
	u.shows("git -C .worktrees/ann branch --show-current", "tmux-ide/001")
	u.have("Ann", "save feature feature")
	other.have("Bob", "save fix fix; tmux-ide task done 1")
	other.awaitTask("001", "done")
	u.have("Ann", "tmux-ide task done 1")
	u.awaitTask("001", "done")
	u.shows(subjects+"main; "+subjects+"hotfix", "Work feature Work fix")
}

func TestAgentCommitsFromInsideASubmodule(t *testing.T) {
	u := newCoders(t)
	u.sh("git clone -q . ~/lib; git -c protocol.file.allow=always submodule -q add ~/lib lib; git commit -qm lib")
	u.launchCoders(1, oneRow(coder("Ann"))+worktreesOn+"  gate: test -e lib/new.c\n")
	u.assign("001", once("(cd lib && test -e a.txt && save new.c precious)"))
	equal(u, "retries", u.awaitTask("001", "done").RetryCount, 0)
	u.Write("ide.yml", shells("Shell")+worktreesOn)
	u.awaitTitles("Shell")
	u.IDE("prune")
	u.awaitShown("ls .worktrees", "")
	u.shows("git submodule -q update; git status --short lib; cat lib/new.c; git -C ~/lib log --all --format=%s", "precious Work")
}

func TestHungSignerIsReportedAndEndsWithStop(t *testing.T) {
	u := newCoders(t)
	u.install("signer", `echo $$ >>"$HOME/signers"; exec sleep 600`)
	u.launchCoders(1, oneRow(coder("Ann"))+worktreesOn+"  check_timeout: 1000\n")
	u.create("Work")
	u.awaitHeard("Ann", "Task 001")
	u.have("Ann", "save one one")
	u.sh("git commit -q --allow-empty -m User; git config gpg.program ~/bin/signer; git config commit.gpgsign true")
	u.have("Ann", "tmux-ide task done 1")
	u.awaitReason("001", "git rebase timed out")
	u.Await("a person is told", func() bool { return len(u.events(journal.Attention, "git rebase timed out")) == 1 })
	const liveSigners = `for pid in $(cat ~/signers); do ps -o stat= -p $pid; done | grep -vc Z`
	u.awaitShown(liveSigners, "0")

	u.IDE("reconcile")
	u.awaitShown(liveSigners, "1")
	u.IDE("stop")
	u.awaitShown(liveSigners, "0")
	u.git("config", "commit.gpgsign", "false")
	u.IDE("--detach")
	u.awaitTask("001", "done")
	u.shows(subjects, "Work User one")
}

func TestIgnoredOutputIsKeptUntilPrune(t *testing.T) {
	u := newCoders(t)
	u.Write(".gitignore", "out/\n")
	u.commit()
	settings := worktreesOn + "  worktree_setup: mkdir out; touch out/built\n"
	u.launchCoders(2, oneRow("title: Shell", coder("Ann"), coder("Bob"))+settings)
	u.have("Ann", "echo precious >out/report.csv")
	u.Write("ide.yml", shells("Shell")+settings)
	u.Await("the agents are closed", func() bool { return len(u.Panes()) == 1 })
	u.contains(u.awaitReason(".worktrees/ann", "ignored files that its set-up did not make: out/report.csv").Remedy, "tmux-ide prune")
	u.Await("an event lists the file", func() bool { return len(u.events(journal.Kept, "out/report.csv")) == 1 })
	u.awaitShown("ls .worktrees; cat .worktrees/ann/out/report.csv", "ann precious")
	u.contains(u.IDE("prune"), ".worktrees/ann")
	u.awaitShown("ls .worktrees", "")
}

// reftableGit stands for a git with reftable storage, which Debian's lacks. The checkout's .git
// has only the placeholder files, and the refs are in a directory that only git reads.
const reftableGit = `case $1 in --git-dir=*) [ -d "${1#*=}/reftable" ] || exit 128; shift ;; esac
case $PWD in "$project"*) export GIT_DIR="$HOME/storage" GIT_WORK_TREE="$project" ;; esac
exec "$real" "$@"
`

func TestPullRequestFromAReftableRepository(t *testing.T) {
	u := newCoders(t)
	u.install("gh", strings.Replace(ghScript, `git -C "$HOME/remote"`, `git --git-dir "$HOME/remote" -C "$HOME"`, 1))
	u.sh("git clone -q --bare . ~/remote; git remote add origin ~/remote; git switch -qc topic; git commit -q --allow-empty -m Topic")
	u.create("Work")
	u.sh("mv .git ~/storage")
	u.Write(".git/HEAD", "ref: refs/heads/.invalid\n")
	u.Write(".git/reftable/tables.list", "0x000000000001-0x000000000001-00000000.ref\n")
	u.install("git", "project='"+u.Dir+"' real="+u.sh("command -v git")+"\n"+reftableGit)
	u.contains(u.sh("mkdir src; cd src; tmux-ide task done 1 --pr --json"), `"number": 7`)
	u.shows("cd; "+pushed, "main Work topic Topic")
}

// forkGH knows a base repository that belongs to Upstream, and records the head of each pull request.
const forkGH = `case "$1 $2" in
"repo view") echo Upstream ;;
"pr create") echo "$3" >>"$HOME/heads"; echo https://example.org/shop/pull/7 ;;
esac
`

func TestPullRequestFromAFork(t *testing.T) {
	u := newCoders(t)
	u.install("gh", forkGH)
	// insteadOf keeps both remotes on this machine.
	u.sh(`for owner in upstream ada; do git clone -q --bare . ~/hosted/$owner/shop; done
git config url."$HOME/hosted/".insteadOf git@example.invalid:
git remote add origin git@example.invalid:upstream/shop; git remote add fork git@example.invalid:ada/shop; git switch -qc topic`)
	u.create("Work")
	u.IDE("task", "done", "1", "--pr")
	u.git("config", "remote.pushDefault", "fork")
	u.IDE("task", "done", "1", "--pr")
	u.shows("cat ~/heads; git -C ~/hosted/ada/shop branch --format='%(refname:short)'", "--head=topic --head=ada:topic main topic")
}

func TestTaskFromAnotherCheckoutGetsItsOwnBranch(t *testing.T) {
	u := newCoders(t)
	other := user{u.Project("hotfix")}
	u.git("worktree", "add", "-qb", "hotfix", other.Dir)
	u.launchCoders(1, oneRow(coder("Ann"))+worktreesOn)
	u.create("Feature")
	u.awaitHeard("Ann", "Task 001")
	u.have("Ann", "save feature feature")
	other.sh("cp -R '" + u.Path(".tasks") + "' .")
	u.Write(u.home("work/001"), "save fix fix\n")
	other.Launch(oneRow(coder("Ann")) + worktreesOn)
	equal(u, "retries", other.awaitTask("001", "done").RetryCount, 0)
	u.shows(subjects+"tmux-ide/001; "+subjects+"hotfix", "Work feature Work fix")
}
