package e2e

import (
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/observe"
	"tmux-ide/observe/journal"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
)

func TestMostUrgentUnblockedTaskGoesFirst(t *testing.T) {
	u := newUser(t)
	u.Write("ide.yml", shells("A"))
	u.create("Later", "-p", "3")
	u.create("Soon", "-p", "2")
	u.create("Blocked", "-p", "1", "--depends", "002")
	u.create("Urgent", "-p", "1")
	u.launchTeam(oneRow(standIn("Ann", "quick", "role: teammate")) + orchestratorOn)
	u.awaitTask("001", "done")
	equal(u, "prompts", u.prompted("Ann"), []string{"004", "002", "003", "001"})
}

func TestSpecialtyIsPreferred(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(teammate("Web", "specialty: frontend"), teammate("Any"), teammate("Api", "specialty: [db, backend]")) + orchestratorOn)
	u.create("Routes", "--specialty", "Backend")
	u.awaitHeard("Api", "Task 001")
	u.create("Queue", "--specialty", "backend")
	u.awaitHeard("Any", "Task 002")
	u.create("Page", "--specialty", "frontend")
	u.awaitHeard("Web", "Task 003")
}

func TestPresetAssigneeIsWaitedFor(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(teammate("Ann"), teammate("Bob")) + orchestratorOn)
	u.create("First", "-a", "Bob")
	u.create("Second", "-a", "Bob")
	u.awaitReason("002", "Bob has task 001")
	u.awaitHeard("Bob", "Task 001")
	u.IDE("task", "done", "001")
	u.awaitHeard("Bob", "Task 002")
	equal(u, "Ann's prompts", u.prompted("Ann"), nil)
}

func TestMaxConcurrentAgents(t *testing.T) {
	u := newUser(t)
	team := oneRow(teammate("Ann"), teammate("Bob"), teammate("Cy"))
	u.launchTeam(team + orchestratorOn + "  max_concurrent_agents: 2\n")
	for range 4 {
		u.create("Work")
	}
	u.awaitReason("003", "max_concurrent_agents is 2")
	u.IDE("task", "done", "001")
	u.awaitTask("003", "in-progress")
	u.awaitReason("004", "max_concurrent_agents is 2")
	u.Write("ide.yml", team+orchestratorOn+"  max_concurrent_agents: 3\n")
	u.awaitTask("004", "in-progress")
}

func TestOnlyTeammatesGetTasks(t *testing.T) {
	u := newUser(t)
	others := []string{
		standIn("Lead", "", "role: lead"), standIn("Checker", "", "role: validator"), standIn("Reader", "", "role: researcher"),
		teammate("Master"), "title: Shell, role: teammate", standIn("Program", ""),
	}
	const settings = orchestratorOn + "  master_pane: Master\n"
	u.launchTeam(oneRow(others...) + settings)
	u.create("Work")
	u.awaitReason("001", "no agent takes tasks")
	u.Write("ide.yml", oneRow(append(others, teammate("Ann"))...)+settings)
	u.awaitHeard("Ann", "Task 001")
	for _, name := range []string{"Lead", "Checker", "Reader", "Master", "Program"} {
		equal(u, name+"'s prompts", u.prompted(name), nil)
	}
}

func TestDispatchCanBeSwitchedOff(t *testing.T) {
	u := newUser(t)
	team := oneRow(teammate("Ann"))
	u.launchTeam(team)
	u.create("Work")
	u.awaitReason("001", "the orchestrator is off")
	u.Write("ide.yml", team+orchestratorOn+"  auto_dispatch: false\n")
	u.awaitReason("001", "auto_dispatch is off")
	equal(u, "prompts", u.prompted("Ann"), nil)
	u.Write("ide.yml", team+orchestratorOn)
	u.awaitHeard("Ann", "tmux-ide task done 001")
}

func TestReadyPattern(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(standIn("Ann", "mute", `ready: "^agent> $"`)) + orchestratorOn)
	pane := u.Pane("Ann").ID
	equal(u, "kind", u.agents()[0].Kind, schema.AgentGeneric)
	u.typeLine(pane, "be thinking")
	u.AwaitScreen(pane, "now thinking")
	u.create("Work")
	u.awaitReason("001", "Ann is working")
	u.typeLine(pane, "")
	u.awaitHeard("Ann", "Task 001")
	equal(u, "prompts", u.prompted("Ann"), []string{"001"})
}

func TestAgentReport(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(teammate("Ann")) + orchestratorOn)
	pane := u.Pane("Ann").ID
	for i, state := range []observe.AgentState{observe.Working, observe.Blocked, observe.Limited} {
		id := []string{"001", "002", "003"}[i]
		u.typeLine(pane, "be "+string(state))
		u.awaitState("Ann", state)
		u.create("Work")
		u.awaitReason(id, "Ann is "+string(state))
		u.typeLine(pane, "")
		u.awaitHeard("Ann", "Task "+id)
		agent := u.agents()[0]
		equal(u, "agent", []string{agent.Name, agent.PaneID, *agent.Task}, []string{"Ann", pane, id})
		u.IDE("task", "done", id)
	}
	u.refused(schema.CodePaneNotFound, "agent", "report", "idle")
	u.refused(schema.CodeUsage, "agent", "report", "asleep")
}

func TestSilenceIsNotIdleness(t *testing.T) {
	u := newUser(t)
	u.Write(u.home("stand-in.sh"), standInScript)
	u.Launch(oneRow(standIn("Ann", "mute", "role: teammate")) + orchestratorOn)
	u.create("Work")
	u.awaitReason("001", "has no `ready` pattern")
	equal(u, "prompts", u.prompted("Ann"), nil)
}

func TestDraftIsNeitherSentNorLost(t *testing.T) {
	t.Parallel()
	for name, agent := range map[string]string{"reporting": teammate("Ann"), "with a pattern": standIn("Ann", "mute", `ready: "^agent> $"`)} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.launchTeam(oneRow(agent) + orchestratorOn)
			pane := u.Pane("Ann").ID
			u.Tmux("send-keys", "-t", pane, "-l", "half a")
			u.Await("the draft is seen", func() bool { return u.agents()[0].Draft })
			u.create("Work")
			u.awaitReason("001", "Ann has a draft")
			u.typeLine(pane, " sentence")
			u.awaitHeard("Ann", "Task 001")
			equal(u, "the draft", u.heard("Ann", "half"), []string{"half a sentence"})
		})
	}
}

func TestPromptArrivesInCopyMode(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(teammate("Ann")) + orchestratorOn)
	u.Tmux("copy-mode", "-t", u.Pane("Ann").ID)
	u.create("Work")
	u.awaitHeard("Ann", "Task 001")
	equal(u, "prompts", u.prompted("Ann"), []string{"001"})
}

func TestQuietAgentIsNudged(t *testing.T) {
	u := newUser(t)
	team := oneRow(teammate("Ann"), teammate("Bob"))
	u.launchTeam(team + orchestratorOn)
	u.create("Work", "-a", "Ann")
	u.create("Ask", "-a", "Bob")
	u.awaitHeard("Bob", "Task 002")
	bob := u.Pane("Bob").ID
	u.typeLine(bob, "be blocked")
	u.awaitState("Bob", observe.Blocked)

	u.Write("ide.yml", team+orchestratorOn+"  stall_timeout: 1000\n")
	u.Await("Ann was nudged twice", func() bool { return len(u.heard("Ann", "Reminder: task 001")) >= 2 })
	u.awaitReason("002", "Bob is blocked")
	equal(u, "Bob's nudges", u.events(journal.Stall, "Bob"), nil)
	// By now it may have been restarted too, which releases the attempt.
	equal(u, "Ann's attempt failed", u.task("001").Attempts[0].Outcome == "failed", false)
}

func TestAgentThatDiesSpendsRetries(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(standIn("Lead", "", "role: lead"), teammate("Ann")) + orchestratorOn)
	u.create("Risky", "--max-retries", "1")
	u.awaitHeard("Ann", "Task 001")
	u.typeLine(u.Pane("Ann").ID, "exit 3")
	u.Await("a retry is noted", func() bool { return len(u.events(journal.Retry, "status 3")) == 1 })
	u.Await("Ann has the prompt again", func() bool { return len(u.heard("Ann", "Task 001")) == 2 })
	u.Tmux("kill-pane", "-t", u.Pane("Ann").ID)

	task := u.awaitTask("001", "review")
	equal(u, "the end", []string{task.WaitingFor, task.LastError}, []string{"human", "Ann's pane is gone"})
	u.awaitHeard("Lead", "Task 001 is out of retries")
	u.contains(u.IDE("explain", "1"), "out of retries", "tmux-ide task reopen 001")
	u.IDE("task", "reopen", "001")
	u.Await("Ann has the prompt once more", func() bool { return len(u.heard("Ann", "Task 001")) == 3 })
}

func TestAgentThatQuitsStaysDown(t *testing.T) {
	t.Parallel()
	for name, keys := range map[string][]string{"by exit": {"exit 0", "Enter"}, "by Ctrl-C": {"C-c"}} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.launchTeam(oneRow(teammate("Ann")) + orchestratorOn)
			u.create("Work")
			u.awaitHeard("Ann", "Task 001")
			u.awaitState("Ann", observe.Idle)
			before, pane := u.pids(), u.Pane("Ann").ID
			u.Tmux(append([]string{"send-keys", "-t", pane}, keys...)...)
			equal(u, "retries spent", u.awaitTask("001", "todo").RetryCount, 0)
			u.awaitReason("001", "Ann is dead")
			u.Await("the shell is back", func() bool { return u.Pane("Ann").Command == u.Shell() })
			u.pass()
			equal(u, "panes", u.pids(), before)
			equal(u, "attempts", len(u.task("001").Attempts), 1)
		})
	}
}

func TestLeadIsToldOnceItIsIdle(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(standIn("Lead", "", "role: lead"), standIn("Ann", "quick", "role: teammate")) + orchestratorOn)
	lead := u.Pane("Lead").ID
	u.typeLine(lead, "be working")
	u.awaitState("Lead", observe.Working)
	u.create("First")
	u.create("Second")
	u.awaitReason("Lead", "messages are queued for it (2)")
	u.killDaemon()
	u.typeLine(lead, "")
	u.awaitHeard("Lead", "Task 002 was finished by Ann in ")
	u.catchUp("Lead", lead)
	equal(u, "notices of the first", len(u.heard("Lead", "Task 001 was finished by Ann")), 1)
	for _, event := range sandbox.JSON[[]journal.Event](u.Sandbox, "events") {
		if event.Type == journal.Completion && event.DurationMs <= 0 {
			t.Errorf("no timing in %+v", event)
		}
	}
}

func TestExplain(t *testing.T) {
	u := newUser(t)
	u.Write("ide.yml", oneRow(teammate("Ann"))+orchestratorOn)
	u.create("First")
	u.create("Second", "--depends", "001")
	u.contains(u.IDE("explain", "1"), "the session is not running", "run tmux-ide")
	u.launchTeam(oneRow(teammate("Ann"), "title: Lost, dir: later, command: touch ran; cat") + orchestratorOn)
	u.awaitHeard("Ann", "Task 001")
	u.awaitState("Ann", observe.Idle)
	u.contains(u.IDE("explain", "001"), "in-progress with Ann")
	u.contains(u.IDE("explain", "ann"), "task 001", "it reported idle")
	u.contains(u.IDE("explain", "Lost"), "its dir does not exist", "create the folder")
	waiting := sandbox.JSON[struct{ Waiting []plan.Wait }](u.Sandbox, "explain", "2").Waiting
	equal(u, "waiting", waiting, []plan.Wait{{Subject: plan.SubjectTask, Target: "002", Reason: "it depends on 001 (in-progress)", Remedy: "finish 001"}})
	u.refused(schema.CodeNotFound, "explain", "Nobody")

	u.Write("later/ran", "kept")
	u.awaitConverged()
	u.Await("the command runs", func() bool { return u.Pane("Lost").Command == "cat" })
	equal(u, "a run in the wrong folder", u.Try("test", "-e", "ran").Status, 1)
}
