package sim

import (
	"fmt"
	"strings"

	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// invent makes up a team and its mission.
func (w *world) invent() {
	text := "name: sim\nrows:\n  - panes:\n" + w.inventTeam() + w.inventSettings()
	w.log("ide.yml, with roughness %v until %v:\n%s", w.roughness, w.calm.Sub(w.began), text)
	config, problems := schema.ParseConfig("ide.yml", []byte(text))
	w.require(len(problems) == 0, "%v", problems)
	w.config = config
	w.must(w.store.Init())
	w.write("ide.yml", []byte(text))

	status := schema.Active
	if w.planning = w.mode(schema.DispatchMissions) && w.chance(0.3) && (w.role("Lead") != "" || w.chance(0.1)); w.planning {
		status = schema.Planning
	}
	w.must(w.runMission(store.MissionOp{Kind: store.OpSetMission, Fields: store.MissionFields{Title: new("Shop"), Status: new(string(status))}}))
	if !w.planning {
		w.draft()
	}
}

func (w *world) mode(m schema.DispatchMode) bool { return w.config.Orchestrator.DispatchMode == m }

func (w *world) inventTeam() string {
	var team strings.Builder
	add := func(title string, role schema.Role, more string) {
		kind := schema.AgentGeneric
		if w.chance(0.2) {
			kind = schema.AgentExec
		}
		fmt.Fprintf(&team, "      - {title: %s, role: %s, agent: %s, command: agent%s}\n", title, role, kind, more)
	}
	for _, title := range []string{"Ann", "Bob", "Cy"}[:1+w.IntN(3)] {
		add(title, schema.RoleTeammate, pick(w, "", "", "", ", specialty: web", ", specialty: review"))
	}
	if w.chance(0.15) {
		return team.String()
	}
	if w.chance(0.5) {
		add("Lead", schema.RoleLead, "")
	}
	if w.chance(0.6) {
		add("Val", schema.RoleValidator, "")
	}
	if w.chance(0.25) {
		add("Res", schema.RoleResearcher, "")
	}
	return team.String()
}

func (w *world) inventSettings() string {
	mode := pick(w, "missions", "missions", "missions", "missions", "missions", "missions", "tasks", "goals")
	text := fmt.Sprintf("orchestrator:\n  enabled: true\n  dispatch_mode: %s\n  stall_timeout: 45000\n  check_timeout: 90000\n  max_remediations: %d\n  max_concurrent_agents: %d\n",
		mode, pick(w, 0, 1, 2, 3, 3, 3), pick(w, 1, 2, 10, 10))
	for _, option := range []struct {
		chance float64
		text   string
	}{
		{0.2, "  review: " + pick(w, "true", "true", "plan")},
		{0.2, "  before_run: prepare"},
		{0.25, "  after_run: tidy"},
		{0.2, "  research: {enabled: true, triggers: {" + pick(w,
			"mission_start: true, milestone_complete: true", "milestone_progress: 2, periodic_minutes: 20", "retry_cluster: true, stall_detected: true, discovered_issue: true") + "}}"},
		{0.2, "schedules: [" + pick(w, "{every: 8m, task: Audit}", `{cron: "1-59/10 * * * *", task: Audit}`, "{every: 8m, send: Report, to: Ann}") + "]"},
	} {
		if w.chance(option.chance) {
			text += option.text + "\n"
		}
	}
	return text
}

// draft writes the contract, the milestones, the goals and the tasks.
func (w *world) draft() {
	w.drafted = true
	for i := range w.IntN(4) {
		a := &assertion{id: fmt.Sprint("VAL-", i+1), defects: pick(w, 0, 0, 0, 0, 0, 0, 1, 1, 2)}
		if w.chance(0.6) {
			a.check = "test " + a.id
		}
		a.approved, w.assertions = a.check, append(w.assertions, a)
		w.log("%s has %d defects, and the check %q", a.id, a.defects, a.check)
	}
	w.writeContract()
	for i := range pick(w, 0, 1, 2, 2, 2, 3) {
		w.milestones = append(w.milestones, &milestone{id: fmt.Sprint("M", i+1)})
		w.must(w.runMission(store.MissionOp{Kind: store.OpCreateMilestone, Fields: store.MissionFields{Title: new("Part")}}))
	}
	for i := range pick(w, 0, 0, 1, 2) {
		w.addGoal(i)
	}
	if len(w.goals) == 0 && w.mode(schema.DispatchGoals) {
		w.addGoal(0)
	}
	for _, m := range w.milestones {
		if w.chance(0.98) {
			w.addTask(m.id)
		}
	}
	for range 1 + w.IntN(2) {
		w.addTask(w.anyMilestone())
	}
}

func (w *world) writeContract() {
	var text strings.Builder
	for _, a := range w.assertions {
		if fmt.Fprintf(&text, "- %s: it works\n", a.id); a.check != "" {
			fmt.Fprintf(&text, "  Check: `%s`\n", a.check)
		}
	}
	w.write(store.ContractFile, []byte(text.String()))
}

func (w *world) anyMilestone() string {
	if len(w.milestones) == 0 || w.chance(0.2) {
		return ""
	}
	return pick(w, w.milestones...).id
}

func (w *world) addGoal(i int) {
	g := &goal{id: fmt.Sprintf("%02d", i+1), milestone: w.anyMilestone()}
	w.goals = append(w.goals, g)
	w.must(w.runMission(store.MissionOp{Kind: store.OpCreateGoal, Fields: store.MissionFields{Title: new("Aim"), Milestone: &g.milestone}}))
	w.log("goal %s is in milestone %q", g.id, g.milestone)
}

func (w *world) addTask(milestone string) {
	fields := store.Fields{Title: new("Work"), Milestone: &milestone, MaxRetries: new(pick(w, 0, 1, 5, 5, 5)), Specialty: new(pick(w, "", "", "web"))}
	if len(w.goals) > 0 && (w.mode(schema.DispatchGoals) || w.chance(0.7)) {
		g := pick(w, w.goals...)
		if fields.Goal = &g.id; g.milestone == milestone {
			fields.Milestone = nil
		}
	}
	for _, a := range w.assertions {
		if w.chance(0.35) {
			fields.Fulfills = append(fields.Fulfills, a.id)
		}
	}
	for _, t := range w.tasks {
		odds := 0.2
		if milestone != "" && w.rank(t.milestone) > w.rank(milestone) && t.milestone != "" {
			odds = 0.08 // which cannot be met
		}
		if !t.aside && w.chance(odds) {
			fields.DependsOn = append(fields.DependsOn, t.id)
		}
	}
	if w.chance(0.12) {
		fields.Review = new(pick(w, schema.ReviewWork, schema.ReviewPlan, schema.ReviewOff))
	}
	w.must(w.run(store.Op{Kind: store.OpCreate, Fields: fields}))
}
