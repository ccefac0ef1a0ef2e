package store

import (
	"fmt"
	"slices"
	"time"

	"tmux-ide/schema"
)

// Folder is where the records of one kind are, within a project.
type Folder string

// The folders whose records have ids.
const (
	TaskFolder Folder = tasksDir
	GoalFolder Folder = goalsDir
)

func (f Folder) noun() string {
	if f == GoalFolder {
		return "goal"
	}
	return "task"
}

// holds is nil if the folder may have this many records.
func (f Folder) holds(count int) error {
	limit := schema.MaxTasks
	if f == GoalFolder {
		limit = schema.MaxGoals
	}
	if count > limit {
		return fmt.Errorf("the limit is %d %ss; move away those that are done, and that no open task needs", limit, f.noun())
	}
	return nil
}

func (f Folder) formatID(n int64) string {
	if f == GoalFolder {
		return fmt.Sprintf("%02d", n)
	}
	return formatID(n)
}

// Record is a task or a goal, as far as it takes to know it again under another name.
type Record struct {
	File, ID, Title string
	Created         time.Time
}

// ParseRecord reads a version of a file in the folder. It is zero for a bad one.
func (f Folder) ParseRecord(file string, data []byte) Record {
	if f == GoalFolder {
		if goal, _ := schema.ParseGoal(file, data); goal != nil {
			return Record{file, goal.ID, goal.Title, goal.Created.Time}
		}
	} else if task, _ := schema.ParseTask(file, data); task != nil {
		return RecordOf(task)
	}
	return Record{}
}

// RecordOf describes a task.
func RecordOf(t *schema.Task) Record { return Record{t.File, t.ID, t.Title, t.Created} }

// Likeness is 0 for two records that have nothing to do with each other, and is highest for
// two versions of one. Only a time that a program has stamped is taken to be unique.
func (r Record) Likeness(other Record) (likeness int) {
	if r.Created.Unix() > 0 && other.Created.Unix() > 0 && !r.Created.Equal(other.Created) {
		return 0
	}
	if r.Created.Nanosecond() != 0 && r.Created.Equal(other.Created) {
		likeness += 2
	}
	if r.Title == other.Title {
		likeness++
	}
	return likeness
}

// References lists the ids in the folder that a task names. A nil task names none.
func (f Folder) References(t *schema.Task) []string {
	switch {
	case t == nil:
		return nil
	case f == GoalFolder:
		return []string{t.Goal}
	}
	return slices.Concat(t.DependsOn, t.DiscoveredTasks)
}
