package sim

import (
	"strings"
	"time"

	"tmux-ide/observe"
	"tmux-ide/reconcile/prompt"
	"tmux-ide/schema"
)

const host = "sim"

// process is one run of an agent.
type process struct {
	schema.AgentRef
	role   schema.Role
	exec   bool
	state  observe.AgentState
	active time.Time
	exit   *observe.Exit
	gone   bool
	// sulks is how many more reminders it will ignore.
	sulks  int
	resume func()   // what it goes on with when its question is answered
	duties []string // all that it has been given
}

func (w *world) start(pane *pane, start observe.Start) {
	id := pane.Identity
	p := &process{
		AgentRef: schema.AgentRef{Name: id.Name, Host: host, ID: id.UID, Incarnation: start.Incarnation},
		role:     id.Role, exec: id.Agent == schema.AgentExec, state: observe.Starting,
	}
	pane.process, pane.Run = p, observe.Run{Start: start, Begun: true}
	switch work, _, _ := strings.Cut(start.Attempt, "#"); {
	case !p.exec:
		w.then(p, w.seconds(1, 3), func() { w.rest(p) })
	case work == "":
		w.exit(p, 0)
	default:
		w.accept(p, work)
		w.work(p, work)
	}
}

// then is something that a process does later, if it still runs.
func (w *world) then(p *process, delay time.Duration, do func()) {
	w.after(delay, func() {
		if !p.gone {
			do()
		}
	})
}

// end is the end of a process, however that comes.
func (w *world) end(p *process) {
	p.gone = true
	for _, t := range w.tasks {
		if t.holder == p {
			t.holder = nil
		}
	}
}

func (w *world) exit(p *process, status int) {
	w.end(p)
	if p.exit, p.state = (&observe.Exit{Status: status, At: time.Now()}), observe.Dead; p.exec {
		p.state = observe.Idle
	}
	w.log("%s exits with %d", p.Name, status)
}

// rest ends a turn.
func (w *world) rest(p *process) {
	if p.state, p.active = observe.Idle, time.Now(); p.exec {
		w.exit(p, 0)
	}
}

// hear is a line that is typed into an agent. All that it knows of its work is there.
func (w *world) hear(p *process, text string) {
	_, work, _ := strings.Cut(text, "run: tmux-ide dispatch ")
	work, _, _ = strings.Cut(work, " ")
	reminder := strings.HasPrefix(text, "Reminder")
	switch {
	case work == "":
		p.active = time.Now()
	case reminder && p.sulks > 0:
		p.sulks--
		w.log("%s ignores a reminder", p.Name)
	case reminder:
		w.work(p, work)
	default:
		w.accept(p, work)
		w.work(p, work)
	}
}

// work is a turn on a task or a duty, with whatever may befall any agent.
func (w *world) work(p *process, work string) {
	p.state = observe.Working
	finish := func() { w.doTask(p, w.task(work)) }
	if duty, ok := prompt.ParseDuty(work); ok {
		finish = func() { w.doDuty(p, duty) }
	}
	w.then(p, w.seconds(2, 40), func() {
		switch {
		case w.trouble(0.06):
			w.exit(p, 1)
		case p.exec:
			finish()
		case w.trouble(0.07):
			p.sulks = pick(w, 0, 1, 2, 2)
			w.log("%s stalls", p.Name)
			w.rest(p)
		case w.trouble(0.03):
			p.state, p.active, p.resume = observe.Blocked, time.Now(), func() { p.resume = nil; w.work(p, work) }
			if w.log("%s asks a question", p.Name); w.chance(0.7) {
				w.then(p, w.seconds(5, 200), p.resume)
			}
		case w.trouble(0.02):
			p.state, p.active = observe.Limited, time.Now()
			w.log("%s meets a usage limit", p.Name)
			w.then(p, w.seconds(30, 200), func() { w.rest(p) })
		default:
			finish()
		}
	})
}
