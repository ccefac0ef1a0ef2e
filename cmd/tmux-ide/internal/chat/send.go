package chat

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/schema"
)

// Send adds a question and starts its reply, and returns both. A provider that is missing or
// fails is no error here: the reply says so.
func (c *Chat) Send(root, id, text string) (Thread, []Message, error) {
	if strings.TrimSpace(text) == "" || len(text) > maxQuestion {
		return Thread{}, nil, schema.Failf(schema.CodeUsage, "a message needs some text, and at most %d KiB of it", maxQuestion>>10)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	f, err := find(root, id)
	if err != nil {
		return Thread{}, nil, err
	}
	unlock, err := f.lock()
	if err != nil {
		return Thread{}, nil, err
	}
	earlier := f.messages()
	question, answer, err := c.begin(f, len(earlier), text)
	if err != nil {
		unlock()
		return Thread{}, nil, err
	}

	ctx, stop := context.WithCancelCause(context.Background())
	r := &reply{folder: f, message: answer, stop: stop, changed: make(chan struct{}), ended: make(chan struct{})}
	r.secrets = live.Secrets(ctx, root)
	if c.replies == nil {
		c.replies = map[folder]*reply{}
	}
	c.replies[f] = r
	go func() {
		r.write(ctx, root, promptOf(earlier, text))
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.replies, f)
		unlock()
		close(r.ended)
	}()
	return f.thread(), []Message{question.shown(), answer.shown()}, nil
}

// begin saves a question, and an empty reply, after the first n messages.
func (c *Chat) begin(f folder, n int, text string) (question, answer Message, err error) {
	switch {
	case c.closed:
		return question, answer, schema.Failf(schema.CodeConflict, "the server is closing")
	case len(c.replies) >= maxReplies:
		return question, answer, schema.Failf(schema.CodeConflict, "%d replies are being written already; wait for one, or cancel it", maxReplies)
	case n+2 > maxMessages:
		return question, answer, schema.Failf(schema.CodeConflict, "this thread is full at %d messages; start a new one", maxMessages)
	}
	const titleCells = 60
	h := f.header()
	if h.Updated = time.Now(); h.Title == "" {
		h.Title = titleOf(strings.TrimSpace(text), titleCells)
	}
	question = Message{ID: strconv.Itoa(n + 1), Role: User, Provider: h.Provider, Text: text, State: Done, At: h.Updated}
	answer = Message{ID: strconv.Itoa(n + 2), Role: Assistant, Provider: h.Provider, State: Streaming, At: h.Updated}
	return question, answer, errors.Join(f.setMessage(question), f.setMessage(answer), f.setHeader(h))
}

// preamble comes first, so that a question is never taken for one of the program's commands. With
// the project's settings off, neither program loads the project's instructions by itself.
const preamble = `This is a side chat about the project in the current folder. You can read its files and change nothing.
AGENTS.md or CLAUDE.md may describe it, ide.yml lays out its workspace, and .tasks/ holds its tasks.
Answer the last message in Markdown.

`

// promptOf holds as much of the thread's end as there is room for.
func promptOf(earlier []Message, question string) string {
	tagged := func(role Role, text string) string { return fmt.Sprintf("<%s>\n%s\n</%[1]s>\n", role, text) }
	parts, room := []string{tagged(User, question)}, maxContext
	for _, m := range slices.Backward(earlier) {
		if room -= len(m.Text); room < 0 {
			parts = append(parts, "(Earlier messages are left out.)\n")
			break
		}
		if m.Text != "" {
			parts = append(parts, tagged(m.Role, m.Text))
		}
	}
	slices.Reverse(parts)
	return preamble + strings.Join(parts, "\n")
}
