package live

import (
	"path/filepath"
	"slices"
	"strings"

	"tmux-ide/schema/state"
)

// MatchProjects returns the projects that name refers to: the one whose running session has that name, or else every
// project with that declared name or directory name. Adopted sessions have no directory name.
func MatchProjects(projects []Project, name string) []Project {
	index := slices.IndexFunc(projects, func(p Project) bool { return p.Running && p.Name == name })
	if index >= 0 {
		return []Project{projects[index]}
	}
	return slices.DeleteFunc(slices.Clone(projects), func(p Project) bool {
		return p.Name != name && (filepath.Base(p.Root) != name || state.Adopted(p.Root))
	})
}

// FormatProjects lists the name and directory of each project, for an error message.
func FormatProjects(projects []Project) string {
	items := make([]string, len(projects))
	for i, project := range projects {
		items[i] = project.Name + " (" + project.Root + ")"
	}
	return strings.Join(items, ", ")
}
