package sim

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
)

const complete = "complete"

// live runs the mission until it rests, and returns how it has ended. One that waits must
// name a true cause, and must complete once a person has done what each wait says.
func (w *world) live() (ending string) {
	const mostHelp = 40
	for range mostHelp {
		w.runToRest()
		w.calm = time.Now()
		waits := w.checkRest()
		if w.accomplished() {
			return cmp.Or(ending, complete)
		}
		named := slices.DeleteFunc(w.causes(), func(c cause) bool { return !slices.ContainsFunc(waits, c.names) })
		w.require(len(named) > 0, "it is not complete, and names no true cause: %+v", waits)
		c := pick(w, named...)
		ending = cmp.Or(ending, "waiting: "+c.kind)
		w.log("a person sees to it: %s %s", c.kind, c.target)
		time.Sleep(time.Second)
		c.help()
	}
	w.t.Fatal("it does not complete, however much a person helps")
	return ending
}

func (w *world) accomplished() bool {
	if w.mode(schema.DispatchMissions) {
		if w.complete {
			w.checkBehind(len(w.milestones), "the mission stays complete")
			w.require(find(w.tasksOf("mission"), unfinished) == nil, "the mission stays complete with tasks to do")
		}
		return w.complete
	}
	return find(w.tasks, func(t *task) bool {
		return t.finished == 0 && !t.aside && (t.goal != "" || w.mode(schema.DispatchTasks))
	}) == nil
}

// checkAsleep requires that a pass would do nothing at any time before the one asked for.
func (w *world) checkAsleep(last *plan.Plan) {
	until := cmp.Or(last.Wake, time.Now().Add(1000*time.Hour)).Add(-1)
	if time.Until(until) < time.Millisecond {
		return // which is how a plan asks for another pass at once
	}
	p, _ := w.think(plan.Intent{}, until)
	for _, action := range slices.Concat(p.First, p.Actions) {
		w.t.Fatalf("the loop sleeps until %v, and misses this: %+v", until.Sub(w.began), action.Summary())
	}
}

// checkRest requires that another pass plans nothing and writes nothing, and that whatever is
// not done says why. It returns the waits.
func (w *world) checkRest() []plan.Wait {
	before := w.files()
	p, _ := w.pass()
	w.require(len(p.First)+len(p.Actions)+len(p.Upkeep)+len(p.Wanted) == 0, "at rest, a second pass plans %+v", p)
	w.require(maps.Equal(before, w.files()), "at rest, a second pass writes")

	p, _ = w.think(plan.Intent{Explain: true}, time.Now())
	for _, t := range w.tasks {
		explained := slices.ContainsFunc(p.Waiting, func(wait plan.Wait) bool {
			return wait.Subject == plan.SubjectTask && wait.Target == t.id && wait.Reason != ""
		})
		w.require(t.finished > 0 || explained, "task %s waits in silence", t.id)
	}
	for _, g := range w.goals {
		if find(w.tasks, func(t *task) bool { return t.goal == g.id }) != nil && !w.mode(schema.DispatchGoals) {
			w.require(g.done != w.hasWork(g.id), "goal %s does not follow its tasks", g.id)
		}
	}
	return p.Waiting
}

// files describes each file of the project and of its state. Their times are real ones.
func (w *world) files() map[string]string {
	files := map[string]string{}
	for _, root := range []string{w.store.Root(), state.Project(w.store.Root())} {
		w.must(filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			info, statErr := os.Stat(path)
			if statErr == nil {
				files[path] = fmt.Sprint(info.Sys().(*syscall.Stat_t).Ino, info.Size(), info.ModTime().UnixNano())
			}
			return cmp.Or(err, statErr)
		}))
	}
	return files
}
