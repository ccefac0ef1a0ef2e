package apply

import (
	"context"

	"tmux-ide/reconcile/job"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema/redact"
	"tmux-ide/tmux"
)

func (r *run) startJob(ctx context.Context, a plan.StartJob) error {
	env, err := Environment(ctx, r.Tmux, r.Store.Root(), r.session.ID)
	if err == nil {
		config := r.Config
		source := func() *redact.Redactor { return config.NewRedactor(env) }
		r.Jobs.Start(a.Job, func(ctx context.Context) job.Result { return job.RunRedacted(ctx, a.Work, env, source) })
	}
	return err
}

// Environment is the one that the session was launched with. The daemon's own is that
// of whichever project started it.
func Environment(ctx context.Context, runner tmux.Runner, root, session string) ([]string, error) {
	lines, err := tmux.Do(ctx, runner, showEnvironment(session)...)
	values := readEnvironment(lines)
	values["PATH"] = ToolsOf(root).bin() + ":" + values[envPath]
	delete(values, "TMUX_PANE")
	var env []string
	for name, value := range values {
		env = append(env, name+"="+value)
	}
	return env, err
}
