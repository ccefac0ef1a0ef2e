// Package convert makes an ide.yml out of a live session, or out of a tmuxinator
// or tmuxp project. It does no I/O on the project, and runs nothing.
package convert

import (
	"path/filepath"
	"strings"

	"tmux-ide/observe"
	"tmux-ide/schema"
)

// Result is a valid ide.yml, and what it does not carry over.
type Result struct {
	Text     []byte
	Problems schema.Diagnostics
	Live     observe.Export // zero for an import
}

// Folders are those that a pane's dir is written from.
type Folders struct{ Project, Home string }

// dir writes a path relative to the project or to the home folder, where it can.
func (f Folders) dir(path string) string {
	if rest, ok := strings.CutPrefix(path+"/", "~/"); ok && f.Home != "" {
		path = filepath.Join(f.Home, rest)
	}
	if path = filepath.Clean(path); path == "." || path == f.Project {
		return ""
	}
	if rest, err := filepath.Rel(f.Project, path); err == nil && filepath.IsLocal(rest) {
		if rest[0] == '~' {
			return "./" + rest
		}
		return rest
	}
	if path == f.Home {
		return "~/"
	}
	if rest, ok := strings.CutPrefix(path, f.Home+"/"); ok && f.Home != "" {
		return "~/" + rest
	}
	return path
}
