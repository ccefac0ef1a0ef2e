package agentrig

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// messagesAPI is Anthropic's Messages API, as Claude Code uses it.
type messagesAPI struct{}

type messagesRequest struct {
	Tools    []struct{} `json:"tools"`
	Messages []struct {
		Role    string  `json:"role"`
		Content content `json:"content"`
	} `json:"messages"`
}

var (
	// claudeAside matches what Claude Code adds in the user's name.
	claudeAside = regexp.MustCompile(`^\s*(<(system-reminder|local-command-\w+|command-name)>|\[Request interrupted by user|Continue from where you left off\.$)`)
	claudePaste = regexp.MustCompile(`(?s)\n*<pasted_content[^>]*>\n(.*?)\n</pasted_content[^>]*>\n*`)
)

func (messagesAPI) parse(header http.Header, body []byte) (Turn, error) {
	var request messagesRequest
	if err := json.Unmarshal(body, &request); err != nil {
		return Turn{}, err
	}
	turn := Turn{Program: Claude, Conversation: header.Get("X-Claude-Code-Session-Id")}
	if len(request.Tools) == 0 {
		return turn, nil
	}
	for _, message := range request.Messages {
		if message.Role != "user" {
			continue
		}
		for _, b := range message.Content {
			switch {
			case b.Type == "tool_result":
				turn.AfterTool, turn.ToolOutput = true, b.Content.text()
			case b.Type == "text" && !claudeAside.MatchString(b.Text):
				// A prompt gains a newline once another follows it in the same message.
				text := strings.TrimSuffix(claudePaste.ReplaceAllString(b.Text, "$1"), "\n")
				turn.History = append(turn.History, text)
				turn.AfterTool, turn.ToolOutput = false, ""
			}
		}
	}
	return turn, nil
}

func (messagesAPI) answer(s stream, reply Reply, pause func()) {
	usage := reply.Usage
	s.event("message_start", fmt.Sprintf(
		`"message":{"id":"msg_%s","type":"message","role":"assistant","model":"claude-sonnet-4-5","content":[],`+
			`"usage":{"input_tokens":%d,"cache_read_input_tokens":%d,"cache_creation_input_tokens":%d,"output_tokens":0}}`,
		s.id, usage.Input-usage.CacheRead-usage.CacheWrite, usage.CacheRead, usage.CacheWrite))
	index, stop := `"index":0`, "tool_use"
	say := func(text string) {
		s.event("content_block_start", index, `"content_block":{"type":"text","text":""}`)
		s.event("content_block_delta", index, `"delta":{"type":"text_delta","text":`+quote(text)+`}`)
	}
	call := func(tool, input string) {
		s.event("content_block_start", index, `"content_block":{"type":"tool_use","id":"toolu_`+s.id+`","name":"`+tool+`","input":{}}`)
		s.event("content_block_delta", index, `"delta":{"type":"input_json_delta","partial_json":`+quote(input)+`}`)
	}
	if reply.Preamble != "" {
		say(reply.Preamble)
		s.event("content_block_stop", index)
		index = `"index":1`
	}
	switch {
	case reply.Delegate != "":
		call("Agent", `{"description":"Help out","subagent_type":"general-purpose","run_in_background":false,"prompt":`+quote(reply.Delegate)+`}`)
	case reply.Command != "":
		call("Bash", `{"command":`+quote(reply.Command)+`}`)
	case reply.Write != "":
		call("Write", `{"content":"written\n","file_path":`+quote(reply.Write)+`}`)
	case reply.Read != "":
		call("Read", `{"file_path":`+quote(reply.Read)+`}`)
	default:
		stop = "end_turn"
		say(reply.Text)
		pause()
	}
	s.event("content_block_stop", index)
	s.event("message_delta", fmt.Sprintf(`"delta":{"stop_reason":%q},"usage":{"output_tokens":%d}`, stop, usage.Output))
	s.event("message_stop")
}

func (messagesAPI) refuse(w http.ResponseWriter, failure Failure) {
	// Claude Code would sit out a short wait and try again.
	w.Header().Set("Retry-After", "3600")
	if failure == UsageLimit {
		w.Header().Set("Anthropic-Ratelimit-Unified-Status", "rejected")
		w.Header().Set("Anthropic-Ratelimit-Unified-Representative-Claim", "five_hour")
		w.Header().Set("Anthropic-Ratelimit-Unified-Reset", strconv.FormatInt(time.Now().Add(time.Hour).Unix(), 10))
	}
	tooManyRequests(w, `{"type":"error","error":{"type":"rate_limit_error","message":"This request would exceed your rate limit."}}`)
}
