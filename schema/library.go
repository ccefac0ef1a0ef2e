package schema

import (
	"fmt"
	"slices"
	"strings"

	"tmux-ide/schema/internal/document"
)

// Library is what prompts draw on besides the tasks. Its skills are shared, and
// must not be changed.
type Library struct {
	Skills   []*Skill       // those from files, one for each name: the project's, then the user's
	Docs     map[string]Doc // of .tmux-ide/library, under the names that were asked for
	Agents   Doc            // AGENTS.md
	Problems Diagnostics
}

// Doc is a Markdown file for prompts. The zero Doc is a missing file.
type Doc struct {
	Path    string // relative to the project
	Text    string // empty for a stub, which has only headings and comments
	Trouble string // why it could not be read, as in "it is larger than 1 MiB"
}

// Skill finds the project's skill of this name, or else the user's, or else the
// built-in one, ignoring case. It is nil when there is none. A nil Library has
// the built-in ones.
func (l *Library) Skill(name string) *Skill {
	if name = strings.TrimSpace(name); name == "" {
		return nil
	}
	if l != nil {
		if skill := skillNamed(l.Skills, name); skill != nil {
			return skill
		}
	}
	return skillNamed(builtInSkills(), name)
}

// AllSkills lists every skill that [Library.Skill] can find, by name.
func (l *Library) AllSkills() []*Skill {
	all := slices.Clone(l.Skills)
	for _, skill := range builtInSkills() {
		if skillNamed(l.Skills, skill.Name) == nil {
			all = append(all, skill)
		}
	}
	slices.SortFunc(all, func(a, b *Skill) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return all
}

// AddSkills takes the skills of one folder. A name from an earlier folder wins,
// and one that is used twice in this folder is a problem.
func (l *Library) AddSkills(folder []*Skill) {
	for i, skill := range folder {
		if first := skillNamed(folder[:i], skill.Name); first != nil {
			d := skill.NamedAt
			d.Severity, d.Message = Error, "two skills have the name "+document.Quote(skill.Name)
			d.Hint = first.File + " is the one that is used: rename or remove one of them"
			l.Problems = append(l.Problems, d)
		} else if skillNamed(l.Skills, skill.Name) == nil {
			l.Skills = append(l.Skills, skill)
		}
	}
}

func skillNamed(skills []*Skill, name string) *Skill {
	for _, skill := range skills {
		if strings.EqualFold(skill.Name, name) {
			return skill
		}
	}
	return nil
}

// ParseDoc reads AGENTS.md or a document of the library. The Doc is never nil:
// one that cannot be used has a Trouble.
func ParseDoc(file string, data []byte) (*Doc, Diagnostics) {
	doc, lines := document.Text(data)
	if problems := diagnose(file, doc); len(problems) > 0 {
		trouble := problems[0].Message
		if problems[0].Line > 0 {
			trouble += fmt.Sprintf(" (line %d)", problems[0].Line)
		}
		return &Doc{Path: file, Trouble: trouble}, problems
	}
	text := strings.TrimSpace(strings.Join(lines, "\n"))
	if isStub(text) {
		text = ""
	}
	return &Doc{Path: file, Text: text}, nil
}

// isStub reports whether Markdown has nothing but headings and HTML comments.
func isStub(text string) bool {
	for ; text != ""; text = strings.TrimSpace(text) {
		switch title := strings.TrimLeft(text, "#"); {
		case strings.HasPrefix(text, "<!--") && strings.Contains(text, "-->"):
			_, text, _ = strings.Cut(text, "-->")
		case title != text && (title == "" || isBlank(title[:1])):
			_, text, _ = strings.Cut(text, "\n")
		default:
			return false
		}
	}
	return true
}

// SkillEntry is a skill as lists give it, without its body.
type SkillEntry struct {
	Name        string      `json:"name"`
	Specialties []string    `json:"specialties"`
	Role        string      `json:"role"`
	Description string      `json:"description"`
	Source      SkillSource `json:"source"`
	File        string      `json:"file,omitempty"`
}

// Entry converts s.
func (s *Skill) Entry() SkillEntry {
	return SkillEntry{s.Name, append([]string{}, s.Specialties...), s.Role, s.Description, s.Source(), s.File}
}

// Entries is [Library.AllSkills] for a list.
func (l *Library) Entries() (entries []SkillEntry) {
	for _, skill := range l.AllSkills() {
		entries = append(entries, skill.Entry())
	}
	return entries
}
