// Package state names the folders that hold what is local to this machine:
// everything that a teammate should not get from git.
package state

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
)

// Variables that every pane gets.
const (
	EnvRoot        = "TMUX_IDE_ROOT"        // the project's main folder
	EnvAgent       = "TMUX_IDE_AGENT"       // the pane's name when it started
	EnvAgentID     = "TMUX_IDE_AGENT_ID"    // its id, which survives a retitle
	EnvIncarnation = "TMUX_IDE_INCARNATION" // new at each start
)

// Variables that an agent in a worktree gets.
const (
	EnvWorktree = "TMUX_IDE_WORKTREE" // its name
	EnvSpool    = "TMUX_IDE_SPOOL"    // the folder that has its SpoolDir
)

// SpoolDir is the folder through which an agent in a sandbox reaches the loop.
const SpoolDir = ".tmux-ide-spool"

// Home is the state folder of this user. It may not exist yet.
func Home() string {
	base := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(base) {
		home, _ := os.UserHomeDir() // without one, the folder is reported when it is first written
		base = filepath.Join("/", home, ".local", "state")
	}
	return filepath.Join(base, "tmux-ide")
}

// Project is the state folder of the project whose real path is root.
func Project(root string) string {
	return filepath.Join(Home(), "projects", getDirectoryName(root))
}

// Fleet is the folder in which a project keeps its part in a fleet.
func Fleet(root string) string { return filepath.Join(Project(root), "fleet") }

// MemberFile is in the Fleet folder of a worker.
const MemberFile = "member.json"

// Joined reports whether the project is a fleet's worker.
func Joined(root string) bool {
	_, err := os.Stat(filepath.Join(Fleet(root), MemberFile))
	return err == nil
}

// AdoptedRoot stands in for the folder of a session that has none. Nothing is there.
func AdoptedRoot(session ...string) string {
	return filepath.Join(Home(), "adopted", Digest(session...))
}

// Adopted reports whether root is an AdoptedRoot.
func Adopted(root string) bool { return filepath.Dir(root) == filepath.Join(Home(), "adopted") }

// Digest is a short, stable name for some text, safe in paths and tmux options.
func Digest(parts ...string) string {
	h := sha256.New()
	for _, part := range parts {
		h.Write([]byte(part))
		h.Write([]byte{0})
	}
	return hex.EncodeToString(h.Sum(nil)[:8])
}
