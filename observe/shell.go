package observe

import (
	"context"
	"path/filepath"
	"time"

	"tmux-ide/observe/proc"
	"tmux-ide/schema"
)

// ShellState is what a pane's shell is doing when it runs no declared command.
type ShellState string

// The states of a shell. Only an idle one can be closed without losing anything.
const (
	ShellUnseen ShellState = "" // the pane was not inspected
	ShellIdle   ShellState = "idle"
	ShellDraft  ShellState = "draft"
	ShellBusy   ShellState = "busy" // it has a job, in the foreground or not
)

const rcJobTime = 3 * time.Second

func shellState(ctx context.Context, p *Pane) ShellState {
	// An rc file may have handed over to another shell.
	isShell := p.Command == filepath.Base(p.Run.Shell) || proc.IsShell(p.Command)
	// A background job that started before the command exited is the command's, and no person's.
	// So is one just after an agent's crash, or else an rc file's: it must not keep the agent down.
	job, exit := proc.NewestJob(ctx, p.PID), p.Run.Exit
	leftOver := false
	if exit != nil && p.Run.Job == 0 && proc.Foreground(p.PID) == p.PID {
		leftOver = job.Before(exit.At) || p.IsAgent() && exit.Failed() && job.Before(exit.At.Add(rcJobTime))
	}
	switch {
	case p.Screen == nil, !isShell, !job.IsZero() && !leftOver:
		return ShellBusy
	case !p.Screen.AtPrompt():
		return ShellDraft
	}
	return ShellIdle
}

// ShowsDialog reports whether an inspected pane, which need not be an agent's,
// shows what some known agent does when it asks a question.
func (p *Pane) ShowsDialog() bool {
	for _, kind := range schema.BuiltInProfiles {
		if p.Screen == nil || proc.IsShell(p.Command) {
			break
		}
		if rule := p.Screen.Read((*schema.Config)(nil).Profile(string(kind)), p.Title).Rule; rule != nil && AgentState(rule.State) == Blocked {
			return true
		}
	}
	return false
}
