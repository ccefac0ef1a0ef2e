// Package spool carries an agent's requests out of its sandbox. An agent in a worktree may be
// able to write nothing else: not .tasks, not .git, and no socket. It leaves a file in a
// folder of its own, and the loop answers with another.
package spool

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"tmux-ide/reconcile/repo"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// Request has one of its fields set. Whose it is follows from the folder that it is in.
type Request struct {
	Task    *store.Op        `json:"task,omitempty"`
	Mission *store.MissionOp `json:"mission,omitempty"`
	Commit  *repo.Commit     `json:"commit,omitempty"`
	Rebase  bool             `json:"rebase,omitempty"`
	// Files asks a fleet's controller for those of the board, and Show for the task with this id.
	Files bool   `json:"files,omitempty"`
	Show  string `json:"show,omitempty"`
}

// Reads reports whether the request is one of those two, which change nothing.
func (r Request) Reads() bool { return r.Files || r.Show != "" }

// Reply has the Failure, or else the field that answers the Request.
type Reply struct {
	Failure   *schema.Failure   `json:"failure,omitempty"`
	Task      *schema.Task      `json:"task,omitempty"`
	Mission   store.Changed     `json:"mission,omitzero"`
	Committed repo.Committed    `json:"committed,omitzero"`
	Said      string            `json:"said,omitempty"`
	Files     map[string][]byte `json:"files,omitempty"`
	// Kept means that a fleet's controller has not answered, and will get the request later.
	Kept bool `json:"kept,omitempty"`
}

const (
	requestSuffix = ".request"
	takenSuffix   = ".taken"
	replySuffix   = ".reply"

	takePatience  = 15 * time.Second // enough for a daemon to come back
	replyPatience = 10 * time.Minute // a commit runs hooks
)

// IsRequest reports whether a file event can mean that a request has come.
func IsRequest(path string) bool {
	return filepath.Base(path) == state.SpoolDir || strings.HasSuffix(path, requestSuffix) && filepath.Base(filepath.Dir(path)) == state.SpoolDir
}

// Ask leaves a request in the spool of the agent whose folder is dir, and waits for the reply.
// It looks for that by the clock, as a sandbox may allow no file events.
func Ask(ctx context.Context, dir string, request Request) (Reply, error) {
	name := filepath.Join(dir, state.SpoolDir, strconv.FormatInt(time.Now().UnixNano(), 10)+rand.Text()[:6])
	_ = os.Mkdir(filepath.Dir(name), 0o700) // it is mostly there
	if err := state.WriteJSON(name+requestSuffix, request); err != nil {
		return Reply{}, schema.Failf(schema.CodeWriteError, "cannot write the project's files, or hand this to the loop: %v", err)
	}
	for began, delay := time.Now(), time.Millisecond; ; delay = min(2*delay, 20*time.Millisecond) {
		reply, came, err := Collect(name + replySuffix)
		if came {
			return reply, err
		}
		// Taking the request back succeeds only if the loop has not taken it.
		if (ctx.Err() != nil || time.Since(began) > takePatience) && os.Remove(name+requestSuffix) == nil {
			return reply, schema.Failf(schema.CodeNotRunning, "cannot write the project's files from here, and no loop is running to do it; nothing was changed, so try again later")
		}
		if ctx.Err() != nil || time.Since(began) > replyPatience {
			return reply, schema.Failf(schema.CodeTimeout, "the loop has taken this, and not answered; look whether it was done")
		}
		time.Sleep(delay)
	}
}

// Collect reads and removes a reply, if it has come. Its failure is the error.
func Collect(path string) (reply Reply, came bool, err error) {
	data, err := os.ReadFile(path)
	if came = err == nil; came {
		err = errors.Join(json.Unmarshal(data, &reply), os.Remove(path))
	}
	if reply.Failure != nil {
		err = reply.Failure
	}
	return reply, came, err
}

// Ticket is a request that has been taken, and is owed a reply.
type Ticket struct {
	Request
	dir, name string
}

// within opens the spool so that no link which the agent has made leads out of its folder.
func within(dir string, use func(*os.Root) error) error {
	folder, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = folder.Close() }()
	spool, err := folder.OpenRoot(state.SpoolDir)
	if err != nil {
		return err
	}
	return errors.Join(use(spool), spool.Close())
}

// Take returns the requests of the agent whose folder is dir, oldest first, each once.
// With afresh, it also answers those that an earlier loop took and died with.
func Take(dir string, afresh bool) (tickets []Ticket) {
	_ = within(dir, func(spool *os.Root) error { // a spool that cannot be read has none
		entries, err := fs.ReadDir(spool.FS(), ".")
		for _, entry := range entries {
			ticket := Ticket{dir: dir, name: strings.TrimSuffix(entry.Name(), filepath.Ext(entry.Name()))}
			switch filepath.Ext(entry.Name()) {
			case takenSuffix:
				if afresh {
					ticket.Answer(Reply{}, schema.Failf(schema.CodeConflict, "the loop was restarted in the middle of this; look whether it was done, and run it again if not"))
				}
			case requestSuffix:
				if spool.Rename(entry.Name(), ticket.name+takenSuffix) != nil {
					continue
				}
				if err := read(spool, ticket.name+takenSuffix, &ticket.Request); err != nil {
					ticket.Answer(Reply{}, schema.Failf(schema.CodeUsage, "the request cannot be read: %v", err))
				} else {
					tickets = append(tickets, ticket)
				}
			}
		}
		return err
	})
	return tickets
}

func read(spool *os.Root, name string, request *Request) error {
	file, err := spool.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	return json.NewDecoder(io.LimitReader(file, 2*schema.MaxFileBytes)).Decode(request)
}

// Answer gives the reply, or the error in its place.
func (t Ticket) Answer(reply Reply, err error) {
	if err != nil {
		reply = Reply{Failure: schema.AsFailure(err)}
	}
	data, _ := json.Marshal(reply) // these types always marshal
	// An agent that has removed its spool is not waiting.
	_ = within(t.dir, func(spool *os.Root) error {
		temp := rand.Text()
		return errors.Join(spool.WriteFile(temp, data, 0o600), spool.Rename(temp, t.name+replySuffix), spool.Remove(t.name+takenSuffix))
	})
}
