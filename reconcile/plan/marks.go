package plan

import (
	"tmux-ide/observe/journal"
)

// mark reads one of Memory.Marks. A mark lasts as long as passes go on reading it.
func (p *planner) mark(key string) string {
	p.read[key] = true
	return p.Memory.Marks[key]
}

func marks(key, value string) map[string]string { return map[string]string{key: value} }

func (p *planner) forgetMarks() {
	unread := map[string]string{}
	for key := range p.Memory.Marks {
		if !p.read[key] {
			unread[key] = ""
		}
	}
	// Half of what is marked is not looked at while a file has errors, or nothing is to be done.
	if len(unread) > 0 && !p.halfRead() {
		p.keep(Note{Step: upkeep("marks"), Marks: unread})
	}
}

// halfRead reports whether the board may lack something that will be back.
func (p *planner) halfRead() bool {
	return len(p.Board.Unreadable) > 0 || p.unknownTask() != "" || p.File.GitBusy
}

// needsPerson is a wait that only a person can end. They and the lead are told once for
// each episode, which key names.
func (p *planner) needsPerson(key string, w Wait) {
	w.Urgent = true
	p.wait(w)
	if key = "told " + key; p.mark(key) != "" {
		return
	}
	text := w.Name() + " needs you: " + w.Reason
	p.keep(Note{Step: upkeep(w.Target), Marks: marks(key, "1"), Event: journal.Event{Type: journal.Attention, Target: w.Target, Message: text}, Message: p.forLead(text)})
	p.keep(Alert{upkeep(w.Target), text, p.humans(), true})
}

// Name is the target as a sentence would have it.
func (w Wait) Name() string {
	if w.Subject == SubjectTask || w.Subject == SubjectGoal || w.Subject == SubjectSchedule {
		return string(w.Subject) + " " + w.Target
	}
	return w.Target
}
