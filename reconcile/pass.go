package reconcile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"tmux-ide/observe"
	"tmux-ide/observe/journal"
	"tmux-ide/reconcile/apply"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
)

// outlook is a plan with the state that it was made from.
type outlook struct {
	*plan.Plan
	desired  plan.Desired
	observed plan.Observed
}

func (l *Loop) board() *schema.Board {
	if l.tasks == nil && l.link.home != "" {
		l.tasks = l.link.home.Held().NewReader()
	} else if l.tasks == nil {
		l.tasks = l.store.NewReader()
	}
	return l.tasks.Board()
}

// think observes and plans. It changes nothing.
func (l *Loop) think(ctx context.Context, intent plan.Intent) (outlook, error) {
	if l.eventful.Swap(false) {
		l.observer.Activity.Hurry()
	}
	now := l.sampleClock()
	if l.staying { // to a process that looks once, every agent would be starting
		l.observer.Suspensions = l.monitor.History()
	}
	session, others, err := l.observeSession(ctx, now)
	if err != nil {
		return outlook{}, err
	}
	// Files come second: an agent that is seen idle or dead has written its last.
	l.refreshFiles()
	o := outlook{Plan: &plan.Plan{}, desired: l.source.desired(l.config())}
	linked := l.observeFleet(ctx)
	if o.desired.Board = l.board(); l.link.home != "" {
		o.desired.Board = plan.Awaiting(o.desired.Board, l.link.home.Petitions())
	}
	o.observed = plan.Observed{Session: session, Others: others, File: l.source.observed(), Memory: l.memory.Memory, Failures: l.failures}
	o.observed.Outlets = l.post.Health()
	o.observed.Host, _ = os.Hostname() // an identity works without it
	o.observed.Fleet, o.observed.Host = linked, cmp.Or(l.link.worker, o.observed.Host)
	if session != nil {
		l.session = session
	}
	if o.desired.Config == nil {
		return o, nil
	}
	if session == nil && intent.Explicit { // a dry run sees what a launch would find
		o.observed.Session, _ = l.exportedSession(ctx, others)
	}
	o.observed.Taken = o.desired.TakeExported(o.observed.Session, observe.ReadExport(l.root))
	o.observed.Jobs = l.jobs.States()
	o.observed.Approvals = l.classify(session != nil, intent)
	l.observeRepo(ctx, &o)
	o.observed.MissingDirs = map[string]bool{}
	for _, dir := range o.desired.Dirs() {
		info, err := os.Stat(dir)
		o.observed.MissingDirs[dir] = err != nil || !info.IsDir()
	}
	o.observed.Lost = map[string]bool{}
	for _, conversation := range l.memory.Conversations {
		_, err := os.Stat(conversation.Transcript)
		o.observed.Lost[conversation.ID] = errors.Is(err, os.ErrNotExist)
	}
	l.redactScreens(session)
	now = l.sampleClock()
	o.observed.Suspensions = l.monitor.History()
	if o.Plan = plan.Make(o.desired, o.observed, intent, now); len(o.Inspect) > 0 {
		if err := l.observer.Inspect(ctx, l.runner(), o.Inspect, now); err != nil {
			return outlook{}, err
		}
		l.redactScreens(session)
		o.Plan = plan.Make(o.desired, o.observed, intent, now)
	}
	return o, nil
}

func (l *Loop) applier() *apply.Applier {
	return &apply.Applier{
		Tmux: l.runner(), Store: l.store, Tasks: l.tasks, Memory: l.memory, Runs: l.observer.Runs,
		Activity: &l.observer.Activity, Tools: apply.ToolsOf(l.root), Config: l.config(), Jobs: &l.jobs, Link: l.link.Link, Home: l.link.home,
	}
}

// errNoSession ends a loop: a session that was stopped or killed stays down.
var errNoSession = errors.New("the session has ended")

// pass thinks and acts, once. It returns the steps that it took.
func (l *Loop) pass(ctx context.Context, intent plan.Intent) (outlook, []plan.Step, error) {
	o, err := l.think(ctx, intent)
	if err != nil {
		return o, nil, err
	}
	if o.observed.Session == nil {
		if len(o.observed.Others) > 0 { // so it was not the server that died
			err = l.forgetLaunch()
		}
		return o, nil, errors.Join(errNoSession, err, l.ended(ctx))
	}
	if missing, err := l.checkRoot(ctx); missing || err != nil {
		l.jobs.Keep()
		o.Actions = nil // any of them could create the directory again
		return o, nil, err
	}
	if l.serveSpools(ctx, o) {
		l.tasks.Resync()
		l.nudge()
		return o, nil, nil // the plan is out of date
	}
	l.jobs.Keep(o.Wanted...)
	actions := slices.Concat(o.First, o.Actions, o.Upkeep)
	var errs []error
	if len(actions) > 0 {
		errs = l.applier().Apply(ctx, o.observed.Session, actions)
	}
	l.tellFleet(o)
	taken, events := l.account(actions, errs)
	return o, taken, errors.Join(l.memory.Log(events...), l.forward(o), l.saveApprovals(), l.tasks.Record())
}

// maxRepeats is how many passes in a row may take one step before it counts as
// failing: something keeps undoing it.
const maxRepeats = 20

// account notes how each action went, and wakes the loop to see what came of them.
func (l *Loop) account(actions []plan.Action, errs []error) (taken []plan.Step, events []journal.Event) {
	repeats := map[string]int{}
	for i, action := range actions {
		step, err := action.Summary(), errs[i]
		key := step.Key()
		if step.Kind == plan.KindUpkeep {
			switch action.(type) {
			case plan.Note, plan.Settle, plan.DropTask, plan.TakeOver: // these change what the next pass sees
				if err == nil {
					l.nudge()
				}
			}
			continue
		}
		l.nudge()
		if repeats[key] = l.repeats[key] + 1; err == nil && repeats[key] > maxRepeats {
			err = errors.New("it was undone each time")
		}
		if err != nil {
			failure := plan.Failure{Error: err.Error(), Count: l.failures[key].Count + 1, At: time.Now()}
			if l.failures[key] = failure; failure.Count == 2 { // once is a race, and more is no news
				events = append(events, journal.Event{Type: journal.Error, Target: step.Target, Message: fmt.Sprintf("%s %s failed: %v", step.Kind, step.Target, err)})
			}
			continue
		}
		delete(l.failures, key)
		taken = append(taken, step)
		// A termination is journalled with the close or the respawn that completes it.
		if _, begins := action.(plan.BeginTermination); step.Kind.Reshapes() && !begins {
			l.unswept = true
			events = append(events, journal.Event{Type: journal.Reconcile, Target: step.Target, Message: fmt.Sprintf("%s %s: %s", step.Kind, step.Target, step.Reason)})
		}
	}
	l.repeats = repeats
	return taken, events
}

// due is when the next pass is needed, if nothing happens before.
func (l *Loop) due(o outlook, resync time.Time) time.Time {
	for _, t := range []time.Time{o.Wake, l.observer.Again()} {
		if !t.IsZero() && t.Before(resync) {
			resync = t
		}
	}
	return resync
}
