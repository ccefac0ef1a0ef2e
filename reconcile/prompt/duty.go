package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tmux-ide/schema"
	"tmux-ide/schema/progress"
	"tmux-ide/schema/store"
)

// Duty is work for an agent that is no task. It has no file: it is there for as long as
// the board calls for it.
type Duty struct {
	Kind DutyKind
	ID   string // of the goal, the task or the stage
}

// DutyKind is the first word of a Duty's name.
type DutyKind string

// The kinds of duty.
const (
	Planning DutyKind = "planning"
	Goal     DutyKind = "goal"
	Review   DutyKind = "review"
	Validate DutyKind = "validate"
)

// Name is what `tmux-ide dispatch` takes, such as validate-M1.
func (d Duty) Name() string { return strings.TrimSuffix(string(d.Kind)+"-"+d.ID, "-") }

// ParseDuty reads a Name.
func ParseDuty(name string) (Duty, bool) {
	kind, id, _ := strings.Cut(name, "-")
	d := Duty{DutyKind(kind), id}
	return d, d == Duty{Kind: Planning} || id != "" && slices.Contains([]DutyKind{Goal, Review, Validate}, d.Kind)
}

// Opening goes before the whole prompt, which starts with what surrounds the duty.
func (d Duty) Opening() string {
	return map[DutyKind]string{
		Planning: "Plan the mission below.", Goal: "Goal " + d.ID + " is yours.", Review: "Review task " + d.ID + ".", Validate: "Validate " + d.ID + ".",
	}[d.Kind]
}

// Line is the duty's prompt on one line, which ends with the command that ends it.
func (d Duty) Line(board *schema.Board, config *schema.Config) string {
	details := " - for the details run: tmux-ide dispatch " + d.Name() + " - "
	switch d.Kind {
	case Planning:
		return "Plan the mission" + details + "when finished run: tmux-ide mission plan-complete"
	case Goal:
		title := cut(oneLine(cmp.Or(board.Goal(d.ID), &schema.Goal{}).Title), maxTitle)
		return "Goal " + d.ID + ": " + title + details + "when finished run: tmux-ide goal done " + d.ID
	case Review:
		return fmt.Sprintf("Review task %s%sto send it back run: tmux-ide task reject %[1]s --reason WHY - to accept it run: tmux-ide task approve %[1]s", d.ID, details)
	default:
		var ids []string
		for _, a := range cmp.Or(progress.Of(board, config).Stage(d.ID), &progress.Stage{}).ToVerify() {
			ids = append(ids, a.ID)
		}
		return "Validate " + d.ID + " (" + progress.Some(ids) + ")" + details + "for each assertion run: " + assertLine
	}
}

const assertLine = "tmux-ide validate assert ID --status passing|failing|blocked --evidence TEXT"

// Duty is the whole prompt for a duty. It needs the whole board.
func (b Brief) Duty(d Duty) (string, error) {
	var p page
	var err error
	switch d.Kind {
	case Planning:
		b.planning(&p)
	case Goal:
		err = b.pursuing(&p, d.ID)
	case Review:
		err = b.reviewing(&p, d.ID)
	case Validate:
		err = b.validating(&p, d)
	}
	return p.String(), err
}

func (b Brief) planning(p *page) {
	b.mission(p)
	var team []string
	for i, pane := range b.Config.Terminals() {
		if name := pane.NameAt(i); pane.Agent != schema.AgentNone && name != b.Agent {
			team = append(team, oneLine("- "+name+": "+cmp.Or(string(pane.Role), "teammate")+" "+labelled("with specialty", strings.Join(pane.Specialty, ", "))))
		}
	}
	if team != nil {
		p.section("The team", strings.Join(team, "\n"))
	}
	b.guidance(p, []string{b.pane().Skill}, nil)
	p.section("Plan this mission",
		"Study the code, and do not build anything yourself. Agents who know only their own prompt will do the work.",
		"1. Write "+store.ContractFile+": what must hold when the mission is complete, a few assertions for each milestone. "+
			"Wherever a command can decide one, give it; it is run in the project's folder, and must exit with 0.",
		"- VAL-001: the list of products has pages\n  Check: `npm test -- paging`",
		"2. Create one to three milestones, their goals, and tasks that one agent can finish alone. Every assertion needs a task that fulfils it.",
		`tmux-ide milestone create "TITLE" -d "what it delivers"`+"\n"+
			`tmux-ide goal create "TITLE" --acceptance "how to tell" --milestone M1`+"\n"+
			`tmux-ide task create "TITLE" -d "all that its agent must know" -g 01 --milestone M1 --fulfills VAL-001 --depends 001 --specialty NAME`,
		"3. Close the gaps that tmux-ide validate coverage shows. Checks cannot be changed once work has begun. Then start the team:",
		"tmux-ide mission plan-complete")
}

func (b Brief) pursuing(p *page, id string) error {
	goal := b.Board.Goal(id)
	if goal == nil {
		return store.NoGoal(id)
	}
	b.mission(p)
	b.milestone(p, string(goal.Milestone))
	b.goal(p, id)
	var items []string
	for _, t := range b.Board.Tasks {
		if t.Goal == id {
			items = append(items, oneLine(fmt.Sprintf("- %s (%s): %s", t.ID, t.Status, t.Title)))
		}
	}
	if items != nil {
		p.section("Its tasks", "These are yours too. tmux-ide dispatch ID gives each in full, and says how to report on it.", strings.Join(items, "\n"))
	}
	b.guidance(p, []string{b.skillFor(&schema.Task{Specialty: string(goal.Specialty)})}, nil)
	p.section("How to report", "The whole goal is yours. When it meets its acceptance, run:", "tmux-ide goal done "+id)
	return nil
}

func (b Brief) reviewing(p *page, id string) error {
	t := b.Board.ByID[id]
	if t == nil {
		return schema.NoTask(id)
	}
	b.task(p, t)
	attempt := t.LastAttempt()
	author := cmp.Or(attempt.Agent.Name, t.Assignee, "its author")
	if attempt.Submits == schema.SubmitsPlan {
		p.section("The plan of "+author, cmp.Or(attempt.Plan, "None was given with the report. It may be in the output: tmux-ide logs "+id))
	} else {
		p.section("What "+author+" reports", labelled("Summary", t.Summary), labelled("Proof", t.Proof.String()),
			labelled("Found beside the task", strings.Join(t.DiscoveredIssues, "; ")), "Take none of it on trust: look at the work itself.", whereToLook(attempt, b.Root))
	}
	p.add(labelled("The attempt before this one ended so", lastError(t)))
	b.guidance(p, []string{cmp.Or(b.reviewerSkill(), "reviewer")}, t.Tags)
	p.section("How to report", "You are the reviewer of task "+id+", so change nothing yourself. To send it back to its author, run:",
		"tmux-ide task reject "+id+` --reason "what must change"`, "To accept it, run:", "tmux-ide task approve "+id)
	return nil
}

// reviewerSkill is the pane's own only if it is there to review: a teammate's is for building.
func (b Brief) reviewerSkill() string {
	if pane := b.pane(); pane.Role == schema.RoleValidator {
		return pane.Skill
	}
	return ""
}

func (b Brief) validating(p *page, d Duty) error {
	stage := progress.Of(b.Board, b.Config).Stage(d.ID)
	if stage == nil {
		return store.NoMilestone(d.ID)
	}
	b.mission(p)
	b.milestone(p, d.ID)
	var items []string
	for _, a := range stage.ToVerify() {
		item := assertion(a.Assertion)
		if a.Verdict.Status != schema.Passing && a.Verdict.Evidence != "" {
			item += "\n  " + oneLine("It was "+string(a.Verdict.Status)+" before: "+string(a.Verdict.Evidence))
		}
		for _, t := range a.Claims {
			item += "\n  " + oneLine("Task "+t.ID+" claims it: "+t.Title+". "+t.Summary+" "+labelled("Proof", t.Proof.String()))
		}
		items = append(items, item)
	}
	p.section("Assertions to verify", cmp.Or(strings.Join(items, "\n"), "None is waiting for a verdict."), labelled("The work to judge is in", b.Landed))
	if b.Landed != "" {
		p.add("Read files and run commands only there. Your own working directory may have uncommitted edits, or another branch.")
	}
	b.guidance(p, []string{"reviewer", b.reviewerSkill()}, nil)
	p.section("How to report",
		"You are the validator, so change nothing yourself. Try each assertion on the real thing, and give each a verdict. "+
			"The evidence of a failing one is all that the agent who fixes it gets. Blocked means that only a person can make it testable.",
		assertLine)
	return nil
}
