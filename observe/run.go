package observe

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"tmux-ide/schema/state"
)

// Run is the life so far of the process that we last started in a pane.
type Run struct {
	Start
	Begun  bool  // the shell has read its rc files and started the command
	Exit   *Exit // nil until the command ends
	Report Report
}

// Exit is how a declared command ended. Its shell lives on.
type Exit struct {
	Status int
	At     time.Time
}

// Failed reports whether the command broke, as opposed to finishing or being
// stopped with Ctrl-C.
func (e *Exit) Failed() bool {
	const interrupted = 128 + 2
	return e.Status != 0 && e.Status != interrupted
}

// Runs is the folder in which panes leave word of their processes. Files need
// no daemon to be listening, and writing one wakes the loop.
type Runs string

// RunsOf returns the folder for the project at root.
func RunsOf(root string) Runs { return Runs(filepath.Join(state.Project(root), "runs")) }

// ExitFile is created empty when a command begins, and then gets its status.
func (r Runs) ExitFile(incarnation string) string { return r.file(incarnation, "exit") }

// PendingFile exists from the start of a run until it is swept. A process that an rc file started can
// outlive the run with its environment, and must not take the missing ExitFile for a command to begin.
func (r Runs) PendingFile(incarnation string) string { return r.ExitFile(incarnation) + ".pending" }

// SentFile holds the text of the last delivery.
func (r Runs) SentFile(incarnation string) string { return r.file(incarnation, "sent") }

// MessageFile holds a message that is too long to type.
func (r Runs) MessageFile(incarnation string, seq int64) string {
	return r.file(incarnation, strconv.FormatInt(seq, 10)+".txt")
}

func (r Runs) file(incarnation, kind string) string {
	return filepath.Join(string(r), incarnation+"."+kind)
}

// Read completes what tmux knows of a run.
func (r Runs) Read(start Start) Run {
	run := Run{Start: start}
	if start.Command == "" {
		return run
	}
	file := r.ExitFile(start.Incarnation)
	info, err := os.Stat(file)
	run.Begun = err == nil
	if run.Begun && info.Size() > 0 {
		data, _ := os.ReadFile(file) // unreadable counts as status 0, which restarts the least
		status, _ := strconv.Atoi(strings.TrimSpace(string(data)))
		run.Exit = &Exit{Status: status, At: info.ModTime()}
	}
	run.Report = r.Report(start.Incarnation)
	return run
}

// Sweep removes the files of runs that no pane of s has any more.
func (r Runs) Sweep(s *Session) {
	live := map[string]bool{}
	for p := range s.Panes() {
		live[p.Run.Incarnation] = true
	}
	entries, _ := os.ReadDir(string(r)) // the next sweep tries again
	for _, entry := range entries {
		if incarnation, _, _ := strings.Cut(entry.Name(), "."); incarnation != "" && !live[incarnation] {
			_ = os.Remove(filepath.Join(string(r), entry.Name()))
		}
	}
}
