package schema

import (
	"cmp"
	"strings"
)

// PlanDoc sums up a document in plans/, which the original lets people keep beside their tasks.
type PlanDoc struct {
	Name      string `json:"name"`
	Path      string `json:"path"`
	Title     string `json:"title"`
	Status    string `json:"status"` // pending, in-progress, done or archived
	Effort    string `json:"effort,omitempty"`
	Gate      string `json:"gate,omitempty"`
	Completed string `json:"completed,omitempty"`
}

// Plan reads the first heading, and lines such as "**Status:** `done`".
func (d Doc) Plan() PlanDoc {
	first := func(prefix string) string {
		for line := range strings.Lines(d.Text) {
			if value, ok := strings.CutPrefix(strings.TrimLeft(line, "-> "), prefix); ok {
				return strings.Trim(value, " `\n")
			}
		}
		return ""
	}
	name := Stem(d.Path)
	status, _, _ := strings.Cut(strings.ToLower(first("**Status:**")), "`")
	statuses := map[string]string{
		"in-progress": "in-progress", "in progress": "in-progress", "active": "in-progress", "done": "done", "completed": "done", "archived": "archived",
	}
	return PlanDoc{name, d.Path, cmp.Or(first("# "), name), cmp.Or(statuses[status], "pending"), first("**Effort:**"), first("**Gate:**"), first("**Completed:**")}
}
