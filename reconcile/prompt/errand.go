package prompt

import (
	"cmp"
	"fmt"
	"strings"

	"tmux-ide/schema"
	"tmux-ide/schema/progress"
	"tmux-ide/schema/store"
)

// These word the tasks that we create.

// Remediation is the task that is to make a failing assertion pass.
func Remediation(a *progress.Standing, milestone string, rounds int) store.Fields {
	var p page
	p.add(fmt.Sprintf("%s failed validation. This is round %d of %d.", a.ID, a.Rounds()+1, rounds),
		"Evidence, from "+cmp.Or(string(a.Verdict.VerifiedBy), "whoever tried it")+":", cmp.Or(string(a.Verdict.Evidence), "None was given."),
		"Fix the cause. Leave the contract and its checks as they are.")
	fields := store.Fields{
		Title: new("Remediate: assertion " + a.ID + " failing"), Description: new(strings.TrimSpace(p.String())),
		Priority: new(1), Tags: []string{schema.TagRemediation}, Milestone: &milestone, Fulfills: []string{a.ID},
	}
	if len(a.Claims) > 0 {
		fields.Specialty = &a.Claims[0].Specialty
	}
	return fields
}

var questions = map[schema.Topic]string{
	schema.MissionStart:      "Survey the code that this mission will touch: its structure, conventions and tests, and the risks for the planned tasks.",
	schema.MilestoneProgress: "Look at the work finished so far in the current milestone: where has it drifted from the mission, or been done twice?",
	schema.MilestoneComplete: "Look back at the milestone that has just ended: what should the next one know, and what debt was left?",
	schema.Periodic:          "Look at what has changed lately: is the work consistent, tested and still aimed at the mission?",
	schema.RetryCluster:      "Several attempts have failed within minutes. Read their errors (tmux-ide task list, tmux-ide task show ID) and find the common cause.",
	schema.StallDetected:     "An agent has stalled. Find what held it up (tmux-ide events, tmux-ide logs), and what would keep that from happening again.",
	schema.DiscoveredIssue:   "Agents have reported problems beside their tasks, now tagged " + schema.TagDiscovered + ". Find their causes, and how far they reach.",
	"architecture-audit":     "Describe the architecture as it is, and where it departs from what the project says of itself.",
	"codebase-analysis":      "Describe the code base for an agent who is new to it: its parts, its conventions, and how to build and test it.",
	"test-coverage":          "Find the behaviour that matters and that no test would catch breaking.",
	"contract-audit":         "Read the validation contract against the mission: what could be wrong although every assertion passed?",
	"code-review":            "Review the recent changes for faults, and rank what you find.",
}

// Research is the task that looks into a topic. More is added to what it asks.
func Research(topic schema.Topic, more string) store.Fields {
	question := cmp.Or(questions[topic], "Look into this for the team: "+string(topic)+".")
	return store.Fields{
		Title: new("Research: " + string(topic)), Description: new(strings.TrimSpace(question + "\n\n" + more)),
		Priority: new(3), Specialty: new(string(schema.RoleResearcher)), Tags: []string{schema.TagResearch, string(topic)},
	}
}
