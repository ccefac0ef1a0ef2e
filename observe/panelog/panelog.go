// Package panelog keeps what each agent's pane prints, as redacted plain lines with times.
// A log is private to the user, and is two files of a capped size.
package panelog

import (
	"bytes"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"tmux-ide/observe/tail"
	"tmux-ide/schema/state"
)

// MaxSize is the size at which a log becomes the one older file.
const MaxSize = 2 << 20

// Log is the path of one pane's log.
type Log string

// Dir holds the logs of the project at root.
func Dir(root string) string { return filepath.Join(state.Project(root), "logs") }

// Of returns the log of the pane with this UID.
func Of(root, uid string) Log { return Log(filepath.Join(Dir(root), url.PathEscape(uid)+".log")) }

// UIDs lists the panes that have a log.
func UIDs(root string) []string {
	entries, _ := os.ReadDir(Dir(root)) // there is none before the first agent
	var uids []string
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".log"); ok {
			uid, _ := url.PathUnescape(name)
			uids = append(uids, uid)
		}
	}
	return uids
}

func (l Log) older() string { return string(l) + ".1" }

// Line is one line of output. No two in a log have the same time.
type Line struct {
	At   time.Time
	Text string
}

// After returns the lines that were printed after t.
func (l Log) After(t time.Time) ([]Line, error) {
	var newer []Line
	for _, path := range []string{string(l), l.older()} {
		for size, whole := int64(16<<10), false; !whole; size *= 16 {
			raw, all, err := tail.Lines(path, size)
			if err != nil {
				return nil, err
			}
			lines := parse(raw)
			if i := slices.IndexFunc(lines, func(line Line) bool { return line.At.After(t) }); i != 0 && len(lines) > 0 {
				if i < 0 {
					return newer, nil
				}
				return append(lines[i:], newer...), nil
			}
			if whole = all; whole {
				newer = append(lines, newer...)
			}
		}
	}
	return newer, nil
}

func parse(raw [][]byte) []Line {
	lines := make([]Line, 0, len(raw))
	for _, line := range raw {
		stamp, text, _ := bytes.Cut(line, []byte("\t"))
		if micros, err := strconv.ParseInt(string(stamp), 10, 64); err == nil {
			lines = append(lines, Line{time.UnixMicro(micros), string(text)})
		}
	}
	return lines
}
