package agentrig

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"
)

// responsesAPI is OpenAI's Responses API, as Codex uses it.
type responsesAPI struct{}

type responsesRequest struct {
	Conversation string `json:"prompt_cache_key"`
	Input        []struct {
		Type    string  `json:"type"`
		Role    string  `json:"role"`
		Content content `json:"content"`
		Output  content `json:"output"`
	} `json:"input"`
}

// codexAside matches what Codex adds in the user's name.
var codexAside = regexp.MustCompile(`^\s*(<(environment_context|turn_aborted|user_shell_command)>|# AGENTS\.md instructions)`)

func (responsesAPI) parse(_ http.Header, body []byte) (Turn, error) {
	var request responsesRequest
	if err := json.Unmarshal(body, &request); err != nil {
		return Turn{}, err
	}
	turn := Turn{Program: Codex, Conversation: request.Conversation}
	for _, item := range request.Input {
		text := item.Content.text()
		switch {
		case item.Type == "function_call_output", item.Type == "custom_tool_call_output":
			turn.AfterTool, turn.ToolOutput = true, item.Output.text()
		case strings.Contains(text, "single-line task title"):
			return Turn{Program: Codex}, nil
		case item.Role == "user" && !codexAside.MatchString(text):
			turn.History = append(turn.History, text)
			turn.AfterTool, turn.ToolOutput = false, ""
		}
	}
	return turn, nil
}

func (responsesAPI) answer(s stream, reply Reply, pause func()) {
	s.event("response.created", `"response":{"id":"resp_`+s.id+`"}`)
	message := func(id, text string) string {
		return `"item":{"type":"message","role":"assistant","id":"msg_` + id + `","content":[{"type":"output_text","text":` + quote(text) + `}]}`
	}
	call := func(tool, arguments string) {
		s.event("response.output_item.done",
			`"item":{"type":"function_call",`+tool+`,"call_id":"call_`+s.id+`","arguments":`+quote("{"+arguments+"}")+`}`)
	}
	if reply.Preamble != "" {
		s.event("response.output_item.done", message("pre"+s.id, reply.Preamble))
	}
	switch {
	case reply.Delegate != "":
		call(`"namespace":"multi_agent_v1","name":"spawn_agent"`, `"fork_context":true,"message":`+quote(reply.Delegate))
	case reply.Command != "":
		arguments := `"cmd":` + quote(reply.Command)
		if reply.Escalate {
			arguments += `,"sandbox_permissions":"require_escalated","justification":"May I leave the sandbox?"`
		}
		call(`"name":"exec_command"`, arguments)
	case reply.Read != "":
		call(`"name":"exec_command"`, `"cmd":`+quote("cat '"+reply.Read+"'"))
	case reply.Write != "":
		patch := "*** Begin Patch\n*** Add File: " + reply.Write + "\n+written\n*** End Patch"
		s.event("response.output_item.done", `"item":{"type":"custom_tool_call","name":"apply_patch","call_id":"call_`+s.id+`","input":`+quote(patch)+`}`)
	default:
		s.event("response.output_item.added", message(s.id, ""))
		s.event("response.output_text.delta", `"delta":`+quote(reply.Text))
		pause()
		s.event("response.output_item.done", message(s.id, reply.Text))
	}
	usage := reply.Usage
	s.event("response.completed", fmt.Sprintf(
		`"response":{"id":"resp_%s","usage":{"input_tokens":%d,"input_tokens_details":{"cached_tokens":%d,"cache_write_tokens":%d},"output_tokens":%d,"total_tokens":%d}}`,
		s.id, usage.Input, usage.CacheRead, usage.CacheWrite, usage.Output, usage.Input+usage.Output))
}

func (responsesAPI) refuse(w http.ResponseWriter, failure Failure) {
	if failure == UsageLimit {
		tooManyRequests(w, fmt.Sprintf(
			`{"error":{"type":"usage_limit_reached","message":"The usage limit has been reached","plan_type":"pro","resets_at":%d}}`,
			time.Now().Add(time.Hour).Unix()))
		return
	}
	tooManyRequests(w, `{"error":{"type":"rate_limit_error","code":"rate_limit_exceeded","message":"Rate limit reached."}}`)
}
