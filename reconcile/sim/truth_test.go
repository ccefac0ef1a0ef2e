package sim

import (
	"cmp"
	"slices"

	"tmux-ide/schema"
)

// truth is what has really happened, going by the commands that were run and the jobs that
// ended. From the files it takes only what a new task asks for.
type truth struct {
	milestones []*milestone
	goals      []*goal
	tasks      []*task
	assertions []*assertion

	planning, drafted bool
	complete          bool   // the loop has said so
	broken            string // the file that cannot be read just now
	// era grows with all that gives cause to judge something again.
	era int
	// asked counts how often each check and duty was started in this era, and given how
	// often each duty was since a person last ran reconcile.
	asked, given map[string]int
}

type milestone struct {
	id                 string
	closed, overridden bool // by the loop, and by a person
}

type goal struct {
	id, milestone string
	done, byHand  bool
}

type task struct {
	id, milestone, goal string
	dependsOn, fulfills []string
	review              schema.ReviewPolicy
	maxRetries          int
	remediation         bool
	aside               bool // research, or from a schedule

	holder    *process // who has been told to do it
	author    string
	submitted schema.Submission
	planned   bool
	failures  int
	stuck     bool // out of retries
	finished  int  // the era that this began, or 0
	prepared  bool // before_run has passed since it was claimed
	tidied    bool // after_run has ended since it was finished
}

type assertion struct {
	id              string
	check, approved string
	defects         int // each remediation mends one
	word            word
	run             checkRun // the last that the loop saw to its end
}

// word is the last verdict that anyone wrote.
type word struct {
	status    schema.Finding
	by, check string
	era       int
}

type checkRun struct {
	passed bool
	era    int  // at its start
	final  bool // it began after the last milestone
}

func (w *world) newEra() { w.era, w.asked = w.era+1, map[string]int{} }

func find[T any](all []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(all, match); i >= 0 {
		return all[i]
	}
	return nil
}

func (w *world) task(id string) *task { return find(w.tasks, func(t *task) bool { return t.id == id }) }
func (w *world) goal(id string) *goal { return find(w.goals, func(g *goal) bool { return g.id == id }) }

func (w *world) assertion(id string) *assertion {
	return find(w.assertions, func(a *assertion) bool { return a.id == id })
}

// rank is a milestone's place. Having none comes last.
func (w *world) rank(id string) int {
	if i := slices.IndexFunc(w.milestones, func(m *milestone) bool { return m.id == id }); i >= 0 {
		return i
	}
	return len(w.milestones)
}

// needed reports whether the mission waits for a task.
func (w *world) needed(t *task) bool {
	return t.milestone != "" || len(t.fulfills) > 0 || len(w.milestones) == 0 && !t.aside
}

func (w *world) learn(tasks ...*schema.Task) {
	for _, file := range tasks {
		if w.task(file.ID) != nil {
			continue
		}
		t := &task{
			id: file.ID, milestone: file.Milestone, goal: file.Goal, dependsOn: file.DependsOn, fulfills: file.Fulfills, maxRetries: file.MaxRetries,
			review: cmp.Or(file.Review, w.config.Orchestrator.Review), remediation: file.Tagged(schema.TagRemediation),
			aside: file.Tagged(schema.TagScheduled) || file.Tagged(schema.TagResearch),
		}
		if file.Tagged(schema.TagResearch) {
			t.review = schema.ReviewOff
		}
		if g := w.goal(t.goal); g != nil {
			t.milestone = cmp.Or(t.milestone, g.milestone)
		}
		if w.tasks = append(w.tasks, t); w.needed(t) {
			w.newEra()
		}
		w.log("task %s: milestone %q, goal %q, depends on %v, fulfils %v, review %q, tags %v", t.id, file.Milestone, t.goal, t.dependsOn, t.fulfills, t.review, file.Tags)
	}
}
