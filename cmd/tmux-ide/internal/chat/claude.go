package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
)

// claudeArguments take away every tool that could write, since a permission mode gives way to the
// rules in any settings. Those of the project are not loaded at all: headless, Claude Code would
// run their commands without asking whether the folder is trusted.
func claudeArguments(context.Context, installed) ([]string, error) {
	return []string{
		"--print", "--output-format", "stream-json", "--verbose", "--include-partial-messages", "--no-session-persistence",
		"--tools", "Read,Grep,Glob", "--permission-mode", "dontAsk", "--strict-mcp-config", "--disable-slash-commands",
		"--setting-sources", "user", "--settings", `{"disableAllHooks":true}`,
	}, nil
}

type claudeLine struct {
	Type    string `json:"type"`
	Subtype string `json:"subtype"`
	Event   struct {
		Block struct {
			Type string `json:"type"`
		} `json:"content_block"`
		Delta struct {
			Text string `json:"text"`
		} `json:"delta"`
	} `json:"event"`

	IsError bool     `json:"is_error"`
	Result  string   `json:"result"`
	Errors  []string `json:"errors"`

	// These tell of a retry.
	Error   string `json:"error"`
	Attempt int    `json:"attempt"`
}

func readClaude(line []byte) news {
	var l claudeLine
	_ = json.Unmarshal(line, &l) // other lines give these names other types
	switch {
	case l.Type == "stream_event":
		return news{text: l.Event.Delta.Text, opens: l.Event.Block.Type == "text"}
	case l.Subtype == "api_retry":
		return news{trouble: fmt.Sprintf("the model's API failed (%s); retry %d", l.Error, l.Attempt)}
	case l.Type == "result" && l.IsError:
		return news{trouble: cmp.Or(l.Result, strings.Join(l.Errors, "; "), l.Subtype)}
	case l.Type == "result":
		return news{finished: true, whole: l.Result}
	}
	return news{}
}
