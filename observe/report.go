package observe

import (
	"time"

	"tmux-ide/observe/claude"
	"tmux-ide/schema/state"
)

// SourceReport is the source of the clue that a report gives while it holds.
const SourceReport = "agent report"

// Report is what a program last said of itself with `agent report`.
type Report struct {
	State AgentState `json:"state"`
	At    time.Time  `json:"at"`
	// Since is when it first said so, and Earlier the two times before At, newest first.
	Since   time.Time    `json:"since"`
	Earlier [2]time.Time `json:"earlier"`
}

// Beats reports whether the program is sending heartbeats, given when it was last
// spoken to. One report says nothing of the next. A program may also say that it is
// idle after each line that it reads, so that counts only if it comes regularly and
// unprompted.
func (r Report) Beats(spokenTo time.Time) bool {
	if r.State == Idle {
		last, before := r.At.Sub(r.Earlier[0]), r.Earlier[0].Sub(r.Earlier[1])
		return r.Earlier[1].After(spokenTo) && max(last, before) <= 2*min(last, before)
	}
	return r.State == Working && !r.Earlier[0].IsZero()
}

// Report returns the last of one run.
func (r Runs) Report(incarnation string) Report {
	return state.ReadJSON[Report](r.file(incarnation, "report"))
}

// WriteReport records a program's own word on its state.
func (r Runs) WriteReport(incarnation string, agent AgentState, now time.Time) error {
	path := r.file(incarnation, "report")
	report := Report{State: agent, At: now, Since: now}
	if last := state.ReadJSON[Report](path); last.State == agent {
		report.Since, report.Earlier = last.Since, [2]time.Time{last.At, last.Earlier[0]}
	}
	return state.WriteJSON(path, report)
}

// Hooks returns what Claude Code's hooks have said in one run.
func (r Runs) Hooks(incarnation string) claude.Hooks {
	return state.ReadJSON[claude.Hooks](r.file(incarnation, "hooks"))
}

// WriteHook records one call of a hook.
func (r Runs) WriteHook(incarnation string, input claude.HookInput, now time.Time) error {
	hooks := r.Hooks(incarnation)
	hooks.Add(input, now)
	return state.WriteJSON(r.file(incarnation, "hooks"), hooks)
}
