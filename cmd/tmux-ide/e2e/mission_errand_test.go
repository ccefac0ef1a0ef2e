package e2e

import (
	"testing"

	"tmux-ide/observe/journal"
)

func TestResearchIsTriggered(t *testing.T) {
	u := newUser(t)
	u.startMission("", "", "")
	u.launchTeam(oneRow(teammate("Ann"), standIn("Res", "", "role: researcher")) + missionsOn +
		"  research: {enabled: true, triggers: {mission_start: true, discovered_issue: true}}\n")
	u.awaitHeard("Res", "Task 003: Research: mission_start")
	u.awaitHeard("Ann", "Task 001")
	u.as("Ann", "tmux-ide task done 1 --issue 'A leak'")
	u.awaitHeard("Ann", "Task 004: A leak")
	equal(u, "research at once", u.prompted("Res"), []string{"003"})

	u.as("Res", "tmux-ide task done 3 --summary 'It is all in one file'")
	u.awaitHeard("Res", "Task 005: Research: discovered_issue")
	u.contains(u.Read(".tmux-ide/library/research-findings.md"), "It is all in one file")
	u.as("Res", "tmux-ide task done 5 --summary 'Nothing is closed'")
	u.awaitEvent(journal.ResearchFinding, "Nothing is closed")
	u.contains(u.Read(".tmux-ide/library/learnings.md"), "Nothing is closed")

	u.as("Ann", "tmux-ide task done 4 --issue 'Another leak'")
	u.killDaemon()
	equal(u, "research within the cooldown", u.prompted("Res"), []string{"003", "005"})
	u.IDE("research", "trigger", "code-review")
	u.awaitHeard("Res", "Research: code-review")
}

func TestSchedulesDoNotPileUp(t *testing.T) {
	u := newUser(t)
	team := oneRow(lead, teammate("Ann")) + orchestratorOn
	u.launchTeam(team)
	pane := u.Pane("Lead").ID
	u.typeLine(pane, "be working")
	u.AwaitScreen(pane, "now working")

	// The first, which the test lets run, shows that time has passed for the others.
	u.Write("ide.yml", team+"schedules:\n  - {every: 1s, send: Tick, to: Ann}\n  - {every: 1s, send: Look around}\n  - {every: 1s, task: {title: Audit, assignee: Ann}}\n")
	u.Await("they were due three times", func() bool { return len(u.heard("Ann", "Tick")) >= 3 })
	equal(u, "tasks", u.taskTitles(), []string{"Audit"})
	equal(u, "queued prompts", len(u.events(journal.Scheduled, "for Lead")), 1)
	u.typeLine(pane, "")
	u.awaitHeard("Lead", "Look around")
	u.IDE("task", "done", "1")
	u.awaitHeard("Ann", "Task 002: Audit")
}
