// Package chat answers side questions about a project, apart from its agents.
//
// Each reply is one headless, read-only run of the user's Claude Code or Codex, which is given
// the thread so far and keeps nothing. So a thread can change its provider, and leaves no
// conversation that a pane could resume.
package chat

import (
	"context"
	"crypto/rand"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"tmux-ide/schema"
)

// These bound what chat can cost.
const (
	maxReplies  = 4         // that are written at once
	maxQuestion = 64 << 10  // bytes
	maxReply    = 256 << 10 // bytes
	maxContext  = 256 << 10 // bytes of earlier messages that a provider is given
	maxMessages = 1000      // in a thread
	maxTitle    = 200       // cells
	replyTime   = 20 * time.Minute
)

// Chat holds the replies that this process is writing. The zero Chat is ready. Its methods
// name a project by its real path.
type Chat struct {
	mu      sync.Mutex
	replies map[folder]*reply
	closed  bool
}

// Threads lists a project's threads, the latest first.
func Threads(root string) []Thread {
	threads := []Thread{}
	entries, _ := os.ReadDir(home(root)) // there may be none yet
	for _, entry := range entries {
		if f, err := find(root, entry.Name()); err == nil {
			threads = append(threads, f.thread())
		}
	}
	slices.SortStableFunc(threads, func(a, b Thread) int { return b.Updated.Compare(a.Updated) })
	return threads
}

// Create starts a thread, by default with the first provider that is installed.
func Create(ctx context.Context, root string, provider Provider) (Thread, error) {
	if provider == "" {
		all := Providers(ctx, root)
		provider = all[max(slices.IndexFunc(all, func(a Availability) bool { return a.Available }), 0)].Name
	}
	f := folderOf(root, strings.ToLower(rand.Text()[:idLength]))
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return Thread{}, err
	}
	err := f.setHeader(header{Provider: provider, Updated: time.Now()})
	return f.thread(), err
}

// Read returns a thread with its messages, oldest first.
func (c *Chat) Read(root, id string) (Thread, []Message, error) {
	f, err := find(root, id)
	if err != nil {
		return Thread{}, nil, err
	}
	c.mu.Lock()
	thread, messages := f.thread(), f.messages()
	if r := c.replies[f]; r != nil && len(messages) > 0 {
		messages[len(messages)-1], _ = r.now() // its file lags
	}
	c.mu.Unlock()
	for i := range messages {
		messages[i] = messages[i].shown()
	}
	return thread, messages, nil
}

// Change gives a thread a title, or the provider of its next replies. What is empty stays.
func (c *Chat) Change(root, id, title string, provider Provider) (Thread, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f, err := find(root, id)
	if err != nil {
		return Thread{}, err
	}
	h := f.header()
	if title = titleOf(title, maxTitle); title != "" {
		h.Title = title
	}
	if provider != "" {
		h.Provider = provider
	}
	err = f.setHeader(h)
	return f.thread(), err
}

// Cancel ends the reply that is being written, if there is one, and keeps its text.
func (c *Chat) Cancel(root, id string) (Thread, error) {
	f, err := find(root, id)
	if err != nil {
		return Thread{}, err
	}
	if r := c.replyIn(f); r != nil {
		r.stop(errCancelled)
		<-r.ended
	} else if f.busy() {
		return Thread{}, schema.Failf(schema.CodeConflict, "another tmux-ide server is writing this reply; cancel it there")
	}
	return f.thread(), nil
}

// Delete removes a thread, and cancels its reply.
func (c *Chat) Delete(root, id string) error {
	if _, err := c.Cancel(root, id); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	f := folderOf(root, id)
	unlock, err := f.lock()
	if err != nil {
		return err
	}
	defer unlock()
	return os.RemoveAll(string(f))
}

// Close interrupts every reply, and returns once they are saved.
func (c *Chat) Close() {
	c.mu.Lock()
	c.closed = true
	var ending []*reply
	for _, r := range c.replies {
		r.stop(errInterrupted)
		ending = append(ending, r)
	}
	c.mu.Unlock()
	for _, r := range ending {
		<-r.ended
	}
}

func (c *Chat) replyIn(f folder) *reply {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.replies[f]
}
