// Package job runs hooks, checks and work with git beside the loop. The planner
// says which should be running, and reads their results as observations.
package job

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"tmux-ide/schema/redact"
	"tmux-ide/tmux/suspend"
)

// Work is what a job does, in the project's environment.
type Work interface {
	Run(ctx context.Context, env []string) Result
}

// Shell is a command for /bin/sh.
type Shell struct {
	Command string
	Dir     string
	Env     map[string]string // added to the project's
	Timeout time.Duration
	// Lingers lets what it starts in the background live on, if it succeeds.
	Lingers bool
}

// Result is how a job ended.
type Result struct {
	// Failure is empty after a success, and otherwise a clause such as "exit status 1".
	Failure string
	Output  string // as redacted plain text, less the middle of a long one
	Took    time.Duration

	// Transient marks a failure that is worth another try, and Gone one for which there is
	// nothing left to work on.
	Transient, Gone bool
	Commit          string // that a landing has moved its branch to
}

// String gives the outcome on the first line, and then the output.
func (r Result) String() string {
	outcome := r.Failure
	if outcome == "" {
		outcome = "exit status 0"
	}
	return strings.TrimSpace(fmt.Sprintf("%s, in %v\n%s", outcome, r.Took.Round(time.Millisecond), r.Output))
}

// RunRedacted runs work and redacts its Result, which may quote the output of git or another program.
func RunRedacted(ctx context.Context, work Work, env []string, source redact.Source) Result {
	source = sync.OnceValue(source)
	result := work.Run(redact.NewContext(ctx, source), env)
	if result.Failure != "" || result.Output != "" {
		result.Failure, result.Output = source().Text(result.Failure), source().Text(result.Output)
	}
	return result
}

// Run waits for the command. It has no terminal and no input. Its output is redacted with the secrets in its
// environment, in its text, and of the [redact.Source] in ctx.
func (s Shell) Run(ctx context.Context, env []string) Result {
	began := time.Now()
	ctx, cancel := suspend.WithTimeout(ctx, s.Timeout)
	defer cancel()
	group, err := NewGroup(ctx, "/bin/sh", "-c", s.Command)
	if err != nil {
		return Result{Failure: err.Error()}
	}
	defer group.Close()
	group.Dir, group.Env = s.Dir, env[:len(env):len(env)]
	for name, value := range s.Env {
		group.Env = append(group.Env, name+"="+strings.ReplaceAll(value, "\x00", ""))
	}
	output, err := capture(group.Cmd)
	if err != nil {
		return Result{Failure: err.Error()}
	}
	if err = group.Run(); err == nil && s.Lingers {
		group.Release()
	} else {
		group.Kill() // now, since the next job may need the same port
	}

	result := Result{Took: time.Since(began)}
	result.Output = output().Text(func() *redact.Redactor {
		return redact.FromContext(ctx).Get().WithEnvironment(group.Env).WithValues(redact.FindValues(s.Command)...)
	})
	switch {
	case err == nil:
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		result.Failure = fmt.Sprintf("timed out after %v", s.Timeout)
	default:
		result.Failure = err.Error()
	}
	return result
}
