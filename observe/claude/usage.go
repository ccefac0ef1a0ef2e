package claude

import (
	"bytes"
	"cmp"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"tmux-ide/observe/transcript"
)

type usage struct {
	Input      int64 `json:"input_tokens"`
	Output     int64 `json:"output_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
}

// row is the part that we use of a transcript's line.
type row struct {
	Type      string    `json:"type"`
	UUID      string    `json:"uuid"`
	Timestamp time.Time `json:"timestamp"`
	Meta      bool      `json:"isMeta"`
	Summary   bool      `json:"isCompactSummary"`
	Request   string    `json:"requestId"`
	Message   struct {
		ID    string `json:"id"`
		Model string `json:"model"`
		Usage usage  `json:"usage"`
	} `json:"message"`
	// A call that the program makes for itself, such as a compaction, has two rows.
	Call struct {
		Sent struct {
			Model string `json:"model"`
		} `json:"sent"`
		Came struct {
			Usage usage `json:"usage"`
		} `json:"came"`
	} `json:"attachment"`
}

// ReadLine reads the next line of a transcript.
func ReadLine(c *transcript.Context, line []byte) transcript.Entry {
	// Quotes within a string are escaped, so these find only names and whole values.
	has := func(text string) bool { return bytes.Contains(line, []byte(text)) }
	var r row
	switch {
	case has(`tool_result"`) && !has(`assistant"`): // most of the bytes
		return transcript.Entry{}
	case has(`cost-state"`) && has(`totalCostUSD"`):
		return transcript.Entry{Bill: readBill(line)}
	case !has(`usage"`) && !has(`user"`) && !has(`model_call"`) || !transcript.Decode(line, &r):
		return transcript.Entry{}
	}
	reply := transcript.Reply{At: r.Timestamp, Turn: c.Turn}
	switch r.Type {
	case "user":
		if !r.Meta && !r.Summary && !has(`tool_result"`) {
			c.Turn = r.Timestamp
		}
	case "attachment":
		c.Model = cmp.Or(r.Call.Sent.Model, c.Model)
		reply.ID, reply.Model, reply.Tokens = r.UUID, c.Model, transcript.Tokens(r.Call.Came.Usage)
	case "assistant":
		// Each block of a message has a row, with the count of the whole as it stood then.
		reply.ID, reply.Model = cmp.Or(r.Message.ID+r.Request, r.UUID), r.Message.Model
		if reply.More = reply.ID == c.Reply && c.Counted.Sum() > 0; !reply.More {
			c.Reply, c.Counted = reply.ID, transcript.Tokens{}
		}
		reply.Tokens = transcript.Tokens(r.Message.Usage).Beyond(c.Counted)
		c.Counted = c.Counted.Plus(reply.Tokens)
	}
	if reply.Sum() <= 0 {
		return transcript.Entry{}
	}
	return transcript.Entry{Reply: &reply}
}

// readBill reads the row that the program writes when it leaves a conversation. It
// goes on from the last such row, so it lacks what a run spent before it was killed.
func readBill(line []byte) *transcript.Bill {
	var r struct {
		Type    string  `json:"type"`
		Start   int64   `json:"startTime"`
		USD     float64 `json:"totalCostUSD"`
		Guessed bool    `json:"hasUnknownModelCost"`
		Models  map[string]struct {
			Input      int64 `json:"inputTokens"`
			Output     int64 `json:"outputTokens"`
			CacheRead  int64 `json:"cacheReadInputTokens"`
			CacheWrite int64 `json:"cacheCreationInputTokens"`
		} `json:"modelUsage"`
	}
	if !transcript.Decode(line, &r) || r.Type != "cost-state" || r.Guessed {
		return nil
	}
	bill := &transcript.Bill{Since: time.UnixMilli(r.Start), USD: r.USD}
	for _, tokens := range r.Models {
		bill.Tokens += transcript.Tokens(tokens).Sum()
	}
	return bill
}

// Subagents lists the transcripts of a conversation's sub-agents, and that of the calls
// which the program makes for itself.
func Subagents(path string) (paths []string) {
	dir := filepath.Join(strings.TrimSuffix(path, ".jsonl"), "subagents")
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { // most have no such folder
		if strings.HasSuffix(strings.TrimSuffix(path, ".record"), ".jsonl") {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}
