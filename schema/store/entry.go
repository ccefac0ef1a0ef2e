package store

import (
	"fmt"

	"tmux-ide/schema"
)

// entry is how far the ledger has seen a task come. One with only an ID says
// nothing, and clears what came before.
type entry struct {
	ID      string          `json:"id"`
	Attempt int             `json:"attempt,omitempty"`
	Open    bool            `json:"open,omitempty"` // Holder is still working
	Done    bool            `json:"done,omitempty"`
	Holder  schema.AgentRef `json:"holder,omitzero"`
	Title   string          `json:"title,omitempty"`
	Created int64           `json:"created,omitempty"` // Unix milliseconds
	// Step is the attemptStep of Attempt.
	Step int `json:"step,omitempty"`
	// Deferred means that a result came while the task's file was missing, so only the backup has it.
	Deferred bool `json:"deferred,omitempty"`
}

// attemptStep orders the states of one attempt: open, ended, reviewed, and through the merge queue. It never decreases.
func attemptStep(attempt schema.Attempt) int {
	switch {
	case !attempt.Git.Settled.IsZero():
		return 3
	case attempt.Ruling != schema.Ruling{}:
		return 2
	case attempt.Outcome != "":
		return 1
	}
	return 0
}

// tally is what the ledger knows about ids.
type tally struct {
	Highest int64 `json:"highest"` // ever given out or seen
	// Surveyed is when a create last looked inside the files, in Unix
	// nanoseconds, and Awaited the highest id that any of them depended on.
	Surveyed int64 `json:"surveyed,omitempty"`
	Awaited  int64 `json:"awaited,omitempty"`
}

func createdMillis(t *schema.Task) int64 { return max(t.Created.UnixMilli(), 0) }

// describes tells the task that e was written for from another with its id,
// such as one made on a different branch.
func (e entry) describes(t *schema.Task) bool {
	return e.Created != 0 && e.Created == createdMillis(t) || e.Title != "" && e.Title == t.Title
}

// rewound reports whether t is an older copy of the task than e was written for.
func (e entry) rewound(t *schema.Task) bool {
	n := t.LastAttempt().Number
	behind := n < e.Attempt || n == e.Attempt && e.Done && (n == 0 || t.Status == schema.InProgress || t.WaitingFor != "")
	behind = behind || n == e.Attempt && attemptStep(t.LastAttempt()) < e.Step
	return behind && t.Status != schema.Done && e.describes(t)
}

// after returns what the ledger should say once it has seen t. It never goes back.
func (e entry) after(t *schema.Task) entry {
	last := t.LastAttempt()
	next := entry{
		ID: t.ID, Attempt: last.Number, Holder: last.Agent, Done: t.Status == schema.Done,
		Title: t.Title, Created: createdMillis(t), Step: attemptStep(last),
	}
	if holder := holderOf(t); holder != nobody {
		next.Holder, next.Open = holder, true
	}
	if !e.describes(t) {
		if next.Attempt == 0 && !next.Open && !next.Done {
			return e // nothing has happened that git could undo
		}
		return next
	}
	if next.Attempt < e.Attempt || e.rewound(t) {
		return e
	}
	return next
}

// worker is the holder while its attempt is open.
func (e entry) worker() schema.AgentRef {
	if !e.Open {
		return nobody
	}
	return e.Holder
}

// hold explains a rewound file.
func (e entry) hold() schema.Hold {
	var since string
	switch {
	case e.Done:
		since = "it was finished"
	case e.Open:
		since = fmt.Sprintf("%s began attempt %d", nameOf(e.Holder), e.Attempt)
	default:
		since = fmt.Sprintf("attempt %d ended", e.Attempt)
	}
	return schema.Hold{
		Kind:   schema.HoldRewound,
		Reason: "its file has gone back to before " + since,
		Remedy: "undo the git command (git stash pop, or check out its branch), or run tmux-ide task restore " + e.ID +
			"; tmux-ide task reopen " + e.ID + " has it done again",
		Agent:    e.worker(),
		Deferred: e.Deferred,
	}
}

// missingFileHold explains a Deferred entry whose file is still missing.
func (e entry) missingFileHold() schema.Hold {
	return schema.Hold{
		Kind:   schema.HoldRewound,
		Reason: nameOf(e.Holder) + " has reported on it, but its file is gone",
		Remedy: "undo the git command (git stash pop, or check out its branch), or run tmux-ide task restore " + e.ID +
			"; tmux-ide task delete " + e.ID + " discards the report",
		Deferred: true,
	}
}
