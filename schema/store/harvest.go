package store

import (
	"cmp"
	"fmt"
	"strings"

	"tmux-ide/schema"
)

// followUp makes a task of each discovered issue that has none. They are written before
// the task itself, so that its milestone never looks finished without them.
func (c *change) followUp() error {
	const titleLength = 80
	t := c.task
	for _, issue := range t.DiscoveredIssues[min(len(t.DiscoveredTasks), len(t.DiscoveredIssues)):] {
		title := cmp.Or(strings.Join(strings.Fields(issue), " "), "An issue without a description")
		if short := fmt.Sprintf("%.*s", titleLength, title); short != title {
			title = short + "…"
		}
		description := fmt.Sprintf("%s\n\nFound during task %s.", issue, t.ID)
		id := c.existing(title, description)
		if id == "" {
			fields := Fields{Title: &title, Description: &description, Tags: []string{schema.TagDiscovered}}
			// One that a follow-up finds joins no milestone, or that might never end.
			if !t.Tagged(schema.TagDiscovered) {
				fields.Goal, fields.Milestone = &t.Goal, &t.Milestone
			}
			next := &change{Op: Op{Kind: OpCreate, Fields: fields}, store: c.store, tasks: c.tasks, now: c.now, tally: c.tally}
			if err := next.create(); err != nil {
				return err
			}
			id, c.tally = next.task.ID, next.tally
		}
		t.DiscoveredTasks = append(t.DiscoveredTasks, id)
	}
	return nil
}

// existing finds a follow-up that was written just before a crash.
func (c *change) existing(title, description string) string {
	for _, name := range c.tasks.names {
		if tasksDir+"/"+name != taskPath(idFromName(name), title) {
			continue
		}
		if t := load(c.store, tasksDir+"/"+name, nil, schema.ParseTask).get(); t != nil && t.Description == description {
			return t.ID
		}
	}
	return ""
}

// learn adds what a finished task found to the library.
func (c *change) learn() error {
	text, file := c.task.Lesson(), "learnings.md"
	if topic := c.task.Topic(); topic != "" {
		file = topic.Document()
	}
	if text == "" {
		return nil
	}
	title := strings.Join(strings.Fields(c.task.Title), " ")
	heading := strings.ReplaceAll(strings.TrimSuffix(file, ".md"), "-", " ")
	return c.store.appendOnce(libraryDir+"/"+file, "# "+strings.ToUpper(heading[:1])+heading[1:]+"\n",
		fmt.Sprintf("\n## Task %s: %s\n\n%s\n", c.task.ID, title, strings.ReplaceAll(text, "\r\n", "\n")))
}

// noteResearch records that a research task has been created, for the cooldowns.
func (c *change) noteResearch() error {
	state, err := readRecord(c.store, researchFile, schema.ParseResearchState)
	if err != nil {
		return err
	}
	state = cmp.Or(state, &schema.ResearchState{LastAt: map[schema.Topic]schema.Stamp{}, TaskCounts: map[string]int{}})
	topic := c.task.Topic()
	state.LastAt[topic] = schema.Stamp{Time: c.now}
	state.MissionAnalysed = state.MissionAnalysed || topic == schema.MissionStart
	for id, done := range c.Progress {
		state.TaskCounts[id] = done
	}
	_, err = saveRecord(c.store, researchFile, state, schema.ParseResearchState)
	return err
}
