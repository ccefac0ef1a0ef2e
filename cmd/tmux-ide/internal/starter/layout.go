package starter

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"tmux-ide/schema/edit"
)

// Layout is an ide.yml that suits a Stack. It marshals as the file would read.
type Layout struct {
	Name string `json:"name"`
	Rows []Row  `json:"rows"`
}

// Row is one row of a Layout.
type Row struct {
	Size  string `json:"size,omitempty"`
	Panes []Pane `json:"panes"`
}

// Pane is one pane of a Layout.
type Pane struct {
	Title   string `json:"title"`
	Command string `json:"command,omitempty"`
	Dir     string `json:"dir,omitempty"`

	suggested Job // when it is a plain shell in place of a job that is held back
}

// More than these would be too narrow on a laptop.
const (
	mostAgents = 2
	mostJobs   = 3
)

// Layout puts the agents above the project's jobs and a shell. With no agent, the
// shell takes their place.
func (s *Stack) Layout() Layout {
	var top, bottom []Pane
	for _, agent := range s.Agents[:min(len(s.Agents), mostAgents)] {
		top = append(top, Pane{Title: strings.ToUpper(string(agent[:1])) + string(agent[1:]), Command: string(agent)})
	}
	if top == nil {
		top = []Pane{{Title: "Main"}}
	}
	for _, job := range s.chosenJobs() {
		pane := Pane{Title: job.Title, Command: job.Command, Dir: job.Dir}
		if job.Dir != "" {
			pane.Title += " (" + path.Base(job.Dir) + ")"
		}
		if job.Held != "" {
			pane.Command, pane.suggested = "", job
		}
		bottom = append(bottom, pane)
	}
	if len(s.Agents) > 0 || bottom == nil {
		bottom = append(bottom, Pane{Title: "Shell"})
	}
	return Layout{s.Name, []Row{{Size: "70%", Panes: top}, {Panes: bottom}}}
}

// chosenJobs prefers those that can be started, and has one of a kind for each folder.
func (s *Stack) chosenJobs() (chosen []Job) {
	byKind := func(a, b Job) int {
		order := []string{services, tests, server}
		return slices.Index(order, b.Title) - slices.Index(order, a.Title)
	}
	jobs := slices.Clone(s.Jobs)
	slices.SortStableFunc(jobs, func(a, b Job) int { return cmp.Or(min(len(a.Held), 1)-min(len(b.Held), 1), byKind(a, b)) })
	for _, job := range jobs {
		// A doubtful command at the top usually runs those below it, which have their panes.
		covered := slices.ContainsFunc(chosen, func(c Job) bool {
			return c.Title == job.Title && (c.Dir == job.Dir || job.Dir == "" && job.Held != "")
		})
		if !covered && len(chosen) < mostJobs {
			chosen = append(chosen, job)
		}
	}
	slices.SortStableFunc(chosen, byKind)
	return chosen
}

// YAML is the layout as a file, with comments.
func (l Layout) YAML() string {
	var out strings.Builder
	fmt.Fprintf(&out, "# Save this file, and the running session follows.\nname: %s\n\nrows:\n", scalar(l.Name))
	for _, row := range l.Rows {
		out.WriteString("  - ")
		if row.Size != "" {
			fmt.Fprintf(&out, "size: %s\n    ", row.Size)
		}
		out.WriteString("panes:\n")
		for _, pane := range row.Panes {
			fmt.Fprintf(&out, "      - title: %s\n", scalar(pane.Title))
			if pane.Dir != "" {
				fmt.Fprintf(&out, "        dir: %s\n", scalar(pane.Dir))
			}
			if job := pane.suggested; job.Held != "" {
				fmt.Fprintf(&out, "        # Not started, because %s.\n        # command: %s\n", job.Held, scalar(job.Command))
			} else if pane.Command != "" {
				fmt.Fprintf(&out, "        command: %s\n", scalar(pane.Command))
			}
		}
	}
	return out.String() + "\n# To have idle agents take what you add with tmux-ide task create:\n# orchestrator: {enabled: true}\n"
}

// scalar is a line of text as a YAML value, in quotes only if it needs them.
func scalar(text string) string {
	return strings.TrimSpace(strings.TrimPrefix(string(edit.Render(edit.Map("key", text))), "key:"))
}
