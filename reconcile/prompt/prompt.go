// Package prompt words what an agent is told about its work. It does no I/O, and leaves
// nothing out without saying so.
package prompt

import (
	"fmt"
	"slices"
	"strings"

	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// Architecture is the document of the library that an agent gets once in a conversation.
const Architecture = "architecture"

// Documents names those of the library that a prompt with these tags can use.
func Documents(tags []string) []string { return append([]string{Architecture, "learnings"}, tags...) }

// Brief is what a whole prompt is made from.
type Brief struct {
	// Board needs only the mission, the contract, the goal and the direct dependencies
	// for a task's prompt.
	Board   *schema.Board
	Config  *schema.Config // may be nil
	Library *schema.Library
	Agent   string // whom it is for, if that is known
	// Declared is the agent's pane, if that is not in Config.
	Declared *schema.Pane
	// Root is the project's folder. Landed is the one that shows the work that has landed,
	// where agents have worktrees.
	Root, Landed string
	// Known is the Edition that the agent has had in this conversation.
	Known string
}

// Edition tells one version of architecture.md from another.
func (b Brief) Edition() string { return state.Digest(b.Library.Docs[Architecture].Text) }

func (b Brief) pane() schema.Pane {
	if b.Declared != nil {
		return *b.Declared
	}
	return b.Config.PaneOf(b.Agent)
}

func (b Brief) mission(p *page) {
	if m := b.Board.Mission; m != nil && m.Title+m.Description != "" {
		p.section("Mission: "+m.Title, m.Description)
	}
}

func (b Brief) milestone(p *page, id string) {
	if m := b.Board.Milestone(id); m != nil {
		p.section("Milestone "+m.ID+": "+m.Title, m.Description)
	}
}

func (b Brief) goal(p *page, id string) {
	if g := b.Board.Goal(id); g != nil {
		p.section("Goal "+g.ID+": "+g.Title, g.Description, labelled("Acceptance", g.Acceptance))
	}
}

// guidance adds who the agent is to be, and what the project tells every agent.
func (b Brief) guidance(p *page, skills []string, tags []string) {
	if task := b.pane().Task; task != "" {
		p.section("Your standing instructions", task)
	}
	for _, name := range slices.Compact(slices.DeleteFunc(skills, func(name string) bool { return name == "" })) {
		if skill := b.Library.Skill(name); skill != nil {
			p.section("Skill: "+skill.Name, skill.Body)
		} else {
			p.section("Skill: "+name, "This skill is declared for you, but no readable file has it.")
		}
	}
	p.document(b.Library.Agents)
	if doc := b.Library.Docs[Architecture]; b.Known != b.Edition() || doc.Trouble != "" {
		p.document(doc)
	}
	given := map[string]bool{b.Library.Docs[Architecture].Path: true}
	for _, tag := range tags {
		if doc := b.Library.Docs[tag]; !given[doc.Path] {
			given[doc.Path] = true
			p.document(doc)
		}
	}
	if doc := b.Library.Docs["learnings"]; doc.Text+doc.Trouble != "" && !given[doc.Path] {
		p.section("Learnings", "What earlier tasks found is in "+doc.Path+". Search it when something surprises you.")
	}
	var services []string
	for _, s := range b.Config.Settings().Services {
		line := "- " + s.Name + ": " + formatCommand(s.Command, "ide.yml")
		if s.Port != 0 {
			line += fmt.Sprintf(", on port %d", s.Port)
		}
		if s.Healthcheck != "" {
			line += "; health check: " + formatCommand(s.Healthcheck, "ide.yml")
		}
		services = append(services, line)
	}
	if services != nil {
		p.section("Services", "Start one if you need it and it is not running.", strings.Join(services, "\n"))
	}
}

// assertion gives one as an item of a list.
func assertion(a schema.Assertion) string {
	item := "- " + a.ID + ": " + a.Text
	if a.Check != "" {
		item += "\nIt holds only if this exits with 0: " + formatCommand(a.Check, store.ContractFile)
	}
	return strings.ReplaceAll(item, "\n", "\n  ")
}
