package fleet

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tmux-ide/reconcile/spool"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// Outbox is the folder of the petitions, and of the answers that a command waits for.
func (h Home) Outbox() string { return h.path("outbox") }

const (
	petitionSuffix = ".petition"
	answerSuffix   = ".answer"
)

// Petitions lists those that have no answer, oldest first.
func (h Home) Petitions() (petitions []Petition) {
	entries, _ := os.ReadDir(h.Outbox()) // there is none before the project joins
	for _, entry := range entries {
		if path := h.path("outbox", entry.Name()); strings.HasSuffix(path, petitionSuffix) {
			if petition := state.ReadJSON[Petition](path); petition.ID != "" {
				petitions = append(petitions, petition)
			}
		} else if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Minute {
			_ = os.Remove(path) // nobody waited for that answer
		}
	}
	return petitions
}

// Petition keeps a request until it is answered, through any restart.
func (h Home) Petition(request spool.Request) (id string, err error) {
	if op := request.Task; op != nil && op.Attempt == 0 && (op.Kind == store.OpDone || op.Kind == store.OpFail) {
		// By the time that it arrives, the same agent may have the task anew.
		if _, t, err := h.Held().Focus(op.ID); err == nil && op.By.ID != "" && schema.RemoteID(op.By.ID, t.LastAttempt().Agent.Host) == t.LastAttempt().Agent.ID {
			op.ID, op.Attempt = t.ID, t.LastAttempt().Number
		}
	}
	id = fmt.Sprintf("%d-%s", time.Now().UnixNano(), strings.ToLower(rand.Text()[:8]))
	return id, state.SyncJSON(h.path("outbox", id+petitionSuffix), Petition{ID: id, Request: request})
}

// Answer ends a petition, and returns what it had asked. It reports whether that was still open.
func (h Home) Answer(answer Answer) (spool.Request, bool) {
	path := h.path("outbox", filepath.Base(answer.ID))
	petition := state.ReadJSON[Petition](path + petitionSuffix)
	if petition.ID == "" {
		return spool.Request{}, false
	}
	_ = state.WriteJSON(path+answerSuffix, answer.Reply) // or the command says that it is kept
	_ = os.Remove(path + petitionSuffix)                 // or it is answered again
	return petition.Request, true
}

// answerPatience is how long a command waits for the controller.
const answerPatience = 3 * time.Second

// Ask hands a request to the controller. Without an answer in time, a change is kept for
// later, and the reply says so.
func (h Home) Ask(ctx context.Context, request spool.Request) (reply spool.Reply, err error) {
	id, err := h.Petition(request)
	if err != nil {
		return reply, schema.Failf(schema.CodeWriteError, "cannot hand this to the controller: %v", err)
	}
	path, patience := h.path("outbox", id), answerPatience
	if request.Reads() {
		patience *= 2
	}
	for began, delay := time.Now(), time.Millisecond; ctx.Err() == nil && time.Since(began) < patience; delay = min(2*delay, 10*time.Millisecond) {
		time.Sleep(delay)
		if reply, came, err := spool.Collect(path + answerSuffix); came {
			return reply, err
		}
	}
	if request.Reads() {
		_ = os.Remove(path + petitionSuffix) // nobody would read the answer
		return reply, schema.Failf(schema.CodeNotRunning, "this is a worker, and its controller does not answer; see tmux-ide status")
	}
	return spool.Reply{Kept: true}, nil
}
