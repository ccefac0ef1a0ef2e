package fleet

import (
	"cmp"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// Home is the folder in which a worker keeps who it is, the tasks that it holds, and the
// requests that the controller has yet to answer.
type Home string

// HomeOf returns that of the project at root.
func HomeOf(root string) Home { return Home(state.Fleet(root)) }

func (h Home) path(parts ...string) string {
	return filepath.Join(append([]string{string(h)}, parts...)...)
}

// Member is a worker's identity. The zero Member is a project that has not joined.
type Member struct {
	Name    string `json:"name"`
	Token   string `json:"token"`
	Follows Term   `json:"follows"`
}

// named also forgets the controller: to join is to follow whoever is in charge now.
func (m Member) named(name string) Member {
	host, _ := os.Hostname() // the letters after it will do
	host, _, _ = strings.Cut(host, ".")
	token := cmp.Or(m.Token, strings.ToLower(rand.Text()))
	return Member{Name: cmp.Or(name, m.Name, strings.TrimPrefix(store.Slug(host)+"-"+token[:4], "-")), Token: token}
}

// Member reads it.
func (h Home) Member() Member { return state.ReadJSON[Member](h.path(state.MemberFile)) }

// Save writes the Member.
func (h Home) Save(m Member) error {
	return errors.Join(os.MkdirAll(h.Outbox(), 0o700), h.Held().Init(), state.SyncJSON(h.path(state.MemberFile), m))
}

// Leave makes the project an ordinary one again.
func (h Home) Leave() error {
	return errors.Join(os.Remove(h.path(state.MemberFile)), os.RemoveAll(h.Outbox()), os.RemoveAll(h.Held().Root()), os.RemoveAll(state.Project(h.Held().Root())))
}

// Held is the store of the tasks that the worker has been sent. To its loop, that is the board.
func (h Home) Held() *store.Store { return store.Open(h.path("held")) }

func (h Home) promptFile(id string) string { return h.path("held", id+".md") }

// Prompt is that of a task which is held, or "".
func (h Home) Prompt(id string) string {
	text, _ := os.ReadFile(h.promptFile(id))
	return string(text)
}

// Hold keeps a task without its links to those that the worker does not have.
func (h Home) Hold(a Assignment) (path string, err error) {
	t := *a.Task
	t.DependsOn, t.Goal, t.Milestone, t.Attempts = nil, "", "", []schema.Attempt{t.LastAttempt()}
	if work := &t.Attempts[0].Git; work.Branch != "" {
		work.Base = BaseBranch(*work)
		// An earlier attempt on the same branch is what has its checkout go on from there.
		for _, earlier := range a.Task.Attempts {
			if earlier.Git.Branch == work.Branch && earlier.Number < t.LastAttempt().Number {
				t.Attempts = []schema.Attempt{earlier, t.LastAttempt()}
			}
		}
	}
	if a.Prompt != "" {
		err = state.WriteFile(h.promptFile(t.ID), []byte(a.Prompt))
	}
	path, failed := h.Held().Put(&t)
	return path, errors.Join(err, failed)
}

// Drop forgets a task.
func (h Home) Drop(t *schema.Task) (path string) {
	path = filepath.Join(h.Held().Root(), t.File)
	_, _ = os.Remove(path), os.Remove(h.promptFile(t.ID)) // what stays is dropped again
	return path
}
