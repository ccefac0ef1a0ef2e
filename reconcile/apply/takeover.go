package apply

import (
	"context"

	"tmux-ide/observe"
	"tmux-ide/reconcile/plan"
	"tmux-ide/tmux"
)

// TakeSession makes a session that someone else has made the project's.
func TakeSession(ctx context.Context, runner tmux.Runner, session *observe.Session, env []string) error {
	line, err := furnishSession(ctx, runner, session.ID, session.Record, env, false)
	if err == nil {
		_, err = tmux.Do(ctx, runner, line...)
	}
	return err
}

func (r *run) takeOver(a plan.TakeOver) {
	var line tmux.Line
	if a.Name != "" {
		line = claimWindow(a.Window, observe.WindowRecord{Name: a.Name}, r.session.Record.Theme)
	}
	for _, p := range a.Panes {
		if p.Start == (observe.Start{}) {
			line = append(line, identify(p.ID, p.Identity)...)
			continue
		}
		p.Start.Shell = r.session.Record.Shell
		line = append(append(line, r.furnishPane(p.ID, p.Identity, p.Start)...), decorate(p.ID, p.Identity)...)
	}
	r.add(line...)
}
