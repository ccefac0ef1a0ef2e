package store

import (
	"slices"
	"strings"

	"tmux-ide/schema"
)

// Focus reads one task and what surrounds it: the board holds the mission, the
// contract, the task's goal, the task and its direct dependencies, and nothing else. As in
// an [Op], 1 finds 001.
func (s *Store) Focus(id string) (*schema.Board, *schema.Task, error) {
	known := s.ledger.open()
	defer known.close()
	tasks, err := s.index(tasksDir)
	if err != nil {
		return nil, nil, err
	}
	f, err := tasks.find(id)
	if err != nil {
		return nil, nil, err
	}
	task := f.value
	task.DependsOn = tasks.resolveTitles(task.DependsOn)
	board := &schema.Board{ByID: map[string]*schema.Task{task.ID: task}, Held: map[string]schema.Hold{}}
	if e := known.entry(task.ID); e.rewound(task) {
		board.Held[task.ID] = e.hold()
	}
	for _, id := range task.DependsOn {
		if dep, err := tasks.read(id); err == nil {
			board.ByID[id] = dep.value
		}
	}
	for _, t := range board.ByID {
		board.Tasks = append(board.Tasks, t)
	}
	slices.SortFunc(board.Tasks, func(a, b *schema.Task) int { return compareIDs(a.ID, b.ID) })
	board.Mission = load(s, MissionFile, nil, schema.ParseMission).get()
	if len(task.Fulfills) > 0 {
		board.Contract = load(s, ContractFile, nil, schema.ParseContract).get()
	}
	if task.Goal != "" {
		if goal, _, _ := s.findGoal(task.Goal); goal != nil { // a missing one is no fault of the task's
			board.Goals = []*schema.Goal{goal}
		}
	}
	return board, task, nil
}

// resolve turns an id as a person typed it into the task's own. One that means
// no task comes back as it is.
func (x *index) resolve(id string) (string, error) {
	switch ids := x.meanings(id); len(ids) {
	case 0:
		return id, nil
	case 1:
		return ids[0], nil
	default:
		return "", schema.Failf(schema.CodeConflict, "%s could be task %s; give the id in full", id, strings.Join(ids, " or "))
	}
}

// find reads the task that a person means by id.
func (x *index) find(id string) (*file[schema.Task], error) {
	id, err := x.resolve(id)
	if err != nil {
		return nil, err
	}
	return x.read(id)
}

// read returns the one, valid file of the task with exactly this id.
func (x *index) read(id string) (*file[schema.Task], error) {
	path, err := x.pathOf(id)
	if err != nil {
		return nil, err
	}
	f := load(x.store, path, nil, schema.ParseTask)
	if f == nil {
		return nil, schema.NoTask(id)
	}
	if f.value == nil {
		failure := schema.Failf(schema.CodeInvalidTask, "task %s cannot be read; fix %s", id, path)
		failure.Problems = f.problems.Of(schema.Error)
		return nil, failure
	}
	return f, nil
}

func (x *index) pathOf(id string) (string, error) {
	var paths []string
	for _, o := range x.lookup(id) {
		paths = append(paths, o.path)
	}
	switch len(paths) {
	case 0:
		return "", schema.NoTask(id)
	case 1:
		return paths[0], nil
	default:
		slices.Sort(paths)
		return "", schema.Failf(schema.CodeConflict, "id %s is used by %s; %s", id, strings.Join(paths, " and "), ownID)
	}
}
