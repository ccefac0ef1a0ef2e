// Package claude reads what Claude Code says of itself: its hooks' input, its
// status files and its transcripts.
package claude

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"tmux-ide/observe/tail"
)

// The hook events that we listen to.
const (
	SessionStart = "SessionStart"
	PromptSubmit = "UserPromptSubmit"
	PreToolUse   = "PreToolUse"
	Stop         = "Stop"
	StopFailure  = "StopFailure"
)

// HookInput is the part that we use of what a hook gets on its standard input.
type HookInput struct {
	Event      string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Error      string `json:"error"`
	Tool       string `json:"tool_name"`
	ToolInput  struct {
		Command string `json:"command"`
	} `json:"tool_input"`
	Background []json.RawMessage `json:"background_tasks"`
	Context    struct {
		Size int `json:"context_window_size"`
	} `json:"context_window"`
}

// Hooks sums up the hook calls of one run of the program.
type Hooks struct {
	Event       string    `json:"event"` // the last one
	Error       string    `json:"error,omitempty"`
	At          time.Time `json:"at"`
	Prompted    time.Time `json:"prompted"`
	Session     string    `json:"session"`
	Transcript  string    `json:"transcript"`
	ContextSize int       `json:"contextSize"`
	Background  bool      `json:"background,omitempty"` // its last turn left commands running
	Home        string    `json:"home"`                 // the program's own folder
}

// Add notes one more call. It runs in the hook, with the program's environment.
func (h *Hooks) Add(input HookInput, now time.Time) {
	h.Session, h.Transcript, h.Home = input.Session, input.Transcript, Home()
	h.ContextSize = cmp.Or(input.Context.Size, h.ContextSize)
	if input.Event == SessionStart && h.Event == PromptSubmit {
		return // a compaction in mid-turn
	}
	h.Event, h.Error, h.At, h.Background = input.Event, input.Error, now, len(input.Background) > 0
	if input.Event == PromptSubmit {
		h.Prompted = now
	}
}

// Home is where the program keeps its files, going by this process's environment.
func Home() string {
	home, _ := os.UserHomeDir() // without one, nothing is found
	return cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
}

// Status is a status file. Its format is the program's own, and may change.
type Status struct {
	State      string `json:"status"` // idle, busy or waiting
	WaitingFor string `json:"waitingFor"`
	Session    string `json:"sessionId"`
	Kind       string `json:"kind"`
	Updated    int64  `json:"statusUpdatedAt"` // in Unix milliseconds
}

// ReadStatus finds the status of the interactive process that ours accepts. A
// killed process leaves its file behind, so ours must check that it lives.
func ReadStatus(home string, ours func(pid int) bool) (Status, bool) {
	dir := filepath.Join(home, "sessions")
	entries, _ := os.ReadDir(dir) // other versions may have none
	for _, entry := range entries {
		pid, err := strconv.Atoi(strings.TrimSuffix(entry.Name(), ".json"))
		if err != nil || !ours(pid) {
			continue
		}
		var status Status
		data, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		if json.Unmarshal(data, &status) == nil && cmp.Or(status.Kind, "interactive") == "interactive" {
			return status, true
		}
	}
	return Status{}, false
}

// FindTranscript returns the path of a conversation's transcript, if it has one.
func FindTranscript(home, session string) string {
	projects, _ := os.ReadDir(filepath.Join(home, "projects"))
	for _, project := range projects {
		path := filepath.Join(home, "projects", project.Name(), session+".jsonl")
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

// defaultContextSize is in tokens, for when no hook has said.
const defaultContextSize = 200_000

// ContextUsed is the share of a context window of size tokens that the last
// reply in a transcript was made from.
func ContextUsed(transcript string, size int) float64 {
	lines, _, _ := tail.Lines(transcript, 1<<20) // unreadable counts as empty
	for _, line := range slices.Backward(lines) {
		var row struct {
			Message struct {
				Usage struct {
					Input   int `json:"input_tokens"`
					Written int `json:"cache_creation_input_tokens"`
					Read    int `json:"cache_read_input_tokens"`
				} `json:"usage"`
			} `json:"message"`
		}
		if !bytes.Contains(line, []byte(`"usage"`)) || json.Unmarshal(line, &row) != nil {
			continue
		}
		if usage := row.Message.Usage; usage.Input+usage.Written+usage.Read > 0 {
			return float64(usage.Input+usage.Written+usage.Read) / float64(cmp.Or(size, defaultContextSize))
		}
	}
	return 0
}
