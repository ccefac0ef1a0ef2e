package agentrig

import "time"

// Program is a coding agent, named by its command.
type Program string

// The programs that the model can serve.
const (
	Claude Program = "claude"
	Codex  Program = "codex"
)

// Turn is one request for the model's next move.
type Turn struct {
	Program Program
	// Conversation is the id under which the program can resume this conversation.
	Conversation string
	// Text is the newest thing the user said. It stays the same after a tool call.
	Text string
	// History is all that the user said in this conversation, with Text last.
	History []string
	// AfterTool says that the request brings the result of a command, in ToolOutput.
	AfterTool  bool
	ToolOutput string
}

// Reply is the model's move: a Failure if set, else a Delegate, else a Command, Write or Read, else Text.
type Reply struct {
	// Text ends the turn. It defaults to "Done.".
	Text string
	// Preamble is said first, in the same message.
	Preamble string
	// Delegate is the prompt for a sub-agent, whose turns come with it as their Text.
	Delegate string
	// Command is a shell command for the agent to run. Its result comes as the next Turn.
	Command string
	// Write names a file for the agent to create with its own tool for that, instead.
	Write string
	// Read names one for it to read.
	Read string
	// Escalate makes Codex ask for permission to run Command outside its sandbox.
	// Claude Code needs no such mark: under --permission-mode manual it asks about
	// any command that writes, such as touch.
	Escalate bool
	// Hold keeps the reply open until the channel is closed, the program gives up or
	// the test ends. Text is streamed before the wait. With no Text the program sees
	// nothing until the wait is over.
	Hold <-chan struct{}
	// Usage is the token count to report.
	Usage Usage
	// Failure refuses the request.
	Failure Failure
}

// Usage counts the tokens of one request. Input is how full the context is, so it
// includes those that were read from the cache or written to it.
type Usage struct {
	Input, Output         int
	CacheRead, CacheWrite int
}

// Failure is a way for the API to refuse a request.
type Failure string

// Both failures are HTTP 429, and end the turn at once in both programs.
const (
	// RateLimit is too many requests for an API key.
	RateLimit Failure = "rate limit"
	// UsageLimit is a plan's allowance, spent for the next hour. Claude Code, which
	// has an API key here and no plan, shows it just as it shows RateLimit.
	UsageLimit Failure = "usage limit"
)

// Prompt is one thing that a user submitted.
type Prompt struct {
	Program      Program
	Conversation string
	Text         string
	// At is when the first request with this prompt arrived.
	At time.Time
}
