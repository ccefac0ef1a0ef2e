package store

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"tmux-ide/schema"
)

// Mission reads the mission alone. There must be one.
func (s *Store) Mission() (*schema.Mission, error) {
	mission, err := readRecord(s, MissionFile, schema.ParseMission)
	if mission == nil && err == nil {
		err = schema.Failf(schema.CodeMissionNotSet, `there is no mission; tmux-ide mission set "TITLE" starts one`)
	}
	return mission, err
}

func (c *missionChange) readMission() (err error) {
	c.Mission, err = c.store.Mission()
	return err
}

func (c *missionChange) saveMission() (err error) {
	c.Mission.Updated = c.now
	if c.Mission, err = saveRecord(c.store, MissionFile, c.Mission, schema.ParseMission); err == nil {
		c.wrote(MissionFile)
	}
	return err
}

func (c *missionChange) describeMission() error {
	m := c.Mission
	set(&m.Title, c.Fields.Title)
	set(&m.Description, c.Fields.Description)
	setText(&m.Branch, c.Fields.Branch)
	if setText(&m.Status, c.Fields.Status); c.Fields.Status != nil {
		m.Verified = c.From != "" && m.Status == schema.Complete
	}
	if c.Fields.Title != nil && strings.TrimSpace(m.Title) == "" {
		return schema.Failf(schema.CodeUsage, "a mission needs a title")
	}
	return nil
}

func (c *missionChange) setMission() error {
	if current := load(c.store, MissionFile, nil, schema.ParseMission).get(); current != nil && c.isRepeatOf(current.Intake) {
		c.Mission = current
		return nil
	}
	c.Mission = &schema.Mission{Status: schema.Active, Milestones: []schema.Milestone{}, Created: c.now, Intake: c.Intake}
	if err := c.describeMission(); err != nil {
		return err
	}
	if _, err := checked(MissionFile, c.Mission, schema.ParseMission); err != nil {
		return err
	}
	if err := c.archive(); err != nil {
		return err
	}
	if earlier, _ := listDir(c.store.abs(archiveDir)); len(earlier) > 0 {
		c.Mission.Since = c.now
		c.Mission.EarlierTasks = schema.NewTaskSet(c.store.Load().Tasks, func(t *schema.Task) bool { return t.Status == schema.Done })
	}
	return c.saveMission()
}

func (c *missionChange) clearMission() error {
	if err := c.archive(); err != nil || c.Archive == "" {
		return err
	}
	return c.remove(MissionFile)
}

// archive copies the mission's files, even if they have errors, and removes the verdicts,
// which must not count for the next mission. The contract, goals and tasks stay.
func (c *missionChange) archive() error {
	f := load(c.store, MissionFile, nil, schema.ParseMission)
	if f == nil {
		return nil
	}
	name := archiveDir + "/" + c.now.Format(time.DateOnly) + "-" + cmp.Or(Slug(cmp.Or(f.value, &schema.Mission{}).Title), "mission")
	if err := os.MkdirAll(c.store.abs(archiveDir), 0o777); err != nil {
		return writeFailure(archiveDir, err)
	}
	c.Archive = name
	for n := 2; os.IsExist(os.Mkdir(c.store.abs(c.Archive), 0o777)); n++ {
		c.Archive = fmt.Sprintf("%s-%d", name, n)
	}
	for _, file := range []string{MissionFile, ContractFile, ValidationFile, researchFile} {
		data, _, err := readFile(c.store.abs(file))
		if os.IsNotExist(err) {
			continue
		}
		if err != nil {
			return readFailure(file, err)
		}
		if err := replaceFile(c.store.abs(c.Archive+"/"+path.Base(file)), data); err != nil {
			return writeFailure(c.Archive, err)
		}
	}
	syncDir(c.store.abs(c.Archive))
	return cmp.Or(c.remove(ValidationFile), c.remove(researchFile))
}

func (c *missionChange) remove(path string) error {
	if err := os.Remove(c.store.abs(path)); err != nil && !os.IsNotExist(err) {
		return writeFailure(path, err)
	}
	c.wrote(path)
	return nil
}

func (c *missionChange) updateMission() error {
	if err := c.readMission(); err != nil {
		return err
	}
	if err := cmp.Or(c.checkFrom(string(c.Mission.Status)), c.describeMission()); err != nil {
		return err
	}
	if c.Record != nil {
		line, _ := json.Marshal(c.Record) // these types always marshal
		if err := c.store.appendOnce(HistoryFile, "", string(line)+"\n"); err != nil {
			return err
		}
	}
	return c.saveMission()
}

func (c *missionChange) completePlan() error {
	if err := c.readMission(); err != nil {
		return err
	}
	m := c.Mission
	if m.Status != schema.Planning {
		return schema.Failf(schema.CodeConflict, "the mission is %s, and not being planned", m.Status)
	}
	m.Status = schema.Active
	next := schema.Active
	for _, milestone := range m.InOrder() {
		if milestone.Status != schema.Passed {
			milestone.Status, milestone.Updated, next = next, c.now, schema.Locked
		}
	}
	return c.saveMission()
}

func (c *missionChange) createMilestone() error {
	if err := c.readMission(); err != nil {
		return err
	}
	m := schema.Milestone{Status: schema.Active, Order: len(c.Mission.Milestones) + 1, Created: c.now, Intake: c.Intake}
	for _, other := range c.Mission.Milestones {
		if c.isRepeatOf(other.Intake) {
			c.Milestone = &other
			return nil
		}
		if m.Order = max(m.Order, other.Order+1); other.Status != schema.Locked {
			m.Status = schema.Locked
		}
	}
	set(&m.Order, c.Fields.Order)
	m.ID = fmt.Sprintf("M%d", m.Order)
	if taken := c.Mission.Find(m.ID); taken != nil {
		return schema.Failf(schema.CodeExists, "there is already a milestone %s (%s); give another --sequence", taken.ID, taken.Title)
	}
	at, _ := slices.BinarySearchFunc(c.Mission.Milestones, m.Order, func(other schema.Milestone, order int) int { return other.Order - order })
	c.Mission.Milestones = slices.Insert(c.Mission.Milestones, at, m)
	return c.saveMilestone(&c.Mission.Milestones[at])
}

func (c *missionChange) updateMilestone() error {
	if err := c.readMission(); err != nil {
		return err
	}
	m := c.Mission.Find(c.ID)
	if m == nil {
		return NoMilestone(c.ID)
	}
	if err := c.checkFrom(string(m.Status)); err != nil {
		return err
	}
	set(&m.Order, c.Fields.Order)
	return c.saveMilestone(m)
}

func (c *missionChange) saveMilestone(m *schema.Milestone) error {
	set(&m.Title, c.Fields.Title)
	set(&m.Description, c.Fields.Description)
	if setText(&m.Status, c.Fields.Status); c.Fields.Status != nil {
		m.Verified = c.From != "" && m.Status == schema.Passed
	}
	m.Updated = c.now
	if err := c.saveMission(); err != nil {
		return err
	}
	c.Milestone = c.Mission.Find(m.ID)
	return nil
}

// NoMilestone is the failure for an id that names none.
func NoMilestone(id string) error {
	return schema.Failf(schema.CodeMilestoneNotFound, "there is no milestone %s; see tmux-ide milestone list", id)
}

// milestoneID turns an id as a person typed it into the milestone's own. One that means
// none comes back as it is.
func (s *Store) milestoneID(typed string) string {
	if typed == "" {
		return ""
	}
	if m := load(s, MissionFile, nil, schema.ParseMission).get().Find(typed); m != nil {
		return m.ID
	}
	return typed
}
