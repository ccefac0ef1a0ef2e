package sim

import (
	"errors"
	"maps"
	"os"
	"slices"
	"time"

	"tmux-ide/observe"
	"tmux-ide/reconcile/apply"
	"tmux-ide/reconcile/job"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema/store"
)

// loop is what a reconcile.Loop loses when it dies. It has no resync, so it makes a pass
// only when something has happened, or the plan asks for one.
type loop struct {
	apply.Applier
	jobs     map[string]*job.State
	failures map[string]plan.Failure
	changed  []string // the files that others have written
	reset    bool     // a person has run reconcile
	raced    bool     // something has happened since the plan in hand was made
}

func (w *world) startLoop() {
	root := w.store.Root()
	w.must(os.MkdirAll(string(observe.RunsOf(root)), 0o700))
	w.loop = &loop{jobs: map[string]*job.State{}, failures: map[string]plan.Failure{}, Applier: apply.Applier{
		Tmux: w, Store: w.store, Tasks: w.store.NewReader(), Memory: apply.ReadMemory(root), Runs: observe.RunsOf(root), Activity: &observe.Activity{}, Config: w.config,
	}}
	w.must(w.loop.Memory.Recover())
	w.log("the loop starts")
}

var errDied = errors.New("the loop has died")

func (w *world) mayDie() {
	if w.trouble(0.002) {
		panic(errDied)
	}
}

func (w *world) killLoop() {
	if w.loop != nil {
		w.loop, w.seen["death of the loop"] = nil, true
		w.log("the loop dies")
		w.newEra()
		w.after(pick(w, w.seconds(0, 2), w.seconds(2, 120)), w.startLoop)
	}
}

// think plans as of a time, from what is there now.
func (w *world) think(intent plan.Intent, now time.Time) (*plan.Plan, *observe.Session) {
	l := w.loop
	if len(l.changed) > 0 {
		l.Tasks.Refresh(l.changed...)
		l.changed = nil
	}
	observed := plan.Observed{
		Session: w.server.look(), Memory: l.Memory.Memory, Failures: l.failures, Host: host,
		Jobs: map[string]job.State{}, Approvals: plan.Approvals{ContractChanges: w.exam()},
	}
	for key, state := range l.jobs {
		observed.Jobs[key] = *state
	}
	return plan.Make(plan.Desired{Root: w.store.Root(), Config: w.config, Board: l.Tasks.Board()}, observed, intent, now), observed.Session
}

// converge makes passes for as long as they wake the loop, and returns when it asks to be woken.
func (w *world) converge() (wake time.Time) {
	defer func() {
		if cause := recover(); cause != nil {
			if err, _ := cause.(error); !errors.Is(err, errDied) {
				panic(cause)
			}
			wake = time.Time{}
			w.killLoop()
		}
	}()
	const mostInARow, most = 30, 3000
	for range mostInARow {
		w.passes++
		w.require(w.passes < most, "the mission never comes to rest")
		if p, again := w.pass(); !again {
			w.checkAsleep(p)
			return p.Wake
		}
		time.Sleep(time.Millisecond)
	}
	w.t.Fatal("the loop spins")
	return wake
}

func (w *world) pass() (p *plan.Plan, again bool) {
	l := w.loop
	p, session := w.think(plan.Intent{Explicit: l.reset, Reset: l.reset}, time.Now())
	if session == nil { // a launch makes the workspace first
		for _, action := range p.Actions {
			w.reshape(action)
		}
		return p, true
	}
	w.learn(l.Tasks.Board().Tasks...)
	w.judge(p, l.Tasks.Board())
	again, l.reset, l.raced = l.reset, false, false
	maps.DeleteFunc(l.jobs, func(key string, _ *job.State) bool { return !slices.Contains(p.Wanted, key) })
	for _, action := range slices.Concat(p.First, p.Actions, p.Upkeep) {
		step := action.Summary()
		if step.Kind != plan.KindUpkeep {
			w.mayRace()
			w.log("loop: %s %s: %s", step.Kind, step.Target, step.Reason)
			w.seen[string(step.Kind)] = true
		}
		w.mayDie()
		err := w.carryOut(session, action)
		w.require(err == nil || l.raced || w.broken != "", "%s fails for no cause: %v", step.Key(), err)
		switch action := action.(type) {
		case plan.Note, plan.Settle:
			again = true
		case plan.StartJob:
			again = again || l.jobs[action.Job] != nil && l.jobs[action.Job].Done // a job that ends wakes the loop
		}
		if step.Kind == plan.KindUpkeep {
			continue
		}
		if again = true; err != nil {
			w.log("loop: that fails: %v", err)
			l.failures[step.Key()] = plan.Failure{Error: err.Error(), Count: l.failures[step.Key()].Count + 1, At: time.Now()}
		} else {
			delete(l.failures, step.Key())
		}
	}
	w.must(l.Tasks.Record())
	return p, again
}

// mayRace lets something happen between a plan and one of its actions.
func (w *world) mayRace() {
	if !w.trouble(0.03) {
		return
	}
	w.loop.raced, w.seen["race"] = true, true
	if w.log("meanwhile:"); len(w.events) > 0 && w.chance(0.7) {
		w.happen()
	} else {
		w.meddle()
	}
	if w.newEra(); w.loop == nil {
		panic(errDied)
	}
}

func (w *world) carryOut(session *observe.Session, action plan.Action) error {
	halfway := w.trouble(0.01) // it dies between the write to the project and the note of it
	var err error
	switch a := action.(type) {
	case plan.StartJob:
		w.startJob(a)
		return nil
	case plan.Dispatch:
		if a.Attempt == 0 {
			w.task(a.Task).prepared = false
		}
	case plan.CreateTask:
		if halfway {
			w.log("the loop's last act:")
			_ = w.run(a.Op)
			panic(errDied)
		}
	case plan.ChangeMission:
		if halfway {
			w.log("the loop's last act:")
			_ = w.runMission(a.Op)
			panic(errDied)
		}
	}
	if !w.reshape(action) {
		err = w.loop.Apply(w.t.Context(), session, []plan.Action{action})[0]
	}
	if err != nil {
		return err
	}
	w.learn(w.loop.Tasks.Board().Tasks...)
	switch a := action.(type) {
	case plan.ChangeTask:
		if a.Op.Kind != store.OpHarvest {
			w.record(a.Op)
		}
	case plan.ChangeMission:
		w.recordMission(a.Op)
	}
	return nil
}
