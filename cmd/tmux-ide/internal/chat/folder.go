package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"tmux-ide/schema"
	"tmux-ide/schema/state"
)

// folder is where a thread is kept: a header, a numbered file for each message, and a lock that
// the writer of a reply holds. A reply that is streaming and has no such writer was cut off.
type folder string

const idLength = 12

type header struct {
	Title    string    `json:"title"` // empty until it is named, or asked something
	Provider Provider  `json:"provider"`
	Updated  time.Time `json:"updated"`
}

func home(root string) string { return filepath.Join(state.Project(root), "chat") }

func folderOf(root, id string) folder { return folder(filepath.Join(home(root), id)) }

func find(root, id string) (folder, error) {
	if len(id) == idLength && strings.Trim(id, "abcdefghijklmnopqrstuvwxyz234567") == "" {
		if _, err := os.Stat(string(folderOf(root, id))); err == nil {
			return folderOf(root, id), nil
		}
	}
	return "", schema.Failf(schema.CodeNotFound, "there is no thread %q", id)
}

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

func load[T any](path string) (value T, err error) {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	return value, err
}

func save[T any](path string, value T) error {
	data, _ := json.Marshal(value) // ours always encode
	return renameio.WriteFile(path, data, 0o600, renameio.WithTempDir(filepath.Dir(path)))
}

func (f folder) header() header {
	h, _ := load[header](f.path("thread.json")) // the messages are still of use without it
	if _, known := programs[h.Provider]; !known {
		h.Provider = Claude
	}
	return h
}

func (f folder) setHeader(h header) error { return save(f.path("thread.json"), h) }

func (f folder) thread() Thread {
	h := f.header()
	return Thread{filepath.Base(string(f)), cmp.Or(h.Title, "New chat"), h.Provider, h.Updated, f.busy()}
}

// last is the number of the latest message, or 0.
func (f folder) last() (last int) {
	entries, _ := os.ReadDir(string(f)) // one that is gone has none
	for _, entry := range entries {
		if n, err := strconv.Atoi(strings.TrimSuffix(entry.Name(), ".json")); err == nil && n <= maxMessages {
			last = max(last, n)
		}
	}
	return last
}

func (f folder) messages() []Message {
	messages := make([]Message, f.last())
	for i := range messages {
		messages[i] = f.message(i + 1)
	}
	return messages
}

func (f folder) message(n int) Message {
	id := strconv.Itoa(n)
	writing := f.busy() // first, since its writer saves it before letting go
	m, err := load[Message](f.path(id + ".json"))
	switch {
	case err != nil:
		return Message{ID: id, Role: Assistant, Provider: f.header().Provider, State: Failed, Error: fmt.Sprintf("%s cannot be read: %v", f.path(id+".json"), err)}
	case m.State == Streaming && (!writing || n < f.last()):
		m.State, m.Error = Interrupted, errInterrupted.Error()
	}
	return m
}

func (f folder) setMessage(m Message) error { return save(f.path(m.ID+".json"), m) }

// lock has a little patience, since busy takes the lock for an instant.
func (f folder) lock() (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(context.Background(), 100*time.Millisecond)
	defer cancel()
	lock := flock.New(f.path("lock"))
	if _, err = lock.TryLockContext(ctx, time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		err = schema.Failf(schema.CodeConflict, "a reply is still being written in this thread; wait for it, or cancel it")
	}
	return func() { _ = lock.Close() }, err
}

func (f folder) busy() bool {
	lock := flock.New(f.path("lock"), flock.SetFlag(os.O_RDONLY))
	defer func() { _ = lock.Close() }()
	free, err := lock.TryRLock()
	return err == nil && !free
}
