package schema

import (
	"cmp"
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"tmux-ide/schema/internal/document"
	"tmux-ide/schema/internal/rules"
)

// Skill is guidance for one role, which goes into an agent's prompts.
type Skill struct {
	Name        string
	Specialties []string // trimmed and lower-case
	Role        string
	Description string
	Body        string
	File        string // relative to the project; absolute for the user's own; empty for a built-in

	NamedAt Diagnostic // where Name is written
}

// SkillSource says whose a skill is.
type SkillSource string

// The sources, in the order in which a name is looked for.
const (
	SkillOfProject SkillSource = "project"
	SkillOfUser    SkillSource = "user"
	SkillBuiltIn   SkillSource = "built-in"
)

// Source says whose the skill is.
func (s *Skill) Source() SkillSource {
	switch {
	case s.File == "":
		return SkillBuiltIn
	case filepath.IsAbs(s.File):
		return SkillOfUser
	}
	return SkillOfProject
}

// longSkill is the number of lines past which a skill draws a warning.
const longSkill = 200

//go:embed skill.cue
var skillCUE string

var skillRules = sync.OnceValue(func() *rules.Schema { return rules.Compile(skillCUE) })

// ParseSkill reads a skill file. One that gives no name takes the file's. The
// Skill is nil when any diagnostic is an Error.
func ParseSkill(file string, data []byte) (*Skill, Diagnostics) {
	doc, lines := document.Text(data)
	front, body := splitSkill(doc, lines)
	n := skillRules().Check(front, "#Skill", "the front matter")
	doc.Problems = append(doc.Problems, front.Problems...)
	if doc.Failed() {
		return nil, diagnose(file, doc)
	}
	if isStub(body) {
		doc.Report(document.Warning, document.Pos{}, "the skill has no guidance yet", "write it below the front matter")
	}
	for len(lines) > 0 && isBlank(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	if len(lines) > longSkill {
		doc.Report(document.Warning, document.Pos{Line: longSkill + 1, Column: 1},
			fmt.Sprintf("the skill has %d lines, and every prompt that uses it pays for them", len(lines)),
			fmt.Sprintf("keep it to %d: facts about the project belong in .tmux-ide/library/architecture.md", longSkill))
	}
	skill := skillOf(n, body)
	skill.Name = cmp.Or(skill.Name, Stem(file))
	skill.File, skill.NamedAt = file, Diagnostic{File: file}
	if name := n.Get("name"); name != nil {
		skill.NamedAt = at(file, doc, name.Pos)
	}
	return skill, diagnose(file, doc)
}

func skillOf(front *document.Node, body string) *Skill {
	return &Skill{
		Name:        front.Text("name"),
		Specialties: specialtiesIn(front.Text("specialties")),
		Role:        front.Text("role"),
		Description: front.Text("description"),
		Body:        body,
	}
}

// splitSkill parts the front matter, which may be left out, from the body.
func splitSkill(doc *document.Document, lines []string) (front *document.Document, body string) {
	isFence := func(line string) bool { return strings.TrimRightFunc(line, unicode.IsSpace) == "---" }
	front = &document.Document{Root: &document.Node{}}
	if first := slices.IndexFunc(lines, func(line string) bool { return !isBlank(line) }); first >= 0 && isFence(lines[first]) {
		rest := lines[first+1:]
		end := slices.IndexFunc(rest, isFence)
		if end < 0 {
			doc.Report(document.Error, document.Pos{Line: first + 1, Column: 1}, "the front matter is never closed", "end it with a line of ---")
			return &document.Document{}, ""
		}
		// The empty lines keep the positions those of the file.
		front = document.YAML([]byte(strings.Repeat("\n", first+1) + strings.Join(rest[:end], "\n")))
		lines = rest[end+1:]
	}
	if front.Root != nil && front.Root.Kind == document.Null {
		front.Root = &document.Node{Kind: document.Map}
	}
	return front, strings.TrimSpace(strings.Join(lines, "\n"))
}

// Stem is the name of a file without its folder and extension.
func Stem(file string) string { return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)) }

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }
