package reconcile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"tmux-ide/observe"
	"tmux-ide/reconcile/repo"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
	"tmux-ide/tmux"
)

// This file detects that a project's directory has been renamed or moved. relocate.go acts on it.

// ClaimRoot connects the project at root to its state, session and worktrees if it has moved there. Otherwise it reads
// one file.
func ClaimRoot(ctx context.Context, root string) error {
	location := state.ReadLocation(state.Project(root))
	if location.Root == root && location.IsAt(root) && location.MovedTo == "" {
		return nil
	}
	if source, found := findFormerLocation(ctx, root); found {
		return relocate(ctx, source, root)
	}
	if _, err := FollowMove(ctx, root); err != nil { // the state may belong to a project that has moved away
		return err
	}
	_ = state.ReadLocation(state.Project(root)).Record(root) // it fails until the project has a state directory
	return nil
}

// FollowMove returns the present root of the project that was recorded at root, and relocates it if that is still to be
// done. It returns root if the project has not moved, or cannot be found.
func FollowMove(ctx context.Context, root string) (string, error) {
	location := state.ReadLocation(state.Project(root))
	if location.Root == "" {
		return FindCurrentRoot(root, ""), nil
	}
	if location.Root != root || location.IsAt(root) {
		return root, nil
	}
	destination := searchDirectory(ctx, location)
	if destination == "" {
		return root, nil
	}
	return destination, relocate(ctx, location, destination)
}

// FindCurrentRoot returns the root of the project that has been relocated from root, or else root. If another directory
// has taken that path, incarnation, which names the caller's pane, decides between the two.
func FindCurrentRoot(root, incarnation string) string {
	hasRun := func(root string) bool {
		_, err := os.Stat(observe.RunsOf(root).ExitFile(incarnation))
		return err == nil
	}
	if !state.IsRedirected(root) || hasRun(root) {
		return root
	}
	_, missing := state.IdentifyDirectory(root)
	for _, location := range state.ListLocations() {
		if slices.Contains(location.FormerRoots, root) && (hasRun(location.Root) || missing != nil) {
			return location.Root
		}
	}
	return root
}

// findFormerLocation returns the Location of the project that has moved to root. A copy has none while its original exists.
func findFormerLocation(ctx context.Context, root string) (state.Location, bool) {
	id, err := state.IdentifyDirectory(root)
	if err != nil {
		return state.Location{}, false
	}
	for _, location := range state.ListLocations() {
		// A bind mount or a snapshot has the id of a directory that is still at its root.
		moved := location.MovedTo == root || location.ID == id && location.IsAt(root)
		if moved && location.Root != root && !location.IsAt(location.Root) {
			return location, true
		}
	}
	// After a move between file systems, or one from before locations were recorded, only the content tells.
	formerRoot := state.ReadRootAttribute(root)
	if project, found := repo.Locate(root); found && formerRoot == "" {
		formerRoot = project.FindFormerRoot()
	}
	if _, err := state.IdentifyDirectory(formerRoot); formerRoot == "" || err == nil || hasLaunchRecord(root) {
		return state.Location{}, false
	}
	location := state.ReadLocation(state.Project(formerRoot))
	if location.Root == "" {
		location.Root = formerRoot
		return location, hasLaunchRecord(formerRoot)
	}
	return location, location.Root == formerRoot && searchDirectory(ctx, location) == ""
}

// searchDirectory returns the new path of the directory of location, or "". It looks where a rename of the directory or
// of a parent would have put it, and around the working directories of its panes, which follow any move.
func searchDirectory(ctx context.Context, location state.Location) string {
	if _, err := state.IdentifyDirectory(location.MovedTo); location.MovedTo != "" && err == nil {
		return location.MovedTo
	}
	for renamed := location.Root; renamed != "/"; renamed = filepath.Dir(renamed) {
		parent := filepath.Dir(renamed)
		entries, err := os.ReadDir(parent)
		for _, entry := range entries {
			candidate := filepath.Join(parent, entry.Name(), location.Root[len(renamed):])
			if entry.IsDir() && location.IsAt(candidate) {
				return candidate
			}
		}
		if err == nil {
			break
		}
	}
	if _, err := os.Stat(filepath.Join(location.StateDirectory, LaunchFile)); err != nil {
		return ""
	}
	server := getLaunchServer(location.StateDirectory)
	session, _, _ := FindSession(ctx, server, location.Root) // without a session there are no panes to ask
	if session == nil {
		return ""
	}
	paths, _ := tmux.Do(ctx, server, tmux.Command{"list-panes", "-s", "-t", session.ID, "-F", "#{pane_current_path}"})
	for _, path := range paths {
		for ; filepath.IsAbs(path) && path != "/"; path = filepath.Dir(path) {
			if location.IsAt(path) {
				return path
			}
		}
	}
	return ""
}

// errMoved ends a loop, whose root is fixed. Whoever ran it continues with FollowMove.
var errMoved = errors.New("the project's directory has moved")

// searchInterval is the least time between two searches for a loop's missing directory.
const searchInterval = time.Second

// rootMonitor is what a Loop knows of its project's directory.
type rootMonitor struct {
	id           state.DirectoryID
	nextSearchAt time.Time
}

// recordRoot saves the project's Location, unless it has one.
func (l *Loop) recordRoot() {
	location := state.ReadLocation(state.Project(l.root))
	if location.Root == "" {
		_ = location.Record(l.root) // an adopted session has no directory
		location = state.ReadLocation(location.StateDirectory)
	}
	l.rootMonitor.id = location.ID
}

// repairWorktrees is for a project that has come with worktrees but without its state, as from another machine. Only a
// launch does this: to a command in a container that mounts the project, all of the host's links look stale.
func (l *Loop) repairWorktrees() error {
	if !l.store.Has(store.WorktreesDir) {
		return nil
	}
	project, found := repo.Locate(l.root)
	if !found {
		return nil
	}
	if err := project.RepairWorktrees(""); err != nil {
		return fmt.Errorf("repairing the worktrees in %s: %w", l.root, err)
	}
	return nil
}

// checkRoot fails with errMoved if the project's directory is at another path, and reports whether it is missing.
// A directory that replaces a deleted one becomes the project's.
func (l *Loop) checkRoot(ctx context.Context) (missing bool, err error) {
	id, statErr := state.IdentifyDirectory(l.root)
	if statErr == nil && id == l.rootMonitor.id || state.Adopted(l.root) {
		return false, nil
	}
	location := state.ReadLocation(state.Project(l.root))
	if statErr != nil && location.MovedTo == "" && time.Now().Before(l.rootMonitor.nextSearchAt) {
		return true, nil
	}
	l.rootMonitor.nextSearchAt = time.Now().Add(searchInterval)
	if location.Root != "" && !location.IsAt(l.root) {
		if destination := searchDirectory(ctx, location); destination != "" {
			return true, fmt.Errorf("%w from %s to %s", errMoved, l.root, destination)
		}
	}
	if statErr != nil {
		return true, nil //nolint:nilerr // a missing directory is a state, not a failure
	}
	l.rootMonitor.id = id
	return false, location.Record(l.root)
}
