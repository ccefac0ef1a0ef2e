package store

import (
	"fmt"
	"slices"
	"strings"

	"tmux-ide/schema"
)

// Reference is a task's mention of an id that several files have.
type Reference struct {
	From       Record
	Folder     Folder
	ID         string
	Candidates []Record
}

// Trace returns the candidates that a reference was written for, or none if it cannot tell.
type Trace func(Reference) []Record

func (ref Reference) key() string {
	parts := []string{ref.From.File, ref.ID}
	for _, c := range ref.Candidates {
		parts = append(parts, c.File, c.Title)
	}
	return strings.Join(parts, "\x00")
}

// meant returns the new ids of the files that a task's reference is to. In doubt, that is
// all but the task itself.
func (r *repair) meant(t *schema.Task, c collision) (ids []string, sure bool) {
	others := slices.DeleteFunc(slices.Clone(c.files), func(n *namesake) bool { return n.task == t })
	ref := Reference{From: RecordOf(t), Folder: c.folder, ID: c.id}
	for _, n := range others {
		ref.Candidates = append(ref.Candidates, n.Record)
	}
	traced := ref.Candidates
	if len(others) > 1 {
		traced = r.trace(ref)
	}
	for _, n := range others {
		if len(traced) == 0 || slices.ContainsFunc(traced, func(found Record) bool { return found.File == n.File }) {
			ids = append(ids, n.newID)
		}
	}
	return ids, len(traced) > 0
}

// follow has a task's references to a shared id follow the file that they meant.
func (r *repair) follow(t *schema.Task, c collision) {
	if !slices.Contains(c.folder.References(t), c.id) {
		return
	}
	ids, sure := r.meant(t, c)
	choices := strings.Join(ids, " or ")
	if c.folder == GoalFolder {
		if len(ids) > 1 {
			r.unsure(t, "may have meant goal "+choices+", and has "+ids[0], "--goal")
		}
		if t.Goal = ids[0]; t.Goal != c.id {
			r.fixed(t, "has goal "+t.Goal+" in place of "+c.id)
		}
		return
	}
	if slices.Contains(t.DependsOn, c.id) {
		if !sure {
			r.unsure(t, "may have meant "+choices+", and waits for each", "--depends")
		}
		if after := replaceID(t.DependsOn, c.id, ids); !slices.Equal(after, t.DependsOn) {
			t.DependsOn = after
			r.fixed(t, "depends on "+strings.Join(ids, " and ")+" in place of "+c.id)
		}
	}
	for i, id := range t.DiscoveredTasks {
		if id != c.id {
			continue
		}
		found := slices.IndexFunc(c.files, func(n *namesake) bool {
			return i < len(t.DiscoveredIssues) && n.task != t && strings.HasPrefix(n.task.Description, t.DiscoveredIssues[i]+"\n")
		})
		if t.DiscoveredTasks[i] = ids[0]; found >= 0 {
			t.DiscoveredTasks[i] = c.files[found].newID
		} else if len(ids) > 1 {
			r.Unsure = append(r.Unsure, fmt.Sprintf("task %q may have discovered %s, and names %s", t.Title, choices, ids[0]))
		}
		if t.DiscoveredTasks[i] != c.id {
			r.fixed(t, "has discovered "+t.DiscoveredTasks[i]+" in place of "+c.id)
		}
	}
}

// replaceID puts in the place of one id those of ids that the list lacks.
func replaceID(list []string, old string, ids []string) []string {
	at := slices.Index(list, old)
	rest := slices.DeleteFunc(slices.Clone(list), func(id string) bool { return id == old })
	return slices.Insert(rest, at, slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return slices.Contains(rest, id) })...)
}

// unlink clears the links to goals that do not exist, and mends those that differ from one
// only in their zeros.
func (r *repair) unlink(tasks []*schema.Task) {
	var goals []string // an id that is still shared is here twice
	for _, f := range r.goals {
		if f.value == nil {
			return // it may be the one that is meant
		}
		goals = append(goals, f.value.ID)
	}
	for _, c := range r.collisions() {
		if c.folder == GoalFolder && r.obstacle(c) != "" {
			return // so may one that has yet to get its id
		}
	}
	for _, n := range r.moved {
		if n.goal != nil {
			goals = append(goals, n.newID)
		}
	}
	for _, t := range tasks {
		if t.Goal == "" || slices.Contains(goals, t.Goal) {
			continue
		}
		switch near := slices.DeleteFunc(slices.Clone(goals), func(id string) bool { return !sameNumber(id, t.Goal) }); len(near) {
		case 0:
			r.fixed(t, "no longer names goal "+t.Goal+", which does not exist")
			t.Goal = ""
		case 1:
			r.fixed(t, "has goal "+near[0]+" in place of "+t.Goal)
			t.Goal = near[0]
		}
	}
}

func (r *repair) fixed(t *schema.Task, what string) {
	r.changed[t] = true
	r.Fixed = append(r.Fixed, fmt.Sprintf("task %q %s", t.Title, what))
}

func (r *repair) unsure(t *schema.Task, what, flag string) {
	id := t.ID
	if i := slices.IndexFunc(r.moved, func(n *namesake) bool { return n.task == t }); i >= 0 {
		id = r.moved[i].newID
	}
	r.Unsure = append(r.Unsure, fmt.Sprintf("task %q %s; to choose, run tmux-ide task edit %s %s ID", t.Title, what, id, flag))
}
