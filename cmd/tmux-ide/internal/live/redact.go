package live

import (
	"context"
	"os"
	"sync"
	"time"

	"tmux-ide/reconcile"
	"tmux-ide/schema"
	"tmux-ide/schema/redact"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
	"tmux-ide/tmux/suspend"
)

// environmentTimeout bounds the query for a session's environment: task commands must work when tmux does not.
const environmentTimeout = 2 * time.Second

// Secrets returns the redact.Source of the project at root, for one command or request. It covers ide.yml and the
// environments of this process and of the project's session.
func Secrets(ctx context.Context, root string) redact.Source {
	return sync.OnceValue(func() *redact.Redactor {
		config, env := loadSecretConfig(root), os.Environ()
		// A process in a pane has inherited the session's environment, except for the credentials if it is an agent's.
		if os.Getenv(state.EnvRoot) != root || config != nil && len(config.CredentialVariables()) > 0 {
			ctx, cancel := suspend.WithTimeout(context.WithoutCancel(ctx), environmentTimeout)
			defer cancel()
			env = append(env, Environment(ctx, root)...)
		}
		return config.NewRedactor(env)
	})
}

// NewRedactor returns a Redactor for env and the project at root.
func NewRedactor(root string, env []string) *redact.Redactor {
	return loadSecretConfig(root).NewRedactor(env)
}

// loadSecretConfig returns the ide.yml at root or its last valid version, or nil if it declares no secrets.
func loadSecretConfig(root string) *schema.Config {
	var config *schema.Config
	file, err := store.Open(root).ReadConfig()
	if err == nil && !schema.MayDeclareSecrets(file.Data) {
		return nil
	}
	if err == nil {
		config, _ = schema.ParseConfig(file.Name, file.Data) // validate reports the problems
	}
	if config == nil {
		config, _ = schema.ParseConfig("ide.yml", reconcile.LastGood(root))
	}
	return config
}
