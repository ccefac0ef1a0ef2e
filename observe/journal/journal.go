// Package journal keeps a project's events, one JSON object to a line.
package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"

	"tmux-ide/observe/tail"
	"tmux-ide/schema/state"
)

// maxSize is the size at which the journal becomes the one older file.
const maxSize = 10 << 20

// Journal is the path of a journal. It has one writer: the project's loop.
type Journal string

// Of returns the journal of the project at root.
func Of(root string) Journal {
	return Journal(filepath.Join(state.Project(root), "events.jsonl"))
}

func (j Journal) older() string { return string(j) + ".1" }

// Append adds events in one write, or none of them.
func (j Journal) Append(events []Event) error {
	if info, err := os.Stat(string(j)); err == nil && info.Size() > maxSize {
		if err := os.Rename(string(j), j.older()); err != nil {
			return err
		}
	}
	var lines bytes.Buffer
	for _, event := range events {
		if err := json.NewEncoder(&lines).Encode(event); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(string(j), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	// Half a line, as on a full disk, would spoil the next event too.
	if written, failed := lines.WriteTo(file); failed != nil {
		end, _ := file.Seek(0, io.SeekEnd) // a regular file has one
		err = errors.Join(failed, file.Truncate(end-written))
	}
	return errors.Join(err, file.Close())
}

// Last returns the newest n events, oldest first.
func (j Journal) Last(n int) ([]Event, error) {
	return j.read(func(events []Event) (int, bool) { return max(len(events)-n, 0), len(events) >= n })
}

// After returns the events that follow seq, oldest first.
func (j Journal) After(seq int64) ([]Event, error) {
	return j.read(func(events []Event) (int, bool) {
		for i := len(events); i > 0; i-- {
			if events[i-1].Seq <= seq {
				return i, true
			}
		}
		return 0, false
	})
}

// read takes ever longer tails until start finds where the answer begins.
func (j Journal) read(start func([]Event) (index int, found bool)) ([]Event, error) {
	var newer []Event
	for _, path := range []string{string(j), j.older()} {
		for size := int64(16 << 10); ; size *= 8 {
			events, whole, err := lastEvents(path, size)
			if err != nil {
				return nil, err
			}
			events = append(events, newer...)
			if i, found := start(events); found {
				return events[i:], nil
			}
			if whole {
				newer = events
				break
			}
		}
	}
	return newer, nil
}

// lastEvents reads those in a file's last size bytes.
func lastEvents(path string, size int64) (events []Event, whole bool, err error) {
	lines, whole, err := tail.Lines(path, size)
	for _, line := range lines {
		var event Event
		if json.Unmarshal(line, &event) == nil {
			events = append(events, event)
		}
	}
	return events, whole, err
}
