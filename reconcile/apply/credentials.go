package apply

import (
	"context"
	"slices"
	"strings"

	"tmux-ide/reconcile/job"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
)

// listCredentials returns the variables to keep from agents' code: the credentials of config that
// declared does not name and, if there are any, the variables in which direnv and mise encode copies.
func listCredentials(config *schema.Config, declared map[string]string) []string {
	names := slices.DeleteFunc(config.CredentialVariables(), func(name string) bool {
		_, isDeclared := declared[name]
		return isDeclared
	})
	if len(names) == 0 {
		return nil
	}
	return slices.Concat(names, direnvState, []string{"__MISE_DIFF", "__MISE_SESSION"})
}

// RemoveCredentials returns a copy of env, a list of NAME=value, for a process that runs agents' code.
func RemoveCredentials(env []string, config *schema.Config) []string {
	names := listCredentials(config, nil)
	return slices.DeleteFunc(slices.Clone(env), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(names, name)
	})
}

// withholdCredentials makes a job run without credentials, since gates, checks, set-up commands and git
// hooks run code that agents wrote. before_run and after_run are the user's own, and keep them.
func withholdCredentials(start plan.StartJob, config *schema.Config) plan.StartJob {
	if start.Kind != plan.KindHook {
		start.Work = workWithoutCredentials{work: start.Work, config: config}
	}
	return start
}

type workWithoutCredentials struct {
	work   job.Work
	config *schema.Config
}

// Run implements job.Work.
func (w workWithoutCredentials) Run(ctx context.Context, env []string) job.Result {
	return w.work.Run(ctx, RemoveCredentials(env, w.config))
}
