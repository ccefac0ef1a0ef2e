package schema

import (
	"strconv"

	"tmux-ide/schema/internal/document"
)

// TaskSet records some tasks at one moment, as the number of each one's last attempt, by id. It orders that moment
// against later changes without comparing clocks. A nil TaskSet is one that was not recorded, unlike an empty one.
type TaskSet map[string]int

// NewTaskSet records the tasks for which include is true.
func NewTaskSet(tasks []*Task, include func(*Task) bool) TaskSet {
	set := TaskSet{}
	for _, t := range tasks {
		if include(t) {
			set[t.ID] = t.LastAttempt().Number
		}
	}
	return set
}

// Contains reports whether t was recorded, and has had no attempt since.
func (s TaskSet) Contains(t *Task) bool {
	attempt, recorded := s[t.ID]
	return recorded && t.LastAttempt().Number <= attempt
}

func taskSetOf(n *document.Node, key string) TaskSet {
	if !n.Has(key) {
		return nil
	}
	set := TaskSet{}
	for _, entry := range n.Entries(key) {
		attempt, _ := strconv.ParseFloat(entry.Value.Scalar, 64) // the schema has checked it
		set[entry.Key] = int(attempt)
	}
	return set
}
