// Package codex reads what Codex says of itself. Its hooks need the user's review
// in a dialog, so we go by the files that it has open instead.
package codex

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"time"

	"tmux-ide/observe/tail"
)

var threadFile = regexp.MustCompile(`/(?:thread-writer-locks/|rollout-[^/]*-)([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.(lock|jsonl)$`)

// Thread picks the present conversation from the program's open files. Earlier
// ones stay open, and ids sort by time. There is no rollout before the first prompt.
func Thread(open []string) (id, rollout string) {
	rollouts := map[string]string{}
	for _, path := range open {
		if match := threadFile.FindStringSubmatch(path); match != nil && match[2] == "jsonl" {
			rollouts[match[1]] = path
		} else if match != nil && rollouts[match[1]] == "" {
			rollouts[match[1]] = ""
		}
	}
	for _, id := range slices.Backward(slices.Sorted(maps.Keys(rollouts))) {
		if !ofSubagent(rollouts[id]) {
			return id, rollouts[id]
		}
	}
	return "", ""
}

// ofSubagent looks at the start of a rollout, which says where the thread came from.
func ofSubagent(rollout string) bool {
	return bytes.Contains(head(rollout), []byte(`"source":{"subagent"`))
}

func head(rollout string) []byte {
	file, err := os.Open(rollout)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	data := make([]byte, 2048)
	n, _ := file.Read(data)
	return data[:n]
}

// Rollout sums up the end of a conversation's record.
type Rollout struct {
	Prompted    time.Time // when the last turn started
	Ended       bool      // a turn has ended since
	ContextUsed float64   // as a share of the window
}

// ReadRollout returns what it can find; an unreadable file has nothing.
func ReadRollout(path string) Rollout {
	var rollout Rollout
	lines, _, _ := tail.Lines(path, 256<<10)
	for _, line := range slices.Backward(lines) {
		var row struct {
			Timestamp time.Time `json:"timestamp"`
			Payload   struct {
				Type string `json:"type"`
				Info struct {
					Window int `json:"model_context_window"`
					Last   struct {
						Total int `json:"total_tokens"`
					} `json:"last_token_usage"`
				} `json:"info"`
			} `json:"payload"`
		}
		if !bytes.Contains(line[:min(len(line), 200)], []byte(`"event_msg"`)) || json.Unmarshal(line, &row) != nil {
			continue
		}
		if info := row.Payload.Info; row.Payload.Type == "token_count" && info.Window > 0 && rollout.ContextUsed == 0 {
			rollout.ContextUsed = float64(info.Last.Total) / float64(info.Window)
		}
		rollout.Ended = rollout.Ended || row.Payload.Type == "task_complete" || row.Payload.Type == "turn_aborted"
		if row.Payload.Type == "task_started" {
			rollout.Prompted = row.Timestamp
			break
		}
	}
	return rollout
}
