package observe

import (
	"context"
	"fmt"
	"os"
	"time"

	"tmux-ide/observe/panelog"
	"tmux-ide/observe/proc"
	"tmux-ide/observe/screen"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/tmux"
	"tmux-ide/tmux/suspend"
)

// Observer reads one project's session, pass after pass. It remembers only
// what saves work.
type Observer struct {
	Runs     Runs
	Activity Activity
	// Config has the profiles by which agents are read. It may be nil.
	Config *schema.Config
	// Suspensions is the time that counts toward no timeout.
	Suspensions suspend.History

	last     *Session
	screens  map[string]*screen.Screen // from the last pass, by screenKey
	readers  map[string]*selfReader    // by incarnation
	findings map[int]finding           // by process group
	again    time.Time
}

// Look reads the session with this id, and lists the server's other sessions.
func (o *Observer) Look(ctx context.Context, runner tmux.Runner, id string, now time.Time) (*Session, []*Session, error) {
	session, others, err := list(ctx, runner, id)
	if err != nil {
		return nil, nil, err
	}
	o.Activity.keep(o.last, session)
	o.screens, o.again = map[string]*screen.Screen{}, time.Time{}
	for p := range o.last.Panes() {
		o.screens[screenKey(p)] = p.Screen
	}
	o.last = session

	var agents []*Pane
	for p := range session.Panes() {
		if p.Run = o.Runs.Read(p.Run.Start); p.Run.Job != 0 {
			o.followJob(p, now)
		}
	}
	if state.Adopted(session.Record.Root) {
		o.recognise(ctx, session, now)
	}
	for p := range session.Panes() {
		if p.IsAgent() {
			agents = append(agents, p)
		}
	}
	if err := o.capture(ctx, runner, agents, now); err != nil {
		return nil, nil, err
	}
	readers := map[string]*selfReader{}
	for _, p := range agents {
		reader := o.readers[p.Run.Incarnation]
		if reader == nil {
			reader = &selfReader{}
		}
		readers[p.Run.Incarnation] = reader
		p.Agent = o.gather(ctx, session.Record.Root, p, reader).classify()
	}
	o.readers = readers
	return session, others, nil
}

// gather collects the evidence on an agent, leaving out what cannot matter.
func (o *Observer) gather(ctx context.Context, root string, p *Pane, reader *selfReader) *evidence {
	e := &evidence{Pane: p, now: time.Now(), suspensions: o.Suspensions, profile: o.Config.Profile(p.Identity.Profile)}
	if o.Config != nil {
		e.limitTime = o.Config.Orchestrator.LimitTimeout.Duration()
	}
	unconfirmed, marked := p.Delivery.Receipt == ReceiptAwaited || p.Delivery.Receipt == ReceiptUnconfirmed, p.Identity.Markers != schema.Markers{}
	if unconfirmed || marked {
		sent, _ := os.ReadFile(o.Runs.SentFile(p.Run.Incarnation)) // there is none before the first delivery
		e.sent = string(sent)
	}
	if marked && !p.Delivery.At.IsZero() {
		lines, _ := panelog.Of(root, p.Identity.UID).After(p.Delivery.At) // without a log, no marker is seen
		for _, line := range lines {
			e.output = append(e.output, line.Text)
		}
	}
	if !p.Running() {
		return e
	}
	e.atShell = proc.IsShell(p.Command) && proc.AtShell(ctx, p.PID)
	if unconfirmed {
		e.terminal = proc.ReadTerminal(p.TTY)
	}
	switch {
	case e.profile == nil:
	case e.profile.Protocol == schema.AgentClaude:
		e.self = reader.readClaude(p, o.Runs.Hooks(p.Run.Incarnation), e.now)
	case e.profile.Protocol == schema.AgentCodex:
		e.self = reader.readCodex(ctx, p, e.now)
	}
	return e
}

// Inspect fills in the screen and shell state of panes from the last Look.
// That costs more, so it is done only for panes that may be closed or typed into.
func (o *Observer) Inspect(ctx context.Context, runner tmux.Runner, panes []*Pane, now time.Time) error {
	if err := o.capture(ctx, runner, panes, now); err != nil {
		return err
	}
	for _, p := range panes {
		p.Shell = shellState(ctx, p)
		p.HasProcesses = p.ProcessTarget().HasProcesses(ctx)
		p.ReadsKeys = !proc.ReadTerminal(p.TTY).ByLine
	}
	return nil
}

// Again is when to look next, whatever else happens; zero if there is no need.
func (o *Observer) Again() time.Time { return o.again }

func (o *Observer) capture(ctx context.Context, runner tmux.Runner, panes []*Pane, now time.Time) error {
	var stale []*Pane
	var lines []tmux.Line
	for _, p := range panes {
		if p.Screen != nil {
			continue
		}
		unchanged, again := o.Activity.watch(p, now)
		if !again.IsZero() && (o.again.IsZero() || again.Before(o.again)) {
			o.again = again
		}
		if p.Screen = o.screens[screenKey(p)]; p.Screen == nil || !unchanged {
			stale, lines = append(stale, p), append(lines, screen.Capture(p.ID))
		}
	}
	if len(lines) == 0 {
		return nil
	}
	results, err := runner.Run(ctx, lines...)
	for i, result := range results {
		stale[i].Screen = screen.Parse(result.Output) // nil if the pane has just gone
	}
	return err
}

// screenKey changes whenever a screen can change without any output.
func screenKey(p *Pane) string {
	return fmt.Sprint(p.ID, p.Run.Incarnation, p.Width, p.Height)
}
