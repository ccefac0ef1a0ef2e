package codex

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// IsRollout tells Codex's transcripts from those of other programs.
func IsRollout(path string) bool { return strings.HasPrefix(filepath.Base(path), "rollout-") }

// Family finds the rollouts of sub-agents, which lie among all others in a folder for
// each day. It reads a folder once, so it is for one look.
type Family map[string]map[string][]string // paths, by folder and the parent's id

// Subagents lists those that a rollout's thread started between two times, and theirs.
func (f Family) Subagents(rollout string, from, to time.Time) (paths []string) {
	match := threadFile.FindStringSubmatch(rollout)
	if match == nil {
		return nil
	}
	const day, zones = 24 * time.Hour, 14 * time.Hour // folders go by the program's local time
	sessions := filepath.Join(rollout, "../../../..")
	for at := from.Add(-zones).Truncate(day); !at.After(to.Add(zones)); at = at.Add(day) {
		for _, child := range f.in(filepath.Join(sessions, at.UTC().Format("2006/01/02")))[match[1]] {
			// Ids sort by time, so this cannot go round in a circle.
			if id := threadFile.FindStringSubmatch(child); id != nil && id[1] > match[1] {
				paths = append(append(paths, child), f.Subagents(child, from, to)...)
			}
		}
	}
	return paths
}

func (f Family) in(dir string) map[string][]string {
	if f[dir] == nil {
		f[dir] = map[string][]string{}
		entries, _ := os.ReadDir(dir) // a day may have none
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			if parent := parentOf(path); parent != "" {
				f[dir][parent] = append(f[dir][parent], path)
			}
		}
	}
	return f[dir]
}

// parentOf looks at the start of a rollout for the thread that started it as a sub-agent.
func parentOf(rollout string) string {
	first, _, _ := bytes.Cut(head(rollout), []byte("\n"))
	_, rest, _ := bytes.Cut(first, []byte(`"parent_thread_id":"`))
	id, _, _ := bytes.Cut(rest, []byte(`"`))
	return string(id)
}
