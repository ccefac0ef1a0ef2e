package prompt

import (
	"cmp"
	"slices"
	"strings"

	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// Task is the whole prompt for a task.
func (b Brief) Task(t *schema.Task) string {
	var p page
	b.task(&p, t)
	if len(t.DependsOn) > 0 {
		p.section("Work that this builds on", b.dependencies(t))
	}
	if why := lastError(t); why != "" {
		p.section("An earlier attempt failed", why)
	}
	if attempt, ok := t.ApprovedPlan(); ok {
		p.section("The approved plan", cmp.Or(attempt.Plan, "Your plan was approved."), labelled("The reviewer adds", attempt.Ruling.Reason))
	}
	b.guidance(&p, []string{b.skillFor(t)}, t.Tags)
	if t.Topic() == "" {
		b.workspace(&p, t)
	}

	p.section("How to report",
		"If you cannot finish, say why, and the task is tried again or passed to a person:",
		"tmux-ide task fail "+t.ID+` --reason "what went wrong"`)
	owes := t.Owes(b.Config.Settings().Review)
	if t.Status == schema.InProgress && len(t.Attempts) > 0 {
		owes = t.LastAttempt().Submits
	}
	switch {
	case owes == schema.SubmitsPlan:
		p.add(`Your plan must be approved before you start, so change nothing yet. Study the task, then run the line below with --summary "your whole plan", and stop. You get the task again with the answer.`)
	case t.Topic() != "":
		p.add(`When you have finished, run the line below with --summary "your findings". They are added to ` + t.Topic().Document() + ` in the library. Add --issue "what is wrong" for each problem that needs a task.`)
	default:
		p.add(`When you have finished, run the line below. Add --proof "how you checked it" and --summary "what later tasks should know", and --issue "what is wrong" for each problem that you found outside this task.`)
	}
	if owes == schema.SubmitsWork {
		p.add("Someone else will then review your work, from that proof and summary.")
	}
	p.add("tmux-ide task done " + t.ID)
	return p.String()
}

// task adds what a task asks for, and why.
func (b Brief) task(p *page, t *schema.Task) {
	b.mission(p)
	b.milestone(p, b.Board.MilestoneOf(t))
	b.goal(p, t.Goal)
	p.section("Task "+t.ID+": "+t.Title, t.Description, labelled("Tags", strings.Join(t.Tags, ", ")))
	var items []string
	for _, id := range t.Fulfills {
		if a, ok := b.Board.Contract.Find(id); ok {
			items = append(items, assertion(a))
		} else {
			items = append(items, "- "+oneLine(id))
		}
	}
	if items != nil && slices.Contains(b.Board.Unreadable, store.ContractFile) {
		items = append(items, "The contract has an error just now, so read these in "+store.ContractFile+".")
	}
	if items != nil {
		p.section("Assertions to fulfil", strings.Join(items, "\n"))
	}
}

// lastError is why the work came back. It is empty if LastError is from an aborted attempt: a failure of a hook or of
// git is nothing for the agent to fix. An aborted attempt without an Error of its own has overwritten LastError.
func lastError(t *schema.Task) string {
	why, overwritten := t.LastError, false
	for _, a := range slices.Backward(t.Attempts) {
		failed := a.Outcome == schema.OutcomeFailed || a.Outcome == schema.OutcomeReturned
		switch {
		case a.Outcome == schema.OutcomeAborted && cmp.Or(a.Error, t.LastError) == t.LastError:
			why, overwritten = "", true
		case overwritten && failed:
			return "tmux-ide events has the reason."
		case overwritten && a.Ruling.Rejected():
			return "rejected: " + a.Ruling.Reason
		case failed || a.Ruling.Rejected() || a.Ruling.Approved:
			return why
		}
	}
	return why
}

// skillFor uses a built-in skill only where something asks for it by name or role.
func (b Brief) skillFor(t *schema.Task) string {
	pane := b.pane()
	if pane.Skill != "" {
		return pane.Skill
	}
	if t.Topic() != "" || pane.Role == schema.RoleResearcher {
		return "researcher"
	}
	for _, specialty := range append(strings.Split(strings.ToLower(t.Specialty), ","), "general-worker") {
		specialty = strings.TrimSpace(specialty)
		if skill := b.Library.Skill(specialty); skill != nil && skill.File != "" {
			return skill.Name
		}
		for _, skill := range b.Library.Skills {
			if slices.Contains(skill.Specialties, specialty) {
				return skill.Name
			}
		}
	}
	return ""
}

func (b Brief) dependencies(t *schema.Task) string {
	var lines []string
	for _, id := range t.DependsOn {
		line := "- " + id
		if dep := b.Board.ByID[id]; dep != nil {
			line += ": " + dep.Title
			if dep.Summary != "" && dep.WaitingFor != schema.GateHuman && !dep.LastAttempt().Ruling.Rejected() {
				line += " - " + dep.Summary
			}
		}
		if !b.Board.Finished(id) {
			line += " (not done yet)"
		}
		lines = append(lines, oneLine(line))
	}
	return strings.Join(lines, "\n")
}
