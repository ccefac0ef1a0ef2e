package plan

import (
	"slices"
	"time"

	"tmux-ide/observe/journal"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// planSchedules fires each schedule that is due. However many times were missed, that is
// once; and a time is skipped while what the last one made is still waiting.
func (p *planner) planSchedules() {
	for _, s := range p.Config.Schedules {
		key := "schedule " + s.Name
		last, err := time.Parse(time.RFC3339Nano, p.mark(key))
		note := Note{Step: upkeep(s.Name), Marks: marks(key, p.now.Format(time.RFC3339Nano))}
		if err != nil || last.Sub(p.now) > slack(s) { // it is new, or the clock was set back
			p.keep(note)
			continue
		}
		due := nextTime(s, last.In(p.now.Location()))
		if !p.reached(due) {
			continue
		}
		if nextTime(s, due).After(p.now) {
			note.Marks[key] = due.Format(time.RFC3339Nano) // so that lateness does not add up
		}
		switch wait := (Wait{Subject: SubjectSchedule, Target: s.Name}); {
		case !p.allowed(s.Digest()):
			p.wait(p.unapproved(SubjectSchedule, s.Name, "it is new"))
		case p.Config.Orchestrator.DryRun:
			wait.Reason = "orchestrator.dry_run is on"
			p.wait(wait)
		case s.Task != nil:
			p.scheduleTask(s, note)
		default:
			p.schedulePrompt(s, note)
		}
	}
}

// slack is how far the clock can be set back without a time of day coming round again.
func slack(s schema.Schedule) time.Duration {
	if s.Cron == "" {
		return 0
	}
	return time.Hour
}

// nextTime is Schedule.Next across the ends of summer time: a time of day that is left out
// comes after the gap, and one that occurs twice counts once. What runs hourly goes on so.
func nextTime(s schema.Schedule, last time.Time) time.Time {
	due := s.Next(last)
	if s.Cron == "" {
		return due
	}
	_, before := last.Zone()
	if unmoved := s.Next(last.In(time.FixedZone("", before))).In(last.Location()); unmoved.Before(due) && justShifted(unmoved) > 0 {
		return unmoved
	}
	if later := due.Add(time.Hour); justShifted(due) < 0 && !s.Next(later.Add(-time.Second)).Equal(later) {
		return nextTime(s, due)
	}
	return due
}

// justShifted is by how much local time has jumped, if t is within that much of the jump.
func justShifted(t time.Time) time.Duration {
	start, _ := t.ZoneBounds()
	_, before := start.Add(-1).Zone()
	_, after := t.Zone()
	if shift := time.Duration(after-before) * time.Second; t.Sub(start) < shift.Abs() {
		return shift
	}
	return 0
}

func (p *planner) scheduleTask(s schema.Schedule, note Note) {
	tag := "schedule:" + s.Name
	if slices.ContainsFunc(p.Board.Tasks, func(t *schema.Task) bool { return t.Status != schema.Done && t.Tagged(tag) }) {
		p.keep(note)
		return
	}
	t := s.Task
	fields := store.Fields{
		Title: &t.Title, Description: &t.Description, Priority: t.Priority, Specialty: &t.Specialty, Assignee: &t.Assignee,
		Tags: slices.Concat(t.Tags, []string{schema.TagScheduled, tag}),
	}
	note.Event = journal.Event{Type: journal.Scheduled, Target: s.Name, Message: "A schedule has created a task: " + t.Title}
	p.act(CreateTask{Step{KindSchedule, s.Name, "it is due, and creates a task"}, store.Op{Kind: store.OpCreate, Fields: fields}, note})
}

func (p *planner) schedulePrompt(s schema.Schedule, note Note) {
	a := p.findAgent(func(a *agent) bool {
		return a.leaf != nil && !a.isExec() && (a.Name == s.To || s.To == "" && p.isLead(a.leaf))
	})
	switch {
	case a == nil:
		p.wait(Wait{Subject: SubjectSchedule, Target: s.Name, Reason: "it is due, and no agent is there to take its prompt", Remedy: "set its key to: to the title of an agent"})
	case slices.ContainsFunc(p.Memory.Messages, func(m Message) bool { return m.Schedule == s.Name && m.Receipt == "" }):
		p.keep(note)
	default:
		note.Step, note.Message = Step{KindSchedule, s.Name, "it is due, and queues a prompt for " + a.Name}, Message{To: a.ID, Text: s.Send, Schedule: s.Name}
		note.Event = journal.Event{Type: journal.Scheduled, Target: s.Name, Agent: a.Name, Message: "A schedule has queued a prompt for " + a.Name}
		p.act(note)
	}
}
