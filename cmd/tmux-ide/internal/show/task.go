package show

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"tmux-ide/schema"
)

// Status is the status as a person wants it, with a reason when it waits.
func Status(board *schema.Board, t *schema.Task) (status, why string) {
	if hold, held := board.Held[t.ID]; held {
		return "held", hold.Reason
	}
	if unmet := board.Unmet(t); t.Status == schema.Todo && unmet != nil {
		return "blocked", "waits for " + strings.Join(unmet, ", ")
	}
	switch t.WaitingFor {
	case "":
		return string(t.Status), ""
	case schema.GateHuman:
		return string(t.Status), "out of retries"
	default:
		return string(t.Status), "waits for " + string(t.WaitingFor)
	}
}

// TaskFacts lists what there is to say of a task, as names and values. A value may be empty.
func TaskFacts(board *schema.Board, t *schema.Task) [][]string {
	status, why := Status(board, t)
	if why != "" {
		status += " (" + why + ")"
	}
	mission, goal, milestone, retries := "", t.Goal, t.Milestone, ""
	if board.Mission != nil {
		mission = board.Mission.Title
	}
	if g := board.Goal(t.Goal); g != nil {
		goal += ": " + g.Title
	}
	if m := board.Milestone(t.Milestone); m != nil {
		milestone += ": " + m.Title
	}
	if t.RetryCount > 0 {
		retries = fmt.Sprintf("%d of %d", t.RetryCount, t.MaxRetries)
	}
	return [][]string{
		{"Status", status},
		{"Remedy", board.Held[t.ID].Remedy},
		{"Priority", strconv.Itoa(t.Priority)},
		{"Assignee", t.Assignee},
		{"Mission", mission},
		{"Milestone", milestone},
		{"Goal", goal},
		{"Specialty", t.Specialty},
		{"Tags", strings.Join(t.Tags, ", ")},
		{"Depends on", strings.Join(t.DependsOn, ", ")},
		{"Fulfills", strings.Join(t.Fulfills, ", ")},
		{"Review", string(t.Review)},
		{"Retries", retries},
		{"Next retry", Time(t.NextRetryAt)},
		{"Last error", t.LastError},
		{"Not started", startError(t)},
		{"Proof", t.Proof.String()},
		{"Summary", t.Summary},
		{"Discovered", strings.Join(t.DiscoveredIssues, "; ")},
		{"Follow-ups", strings.Join(t.DiscoveredTasks, ", ")},
		{"Plan", lastPlan(t)},
		{"File", t.File},
	}
}

// startError is why the last attempt could not be started, unless LastError already says that.
func startError(t *schema.Task) string {
	if cause := t.DelayCause(); cause != t.LastError {
		return cause
	}
	return ""
}

func lastPlan(t *schema.Task) (plan string) {
	for _, attempt := range t.Attempts {
		plan = cmp.Or(attempt.Plan, plan)
	}
	return plan
}

// Outcome words how an attempt ended.
func Outcome(attempt schema.Attempt) string {
	text := cmp.Or(string(attempt.Outcome), "open")
	if attempt.Submits == schema.SubmitsPlan && attempt.Outcome == schema.OutcomeDone {
		text = "planned"
	}
	if work := attempt.Git; work.Commit != "" {
		text += fmt.Sprintf(", landed on %s as %.12s", work.Base, work.Commit)
	} else if work.Branch != "" {
		text += ", on " + work.Branch
	}
	switch ruling := attempt.Ruling; {
	case ruling.Approved:
		text += ", approved by " + cmp.Or(ruling.By, "someone")
	case ruling.Rejected():
		text += ", rejected by " + cmp.Or(ruling.By, "someone") + ": " + ruling.Reason
	}
	return text
}

// Ruled words the result of an approval or a rejection.
func Ruled(t *schema.Task) string {
	switch attempt := t.LastAttempt(); {
	case t.WaitingFor == schema.GateHuman:
		return "Task " + t.ID + " rejected, and has no retries left; it waits for a person: " + t.Title
	case attempt.Ruling.Rejected():
		return "Task " + t.ID + " rejected: " + t.Title
	case attempt.Submits == schema.SubmitsPlan:
		return "The plan for task " + t.ID + " is approved: " + t.Title
	}
	return "Task " + t.ID + " approved: " + t.Title
}
