package plan

import (
	"cmp"
	"fmt"
	"time"

	"tmux-ide/observe/journal"
	"tmux-ide/reconcile/prompt"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// Started is the note that an attempt has begun.
func Started(t *schema.Task) Note {
	attempt := t.LastAttempt()
	event := journal.Event{Type: journal.Claim, TaskID: t.ID, Attempt: attempt.Number, Agent: t.Assignee}
	event.Message = fmt.Sprintf("%s claimed task %s: %s", t.Assignee, t.ID, t.Title)
	if attempt.Dispatched {
		event.Type, event.Message = journal.Dispatch, fmt.Sprintf("Task %s went to %s: %s", t.ID, t.Assignee, t.Title)
	}
	return Note{Step: upkeep(t.ID), Task: t.ID, Open: attempt.Number, Event: event}
}

// settle notes the start or the end of a task's latest attempt, once each. An
// end is news if we saw the start, or if it is later than the last that we noted.
func (p *planner) settle(t *schema.Task) {
	attempt := t.LastAttempt()
	open, seen := p.Memory.Attempts[t.ID]
	if t.Status == schema.InProgress {
		if attempt.Outcome == "" && attempt.Number > open {
			p.First = append(p.First, Started(t))
		}
		return
	}
	closed := attempt.Closed()
	recent := p.isUnjournaledEnd(t)
	inReview := t.Status == schema.Review && t.WaitingFor != schema.GateHuman
	if !recent && (!seen || inReview) {
		return
	}
	p.announceHandIn(t)
	who := cmp.Or(attempt.Agent.Name, t.Assignee, "someone")
	note := Note{Step: upkeep(t.ID), Task: t.ID}
	if recent {
		note.Ended = closed
	}
	note.Event = journal.Event{TaskID: t.ID, Attempt: attempt.Number, Agent: cmp.Or(t.Assignee, attempt.Agent.Name)}
	switch event, judge := &note.Event, cmp.Or(attempt.Ruling.By, "a reviewer"); {
	case t.Status == schema.Done:
		p.complete(t, note)
		return
	case inReview:
		note.Open = attempt.Number // its end is yet to come
		event.Type, event.Message = journal.Submitted, fmt.Sprintf("%s has handed in task %s: %s", who, t.ID, t.Title)
		if attempt.Ruling.Approved {
			event.Message = fmt.Sprintf("Task %s was approved by %s, and joins the merge queue", t.ID, judge)
		}
	case t.WaitingFor == schema.GateHuman:
		event.Type, event.Message = journal.Failure, fmt.Sprintf("Task %s %s", t.ID, forPerson(t))
		note.Message = p.forLead(event.Message)
		p.keep(Alert{upkeep(t.ID), event.Message, p.humans(), true})
	case attempt.Outcome == schema.OutcomeReturned:
		event.Type, event.Message = journal.Returned, fmt.Sprintf("Task %s has not landed: %s", t.ID, t.LastError)
	case attempt.Ruling.Rejected():
		event.Type, event.Message = journal.Rejected, fmt.Sprintf("Task %s was %s", t.ID, t.LastError)
	case attempt.Ruling.Approved && attempt.Submits == schema.SubmitsPlan:
		event.Type, event.Message = journal.PlanApproved, fmt.Sprintf("The plan for task %s was approved by %s", t.ID, judge)
	case attempt.Outcome == schema.OutcomeFailed:
		event.Type = journal.Retry
		event.Message = fmt.Sprintf("Task %s failed with %s, retry %d of %d follows: %s", t.ID, who, t.RetryCount, t.MaxRetries, t.LastError)
	case attempt.Outcome == schema.OutcomeAborted:
		event.Type, event.Message = journal.Error, fmt.Sprintf("Task %s could not be started: %s", t.ID, t.DelayCause())
	default:
		event.Type, event.Message = journal.Release, fmt.Sprintf("Task %s is no longer with %s", t.ID, who)
	}
	p.First = append(p.First, note)
}

// complete does all that follows from a task being done. The store has mostly seen to its
// issues and its lesson, but not after an edit by hand or from inside a sandbox.
func (p *planner) complete(t *schema.Task, note Note) {
	attempt, event := t.LastAttempt(), &note.Event
	if len(t.DiscoveredIssues) > len(t.DiscoveredTasks) {
		p.unsettled(t, "")
		p.act(ChangeTask{Step{KindUpdateTask, t.ID, "it has discovered issues, which become tasks"}, store.Op{Kind: store.OpHarvest, ID: t.ID}})
	} else if t.Lesson() != "" {
		p.keep(ChangeTask{upkeep(t.ID), store.Op{Kind: store.OpHarvest, ID: t.ID}})
	}
	event.Type, event.Message = journal.Completion, fmt.Sprintf("Task %s was finished by %s", t.ID, cmp.Or(event.Agent, "someone"))
	if !attempt.Started.IsZero() {
		took := cmp.Or(attempt.Ended, p.now).Sub(attempt.Started)
		event.DurationMs = max(took.Milliseconds(), 1)
		event.Message += " in " + roughly(took)
	}
	if attempt.Ruling.By != "" {
		event.Message += ", and approved by " + attempt.Ruling.By
	}
	note.Marks = map[string]string{}
	if p.afterLanding(t, &note); event.Commit != "" {
		event.Message += fmt.Sprintf(", and has landed on %s as %.12s", attempt.Git.Base, event.Commit)
	}
	event.Message += ": " + t.Title
	note.Step, note.Message = Step{KindComplete, t.ID, "it is done; note its time and tell the lead"}, p.forLead(event.Message)
	if p.Config.Orchestrator.AfterRun != "" && p.orchestrating() {
		note.Marks[afterRun+t.ID] = cmp.Or(attempt.Agent.ID, "-")
		p.unsettled(t, attempt.Agent.ID)
	}
	if !p.act(note) {
		return
	}
	for _, issue := range t.DiscoveredIssues {
		p.keep(Note{Step: upkeep(t.ID), Event: journal.Event{Type: journal.Discovered, TaskID: t.ID, Message: "Task " + t.ID + " has found: " + issue}})
	}
	if topic := t.Topic(); topic != "" && t.Lesson() != "" {
		p.keep(Note{Step: upkeep(t.ID), Event: journal.Event{Type: journal.ResearchFinding, TaskID: t.ID, Topic: string(topic), Message: "Research has added to " + topic.Document() + ": " + prompt.Notice(t.Lesson())}})
	}
}

func forPerson(t *schema.Task) string {
	if t.RetryCount < t.MaxRetries {
		return "is blocked and needs a person: " + t.LastError
	}
	return "is out of retries and needs a person: " + t.LastError
}

func roughly(d time.Duration) string {
	switch {
	case d < time.Second:
		return d.Round(time.Millisecond).String()
	case d < 10*time.Second:
		return d.Round(100 * time.Millisecond).String()
	}
	return d.Round(time.Second).String()
}
