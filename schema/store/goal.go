package store

import (
	"encoding/json"
	"os"
	"strings"

	"tmux-ide/schema"
)

// GoalID turns a goal's id as a person typed it into the goal's own: 1 may mean
// 01. One that means no goal, or several, comes back as it is.
func (s *Store) GoalID(typed string) string {
	if goals, err := s.index(goalsDir); err == nil {
		if ids := goals.meanings(typed); len(ids) == 1 {
			return ids[0]
		}
	}
	return typed
}

// Goal reads the goal that a person means by id.
func (s *Store) Goal(id string) (*schema.Goal, error) {
	goal, _, err := s.findGoal(id)
	return goal, err
}

// findGoal also gives its file.
func (s *Store) findGoal(typed string) (goal *schema.Goal, path string, err error) {
	goals, err := s.index(goalsDir)
	if err != nil {
		return nil, "", err
	}
	var paths []string
	for _, id := range goals.meanings(typed) {
		for _, o := range goals.lookup(id) {
			paths = append(paths, o.path)
		}
	}
	if len(paths) > 1 {
		return nil, "", schema.Failf(schema.CodeConflict, "goal %s could be %s; %s", typed, strings.Join(paths, " or "), ownID)
	}
	if len(paths) == 1 {
		if goal, err = readRecord(s, paths[0], schema.ParseGoal); goal != nil || err != nil {
			return goal, paths[0], err
		}
	}
	return nil, "", NoGoal(typed)
}

// NoGoal is the failure for an id that names none.
func NoGoal(id string) error {
	return schema.Failf(schema.CodeGoalNotFound, "there is no goal %s; see tmux-ide goal list", id)
}

func goalPath(id, title string) string { return goalsDir + "/" + id + "-" + Slug(title) + ".json" }

func (c *missionChange) createGoal() error {
	if err := os.MkdirAll(c.store.abs(goalsDir), 0o777); err != nil {
		return writeFailure(goalsDir, err)
	}
	goals, err := c.store.index(goalsDir)
	if err != nil {
		return err
	}
	if repeated := c.findRepeatedGoal(goals); repeated != nil {
		c.Goal = repeated
		return nil
	}
	if err := GoalFolder.holds(len(goals.names) + 1); err != nil {
		return writeFailure(goalsDir, err)
	}
	var highest int64
	for i, o := range mapParallel(goals.names, goals.outline) {
		highest = max(highest, numberOf(o.id), numberOf(idFromName(goals.names[i])))
	}
	id, title := GoalFolder.formatID(highest+1), ""
	set(&title, c.Fields.Title)
	path := goalPath(id, title)
	// Parsing the least that a file may say gives the schema's defaults.
	seed, _ := json.Marshal(map[string]string{"id": id, "title": title}) // strings always encode
	if c.Goal, err = parseUnsaved(path, seed, schema.ParseGoal); err != nil {
		return err
	}
	c.Goal.Created, c.Goal.Intake = c.now, c.Intake
	return c.saveGoal(path)
}

// findRepeatedGoal returns the goal that the same request has already created, or nil.
func (c *missionChange) findRepeatedGoal(goals *index) *schema.Goal {
	if c.Intake.Key == "" {
		return nil
	}
	for _, name := range goals.names {
		if goal := load(c.store, goalsDir+"/"+name, nil, schema.ParseGoal).get(); goal != nil && c.isRepeatOf(goal.Intake) {
			return goal
		}
	}
	return nil
}

func (c *missionChange) updateGoal() error {
	goal, path, err := c.store.findGoal(c.ID)
	if err != nil {
		return err
	}
	if err := c.checkFrom(string(goal.Status)); err != nil {
		return err
	}
	c.Goal = goal
	title := goal.Title
	if err := c.saveGoal(path); err != nil || c.Goal.Title == title {
		return err
	}
	// An id may be any text, and only a number is sure to be good in a file's name.
	if next := goalPath(goal.ID, c.Goal.Title); strings.Trim(goal.ID, digits) == "" && c.store.rename(path, next) {
		c.wrote(next)
	}
	return nil
}

func (c *missionChange) saveGoal(path string) (err error) {
	g, f := c.Goal, c.Fields
	set(&g.Title, f.Title)
	set(&g.Description, f.Description)
	set(&g.Acceptance, f.Acceptance)
	set(&g.Priority, f.Priority)
	if setText(&g.Status, f.Status); f.Status != nil {
		g.Verified, g.OpenTasks = c.From != "" && g.Status == schema.Done, nil
		if g.Status == schema.Done && !g.Verified {
			g.OpenTasks = c.findOpenTasks(g.ID)
		}
	}
	setText(&g.Specialty, f.Specialty)
	setText(&g.Assignee, f.Assignee)
	if f.Milestone != nil {
		g.Milestone = schema.Optional(c.store.milestoneID(*f.Milestone))
	}
	g.Updated = c.now
	if c.Goal, err = saveRecord(c.store, path, g, schema.ParseGoal); err == nil {
		c.wrote(path)
	}
	return err
}

// findOpenTasks records a goal's unfinished tasks. An attempt that is under way counts as later than the record.
func (c *missionChange) findOpenTasks(goalID string) schema.TaskSet {
	board := c.store.Load()
	open := schema.NewTaskSet(board.Tasks, func(t *schema.Task) bool { return t.Goal == goalID && t.Status != schema.Done })
	for id, attempt := range open {
		if board.ByID[id].Status != schema.Todo {
			open[id] = max(attempt-1, 0)
		}
	}
	return open
}

// deleteGoal frees its tasks first, or the next goal to get its id would inherit them.
// They keep the milestone that they had through it.
func (c *missionChange) deleteGoal() error {
	goal, path, err := c.store.findGoal(c.ID)
	if err != nil {
		return err
	}
	board := c.store.Load()
	for _, t := range board.Tasks {
		if t.Goal != goal.ID {
			continue
		}
		t.Milestone, t.Goal = board.MilestoneOf(t), ""
		if _, err := saveRecord(c.store, t.File, t, schema.ParseTask); err != nil {
			return err
		}
		c.Paths = append(c.Paths, c.store.abs(t.File))
	}
	c.Goal = goal
	return c.remove(path)
}
