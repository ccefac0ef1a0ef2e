package reconcile

import (
	"fmt"
	"slices"
	"strings"

	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/schema/progress"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// Explanation says why something waits, and what would unblock it.
type Explanation struct {
	Target  string       `json:"target"`
	Subject plan.Subject `json:"subject"`
	Title   string       `json:"title,omitempty"`
	State   string       `json:"state"`
	Actions []plan.Step  `json:"actions"`
	Waiting []plan.Wait  `json:"waiting"`
}

// Explain takes a task, a milestone, an assertion, the word mission or a pane. It uses up the View.
func (v *View) Explain(target string) (Explanation, error) {
	e, found := explainTask(v, target)
	if !found {
		e, found = explainMission(v, target)
	}
	if !found {
		e, found = explainPane(v, target)
	}
	if !found {
		e, found = explainAssertion(v, target)
	}
	if !found {
		return e, schema.Failf(schema.CodeNotFound, "there is no task, pane, milestone or assertion %q; see tmux-ide task list and tmux-ide status", target)
	}
	e.gather(v)
	return e, nil
}

func explainTask(view *View, id string) (Explanation, bool) {
	_, task, err := store.Open(view.Root).Focus(id)
	if err != nil {
		held := slices.ContainsFunc(view.Waiting, func(w plan.Wait) bool { return w.Subject == plan.SubjectTask && w.Target == id })
		return Explanation{Target: id, Subject: plan.SubjectTask, State: "set apart"}, held
	}
	e := Explanation{Target: task.ID, Subject: plan.SubjectTask, Title: task.Title, State: string(task.Status)}
	if task.Status == schema.InProgress && task.Assignee != "" {
		e.State += " with " + task.Assignee
		for _, agent := range view.Agents {
			if agent.Task != nil && *agent.Task == task.ID {
				e.State += fmt.Sprintf(", who is %s (%s)", agent.State, agent.Evidence)
			}
		}
	}
	return e, true
}

// explainMission takes a milestone, or the word mission. What holds up the current
// stage holds up all that follows it.
func explainMission(view *View, name string) (Explanation, bool) {
	mission, err := store.Open(view.Root).Mission()
	if err != nil {
		return Explanation{}, false
	}
	e := Explanation{Target: name, Subject: plan.SubjectMission, Title: mission.Title, State: string(mission.Status)}
	if m := mission.Find(name); m != nil && strings.EqualFold(m.ID, name) {
		e.Target, e.Title, e.State = m.ID, m.Title, string(m.Status)
	} else if name != "mission" {
		return e, false
	}
	if e.State != string(schema.Passed) {
		view.inherit(e.Target)
	}
	return e, true
}

func explainAssertion(view *View, id string) (Explanation, bool) {
	s := store.Open(view.Root)
	for _, a := range progress.Of(s.Load(), s.Config()).Assertions {
		if strings.EqualFold(a.ID, id) {
			view.inherit(a.ID)
			title, _, _ := strings.Cut(a.Text, "\n")
			return Explanation{Target: a.ID, Subject: plan.SubjectMission, Title: title, State: string(a.Status)}, true
		}
	}
	return Explanation{}, false
}

// inherit gives a target the waits of the mission.
func (v *View) inherit(target string) {
	for i := range v.Waiting {
		if w := &v.Waiting[i]; w.Subject == plan.SubjectMission && w.Target != target {
			w.Target, w.Reason = target, w.Target+": "+w.Reason
		}
	}
}

func explainPane(view *View, name string) (Explanation, bool) {
	e := Explanation{Target: name, Subject: plan.SubjectPane}
	pane, err := view.Find(name)
	planned := slices.ContainsFunc(view.Actions, func(s plan.Step) bool { return s.Target == name }) ||
		slices.ContainsFunc(view.Waiting, func(w plan.Wait) bool { return w.Target == name })
	if err != nil || planned && pane.Title != name {
		e.State = "not there"
		if i := slices.IndexFunc(view.Waiting, func(w plan.Wait) bool { return w.Target == name }); i >= 0 && !slices.Contains([]plan.Subject{plan.SubjectPane, plan.SubjectAction}, view.Waiting[i].Subject) {
			e.Subject, e.State = view.Waiting[i].Subject, "waiting"
		}
		return e, planned
	}
	e.Target, e.State = pane.Title, view.PaneState(pane)
	if agent := view.AgentIn(pane); agent != nil {
		e.State += " (" + agent.Evidence + ")"
	} else if pane.ExitStatus == nil {
		e.State = "running " + e.State
	}
	return e, true
}

// gather picks what the plan says of the target.
func (e *Explanation) gather(view *View) {
	e.Actions = slices.DeleteFunc(view.Actions, func(s plan.Step) bool { return s.Target != e.Target })
	e.Waiting = slices.DeleteFunc(view.Waiting, func(w plan.Wait) bool { return w.Target != e.Target || w.Subject == plan.SubjectGoal })
	pending := len(e.Actions) > 0 || len(e.Waiting) > 0
	switch loop := (plan.Wait{Subject: plan.SubjectSession, Target: view.Session}); {
	case pending && !view.Running():
		loop.Reason, loop.Remedy = "the session is not running", "run tmux-ide"
		e.Waiting = append(e.Waiting, loop)
	case pending && view.Driver == 0:
		loop.Reason, loop.Remedy = "nothing is watching the project", "run tmux-ide --detach"
		e.Waiting = append(e.Waiting, loop)
	}
}

// PaneState says in a few words what is going on in a pane.
func (v *View) PaneState(pane Pane) string {
	var parts []string
	if agent := v.AgentIn(pane); agent != nil {
		parts = append(parts, agent.Summary())
	}
	if pane.ExitStatus != nil {
		parts = append(parts, fmt.Sprintf("exited with status %d", *pane.ExitStatus))
	}
	switch {
	case pane.Parked:
		parts = append(parts, "parked")
	case !pane.Declared && !state.Adopted(v.Root):
		parts = append(parts, "made by hand")
	}
	if v.AgentIn(pane) == nil && pane.ExitStatus == nil {
		parts = append([]string{pane.Command}, parts...)
	}
	return strings.Join(parts, ", ")
}
