package e2e

import (
	"fmt"
	"strings"
	"testing"

	"tmux-ide/reconcile/spool"
	"tmux-ide/schema/store"
)

func TestSecretsInPaneOutputAreRedacted(t *testing.T) {
	u := newUser(t)
	r := u.receiver(nil)
	launcher := u.plantSecrets()
	crashing := "title: Crash, restart: on-failure, command: sh ~/leak.sh crash"
	agent := "title: Run, agent: exec, " + markers + ", command: " + u.script("exec.sh", `eval "$TMUX_IDE_TASK_TITLE"`)
	launcher.launchTeam(oneRow(agent, crashing, secretShell) + orchestratorOn + formatWebhook(r))
	u.assertNoSecret("the crashed pane's wait", u.awaitReason("Crash", "last output").Reason)

	u.create("sh ~/leak.sh agent", "--max-retries", "0")
	u.create(`echo "AGENT_BLOCKED: $SESSION_TOKEN has expired"`)
	u.create(`printf "unterminated $SESSION_TOKEN "; exit 1`, "--max-retries", "0")
	u.contains(u.awaitTask("003", "review").LastError, "unterminated ***")
	u.contains(u.awaitTask("001", "review").LastError, "redis://:***@cache")
	u.contains(u.awaitTask("002", "review").LastError, "AGENT_BLOCKED: *** has expired")
	u.contains(u.IDE("logs"), "agent saw *** *** ***")
	u.assertNoSecretInOutputs(r, "001", "Crash")
}

func TestSecretsInSpoolRequestsAndGitErrorsAreRedacted(t *testing.T) {
	u := newCoders(t)
	u.plantSecrets().launchCoders(1, oneRow(coder("Ann"))+worktreesOn)
	u.create("Work")
	u.awaitHeard("Ann", "Task 001")

	u.Write(".git/hooks/pre-commit", "#!/bin/sh\necho \"hook saw $SESSION_TOKEN\"; exit 1\n")
	u.have("Ann", "echo b >b.txt; tmux-ide commit -m b b.txt >~/output 2>&1")
	u.contains(u.Read(u.home("output")), "hook saw ***")

	op := store.Op{Kind: store.OpFail, ID: "001", Reason: "got Zq9-session"}
	reply, err := spool.Ask(t.Context(), u.Path(".worktrees/ann"), spool.Request{Task: &op})
	u.must(err)
	equal(u, "the reason", reply.Task.LastError, "got ***")
	u.assertNoSecretInFiles()
}

func TestSecretsOfFleetMembersAreRedacted(t *testing.T) {
	controller := newSite(t, plainFleet)
	controller.Setenv("CONTROLLER_TOKEN", "Zq9-controller")
	controller.launchAlone()
	controller.create("Work", "-a", "Nobody")
	member := controller.clone("member")
	member.Setenv("WORKER_TOKEN", "Zq9-worker")
	controller.join("member", member)
	member.IDE("task", "update", "1", "--summary", "got Zq9-worker and Zq9-controller")
	controller.Await("the summary has arrived", func() bool { return controller.tasks()[0].Summary != "" })
	equal(controller.user, "the summary", controller.tasks()[0].Summary, "got *** and ***")
}

func TestSecretsInEventsAndApprovalsAreRedacted(t *testing.T) {
	u := newUser(t)
	u.startMission(checked("VAL-1", "true --token Zq9-old"), "VAL-1")
	u.IDE("task", "edit", "1", "--title", "Rotate Zq9-session")
	u.plantSecrets().launchTeam(oneRow(teammate("Ann")) + missionsOn)
	u.awaitHeard("Ann", "Task 001")
	u.Write(store.ContractFile, checked("VAL-1", "true --token Zq9-new; echo added"))
	u.Await("the changed check waits for approval", func() bool {
		return strings.Contains(u.IDE("status"), "true --token ***; echo added")
	})
	u.assertNoSecret("the waits", fmt.Sprint(u.status().Waiting))
	events := u.IDE("events")
	u.contains(events, "Rotate ***")
	u.assertNoSecret("the journal", events)
}
