package e2e

import (
	"strings"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe/journal"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

const worktreeMissionsOn = worktreesOn + "  dispatch_mode: missions\n  poll_interval: 200\n"

// newCheckedMission commits a mission without milestones, whose one task is done, and the file app.
func newCheckedMission(t *testing.T, app, contract string) user {
	u := newCoders(t)
	u.Write("app", app)
	u.Write(store.ContractFile, contract)
	u.IDE("mission", "set", "Ship")
	u.create("Work", "--fulfills", "VAL-1")
	u.IDE("task", "done", "1")
	u.commit()
	return u
}

func (u user) readVerdict(id string) schema.Verdict {
	u.T.Helper()
	return sandbox.JSON[struct{ State schema.ValidationState }](u.Sandbox, "validate", "show").State.Assertions[id]
}

func (u user) readTip() string { return strings.TrimSpace(u.sh("git rev-parse main")) }

func TestChecksIgnoreUncommittedEdits(t *testing.T) {
	u := newCheckedMission(t, "bad\n", checked("VAL-1", "grep -q good app"))
	u.Write("app", "good\n")
	u.launchCoders(1, oneRow(coder("Ann"))+worktreeMissionsOn+"  max_remediations: 0\n")
	u.contains(u.awaitReason("mission", "VAL-1 is failing").Remedy, "commit a fix to main")
	equal(u, "commit of the failure", u.readVerdict("VAL-1").Commit, u.readTip())

	// The loop notices the commit by itself, in a packed ref too.
	u.sh("git add app; echo half-typed >app; git commit -qm Fix; git pack-refs --all")
	u.awaitPhases("complete")
	equal(u, "commit of the pass", u.readVerdict("VAL-1").Commit, u.readTip())

	u.sh("git commit -qam Break")
	u.pass()
	equal(u, "after a later commit", u.phases(), "complete")
	equal(u, "passes", len(u.events(journal.CheckPassed, "VAL-1")), 1)
}

// blockingCheck logs its commit, and passes once ~/release exists.
const blockingCheck = "git rev-parse HEAD >>~/runs; until test -e ~/release; do sleep 0.05; done"

func TestCommitDuringACheckRunsEveryCheckAgain(t *testing.T) {
	u := newCheckedMission(t, "good\n", checked("VAL-1", "grep -q good app")+checked("VAL-2", blockingCheck))
	u.launchCoders(1, oneRow(coder("Ann"))+worktreesOn+"  dispatch_mode: missions\n  poll_interval: 3600000\n")
	u.awaitLine(u.home("runs"))
	u.sh("echo bad >app; git commit -qm Break app")
	u.Write(u.home("work/002"), "save app good\n")
	u.Write(u.home("release"), "")
	u.awaitPhases("complete")
	equal(u, "remediation", u.task("002").Status, "done")
	equal(u, "commit of the pass", u.readVerdict("VAL-2").Commit, u.readTip())
}

func TestCommitOfTaskRecordsDoesNotRestartACheck(t *testing.T) {
	u := newCheckedMission(t, "good\n", checked("VAL-1", blockingCheck))
	u.launchCoders(1, oneRow(coder("Ann"))+worktreeMissionsOn)
	first := u.awaitLine(u.home("runs"))

	u.sh("echo true >.tasks/check.sh; git add .tasks/check.sh; git commit -qm Script")
	second := u.readTip()
	u.awaitFile(u.home("runs"), first+"\n"+second+"\n")

	u.Write(".git/index.lock", "")
	u.awaitReason("mission", "git is in mid-operation")
	u.pass()
	u.sh("rm .git/index.lock; git add .tasks; git commit -qm Records")
	u.pass()
	u.Write(u.home("release"), "")
	u.awaitPhases("complete")
	equal(u, "runs", strings.Fields(u.Read(u.home("runs"))), []string{first, second})
}

func TestValidatorIsSentToACleanCheckout(t *testing.T) {
	u := newCheckedMission(t, "committed\n", checked("VAL-1", "touch litter")+"- VAL-2: it is usable\n")
	u.Write("app", "uncommitted\n")
	u.launchCoders(2, oneRow(coder("Ann"), "title: Val, role: validator, command: sh ~/coder.sh")+worktreeMissionsOn)
	u.awaitHeard("Val", "Validate mission")
	u.contains(u.IDE("dispatch", "validate-mission"), u.Path(".worktrees/.checks"))
	u.shows("cd .worktrees/.checks; cat app; git status --short", "committed")

	// A commit before completion still voids the check, but not the validator's verdict.
	u.IDE("pause")
	u.IDE("validate", "assert", "VAL-2", "-s", "passing")
	u.sh("git commit -qm Later app")
	u.IDE("resume")
	u.awaitPhases("complete")
	equal(u, "commit of the pass", u.readVerdict("VAL-1").Commit, u.readTip())
}
