package observe

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"tmux-ide/observe/proc"
	"tmux-ide/schema/state"
)

// Export records which live panes the last export for a project described. It is a
// file, and no tmux option, since an export must leave the session as it is.
type Export struct {
	Session string // its Key
	Windows []ExportedWindow
}

// ExportedWindow is a live window, and what was written for it.
type ExportedWindow struct {
	ID    string
	Name  string // as written
	Specs string // a digest of the commands, folders and variables written
	Panes []ExportedPane
}

// ExportedPane is a live pane, with the job that was written as its command.
type ExportedPane struct {
	ID      string
	PID     int
	Job     int // a process group
	Started time.Time
}

func exportFile(root string) string { return filepath.Join(state.Project(root), "export.json") }

// ReadExport gives the zero value if nothing was exported for the project at root.
func ReadExport(root string) Export { return state.ReadJSON[Export](exportFile(root)) }

// Write replaces the record of the project at root.
func (e Export) Write(root string) error {
	if err := os.MkdirAll(state.Project(root), 0o700); err != nil {
		return err
	}
	return state.WriteJSON(exportFile(root), e)
}

// Key tells the session from any other, also on a later server that reuses its id.
func (s *Session) Key() string { return s.ID + " " + strconv.FormatInt(s.Created.Unix(), 10) }

// Holds reports whether the window has the same panes and shells as when it was exported.
func (w *Window) Holds(exported ExportedWindow) bool {
	return w.ID == exported.ID && slices.EqualFunc(w.Panes, exported.Panes, func(p *Pane, was ExportedPane) bool {
		return p.ID == was.ID && p.PID == was.PID
	})
}

// JobIncarnation names a run that we did not start.
func JobIncarnation(job int) string { return "job" + strconv.Itoa(job) }

// followJob stands in for the exit file that a command lacks if it was taken over.
// Only its shell learns its status, so it counts as having succeeded.
func (o *Observer) followJob(p *Pane, now time.Time) {
	const eagerTime, pace = 5 * time.Second, 50 * time.Millisecond
	switch p.Run.Begun = true; {
	case p.Dead || !proc.In(p.PID, p.Run.Job):
		p.Run.Exit = &Exit{At: slices.MaxFunc([]time.Time{p.Run.At, p.Interrupted}, time.Time.Compare)}
	case now.Sub(p.Interrupted) < eagerTime:
		o.again = now.Add(pace) // no event tells of its end
	}
}
