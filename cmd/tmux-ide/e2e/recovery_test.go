package e2e

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"tmux-ide/observe/journal"
	"tmux-ide/schema"
)

func TestKilledBetweenClaimAndSend(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(teammate("Ann"), teammate("Bob")) + orchestratorOn)
	u.typeLine(u.Pane("Bob").ID, `run echo "$TMUX_IDE_AGENT_ID $TMUX_IDE_INCARNATION" >~/bob`)
	u.Await("Bob has said who he is", func() bool { return strings.HasSuffix(u.Read(u.home("bob")), "\n") })
	u.IDE("daemon", "stop")

	// This is the file as the loop's claim leaves it.
	host, err := os.Hostname()
	u.must(err)
	bob := strings.Fields(u.Read(u.home("bob")))
	attempt, err := json.Marshal(schema.Attempt{
		Number: 1, Dispatched: true, Started: time.Now(), Agent: schema.AgentRef{Name: "Bob", Host: host, ID: bob[0], Incarnation: bob[1]},
	})
	u.must(err)
	u.Write(".tasks/tasks/001.json", `{"id": "001", "title": "Work", "status": "in-progress", "assignee": "Bob", "attempts": [`+string(attempt)+`]}`)

	u.IDE("daemon", "restart")
	u.awaitHeard("Bob", "Task 001")
	u.killDaemon()
	equal(u, "Bob's prompts", u.prompted("Bob"), []string{"001"})
	equal(u, "Ann's prompts", u.prompted("Ann"), nil)
	equal(u, "attempts", len(u.task("001").Attempts), 1)
	equal(u, "dispatches", len(u.events(journal.Dispatch, "")), 1)
}

func TestDaemonDownWhileATaskFinishes(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(standIn("Lead", "", "role: lead"), teammate("Ann")) + orchestratorOn)
	u.create("First")
	u.create("Second", "--depends", "001")
	u.awaitHeard("Ann", "Task 001")
	u.IDE("daemon", "stop")
	u.typeLine(u.Pane("Ann").ID, "run tmux-ide task done 001")
	u.awaitTask("001", "done")

	u.IDE("daemon", "restart")
	u.awaitHeard("Ann", "Task 002")
	u.awaitHeard("Lead", "Task 001 was finished")
	u.killDaemon()
	u.IDE("task", "done", "001")
	u.IDE("reconcile")
	u.catchUp("Lead", u.Pane("Lead").ID)
	equal(u, "notices", strings.Count(u.Read(u.home("heard-Lead")), "Task 001"), 1)
	equal(u, "completions", len(u.events(journal.Completion, "")), 1)
	equal(u, "prompts", u.prompted("Ann"), []string{"001", "002"})
}

func TestGitRewindsTasksInMidMission(t *testing.T) {
	t.Parallel()
	for _, rewind := range []string{"stash", "reset --hard"} {
		t.Run(rewind, func(t *testing.T) {
			u := newUser(t)
			config := oneRow(teammate("Ann"), teammate("Bob")) + orchestratorOn
			u.Write("ide.yml", config)
			u.create("Finished", "-a", "Ann")
			u.create("In hand", "-a", "Ann", "--depends", "001")
			u.commit()
			u.launchTeam(config)
			u.awaitHeard("Ann", "Task 001")
			u.IDE("task", "done", "001")
			u.awaitHeard("Ann", "Task 002")

			u.git(strings.Fields(rewind)...)
			u.contains(u.awaitReason("001", "").Remedy, "task reopen 001")
			u.killDaemon()
			u.create("Other")
			u.awaitHeard("Bob", "Task 003")
			equal(u, "Ann's task", *u.agents()[0].Task, "002")
			if rewind == "stash" {
				u.git("stash", "pop")
				u.awaitTask("001", "done")
			}
			u.typeLine(u.Pane("Ann").ID, "run tmux-ide task done 002")
			u.awaitTask("002", "done")
			equal(u, "Ann's prompts", u.prompted("Ann"), []string{"001", "002"})
			equal(u, "Bob's prompts", u.prompted("Bob"), []string{"003"})
			equal(u, "completions of the first", len(u.events(journal.Completion, "001")), 1)
			if rewind != "stash" {
				u.IDE("task", "reopen", "001")
				u.awaitTask("001", "in-progress")
			}
		})
	}
}

func TestRetitledAgentKeepsItsTask(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(teammate("Ann"), teammate("Bob")) + orchestratorOn)
	u.create("Work")
	u.awaitHeard("Ann", "Task 001")
	before, pane := u.pids(), u.Pane("Ann").ID
	u.Write("ide.yml", oneRow(teammate("Anna"), teammate("Bob"))+orchestratorOn)
	u.Await("the task has the new title", func() bool { return u.task("001").Assignee == "Anna" })
	equal(u, "panes", u.pids(), before)
	u.typeLine(pane, "run tmux-ide task done 001")
	equal(u, "attempts", len(u.awaitTask("001", "done").Attempts), 1)
	u.catchUp("Ann", pane)
	equal(u, "Ann's prompts", len(u.heard("Ann", "Task 001")), 1)
	equal(u, "Bob's prompts", u.prompted("Bob"), nil)
}

func TestBadTaskFilesAreNamedAndTheRestGoesOn(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(teammate("Ann"), standIn("Bob", "quick", "role: teammate")) + orchestratorOn)
	u.Write(".tasks/tasks/001.json", `{"id": "001", "title": "Held"}`)
	u.awaitHeard("Ann", "Task 001")
	u.IDE("pause") // so that no twin is dispatched before the other is written
	good := u.Read(".tasks/tasks/001.json")
	for name, content := range map[string]string{
		"001":      "<<<<<<< HEAD\n" + good + "=======\n" + good + ">>>>>>> theirs\n",
		"002":      `{"id": "002", "title": "Dependent", "depends_on": ["001"]}`,
		"003":      `{"id": "003", "title": "Hen", "depends_on": ["004"]}`,
		"004":      `{"id": "004", "title": "Egg", "depends_on": ["003"]}`,
		"013-mine": `{"id": "013", "title": "Mine"}`,
		"013-your": `{"id": "013", "title": "Yours"}`,
		"014":      `{"id": 14, "title": "Written loosely", "notes": "kept"}`,
	} {
		u.Write(".tasks/tasks/"+name+".json", content)
	}
	u.IDE("resume")
	u.awaitTask("14", "done")
	u.contains(u.Read(".tasks/tasks/014.json"), `"notes": "kept"`)
	u.contains(u.IDE("status"), "001.json:1:1", "cycle", "013-mine.json", "013-your.json", "it depends on 001")
	u.awaitNotice(".tasks/tasks/")
	equal(u, "Ann's task", *u.agents()[0].Task, "001")
	equal(u, "Bob's prompts", u.prompted("Bob"), []string{"14"})

	u.Write(".tasks/tasks/001.json", good)
	u.IDE("task", "done", "001")
	u.awaitHeard("Ann", "Task 002")
	equal(u, "Ann's prompts", u.prompted("Ann"), []string{"001", "002"})
}

func TestClaimWrittenByHandIsDelivered(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(teammate("Ann"), teammate("Bob")) + orchestratorOn)
	u.Write(".tasks/tasks/nine.json", `{"id": 9, "title": "Work", "status": "in_progress", "assignee": "Bob"}`)
	u.awaitHeard("Bob", "Task 9")
	u.Write(".tasks/tasks/009.json", `{"id": "009", "title": "Other work"}`)
	u.awaitHeard("Ann", "Task 009")
	equal(u, "Bob's prompts", u.prompted("Bob"), []string{"9"})
}
