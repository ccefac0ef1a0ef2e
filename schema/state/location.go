package state

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"
)

// A project keeps its state directory when it moves, because running panes hold paths into it. A redirect, which is a
// symlink named for a root, then gives the state directory of the new root, and an unused one for the old root.

func redirectPath(root string) string { return filepath.Join(Home(), "roots", Digest(root)) }

// getDirectoryName returns the base name of the state directory for root.
func getDirectoryName(root string) string {
	if name, err := os.Readlink(redirectPath(root)); err == nil {
		return name
	}
	return Digest(root)
}

// IsRedirected reports whether a project has ever moved to or from root.
func IsRedirected(root string) bool { return getDirectoryName(root) != Digest(root) }

// Redirect makes Project(root) return stateDirectory.
func Redirect(root, stateDirectory string) error {
	path := redirectPath(root)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return renameio.Symlink(filepath.Base(stateDirectory), path)
}

// Vacate makes Project(root) return an unused state directory, for the next project at root.
func Vacate(root string) error { return Redirect(root, Digest(root, time.Now().String())) }

// DirectoryID identifies a directory across renames. A copy has another.
type DirectoryID struct {
	Inode uint64 `json:"inode"`
	// Birth is the creation time in Unix nanoseconds, which distinguishes a reused inode. Device is set only on file
	// systems that lack it, since device numbers can change at a reboot.
	Birth  int64  `json:"birth,omitempty"`
	Device uint64 `json:"device,omitempty"`
}

// IdentifyDirectory returns the id of the directory whose real path is path. A symlink to it is an error.
func IdentifyDirectory(path string) (DirectoryID, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return DirectoryID{}, err
	}
	if resolved != path {
		return DirectoryID{}, fmt.Errorf("%s resolves to %s", path, resolved)
	}
	id, err := statDirectory(path)
	if id.Birth != 0 {
		id.Device = 0
	}
	return id, err
}

// rootAttribute is an extended attribute of a project's directory that holds its Location.Root. Unlike the inode, it
// survives a move to another file system.
const rootAttribute = "user.tmux-ide.root"

// ReadRootAttribute returns the root at which directory, or its original, was last recorded, or "".
func ReadRootAttribute(directory string) string {
	buffer := make([]byte, unix.PathMax)
	size, err := unix.Getxattr(directory, rootAttribute, buffer)
	if err != nil {
		return ""
	}
	return string(buffer[:size])
}

// Location records which directory a state directory belongs to.
type Location struct {
	Root string      `json:"root"`
	ID   DirectoryID `json:"id"`
	// HasAttribute means that the file system has accepted rootAttribute.
	HasAttribute bool     `json:"hasAttribute,omitempty"`
	FormerRoots  []string `json:"formerRoots,omitempty"`

	StateDirectory string `json:"-"`
	// MovedTo is the new root while a relocation is in progress.
	MovedTo string `json:"-"`
}

const (
	locationFile = "location.json"
	// movedToLink is apart from locationFile because it is written without the project's lock.
	movedToLink = "moved-to"
)

// AnnounceMove sets the MovedTo of the Location in stateDirectory, until the next Record.
func AnnounceMove(stateDirectory, root string) error {
	return renameio.Symlink(root, filepath.Join(stateDirectory, movedToLink))
}

// ReadLocation returns the Location in stateDirectory. Its Root is empty if there is none.
func ReadLocation(stateDirectory string) Location {
	location := ReadJSON[Location](filepath.Join(stateDirectory, locationFile))
	location.StateDirectory = stateDirectory
	// A process that waited for the lock may have announced a move that is complete.
	if movedTo, err := os.Readlink(filepath.Join(stateDirectory, movedToLink)); err == nil && movedTo != location.Root {
		location.MovedTo = movedTo
	}
	return location
}

// ListLocations returns the Location of every project that has one.
func ListLocations() []Location {
	parent := filepath.Join(Home(), "projects")
	entries, _ := os.ReadDir(parent) // there is none before the first project
	var locations []Location
	for _, entry := range entries {
		if location := ReadLocation(filepath.Join(parent, entry.Name())); location.Root != "" {
			locations = append(locations, location)
		}
	}
	return locations
}

// Record saves l with the directory that is now at root. Its StateDirectory must exist.
func (l Location) Record(root string) error {
	id, err := IdentifyDirectory(root)
	_, stateErr := os.Stat(l.StateDirectory)
	if err := errors.Join(err, stateErr); err != nil {
		return err
	}
	l.Root, l.ID = root, id
	l.HasAttribute = unix.Setxattr(root, rootAttribute, []byte(root), 0) == nil
	if err := WriteJSON(filepath.Join(l.StateDirectory, locationFile), l); err != nil {
		return err
	}
	_ = os.Remove(filepath.Join(l.StateDirectory, movedToLink)) // mostly there is none
	return nil
}

// IsAt reports whether the recorded directory is now at path.
func (l Location) IsAt(path string) bool {
	id, err := IdentifyDirectory(path)
	switch {
	case err != nil || l.Root == "" || id != l.ID:
		return false
	case id.Birth != 0:
		return true
	case l.HasAttribute: // the inode alone may have been reused
		return ReadRootAttribute(path) == l.Root
	}
	return path == l.Root
}
