// Package apply carries out a plan's actions on tmux, the store and the loop's
// memory. It decides nothing: an action that fails is reported, the rest go on,
// and the next plan starts from whatever came of them.
package apply

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"tmux-ide/observe"
	"tmux-ide/reconcile/fleet"
	"tmux-ide/reconcile/job"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
	"tmux-ide/tmux"
)

// Applier acts on one project.
type Applier struct {
	Tmux     tmux.Runner
	Store    *store.Store
	Tasks    *store.Reader
	Memory   *Memory
	Runs     observe.Runs
	Activity *observe.Activity
	Tools    Tools
	Config   *schema.Config
	Link     *fleet.Link // nil without a fleet
	Home     fleet.Home  // empty unless the project is a worker
	Jobs     *job.Pool
}

// run is one call of Apply. Commands for tmux gather in lines, and go out
// together when something needs an answer.
type run struct {
	*Applier
	session *observe.Session
	model   *model
	current int // the index of the action in hand
	errs    []error
	bare    []observe.Identity // of the panes that are made and not yet decorated
	tidy    *window            // the parked window, if panes have entered it

	sessionEnvironment func() environments // queries tmux on the first call

	lines  []tmux.Line
	owners []int // for each line, its action
}

// Apply carries out actions on the session that they were planned for, and
// returns the error of each.
func (a *Applier) Apply(ctx context.Context, session *observe.Session, actions []plan.Action) []error {
	r := &run{Applier: a, session: session, model: newModel(session, actions), errs: make([]error, len(actions))}
	r.sessionEnvironment = sync.OnceValue(func() environments { return queryEnvironments(ctx, a.Tmux, session.ID) })
	// A window has its id only once it is made, so new windows go first.
	for i, action := range actions {
		if create, ok := action.(plan.CreateWindow); ok {
			r.errs[i] = r.createWindow(ctx, create.Record)
		}
	}
	for i, action := range actions {
		if _, creating := action.(plan.CreatePane); !creating {
			r.decoratePanes()
		}
		r.current = i
		if err := r.do(ctx, action); err != nil {
			r.errs[i] = err
		}
	}
	r.decoratePanes()
	r.restoreViews()
	r.flush(ctx)
	return r.errs
}

func (r *run) do(ctx context.Context, action plan.Action) error {
	switch a := action.(type) {
	case plan.UpdateSession:
		r.updateSession(a.Record)
	case plan.CreateWindow:
	case plan.RenameWindow:
		r.add(tmux.Command{"rename-window", "-t", a.Window, "--", tmux.Literal(a.Name)})
	case plan.OrderWindows:
		return r.orderWindows(a.Windows)
	case plan.RecordWindow:
		r.add(recordWindow(a.Window, a.Record))
	case plan.Arrange:
		return r.arrange(ctx, a)
	case plan.CreatePane:
		return r.createPane(a)
	case plan.BeginTermination:
		r.add(setOption(a.Pane, observe.OptionTermination, observe.Encode(a.Termination)))
	case plan.RespawnPane:
		r.add(r.restart(ctx, a.Pane, a.Launch)...)
	case plan.MovePane:
		return r.movePane(a)
	case plan.ParkPane:
		return r.parkPane(ctx, a)
	case plan.UpdatePane:
		r.add(append(identify(a.Pane, a.Identity), describe(a.Pane, a.Identity)...)...)
	case plan.FocusPane:
		return r.focus(a)
	case plan.InterruptPane:
		r.interrupt(a.Pane)
	case plan.ClosePane:
		r.model.remove(a.Pane)
		r.add(tmux.Command{"kill-pane", "-t", a.Pane})
	case plan.SetOption:
		r.setOption(a)
	case plan.Dispatch:
		return r.dispatch(ctx, a)
	case plan.Deliver:
		return r.deliver(ctx, a)
	case plan.ChangeTask:
		_, err := r.Change(a.Op)
		return err
	case plan.Assign:
		return r.assign(ctx, a)
	case plan.CreateTask:
		return r.createTask(a)
	case plan.ChangeMission:
		return r.changeMission(a)
	case plan.StartJob:
		return r.startJob(ctx, withholdCredentials(a, r.Config))
	case plan.TakeOver:
		r.takeOver(a)
	case plan.LabelBorders:
		return r.labelBorders(ctx, a.Window)
	case plan.SendOrder:
		return r.sendOrder(a)
	case plan.ReleaseItem:
		r.Link.Release(a.Item, a.Rejected)
	case plan.DropTask:
		r.Tasks.Refresh(r.Home.Drop(a.Task))
	case plan.Note:
		return r.Memory.note(a)
	case plan.Settle:
		return r.Memory.settle(a)
	case plan.Remember:
		return r.Memory.remember(a)
	case plan.Alert:
		return r.alert(a)
	default:
		return fmt.Errorf("no way to apply %T", action)
	}
	return nil
}

// add queues commands that stand or fall together.
func (r *run) add(commands ...tmux.Command) {
	r.lines, r.owners = append(r.lines, commands), append(r.owners, r.current)
}

func (r *run) flush(ctx context.Context) {
	if len(r.lines) == 0 {
		return
	}
	results, err := r.Tmux.Run(ctx, r.lines...)
	for i, owner := range r.owners {
		failure := err
		if err == nil {
			failure = results[i].Err
		}
		if owner >= 0 {
			r.errs[owner] = errors.Join(r.errs[owner], failure)
		}
	}
	r.lines, r.owners = nil, nil
}

// ask runs commands now, after those that are queued.
func (r *run) ask(ctx context.Context, commands ...tmux.Command) ([]string, error) {
	r.flush(ctx)
	return tmux.Do(ctx, r.Tmux, commands...)
}

// setOption sets a pane's option; the empty value removes it.
func setOption(pane, option, value string) tmux.Command {
	if value == "" {
		return tmux.Command{"set-option", "-pu", "-t", pane, option}
	}
	return tmux.Command{"set-option", "-p", "-t", pane, option, value}
}

func (r *run) setOption(a plan.SetOption) {
	if a.Pane == "" {
		r.add(tmux.Command{"set-option", "-t", r.session.ID, a.Option, a.Value})
		return
	}
	// A label for a pane that this run has closed is no failure.
	if r.model.panes[a.Pane] != nil {
		r.add(setOption(a.Pane, a.Option, a.Value))
	}
}
