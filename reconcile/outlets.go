package reconcile

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"

	"tmux-ide/reconcile/apply"
	"tmux-ide/reconcile/notify"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
)

// forward follows a pass. A driver that does not stay leaves the events to the next that does.
func (l *Loop) forward(o outlook) error {
	var origin *notify.Origin
	if l.staying {
		origin = &notify.Origin{Session: o.observed.Session.Name, Environment: l.environment(), Wake: l.nudge}
	}
	return l.post.Keep(o.Outlets, l.memory.Seq(), origin)
}

// environment is for any goroutine, so it does without the loop's client.
func (l *Loop) environment() func(context.Context) ([]string, error) {
	server, root, session := l.server, l.root, l.sessionID
	return func(ctx context.Context) ([]string, error) { return apply.Environment(ctx, server, root, session) }
}

// OutletReport is the state of the desktop or a webhook.
type OutletReport struct {
	schema.Outlet
	Route           string // how events get there; empty if they cannot
	Trouble, Remedy string
}

// CheckOutlets changes nothing in the project. With test, it sends an event to each outlet
// that is approved, and reports on that in place of earlier deliveries.
func CheckOutlets(ctx context.Context, root string, test bool) ([]OutletReport, error) {
	l := newLoop(root)
	o, err := l.glance(ctx)
	if err != nil || o.desired.Config == nil {
		return nil, err
	}
	env := os.Environ()
	if o.observed.Session != nil {
		if env, err = l.environment()(ctx); err != nil {
			return nil, err
		}
	}
	outlets := o.desired.Config.Notifications.Outlets
	reports := make([]OutletReport, len(outlets))
	var tests sync.WaitGroup
	for i, outlet := range outlets {
		r := &reports[i]
		r.Outlet = outlet
		if i := slices.IndexFunc(o.Waiting, func(w plan.Wait) bool { return w.Subject == plan.SubjectOutlet && w.Target == outlet.Name }); i >= 0 {
			r.Trouble, r.Remedy = o.Waiting[i].Reason, o.Waiting[i].Remedy
		}
		if !slices.ContainsFunc(o.Outlets, func(approved schema.Outlet) bool { return approved.Key == outlet.Key }) {
			continue
		}
		route, err := notify.Resolve(outlet, env)
		if err != nil {
			r.Trouble, r.Remedy = err.Error(), notify.Remedy(outlet, true)
			r.Optional = r.Optional || errors.Is(err, notify.ErrDeclined)
			continue
		}
		if r.Route = route.String(); test || o.observed.Outlets[outlet.Key].Unusable != "" {
			r.Trouble, r.Remedy = "", ""
		}
		if test {
			tests.Go(func() {
				if err := notify.Test(ctx, route, l.name()); err != nil {
					r.Trouble, r.Remedy = err.Error(), notify.Remedy(outlet, false)
				}
			})
		}
	}
	tests.Wait()
	return reports, nil
}
