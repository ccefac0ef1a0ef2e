package job

import (
	"time"

	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// Check is the job that decides an assertion, in the project at root.
func Check(a schema.Assertion, root string, timeout time.Duration) Shell {
	return Shell{Command: a.Check, Dir: root, Timeout: timeout, Env: map[string]string{"TMUX_IDE_ASSERTION": a.ID}}
}

// Verdict is the operation that records the result of an assertion's check.
func (r Result) Verdict(a schema.Assertion) store.MissionOp {
	status := string(schema.Passing)
	if r.Failure != "" {
		status = string(schema.Failing)
	}
	fields := store.MissionFields{Status: &status, Evidence: new(r.String())}
	return store.MissionOp{Kind: store.OpAssert, ID: a.ID, Checked: a.Digest(), Commit: r.Commit, Fields: fields}
}
