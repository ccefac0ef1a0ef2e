package store

import (
	"encoding/json"
	"time"

	"tmux-ide/schema"
	"tmux-ide/schema/state"
)

func (c *change) create() error {
	if err := TaskFolder.holds(len(c.tasks.names) + 1); err != nil {
		return writeFailure(tasksDir, err)
	}
	go schema.ParseTask("", nil) // the first parse compiles the schema, which can overlap the survey
	c.survey()
	seed := struct {
		ID    string `json:"id"`
		Title string `json:"title"`
	}{ID: formatID(c.tally.Highest + 1)}
	set(&seed.Title, c.Fields.Title)
	path := taskPath(seed.ID, seed.Title)

	// Parsing the least that a file may say gives the schema's defaults.
	data, _ := json.Marshal(seed) // strings always encode
	task, err := parseUnsaved(path, data, schema.ParseTask)
	if err != nil {
		return err
	}
	task.Created, task.Intake = c.now, c.Intake
	c.task, c.known = task, entry{ID: task.ID}
	if err := c.update(); err != nil {
		return err
	}
	if c.task.Topic() != "" {
		if err := c.noteResearch(); err != nil {
			return err
		}
	}
	// This precedes the file, so that the loop never has to ask git where the task came from.
	// In a sandbox it fails, and the loop does ask.
	_ = state.AppendApproved(c.store.root, c.task.ContentDigest())
	if err := c.save(path); err != nil {
		return err
	}
	c.remember(c.known.after(c.task))
	syncDir(c.store.abs(tasksDir))
	return nil
}

// survey raises the tally to cover every id in use. A file can hold any id,
// whatever its name, so it looks inside those that changed since the last survey.
func (c *change) survey() {
	last := time.Unix(0, c.tally.Surveyed)
	if last.After(c.now.Add(time.Millisecond)) {
		last = time.Time{} // the clock was set back
	}
	dir := c.store.abs(tasksDir) + "/"
	outlines := mapParallel(c.tasks.names, func(name string) outline {
		if st, err := statFile(dir + name); err == nil && st.settledAt(last) {
			return outline{}
		}
		return c.tasks.outline(name)
	})
	for i, o := range outlines {
		c.tally.Highest = max(c.tally.Highest, numberOf(o.id), numberOf(idFromName(c.tasks.names[i])))
		for _, id := range o.dependsOn {
			c.tally.Awaited = max(c.tally.Awaited, numberOf(id))
		}
	}
	c.tally.Surveyed = c.now.UnixNano()
}
