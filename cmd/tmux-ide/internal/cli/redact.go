package cli

import (
	"context"
	"os"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/reconcile/spool"
	"tmux-ide/schema"
	"tmux-ide/schema/redact"
	"tmux-ide/schema/store"
)

// loadRedactor is the redact.Source of the project that contains the working directory.
func loadRedactor() *redact.Redactor {
	s, err := taskStore()
	if err != nil {
		return new(redact.Redactor).WithEnvironment(os.Environ())
	}
	return live.Secrets(context.Background(), s.Root()).Get()
}

// redactRequest runs before request is stored, or sent to the loop or a controller, which lack this process's environment.
func redactRequest(ctx context.Context, s *store.Store, request spool.Request) {
	source := live.Secrets(ctx, s.Root())
	request.RedactReport(source)
	caller := callerPane()
	if caller.Incarnation != "" {
		request.RedactInstructions(source, func() bool {
			return lastGoodConfig(s).PaneOf(caller.Name, caller.ID).Agent != schema.AgentNone
		})
	}
}

// redactFailure returns err as a Failure without secrets. It may quote a command, or the output of git and its hooks.
func redactFailure(err error) *schema.Failure {
	failure := *schema.AsFailure(err)
	if failure.Code == schema.CodeGit {
		failure.Message = loadRedactor().Text(failure.Message)
	} else {
		failure.Message = new(redact.Redactor).WithEnvironment(os.Environ()).Message(failure.Message)
	}
	return &failure
}
