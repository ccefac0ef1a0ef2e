package chat

import (
	"strings"
	"time"

	"github.com/mattn/go-runewidth"

	"tmux-ide/cmd/tmux-ide/internal/show"
)

// Thread is one conversation.
type Thread struct {
	ID       string    `json:"id"`
	Title    string    `json:"title"`
	Provider Provider  `json:"provider" enum:"claude,codex"`
	Updated  time.Time `json:"updated"`
	Busy     bool      `json:"busy" doc:"A reply is being written"`
}

// Role is who wrote a message.
type Role string

// The roles.
const (
	User      Role = "user"
	Assistant Role = "assistant"
)

// State is how far a message has come.
type State string

// The states. A reply is interrupted when its server ends.
const (
	Streaming   State = "streaming"
	Done        State = "done"
	Failed      State = "failed"
	Cancelled   State = "cancelled"
	Interrupted State = "interrupted"
)

// Message is a question or a reply.
type Message struct {
	ID       string    `json:"id"`
	Role     Role      `json:"role" enum:"user,assistant"`
	Provider Provider  `json:"provider" enum:"claude,codex"`
	Text     string    `json:"text"`
	Nodes    []Node    `json:"nodes" doc:"The text's Markdown as a tree"`
	State    State     `json:"state" enum:"streaming,done,failed,cancelled,interrupted"`
	Error    string    `json:"error" doc:"Why it failed or was interrupted or, while it is streaming, why the provider is trying again"`
	At       time.Time `json:"at"`
}

// shown adds the nodes, which are not stored.
func (m Message) shown() Message {
	m.Nodes = Parse(m.Text)
	return m
}

func titleOf(text string, cells int) string {
	const bytesPerCell = 16 // marks that combine take no cells
	line := show.Plain(strings.Join(strings.Fields(cut(text, bytesPerCell*cells)), " "))
	return runewidth.Truncate(line, cells, "…")
}

// cut keeps whole characters.
func cut(text string, bytes int) string {
	return strings.ToValidUTF8(text[:min(len(text), bytes)], "")
}
