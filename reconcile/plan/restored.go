package plan

import (
	"slices"
	"strings"

	"tmux-ide/observe"
	"tmux-ide/schema"
)

// A session saver such as tmux-resurrect recreates a session with its name, its window names and the working
// directory of each pane, but without the options that mark it as a project's.

// IsRestoredSession reports whether session, which has the project's name and no record, is a copy of the project's.
// interrupted means that the project's last session was never stopped, so a copy is expected.
func (d Desired) IsRestoredSession(session *observe.Description, interrupted bool) bool {
	for _, detail := range session.Details {
		if detail.Name != "" {
			return false // no saver restores this option, which the TypeScript tmux-ide sets
		}
	}
	directories := d.Dirs()
	for pane := range session.Panes() {
		directory := session.Details[pane.ID].Dir
		inRoot := d.containsPath(directory)
		if interrupted && inRoot || d.isDeclaredWindow(pane.Window) && (inRoot || slices.Contains(directories, directory)) {
			return true
		}
	}
	return false
}

// SelectRestoredPanes returns the panes of a restored session that stand for declared ones: those in the declared
// windows or, if the window names were not restored, those in the project's directory.
func (d Desired) SelectRestoredPanes(session *observe.Description) (paneIDs []string) {
	hasNames := slices.ContainsFunc(session.Windows, d.isDeclaredWindow)
	for pane := range session.Panes() {
		inProjectWindow := d.isDeclaredWindow(pane.Window) || pane.Window.Name == schema.ParkedWindow
		if hasNames && inProjectWindow || !hasNames && d.containsPath(session.Details[pane.ID].Dir) {
			paneIDs = append(paneIDs, pane.ID)
		}
	}
	return paneIDs
}

func (d Desired) isDeclaredWindow(window *observe.Window) bool {
	return slices.ContainsFunc(d.Config.Windows, func(declared schema.Window) bool { return declared.Name == window.Name })
}

func (d Desired) containsPath(path string) bool { return strings.HasPrefix(path+"/", d.Root+"/") }
