package store

import (
	"bytes"
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"

	"tmux-ide/schema"
)

// namesake is one of the files that share an id.
type namesake struct {
	Record
	task  *schema.Task // or else it is a goal
	goal  *schema.Goal
	newID string // the same as ID in the one that keeps it
}

// collision is the files that share an id. The one that keeps it comes first.
type collision struct {
	folder Folder
	id     string
	files  []*namesake
}

func (r *Reader) collisions() []collision {
	var all []collision
	for _, folder := range []Folder{TaskFolder, GoalFolder} {
		byID := map[string][]*namesake{}
		for _, n := range r.namesakes(folder) {
			byID[n.ID] = append(byID[n.ID], n)
		}
		for _, id := range slices.SortedFunc(maps.Keys(byID), compareIDs) {
			if files := byID[id]; len(files) > 1 {
				slices.SortFunc(files, func(a, b *namesake) int {
					return cmp.Or(slices.Compare(r.claim(b), r.claim(a)), a.Created.Compare(b.Created), strings.Compare(a.File, b.File))
				})
				all = append(all, collision{folder, id, files})
			}
		}
	}
	return all
}

func (r *Reader) namesakes(folder Folder) (all []*namesake) {
	if folder == TaskFolder {
		for _, f := range r.tasks {
			if t := f.value; t != nil {
				all = append(all, &namesake{Record: RecordOf(t), task: t, newID: t.ID})
			}
		}
		return all
	}
	for path, f := range r.goals {
		if g := f.value; g != nil {
			all = append(all, &namesake{Record: Record{path, g.ID, g.Title, g.Created.Time}, goal: g, newID: g.ID})
		}
	}
	return all
}

// claim lists a file's reasons to keep its id, the weightiest first. A renumbering that
// is cut short only weakens those that it has begun to move.
func (r *Reader) claim(n *namesake) []int {
	var reasons []bool
	if t := n.task; t != nil {
		known := r.graph.nodes[t.ID].known
		reasons = []bool{
			inHandHere(t), known.Created != 0 && known.Created == createdMillis(t), known.describes(t),
			t.Status == schema.InProgress || t.Status == schema.Review, n.namedForID(), t.Status == schema.Done,
		}
	} else {
		reasons = []bool{string(n.goal.Status) == string(schema.InProgress), n.namedForID()}
	}
	weights := make([]int, len(reasons))
	for i, holds := range reasons {
		if holds {
			weights[i] = 1
		}
	}
	return weights
}

func (n *namesake) namedForID() bool { return idFromName(n.File) == n.ID }

// inHandHere reports whether an agent on this machine may yet name the task by its id.
func inHandHere(t *schema.Task) bool {
	host, _ := os.Hostname() // without one, claims have none either
	holder := holderOf(t)
	return holder.Incarnation != "" && holder.Host == host
}

// obstacle says why a collision must be left to a person, or is empty.
func (r *Reader) obstacle(c collision) string {
	for i, n := range c.files {
		for _, other := range c.files[:i] {
			likeness := n.Likeness(other.Record)
			switch both := other.File + " and " + n.File; {
			case n.task != nil && inHandHere(n.task):
				return "agents are working on both " + both + `; set the status in one of them to "todo"`
			case n.namedForID() && (likeness >= 2 || likeness == 1 && n.Created.Equal(other.Created)):
				return both + " look like two versions of one " + c.folder.noun() + "; delete one, or change its id"
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(r.tasks)) {
		if f := r.tasks[path]; f.value == nil && (f.data == nil || mentions(f.data, c.id)) {
			return path + " cannot be read, and may refer to it; fix that file first"
		}
	}
	return ""
}

// mentions looks for an id in a file that cannot be parsed, and may be in UTF-16.
func mentions(data []byte, id string) bool {
	words := bytes.FieldsFunc(bytes.ReplaceAll(data, []byte{0}, nil), func(r rune) bool { return strings.ContainsRune("\"',[] \t\r\n", r) })
	return slices.ContainsFunc(words, func(word []byte) bool { return string(word) == id })
}
