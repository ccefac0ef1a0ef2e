package schema

import (
	"fmt"

	"tmux-ide/schema/internal/document"
)

const skillOutline = `---
name: %q
specialties: []
role: teammate
description: ""
---

## Conventions

<!-- What agents keep getting wrong here, and what to do instead. Name a file that shows how. -->

## Before you report

<!-- The commands that must pass. -->
`

// NewSkillFile returns the text that a skill starts from: the built-in of that
// name, or else an outline. It refuses a name that a file cannot safely take.
func NewSkillFile(name string) ([]byte, error) {
	doc := &document.Document{Root: &document.Node{Kind: document.String, Scalar: name}}
	skillRules().Check(doc, "#SkillName", "a skill's name")
	if doc.Failed() {
		return nil, Failf(CodeUsage, "%s; %s", doc.Problems[0].Message, doc.Problems[0].Hint)
	}
	if data := builtInSkillFile(name); data != nil {
		return data, nil
	}
	return fmt.Appendf(nil, skillOutline, name), nil
}
