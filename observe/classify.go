package observe

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"tmux-ide/observe/proc"
	"tmux-ide/observe/screen"
	"tmux-ide/schema"
	"tmux-ide/tmux/suspend"
)

const (
	// startupTime is how long an agent that shows nothing counts as starting.
	startupTime = 10 * time.Second
	// hookDelay is how long after its last output a new Claude Code may take to run its first hook.
	hookDelay = time.Second
	// reactionTime is how long an agent gets to show that it has taken some input.
	reactionTime = time.Second
	// ReceiptTime is how long a delivery may go without a receipt.
	ReceiptTime = 10 * time.Second
)

// evidence is all that there is to know of an agent. Judging it does no I/O.
type evidence struct {
	*Pane
	now         time.Time
	suspensions suspend.History
	profile     *schema.Profile // nil for an agent without one
	// limitTime is how long a usage limit lasts that names no time.
	limitTime time.Duration

	atShell  bool          // an interactive shell has the terminal
	terminal proc.Terminal // read only while the last delivery is not confirmed
	self     self
	output   []string // since the last delivery; read only if it has markers
	sent     string   // the text of that delivery

	reading screen.Reading
	agent   Agent
}

// classify weighs the evidence in order: the process, the agent's own word, and
// then its screen. Any of them can rule out idleness; only the last can show it.
func (e *evidence) classify() Agent {
	a := &e.agent
	a.Conversation, a.ContextUsed, a.Prompted = e.self.conversation, e.self.contextUsed, e.self.prompted
	a.Background = e.self.background
	e.readMarkers()
	if e.weighProcess() {
		e.weighOwnWord()
		e.weighScreen()
	}
	deciding := a.Clues[len(a.Clues)-1]
	if i := slices.IndexFunc(a.Clues, func(c Clue) bool { return c.State != "" && c.State != Idle }); i >= 0 {
		deciding = a.Clues[i]
	}
	// A dialog matters more than the turn that it interrupts.
	if i := slices.IndexFunc(a.Clues, func(c Clue) bool { return c.State == Blocked }); i >= 0 && deciding.State == Working {
		deciding = a.Clues[i]
	}
	a.State, a.Evidence = deciding.State, deciding.Says
	// An idle agent's screen may have a clock on it, so its own word goes first.
	if a.Active = slices.MaxFunc([]time.Time{e.LastOutput, e.Unheard}, time.Time.Compare); a.State == Idle && !a.Draft && !e.self.idleSince.IsZero() {
		a.Active = e.self.idleSince
	}
	if e.Identity.Agent != schema.AgentExec && a.State != Dead {
		e.allowForStartup()
		e.allowForDelivery()
	}
	e.allowForLog()
	return *a
}

func (e *evidence) clue(source string, state AgentState, says string) {
	e.agent.Clues = append(e.agent.Clues, Clue{source, state, says})
}

// recheck asks to be judged again at t.
func (e *evidence) recheck(t time.Time) {
	if until := &e.agent.Until; t.After(e.now) && (until.IsZero() || t.Before(*until)) {
		*until = t
	}
}

// recheckSoon is for evidence that changes without an event, most likely just
// after since. The pauses grow with the time that has passed.
func (e *evidence) recheckSoon(since time.Time) {
	e.recheck(e.now.Add(min(max(e.now.Sub(since)/2, 5*time.Millisecond), 5*time.Second)))
}

// weighProcess reports whether the other evidence counts.
func (e *evidence) weighProcess() bool {
	const source = "process"
	exec := e.Identity.Agent == schema.AgentExec
	switch {
	case e.Terminating():
		e.clue(source, Starting, "its processes are being ended")
	case e.Dead:
		e.clue(source, Dead, "its shell has ended")
	case exec && (e.Run.Attempt == "" || e.Run.Exit != nil):
		e.clue(source, Idle, "no process is running for a task")
	case exec:
		e.clue(source, Working, "its process is running")
	case e.Run.Exit != nil:
		e.clue(source, Dead, fmt.Sprintf("it exited with status %d", e.Run.Exit.Status))
	case !e.Run.Begun:
		e.clue(source, Starting, "its shell is still starting")
	case e.atShell:
		e.clue(source, Dead, "it has left its pane to a shell")
	default:
		e.clue(source, "", "it is running, as "+e.Command)
		return true
	}
	return false
}

func (e *evidence) weighOwnWord() {
	// An agent with hooks or files of its own outdates a report by moving on.
	report := e.Run.Report
	outdated := e.self.prompted.After(report.At) || report.State == Working && e.self.idleSince.After(report.At)
	if report.State != "" && !outdated {
		e.clue(SourceReport, report.State, "it reported "+string(report.State))
	}
	if state := e.optionState(); state != "" {
		e.clue(OptionAgentState, state, "its pane option "+OptionAgentState+" is "+string(state))
	}
	e.agent.Clues = append(e.agent.Clues, e.self.clues...)
	if e.agent.GaveUp != "" && e.Screen != nil && strings.Contains(strings.Join(e.Screen.Tail(2), "")+e.Screen.Before, e.Identity.Markers.Blocked) {
		e.clue("output", Blocked, "it printed "+e.agent.GaveUp)
	}
}

// optionState reads a state, which may have a colon and a time after it.
func (e *evidence) optionState() AgentState {
	word, _, _ := strings.Cut(e.AgentOption, ":")
	if word == "done" {
		return Idle
	}
	if state := AgentState(word); slices.Contains([]AgentState{Starting, Idle, Working, Blocked, Limited}, state) {
		return state
	}
	return ""
}

func (e *evidence) weighScreen() {
	const source = "screen"
	if e.Screen == nil {
		e.clue(source, Unknown, "its screen could not be read")
		return
	}
	if e.profile != nil {
		title := e.Title
		if title == e.Identity.Name { // we set that one
			title = ""
		}
		e.reading = e.Screen.Read(e.profile, title)
	}
	if rule := e.reading.Rule; rule != nil && !e.limitPassed() {
		e.agent.Draft = e.reading.Input && !e.reading.Empty
		e.clue(source, AgentState(rule.State), rule.Says)
		return
	}
	saidIdle := e.Run.Report.State == Idle || e.optionState() == Idle
	switch {
	case e.reading.Input:
		e.showsInput(!e.reading.Empty, "its input")
		if len(e.self.clues) > 0 && e.self.clues[0].State != Idle {
			e.recheckSoon(e.LastOutput) // its own word is about to follow
		}
	case e.Identity.Ready != "":
		if shown, draft := e.Screen.Prompt(screen.Pattern(e.Identity.Ready)); shown {
			e.showsInput(draft, "its `ready` pattern")
		} else {
			e.clue(source, Working, "it does not show its `ready` pattern")
		}
	case saidIdle && len(e.self.clues) == 0:
		e.agent.Draft = !e.Screen.AtPrompt()
		if e.clue(source, Idle, "it reported idle"); e.agent.Draft {
			e.agent.Clues[len(e.agent.Clues)-1].Says += ", but text stands before its cursor"
		}
	case e.profile != nil:
		e.clue(source, Unknown, "its screen fits no rule of its profile")
	default:
		e.clue(source, Unknown, "it has not run `tmux-ide agent report`, and has no `ready` pattern")
	}
}

func (e *evidence) showsInput(draft bool, what string) {
	says := "it shows " + what + ", with nothing typed"
	if e.agent.Draft = draft; draft {
		says = "it shows " + what + ", with a draft"
	}
	e.clue("screen", Idle, says)
}

func (e *evidence) allowForStartup() {
	a, until := &e.agent, e.suspensions.Deadline(e.Run.At, startupTime, e.now)
	// Claude Code can lose an Enter until its SessionStart hook has run. One without hooks gets hookDelay.
	awaitsHook := a.State == Idle && e.profile != nil && e.profile.Protocol == schema.AgentClaude && !e.self.confirms
	if quietAt := e.LastOutput.Add(hookDelay); awaitsHook && e.now.Before(quietAt) && e.now.Before(until) && e.Delivery.At.IsZero() && !e.Delivery.Up {
		a.State, a.Evidence = Starting, "it shows its input, and has not yet run its SessionStart hook"
		e.recheck(quietAt)
	}
	undecided := a.State == Unknown || a.State == Working && e.profile == nil && e.optionState() == ""
	if undecided && e.now.Before(until) && e.Delivery.At.IsZero() && !e.Delivery.Up && e.Run.Report.State == "" {
		a.State = Starting
		e.recheck(until)
	}
}
