package e2e

import (
	"strings"
	"testing"

	"tmux-ide/observe"
	"tmux-ide/observe/journal"
	"tmux-ide/schema/store"
)

func TestWorkIsReviewedByAnother(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(teammate("Bob"), worker) + orchestratorOn + "  review: true\n")
	u.create("First", "-a", "Ann")
	u.create("Second", "-a", "Ann", "--depends", "1", "--review=false")
	u.awaitHeard("Bob", "Review task 001")
	u.contains(u.IDE("status"), "review-001")
	u.contains(u.as("Ann", "tmux-ide task approve 1"), "your own work")

	u.as("Bob", "tmux-ide task reject 1 --reason 'too slow'")
	u.Await("it is reviewed again", func() bool { return len(u.heard("Bob", "Review task 001")) == 2 })
	equal(u, "Ann's prompts", u.prompted("Ann"), []string{"001", "001"})
	u.as("Bob", "tmux-ide task approve 1")
	u.awaitTask("002", "done")
	equal(u, "Bob's tasks", u.prompted("Bob"), nil)
}

func TestPlanIsApprovedBeforeTheWork(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(teammate("Bob"), teammate("Ann", "specialty: db"), validator) + orchestratorOn)
	u.create("Migrate", "--review=plan", "--specialty", "db")
	u.awaitHeard("Ann", "Task 001: plan only, for approval")
	u.as("Ann", "tmux-ide task done 1 --summary 'Copy, then switch'")
	u.awaitHeard("Val", "Review task 001")
	u.contains(u.as("Val", "tmux-ide dispatch review-001; tmux-ide task approve 1"), "## The plan of Ann\n\nCopy, then switch")
	u.awaitHeard("Ann", "Task 001: Migrate")
	u.as("Ann", "tmux-ide task done 1")
	task := u.awaitTask("001", "done")
	equal(u, "retries spent", task.RetryCount, 0)
	equal(u, "reviews", u.times("Val", "Review task"), 1)
}

func TestIgnoredDutyGoesOnAndThenToAPerson(t *testing.T) {
	u := newUser(t)
	team := oneRow(lead, worker, validator) + orchestratorOn
	u.launchTeam(team)
	u.create("Work", "--review")
	u.awaitHeard("Val", "Review task 001")
	u.Write("ide.yml", team+"  stall_timeout: 200\n")
	u.awaitHeard("Lead", "task 001 needs you")
	equal(u, "reminders", u.times("Val", "Reminder: Review task 001"), 2)
	u.apply(team)
	u.Await("it is asked for again", func() bool { return len(u.heard("Val", "Review task 001")) == 4 })
}

func TestPersonIsToldOfADutyThatHangs(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(worker, "title: Val, role: validator, agent: exec, command: sleep 600") + orchestratorOn + "  stall_timeout: 200\n")
	u.create("Work", "--review")
	u.awaitEvent(journal.Attention, "Val has shown no activity on review-001 for 200ms, and cannot be nudged: it is working")
}

func TestGoalsMode(t *testing.T) {
	u := newUser(t)
	u.IDE("goal", "create", "Later", "-p", "3", "--specialty", "web")
	u.IDE("goal", "create", "Pages", "--specialty", "web")
	u.IDE("goal", "create", "Routes", "--specialty", "api")
	u.create("A route", "-g", "3")
	u.launchTeam(oneRow(lead, teammate("Api", "specialty: api"), teammate("Web", "specialty: web")) + orchestratorOn + "  dispatch_mode: goals\n")
	u.awaitHeard("Web", "Goal 02: Pages")
	u.awaitHeard("Api", "Goal 03: Routes")
	u.awaitReason("01", "Web has goal-02")

	u.IDE("goal", "update", "2", "--title", "All pages")
	u.killDaemon()
	equal(u, "Web's goals", u.times("Web", "Goal "), 1)
	u.as("Web", "tmux-ide goal done 2")
	u.awaitHeard("Web", "Goal 01: Later")

	u.as("Api", "tmux-ide task done 1")
	u.Await("its tasks close a goal", func() bool { return strings.Contains(u.IDE("goal", "show", "3"), "[done]") })
	u.create("Another route", "-g", "3")
	u.Await("a new task opens it", func() bool { return len(u.heard("Api", "Goal 03")) == 2 })
	equal(u, "Api's tasks", u.prompted("Api"), nil)
}

func TestLeadPlansTheMission(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(lead, worker) + missionsOn)
	for i, id := range []string{"001", "002"} {
		u.IDE("mission", "create", "Shop")
		u.Await("the lead is asked", func() bool { return len(u.heard("Lead", "Plan the mission")) == i+1 })
		u.Write(store.ContractFile, checked("VAL-1", "touch ran-"+id))
		u.as("Lead", "tmux-ide milestone create First; tmux-ide task create Work --milestone M1 --fulfills VAL-1")
		u.awaitReason(id, "the mission is being planned")
		u.as("Lead", "tmux-ide mission plan-complete")
		u.awaitPhases("complete done")
		u.Run("test", "-e", "ran-"+id)
	}
	equal(u, "calls to plan", u.times("Lead", "Plan the mission"), 2)
	equal(u, "missions in the history", strings.Count(u.Read(store.HistoryFile), "\n"), 2)
}

func TestExecAgentsWorkReviewAndValidate(t *testing.T) {
	u := newUser(t)
	judge := u.script("judge.sh", `case $(cat) in
Review*) tmux-ide task approve 1 ;;
Validate*) tmux-ide validate assert VAL-1 -s passing ;;
esac
echo judged >>log`)
	u.startMission("- VAL-1: it holds\n", "VAL-1")
	u.Launch(oneRow("title: Run, agent: exec, command: "+u.script("work.sh", "echo work >>log"), "title: Val, role: validator, agent: exec, command: "+judge) +
		missionsOn + "  review: true\n  before_run: echo before >>log\n  after_run: echo after $TMUX_IDE_AGENT >>hooks\n")
	u.awaitPhases("complete done")
	u.awaitFile("log", "before\nwork\njudged\njudged\n")
	equal(u, "after_run", u.Read("hooks"), "after Run\n")
	u.contains(u.IDE("validate", "show"), "passing, by Val")
}

func TestArchitectureIsSentOnceInAConversation(t *testing.T) {
	u := newUser(t)
	const architecture = ".tmux-ide/library/architecture.md"
	u.Write(architecture, "One service.")
	u.launchTeam(oneRow(u.claude("Ann")) + orchestratorOn)
	var has []bool
	work := func() {
		u.awaitState("Ann", observe.Idle)
		u.create("Work [finish]")
		n := len(has)
		has = append(has, strings.Contains(u.awaitTook("Ann", tookPrompt, n+1)[n].Text, " service."))
		u.awaitTask("00"+string(rune('1'+n)), "done")
		u.awaitState("Ann", observe.Idle)
	}
	work()
	work()
	before := u.agent("Ann").Conversation
	u.typeLine(u.Pane("Ann").ID, "/clear")
	u.Await("it has a new conversation", func() bool { return u.agent("Ann").Conversation != before })
	work()
	u.killDaemon()
	work()
	u.Write(architecture, "Another service.")
	work()
	equal(u, "prompts with it", has, []bool{true, false, true, false, true})
}
