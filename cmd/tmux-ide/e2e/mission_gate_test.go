package e2e

import (
	"testing"

	"tmux-ide/observe/journal"
)

func TestMilestoneWaitsForItsAssertions(t *testing.T) {
	u := newUser(t)
	u.startMission("- VAL-1: first\n- VAL-2: second\n", "VAL-1", "VAL-2")
	u.launchTeam(oneRow(lead, worker, validator) + missionsOn)
	u.awaitHeard("Val", "Validate M1 (VAL-1)")
	for _, command := range [][]string{{"mission", "status"}, {"explain", "2"}, {"explain", "M2"}, {"reconcile", "--dry-run"}} {
		u.contains(u.IDE(command...), "VAL-1 is pending")
	}

	u.as("Ann", "tmux-ide validate assert VAL-1 -s passing")
	u.awaitReason("002", "Ann passed its own work")
	equal(u, "Ann's prompts", u.prompted("Ann"), []string{"001"})

	u.as("Val", "tmux-ide validate assert VAL-1 -s passing")
	u.awaitHeard("Val", "Validate M2 (VAL-2)")
	equal(u, "phases", u.phases(), "active done validating")
	u.as("Val", "tmux-ide validate assert VAL-2 -s passing")
	u.awaitHeard("Lead", "Mission Shop is complete")
	equal(u, "the validator's tasks", u.prompted("Val"), nil)
	equal(u, "validations", u.times("Val", "Validate "), 2)

	// Complete lasts only while it is true.
	u.IDE("validate", "assert", "VAL-1", "-s", "pending")
	u.awaitPhases("active validating done")
}

func TestUnclaimedAndBlockedAssertionsHoldTheMission(t *testing.T) {
	u := newUser(t)
	u.startMission("- VAL-1: claimed\n- VAL-2: unclaimed\n", "VAL-1")
	u.launchTeam(oneRow(lead, worker, validator) + missionsOn)
	u.awaitHeard("Lead", "Coverage gap: no task claims VAL-2")
	u.awaitHeard("Val", "Validate M1")

	u.as("Val", "tmux-ide validate assert VAL-1 -s blocked --evidence 'no account'")
	u.awaitHeard("Lead", "M1 needs you: VAL-1 is blocked (no account)")
	u.killDaemon()
	equal(u, "validations while it is blocked", u.times("Val", "Validate "), 1)
	equal(u, "calls for a person", u.times("Lead", "needs you"), 1)
	equal(u, "tasks", u.taskTitles(), []string{"Work"})

	u.IDE("validate", "assert", "VAL-1", "-s", "pending")
	u.Await("the validator is asked again", func() bool { return len(u.heard("Val", "Validate M1")) == 2 })
	u.as("Val", "tmux-ide validate assert VAL-1 -s passing")
	u.awaitHeard("Val", "Validate mission (VAL-2)")
	u.contains(u.IDE("mission", "status"), "[validating]", "VAL-2 is pending (no task claims it)")
	equal(u, "validations of the mission", u.times("Val", "Validate mission"), 1)
	u.as("Val", "tmux-ide validate assert VAL-2 -s passing")
	u.awaitPhases("complete done")
}

func TestValidatorsFailureIsRemediated(t *testing.T) {
	u := newUser(t)
	u.startMission("- VAL-1: it fits\n", "VAL-1")
	u.launchTeam(oneRow(worker, validator) + missionsOn)
	u.awaitHeard("Val", "Validate M1")
	u.as("Val", "tmux-ide validate assert VAL-1 -s failing --evidence 'it overflows'")
	u.Await("the validator is asked again", func() bool { return len(u.heard("Val", "Validate M1")) == 2 })
	equal(u, "tasks", u.taskTitles(), []string{"Remediate: assertion VAL-1 failing", "Work"})
	u.contains(u.IDE("dispatch", "2"), "Evidence, from Val:\n\nit overflows")
	u.as("Val", "tmux-ide validate assert VAL-1 -s passing")
	u.awaitPhases("complete done")
}

func TestRemediationIsBounded(t *testing.T) {
	u := newUser(t)
	u.startMission(checked("VAL-1", "echo run >>runs; cat fixed"), "VAL-1", "")
	u.launchTeam(oneRow(lead, worker) + missionsOn + "  max_remediations: 2\n")
	u.awaitHeard("Lead", "after 2 rounds of remediation")
	u.contains(u.IDE("dispatch", "4"), "round 2 of 2", "exit status 1", "cat: fixed")
	u.killDaemon()
	equal(u, "prompts", u.prompted("Ann"), []string{"001", "003", "004"})
	equal(u, "runs", u.Read("runs"), "run\nrun\nrun\n")

	u.Write("fixed", "")
	u.contains(u.awaitReason("M1", "VAL-1 is failing").Remedy, "tmux-ide validate run VAL-1")
	u.IDE("validate", "run", "VAL-1")
	u.awaitPhases("complete done done")
}

func TestRegressionIsCaughtAtTheEnd(t *testing.T) {
	u := newUser(t)
	u.startMission(checked("VAL-1", "test ! -e broken"), "VAL-1", "")
	u.launchTeam(oneRow(teammate("Ann")) + missionsOn)
	u.awaitHeard("Ann", "Task 001")
	u.IDE("task", "done", "1")
	u.awaitHeard("Ann", "Task 002")
	u.as("Ann", "touch broken; tmux-ide task done 2")
	u.awaitHeard("Ann", "Task 003: Remediate: assertion VAL-1 failing")
	equal(u, "completions", u.events(journal.MissionComplete, ""), nil)
	u.as("Ann", "rm broken; tmux-ide task done 3")
	u.awaitPhases("complete done done")
}

func TestTasksWaitWhileTheirGoalCannotBeRead(t *testing.T) {
	u := newUser(t)
	u.startMission("", "", "")
	u.IDE("goal", "create", "Cart", "--milestone", "M2")
	u.create("Later", "-g", "1")
	u.Write(".tasks/goals/01-cart.json", "{")
	u.launchTeam(oneRow(worker) + missionsOn)
	u.awaitTask("001", "done")
	u.awaitReason("003", "its goal cannot be read")
	equal(u, "prompts", u.prompted("Ann"), []string{"001"})
}

func TestReconcileAloneSeesAMissionThrough(t *testing.T) {
	u := newUser(t)
	u.startMission(checked("VAL-1", "sleep 0.2")+checked("VAL-2", "test -e fixed"), "VAL-1", "VAL-2")
	u.Write("ide.yml", shells("A")+missionsOn)
	u.IDE("task", "done", "1")
	u.contains(u.IDE("reconcile", "--dry-run"), "sleep 0.2")
	u.IDE("reconcile")
	equal(u, "after the first", u.phases(), "active done active")
	u.IDE("task", "done", "2")
	u.contains(u.IDE("reconcile"), "VAL-2 is failing")
	u.Write("fixed", "")
	u.IDE("task", "done", "3")
	u.IDE("reconcile")
	equal(u, "at the end", u.phases(), "complete done done")
	u.IDE("reconcile", "--exit-code")
	equal(u, "the daemon", u.daemonPID(), 0)
}
