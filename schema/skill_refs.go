package schema

import (
	"cmp"
	"slices"
	"strings"

	"tmux-ide/schema/internal/document"
	"tmux-ide/schema/internal/rules"
)

// SkillRef is a pane's skill key.
type SkillRef struct {
	Pane  string `json:"pane"` // its title, or else its id or command
	Skill string `json:"skill"`
}

// Unresolved finds the panes of ide.yml whose skill does not exist. It needs no
// more than valid YAML, so that one run reports these beside the file's other
// problems.
func (l *Library) Unresolved(file string, data []byte) (refs []SkillRef, problems Diagnostics) {
	doc := document.YAML(data)
	doc.Problems = nil // ParseConfig reports those
	var visit func(n *document.Node)
	visit = func(n *document.Node) {
		for _, child := range slices.Concat(n.List("rows"), n.List("windows")) {
			visit(child)
		}
		for _, pane := range n.List("panes") {
			if key := pane.Get("skill"); key != nil && key.Kind == document.String && key.Scalar != "" && l.Skill(key.Scalar) == nil {
				refs = append(refs, SkillRef{cmp.Or(pane.Text("title"), pane.Text("id"), pane.Text("command")), key.Scalar})
				doc.Report(document.Error, key.Pos, "there is no skill "+document.Quote(key.Scalar), l.SkillHint(key.Scalar))
			}
			visit(pane)
		}
	}
	visit(doc.Root)
	return refs, diagnose(file, doc)
}

// SkillHint says what to do about a name that no skill has.
func (l *Library) SkillHint(name string) string {
	for _, d := range l.Problems.Of(Error) {
		if strings.EqualFold(Stem(d.File), name) {
			return "correct the errors in " + d.File
		}
	}
	var names []string
	for _, skill := range l.AllSkills() {
		if skill.File != "" && strings.EqualFold(Stem(skill.File), name) {
			return skill.File + " gives its name as " + document.Quote(skill.Name)
		}
		names = append(names, skill.Name)
	}
	return cmp.Or(rules.DidYouMean(name, names), "see tmux-ide skill list, or add it with tmux-ide skill create")
}
