package observe

import (
	"context"
	"os"
	"time"

	"tmux-ide/observe/proc"
	"tmux-ide/schema/state"
	"tmux-ide/tmux"
)

// Description is any session, with what it would take to start its panes again.
type Description struct {
	*Session
	Host    string // the title of a pane that has none
	Details map[string]PaneDetail
}

// PaneDetail is what the loop never needs to know of a pane.
type PaneDetail struct {
	ID   string
	Name string // the value of OptionName
	Dir  string
	// Job is the arguments of each program in the foreground pipeline.
	Job     [][]string
	Group   int // that pipeline's
	Started time.Time
	// Reports means that the job tells its own state, as an agent does.
	Reports bool
}

var detailColumns = []column[PaneDetail]{
	{"pane_id", func(p *PaneDetail, v string) { p.ID = v }},
	{OptionName, func(p *PaneDetail, v string) { p.Name = v }},
	{"pane_current_path", func(p *PaneDetail, v string) { p.Dir = v }},
}

// Describe reads the session with this id, which need not be a project's.
func Describe(ctx context.Context, runner tmux.Runner, id string) (*Description, error) {
	session, _, err := list(ctx, runner, id)
	if err != nil {
		return nil, err
	}
	lines, err := tmux.Do(ctx, runner, tmux.Command{"list-panes", "-s", "-t", id, "-F", format(detailColumns)})
	if err != nil {
		return nil, err
	}
	d := &Description{Session: session, Details: map[string]PaneDetail{}}
	for _, w := range session.Windows {
		if state.Adopted(w.Record.Name) {
			w.Record = WindowRecord{} // it only marks the window as labelled
		}
	}
	d.Host, _ = os.Hostname() // without it, panes are only titled needlessly
	for _, detail := range scan(lines, "%", detailColumns) {
		d.Details[detail.ID] = *detail
	}
	for pane := range session.Panes() {
		// The pane in which this is asked is not running the question for good.
		if detail := d.Details[pane.ID]; !pane.Dead && !proc.In(pane.PID, os.Getpid()) {
			detail.Job, detail.Group = proc.Job(ctx, pane.PID), proc.Foreground(pane.PID)
			_, detail.Started = proc.Group(ctx, pane.PID, detail.Group)
			detail.Reports = pane.AgentOption != "" || RunsOf(session.Record.Root).Report(JobIncarnation(detail.Group)).At.After(detail.Started)
			d.Details[pane.ID] = detail
		}
	}
	return d, nil
}
