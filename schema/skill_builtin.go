package schema

import (
	"embed"
	"strings"
	"sync"

	"tmux-ide/schema/internal/document"
)

//go:embed skills/*.md
var skillFiles embed.FS

// builtInSkills are parsed when one is first asked for. A test holds them to the
// schema, so that using one compiles no CUE.
var builtInSkills = sync.OnceValue(func() (skills []*Skill) {
	files, _ := skillFiles.ReadDir("skills") // embedded, so it is there
	for _, file := range files {
		front, body := splitSkill(document.Text(builtInSkillFile(Stem(file.Name()))))
		skills = append(skills, skillOf(front.Root, body))
	}
	return skills
})

// builtInSkillFile returns nil when no built-in has this name.
func builtInSkillFile(name string) []byte {
	data, _ := skillFiles.ReadFile("skills/" + strings.ToLower(name) + ".md")
	return data
}
