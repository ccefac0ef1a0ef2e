package observe

import (
	"context"
	"fmt"
	"strings"
	"time"

	"tmux-ide/observe/proc"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/tmux"
)

// finding is which agent a pane's foreground job is, if any.
type finding struct {
	kind    schema.AgentKind
	started time.Time
	at      time.Time // when we looked
}

// recognise tells the agents in an adopted session by their processes. What it learns is
// written nowhere: it holds only while that process has the terminal.
func (o *Observer) recognise(ctx context.Context, session *Session, now time.Time) {
	const startingTime = 30 * time.Second // in which a wrapper may yet start one
	found := map[int]finding{}
	for p := range session.Panes() {
		job := proc.Foreground(p.PID)
		if p.Dead || job <= 0 {
			continue
		}
		f, known := o.findings[job]
		if !known || f.kind == "" && now.Sub(f.at) > time.Second && f.at.Sub(f.started) < startingTime {
			commands, started := proc.Group(ctx, p.PID, job)
			f = finding{schema.AgentAmong(commands), started, now}
		}
		found[job] = f
		kind, profile := f.kind, string(f.kind)
		report := o.Runs.Report(JobIncarnation(job))
		if report.At.Before(f.started) {
			report = Report{} // left by an earlier job with the same number
		}
		if kind == "" && (p.AgentOption != "" || report.State != "") && !proc.AtShell(ctx, p.PID) {
			kind = schema.AgentGeneric
		}
		if kind == "" {
			continue
		}
		name := fmt.Sprintf("%s-%d.%d", kind, p.Window.Index, p.Index)
		p.Identity = Identity{UID: "pane" + p.ID[1:], Name: name, Agent: kind, Profile: profile}
		p.Run = Run{Start: Start{Incarnation: JobIncarnation(job), Command: string(kind), At: f.started}, Begun: true, Report: report}
	}
	o.findings = found
}

// RunIn names the run in a pane that we watch and did not start, which therefore lacks our
// variables. The root is empty for any other pane.
func RunIn(ctx context.Context, runner tmux.Runner, pane string) (root, incarnation string) {
	lines, _ := tmux.Do(ctx, runner, tmux.Command{"display-message", "-p", "-t", pane, "#{pane_pid} #{" + OptionSession + "} #{" + OptionRun + "}"}) // the pane may be gone
	fields := append(strings.Split(strings.Join(lines, ""), " "), "", "")
	root, start := decode[SessionRecord](fields[1]).Root, decode[Start](fields[2])
	switch {
	case state.Adopted(root):
		return root, JobIncarnation(proc.Foreground(number(fields[0])))
	case start.Job != 0:
		return root, start.Incarnation
	}
	return "", ""
}
