package reconcile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"tmux-ide/schema/state"
	"tmux-ide/tmux"
)

// launch records that a project was running, for after its tmux server has died.
type launch struct {
	Root   string `json:"root"`
	Socket string `json:"socket"`
}

// LaunchFile is in the state folder of a project that has been launched. When the
// project is stopped, it becomes stoppedFile.
const (
	LaunchFile  = "running.json"
	stoppedFile = "stopped.json"
)

func launchFile(root string) string { return filepath.Join(state.Project(root), LaunchFile) }

func wasLaunched(root string) bool {
	_, err := os.Stat(launchFile(root))
	return err == nil
}

// WasLaunched reports whether the project at root has been launched and not stopped since.
func WasLaunched(root string) bool { return wasLaunched(root) }

func (l *Loop) recordLaunch() error {
	return state.WriteJSON(launchFile(l.root), launch{l.root, l.server.Socket()})
}

// forgetLaunch is for a session that someone has ended on purpose. The next one
// starts with new conversations, unless it is being restarted.
func (l *Loop) forgetLaunch() error {
	if l.restarting {
		return nil
	}
	err := os.Rename(launchFile(l.root), filepath.Join(state.Project(l.root), stoppedFile))
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return errors.Join(err, l.memory.StartAfresh())
}

// Launched lists the projects that were started on this environment's tmux server
// and never stopped, whether or not they are running now.
func Launched() []string { return recorded(LaunchFile) }

// Known lists those, and the projects that were last started there and then stopped.
func Known() []string { return recorded(LaunchFile, stoppedFile) }

// recorded goes by the first of the files that a project has.
func recorded(files ...string) []string {
	socket := tmux.NewServer(os.Environ()).Socket()
	projects := filepath.Dir(state.Project(""))
	entries, _ := os.ReadDir(projects) // there is none before the first launch
	var roots []string
	for _, entry := range entries {
		var l launch
		for _, file := range files {
			if l = state.ReadJSON[launch](filepath.Join(projects, entry.Name(), file)); l.Root != "" {
				break
			}
		}
		// A project that has moved onto the root of a deleted one has its own state directory.
		if l.Socket == socket && filepath.Base(state.Project(l.Root)) == entry.Name() {
			roots = append(roots, l.Root)
		}
	}
	return roots
}
