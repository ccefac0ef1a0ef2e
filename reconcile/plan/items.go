package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"tmux-ide/schema"
	"tmux-ide/schema/state"
)

// Item is something that runs, or that an agent is told to do, and therefore needs approval.
type Item struct {
	Subject     Subject
	Target      string // a pane's name, a task's id or a key of ide.yml
	Description string // what it runs or asks for
	Digest      string // of all that decides what it does
	// Parts are the values that it consists of. An edit of one part does not approve the others.
	Parts []Part
}

// Part is one value of an Item, such as a line of a command.
type Part struct{ Digest, Text string }

// newParts returns a part for each line of the texts. Equal lines are one part within a scope.
func newParts(scope string, texts ...string) (parts []Part) {
	for line := range strings.Lines(strings.Join(texts, "\n")) {
		if line = strings.TrimSpace(line); line != "" {
			parts = append(parts, Part{Digest: state.Digest("part", scope, line), Text: line})
		}
	}
	return parts
}

// commandScope is shared by all commands, so that moving one to another key does not approve it.
const commandScope = "command"

func newCommandItem(key, digest, command string) Item {
	return Item{Subject: SubjectFile, Target: key, Description: command, Digest: digest, Parts: newParts(commandScope, command)}
}

// ConfigItems returns the items of ide.yml.
func (d Desired) ConfigItems() []Item {
	items := d.paneItems()
	o := d.Config.Orchestrator
	commands := []Item{
		newCommandItem("before", state.Digest("before", d.Config.Before), d.Config.Before),
		newCommandItem("before_run", hookDigest(o.BeforeRun), o.BeforeRun),
		newCommandItem("after_run", hookDigest(o.AfterRun), o.AfterRun),
		newCommandItem("gate", gateDigest(o.Gate), o.Gate),
	}
	items = append(items, slices.DeleteFunc(commands, func(item Item) bool { return item.Description == "" })...)
	if usesGitSettings(o) {
		description := fmt.Sprintf("worktree_setup %q, worktree_copy %q, push %q, pull_request %t", o.WorktreeSetup, o.WorktreeCopy, o.Push, o.PullRequest)
		parts := slices.Concat(newParts(commandScope, o.WorktreeSetup), newParts("worktree_copy", o.WorktreeCopy...), newParts("push", o.Push))
		items = append(items, Item{Subject: SubjectFile, Target: "worktrees", Description: description, Digest: gitDigest(o), Parts: parts})
	}
	if f := d.Config.Fleet; f != nil {
		parts := newParts("fleet", f.Redis)
		for _, queue := range f.Queues {
			parts = append(parts, newParts("queue", queue.List, queue.Description, queue.Next)...)
		}
		items = append(items, Item{Subject: SubjectFile, Target: "fleet", Description: "its Redis and its queues", Digest: f.Digest(), Parts: parts})
	}
	for _, s := range d.Config.Schedules {
		item := Item{Subject: SubjectSchedule, Target: s.Name, Description: s.Send, Digest: s.Digest(), Parts: newParts("schedule", s.Send)}
		if s.Task != nil {
			item.Description, item.Parts = s.Task.Title, newParts("schedule", s.Task.Title, s.Task.Description)
		}
		items = append(items, item)
	}
	for _, outlet := range d.Config.Notifications.Outlets {
		if outlet.Format != schema.FormatDesktop {
			parts := newParts("webhook", append(outlet.Variables(), string(outlet.URL), string(outlet.ChatID))...)
			items = append(items, Item{Subject: SubjectOutlet, Target: outlet.Name, Digest: outlet.Digest(), Parts: parts})
		}
	}
	return items
}

func usesGitSettings(o schema.Orchestrator) bool {
	return gitDigest(o) != gitDigest(schema.Orchestrator{})
}

func (d Desired) paneItems() (items []Item) {
	for _, l := range d.declared() {
		if l.harmless() {
			continue
		}
		parts := newParts(commandScope, l.Command)
		if l.Dir != "" { // many panes share one, so it counts only for this pane
			parts = append(parts, newParts("dir of "+l.name, "dir: "+l.Dir)...)
		}
		for _, name := range slices.Sorted(maps.Keys(l.Env)) {
			parts = append(parts, newParts("env", name+": "+l.Env[name])...)
		}
		items = append(items, Item{Subject: SubjectPane, Target: l.name, Description: l.Command, Digest: l.approval(), Parts: parts})
	}
	for _, name := range slices.Sorted(maps.Keys(d.Config.Profiles)) {
		profile := d.Config.Profiles[name]
		items = append(items, Item{
			Subject: SubjectFile, Target: "profile " + name, Description: "how an agent is started and read",
			Digest: state.Digest("profile", ownProfileDigest(profile)), Parts: newParts("profile", slices.Concat(profile.Args, profile.Resume)...),
		})
	}
	return items
}

func ownProfileDigest(profile *schema.Profile) string {
	// Stored approvals depend on this format. DeferEnter runs and types nothing, and is left out.
	return state.Digest(fmt.Sprintf("{%q %q %q %q %q %q %q %q}",
		profile.Protocol, profile.Input, profile.Empty, profile.Pasted, profile.Rules, profile.Args, profile.Resume, profile.Clear))
}

// DeclarationKeys returns a key for each thing in ide.yml whose removal needs approval too: each
// pane, and the gate or its absence. Panes that look alike repeat a key.
func (d Desired) DeclarationKeys() []string {
	keys := []string{GateKey(d.Config.Orchestrator.Gate)}
	for _, l := range d.declared() {
		keys = append(keys, paneKey(l.Title, l.spec))
	}
	return keys
}

func paneKey(title, spec string) string { return PaneKeyPrefix(title) + spec }

// PaneKeyPrefix starts the key in DeclarationKeys of each pane with this title.
func PaneKeyPrefix(title string) string { return state.Digest("pane", title) + ":" }

// GateKey is both the Item.Digest of a gate and its key in DeclarationKeys.
func GateKey(command string) string { return gateDigest(command) }

// CheckDigest is the Item.Digest of a check.
func CheckDigest(command string) string { return state.Digest("check", command) }

// CheckItems returns the checks of a contract, which may be nil.
func CheckItems(contract *schema.Contract) (items []Item) {
	for _, a := range contract.All() {
		if a.Check != "" {
			item := newCommandItem(a.ID, CheckDigest(a.Check), a.Check)
			item.Subject = SubjectMission
			items = append(items, item)
		}
	}
	return items
}

// TaskItems returns the task's item, or none if it is done and gives rise to no other task.
func TaskItems(t *schema.Task) []Item {
	issues := t.UnfiledIssues()
	if t.Status == schema.Done && len(issues) == 0 {
		return nil
	}
	return []Item{newWorkItem(SubjectTask, t.ID, t.ContentDigest(), append([]string{t.Title, t.Description}, issues...))}
}

// GoalItems returns the goal's item, or none if it is done.
func GoalItems(g *schema.Goal) []Item {
	if g.Status == schema.Done {
		return nil
	}
	texts := []string{g.Title, g.Description, g.Acceptance}
	return []Item{newWorkItem(SubjectGoal, g.ID, state.Digest(append(texts, "goal", g.ID)...), texts)}
}

// MissionItems returns the item of a mission that the lead is to plan. The mission may be nil.
func MissionItems(m *schema.Mission) []Item {
	if m == nil || m.Status != schema.Planning {
		return nil
	}
	texts := []string{m.Title, m.Description}
	return []Item{newWorkItem(SubjectMission, missionTarget, state.Digest(append(texts, "mission")...), texts)}
}

// VerdictItems returns the failing verdicts that no check gave, whose evidence becomes the
// description of a remediation task. validation and contract may be nil.
func VerdictItems(validation *schema.ValidationState, contract *schema.Contract) (items []Item) {
	if validation == nil {
		return nil
	}
	for _, id := range slices.Sorted(maps.Keys(validation.Assertions)) {
		verdict := validation.Assertions[id]
		if assertion, _ := contract.Find(id); verdict.Status == schema.Failing && assertion.Check == "" {
			digest := state.Digest("verdict", id, string(verdict.Evidence), string(verdict.VerifiedBy), verdict.VerifiedAt.String())
			items = append(items, newWorkItem(SubjectMission, verdictTarget(id), digest, []string{string(verdict.Evidence)}))
		}
	}
	return items
}

const verdictPrefix = "the verdict on "

func verdictTarget(assertionID string) string { return verdictPrefix + strings.ToUpper(assertionID) }

// newWorkItem makes one part of each text, the first of which is the title.
func newWorkItem(subject Subject, target, digest string, texts []string) Item {
	item := Item{Subject: subject, Target: target, Description: texts[0], Digest: digest}
	for _, text := range texts {
		if text != "" {
			item.Parts = append(item.Parts, Part{Digest: state.Digest("part", "work", text), Text: text})
		}
	}
	return item
}
