package store

import (
	"bufio"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"tmux-ide/schema/state"
)

const accountingFile = ".tasks/accounting.json"

// OriginalLogs are the event logs that the original tmux-ide left in .tasks.
type OriginalLogs struct {
	// Version changes when any of them does. It is empty if there are none.
	Version string

	paths []string
}

// OriginalLogs finds them, and reads none.
func (s *Store) OriginalLogs() (logs OriginalLogs) {
	names, _ := listDir(s.abs(boardDir)) // the board reports that
	slices.Sort(names)
	for _, name := range names {
		if !strings.HasPrefix(name, "_events") && !strings.HasPrefix(name, "events.log") {
			continue
		}
		path := s.abs(boardDir + "/" + name)
		if st, err := statFile(path); err == nil {
			logs.paths, logs.Version = append(logs.paths, path), state.Digest(logs.Version, name, fmt.Sprint(st))
		}
	}
	return logs
}

// Each calls f with every line that can be read, file by file.
func (l OriginalLogs) Each(f func(line []byte)) {
	for _, path := range l.paths {
		eachLine(path, f)
	}
}

func eachLine(path string, f func(line []byte)) {
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer func() { _ = file.Close() }()
	var text io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		if text, err = gzip.NewReader(file); err != nil {
			return
		}
	}
	lines := bufio.NewScanner(text)
	for lines.Buffer(nil, maxFileSize); lines.Scan(); {
		f(lines.Bytes())
	}
}

// OriginalTimes returns the milliseconds that the original counted for each agent.
func (s *Store) OriginalTimes() map[string]int64 {
	var accounting struct {
		Agents map[string]struct {
			Total float64 `json:"totalTimeMs"`
		} `json:"agents"`
	}
	data, _, _ := readFile(s.abs(accountingFile)) // only its projects have one
	_ = json.Unmarshal(data, &accounting)         // its logs tell the same, as far as they go back
	times := map[string]int64{}
	for name, agent := range accounting.Agents {
		times[name] = int64(agent.Total)
	}
	return times
}
