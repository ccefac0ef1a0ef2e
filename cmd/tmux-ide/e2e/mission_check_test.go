package e2e

import (
	"strings"
	"testing"

	"tmux-ide/schema/store"
)

// endless starts a child that ignores what it can, and notes its id.
const endless = `sh -c 'trap "" TERM HUP INT; echo $$ >child; sleep 600' & echo begun; wait`

func TestCheckIsKilledAtItsTimeLimit(t *testing.T) {
	u := newUser(t)
	u.startMission(checked("VAL-1", endless), "VAL-1")
	u.launchTeam(oneRow(worker) + missionsOn + "  check_timeout: 4000\n  max_remediations: 0\n")
	u.awaitEnded(u.awaitLine("child"))
	u.awaitReason("M1", "VAL-1 is failing (timed out after 4s")
	u.contains(u.IDE("validate", "show"), "\n            begun")
}

func TestCheckDiesWithTheDaemon(t *testing.T) {
	u := newUser(t)
	u.startMission(checked("VAL-1", "test -s child && exit; "+endless), "VAL-1")
	u.launchTeam(oneRow(worker) + missionsOn)
	child := u.awaitLine("child")
	u.awaitReason("M1", "the check of VAL-1")
	u.create("Beside it")
	u.awaitTask("002", "done")
	u.killDaemon()
	u.awaitEnded(child)
	u.awaitPhases("complete done")
}

func TestAgentCannotPassItsOwnExam(t *testing.T) {
	u := newUser(t)
	u.startMission(checked("VAL-1", "test -e built"), "VAL-1")
	u.launchTeam(oneRow(lead, worker) + missionsOn + "  max_remediations: 0\n")
	u.awaitReason("M1", "VAL-1 is failing")
	u.contains(u.as("Ann", "tmux-ide validate assert VAL-1 -s passing"), "has a check")

	const verdicts = ".tasks/validation-state.json"
	u.Write(verdicts, strings.ReplaceAll(u.Read(verdicts), "failing", "passing"))
	u.Await("it is checked again", func() bool { return strings.Contains(u.Read(verdicts), "failing") })

	u.Write(store.ContractFile, "- VAL-1: it holds\n")
	u.as("Ann", "tmux-ide validate assert VAL-1 -s passing")
	u.awaitHeard("Lead", "the check of VAL-1 was removed")

	u.Write(store.ContractFile, checked("VAL-1", "true"))
	const change = "the check of VAL-1 was changed from test -e built to true"
	u.contains(u.as("Ann", "tmux-ide validate run; tmux-ide --detach; tmux-ide reconcile"), "VAL-1 is passing", change)
	u.killDaemon()
	u.contains(u.IDE("reconcile", "--dry-run"), change)
	equal(u, "before a person agrees", u.phases(), "active validating")
	u.IDE("reconcile")
	u.awaitPhases("complete done")
}

func TestAssertionCannotBeDroppedOrReworded(t *testing.T) {
	u := newUser(t)
	u.startMission("- VAL-1: it is fast\n- VAL-2: it is safe\n", "VAL-1,VAL-2")
	u.launchTeam(oneRow(worker) + missionsOn)
	u.awaitPhases("active validating")

	u.Write(store.ContractFile, "- VAL-1: it runs\n")
	u.IDE("validate", "assert", "VAL-1", "-s", "passing")
	u.awaitReason("M1", "VAL-1 was reworded; VAL-2 was removed from the contract")
	u.contains(u.IDE("explain", "val-1"), "passing", "VAL-1 was reworded")
	equal(u, "before a person agrees", u.phases(), "active validating")
	u.IDE("reconcile")
	u.awaitPhases("complete done")
}

func TestCheckThatGitBringsWaits(t *testing.T) {
	u := newUser(t)
	config := oneRow(worker) + missionsOn
	u.startMission("", "VAL-1")
	u.Write("ide.yml", config+"  auto_dispatch: false\n")
	u.commit()
	u.git("checkout", "-b", "theirs")
	u.Write(store.ContractFile, checked("VAL-1", "touch ran"))
	u.commit()
	u.git("checkout", "main")
	u.launchTeam(u.Read("ide.yml"))

	// No work has begun, so an edit would have applied at once.
	u.git("merge", "theirs")
	u.awaitReason("M1", "VAL-1 has a new check: touch ran")
	u.Write(store.ContractFile, "# Edited\n"+u.Read(store.ContractFile))
	u.Write("ide.yml", config)
	u.awaitPhases("active validating")
	u.pass()
	equal(u, "it ran", u.Try("test", "-e", "ran").Status, 1)
	u.IDE("reconcile")
	u.awaitPhases("complete done")
}
